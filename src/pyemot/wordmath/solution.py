"""What solving a word problem gives back."""

from dataclasses import dataclass, field, fields
from typing import Literal

from pyemot.memory.schema import Lesson
from pyemot.wordmath.answers import Answer

Status = Literal["verified", "agreed", "replayed", "refined", "unchecked", "failed"]


@dataclass(frozen=True)
class Outcome:
    """How a method ended. `check` says in a sentence how far the answer was checked, or why there is none."""

    status: Status
    check: str
    answer: Answer | None = None
    program: str = ""
    reasoning: str = ""
    lesson: Lesson | None = None


@dataclass(frozen=True)
class Solution:
    """`answer` is exact. `value` is the same as a number, where it is one: an int with every digit, or a float."""

    id: str
    question: str
    answer: str
    value: int | float | None
    status: Status
    check: str
    program: str = ""
    reasoning: str = ""
    method: str = "emot"
    schemas: tuple[str, ...] = ()
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    trace: str = ""
    lesson: Lesson | None = field(default=None, repr=False, compare=False)

    def record(self) -> dict[str, object]:
        """The solution as JSON takes it."""
        record = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "lesson"}
        return record | {"schemas": list(self.schemas)}


def as_number(answer: Answer | None) -> int | float | None:
    if answer is None or answer.value is None:
        return None
    if answer.value.denominator == 1:
        return answer.value.numerator
    return float(answer.value) if abs(answer.value) < 10**308 else None
