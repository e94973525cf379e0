"""What the agents are told beside the task: lemmas, passages of the guide and the user's documents, and solutions."""

from dataclasses import dataclass

from pyemot.lean.solve.retrieval.lemmas import Lemma, Lemmas
from pyemot.lean.solve.retrieval.own import own_lemmas
from pyemot.lean.solve.retrieval.passages import Passages
from pyemot.memory import Memory

__all__ = ["Lemma", "Lemmas", "Passages", "Retrieval", "own_lemmas"]


@dataclass(frozen=True)
class Retrieval:
    lemmas: Lemmas
    passages: Passages
    memory: Memory | None
