"""How activation rises and fades.

Multiplying every activation by (1 − γ) would rewrite the whole memory at each step. Instead each domain has a clock
that sums −ln(1 − γ), and a schema stores its `level`: ln(activation) plus the clock at the time of writing. Its
activation is then exp(level − clock), and it is archived once its level lies below the domain's rising floor.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pyemot.errors import InputError


@dataclass(frozen=True)
class Corrosion:
    """A schema that helps gains α, and one that does harm loses the share β. All lose the share γ at each step.

    `reinforce="retrieval"` is the paper's rule: a recalled schema gains α whatever came of it.
    """

    alpha: float = 0.1
    gamma: float = 0.005
    threshold: float = 0.1
    reinforce: Literal["success", "retrieval"] = "success"
    beta: float = 0.6

    def __post_init__(self) -> None:
        if not (0 <= self.alpha < math.inf and 0 <= self.gamma < 1 and 0 <= self.beta < 1 and 0 < self.threshold < 1):
            raise InputError("Corrosion needs α ≥ 0, 0 ≤ β < 1, 0 ≤ γ < 1 and a threshold between 0 and 1.")
        if self.reinforce not in ("success", "retrieval"):
            raise InputError(f"Reinforce on 'success' or on 'retrieval', not on {self.reinforce!r}.")


@dataclass(frozen=True)
class Clock:
    fade: float = 0.0
    floor: float = -math.inf

    def activation(self, level: float) -> float:
        return math.exp(level - self.fade)

    def level(self, activation: float) -> float:
        return math.log(max(activation, 1e-300)) + self.fade

    def ticked(self, corrosion: Corrosion) -> "Clock":
        fade = self.fade - math.log1p(-corrosion.gamma)
        return Clock(fade, max(self.floor, fade + math.log(corrosion.threshold)))

    def weights(self, levels: NDArray[np.float64], records: NDArray[np.float64]) -> NDArray[np.float64]:
        """What similarity is multiplied by. It saturates, so a popular schema cannot crowd out a fitting one.

        `records` are the shares of recalls that ended in success. Without them, a bad schema that resembles many
        questions is recalled so often that its rare successes keep it active.
        """
        activations = np.exp(np.maximum(levels, self.floor) - self.fade)
        weights: NDArray[np.float64] = (records * activations / (1 + activations)) ** 0.125
        return weights
