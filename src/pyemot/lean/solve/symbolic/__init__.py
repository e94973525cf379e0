"""Code and proofs with no model: synthesis from the spec, proof search, and refutation."""

from pyemot.lean.solve.symbolic.engine import Symbolic
from pyemot.lean.solve.symbolic.proofs import Request
from pyemot.lean.solve.symbolic.results import Counterexample, Found

__all__ = ["Counterexample", "Found", "Request", "Symbolic"]
