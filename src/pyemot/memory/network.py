"""Runs an ONNX model with ONNX's own evaluator, which needs only numpy and so serves every platform."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun
from threadpoolctl import ThreadpoolController

# Abramowitz and Stegun, formula 7.1.26. Its error is below what a float32 can hold near 1.
_ERF_SCALE, _ERF_POLYNOMIAL = 0.3275911, (1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592)


class Network:
    """It uses one thread: the cores belong to the language model and to Lean."""

    def __init__(self, weights: Path) -> None:
        self._model = ReferenceEvaluator(str(weights), new_ops=[Erf])
        self._threads, self._lock = ThreadpoolController(), threading.Lock()

    def run(self, feed: dict[str, Any]) -> Any:
        """The first output. `feed` may hold inputs that the model lacks."""
        with self._lock, self._threads.limit(limits=1, user_api="blas"):
            return self._model.run(None, {name: feed[name] for name in self._model.input_names})[0]


class Erf(OpRun):  # type: ignore[misc]
    """The evaluator's own calls Python for each number, which takes half of a model's time."""

    def _run(self, x: NDArray[np.float32]) -> tuple[Any]:
        t, tail = 1 / (1 + _ERF_SCALE * np.abs(x)), np.zeros_like(x)
        for coefficient in _ERF_POLYNOMIAL:
            tail += coefficient
            tail *= t
        return (np.copysign(1 - tail * np.exp(-x * x), x),)
