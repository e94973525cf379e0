"""Code and proofs with no model: synthesis from the spec, proof search, and refutation."""

from pyemot.lean.symbolic.engine import Symbolic
from pyemot.lean.symbolic.results import Counterexample, Found

__all__ = ["Counterexample", "Found", "Symbolic"]
