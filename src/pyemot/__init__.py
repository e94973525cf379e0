"""A language model proposes, a machine checks, and what worked is remembered."""

from importlib import import_module
from typing import TYPE_CHECKING

from pyemot.errors import EmotError, InputError, UnavailableError

if TYPE_CHECKING:
    from pyemot.engine import Engine
    from pyemot.lean.solve.audit import audit
    from pyemot.lean.solve.result import ProofResult
    from pyemot.memory.corrosion import Corrosion
    from pyemot.shared import prove, solve
    from pyemot.wordmath.settings import Settings
    from pyemot.wordmath.solution import Solution

__all__ = [
    "Corrosion",
    "EmotError",
    "Engine",
    "InputError",
    "ProofResult",
    "Settings",
    "Solution",
    "UnavailableError",
    "audit",
    "prove",
    "solve",
]

# Imported at first use, so that the command line starts quickly.
_HOMES = {
    "Corrosion": "memory.corrosion",
    "Engine": "engine",
    "ProofResult": "lean.solve.result",
    "Settings": "wordmath.settings",
    "Solution": "wordmath.solution",
    "audit": "lean.solve.audit",
    "prove": "shared",
    "solve": "shared",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyemot' has no attribute {name!r}")
    return getattr(import_module(f"pyemot.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
