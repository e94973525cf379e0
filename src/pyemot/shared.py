"""`pyemot.solve` and `pyemot.prove`, on engines that stay warm until Python exits."""

import atexit
import os
import threading
from typing import TYPE_CHECKING, Any

from pyemot import paths
from pyemot.config import PathLike
from pyemot.engine import Engine
from pyemot.wordmath.solution import Solution

if TYPE_CHECKING:
    from pyemot.lean.solve.result import ProofResult


def solve(
    question: str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    memory: PathLike | None = None,
    **options: Any,
) -> Solution:
    """`Engine.solve` on an engine that stays warm between calls."""
    return shared_engine(model, base_url, memory).solve(question, **options)


def prove(
    task: PathLike,
    *,
    model: str | None = None,
    base_url: str | None = None,
    memory: PathLike | None = None,
    **options: Any,
) -> "ProofResult":
    """`Engine.prove` on an engine that stays warm between calls."""
    return shared_engine(model, base_url, memory).prove(task, **options)


_shared: dict[object, Engine] = {}
_shared_lock = threading.Lock()


def shared_engine(model: str | None = None, base_url: str | None = None, memory: PathLike | None = None) -> Engine:
    """One engine for each configuration, the environment's included, closed when Python exits."""
    environment = sorted(item for item in os.environ.items() if item[0].startswith(("EMOT_", "OPENAI_")))
    key = (model, base_url, paths.memory(memory), *environment)
    with _shared_lock:
        if key not in _shared:
            _shared[key] = Engine(model, base_url=base_url, memory=memory)
            atexit.register(_shared[key].close)
        return _shared[key]
