"""The switches of the eMoT loop."""

from dataclasses import dataclass
from typing import Literal

from pyemot.errors import InputError


@dataclass(frozen=True)
class Settings:
    """Each module can be switched off for ablations. `recall="random"` draws schemas without regard to the question.

    With `paper`, the model distils the question and writes abstract procedures, which guide the program too.
    """

    distil: bool = True
    recall: Literal["nearest", "random", "off"] = "nearest"
    anchor: bool = True
    refine: bool = True
    replay: bool = True
    top_k: int = 1
    repairs: int = 1
    rounds: int = 1
    votes: int = 3
    seed: int = 0
    paper: bool = False

    def __post_init__(self) -> None:
        if self.recall not in ("nearest", "random", "off"):
            raise InputError(f"recall is 'nearest', 'random' or 'off', not {self.recall!r}.")
        if min(self.top_k, self.votes) < 1 or min(self.repairs, self.rounds, self.seed) < 0:
            raise InputError("top_k and votes must be at least 1; repairs, rounds and seed at least 0.")

    @property
    def keeps_procedures(self) -> bool:
        return self.replay and self.anchor
