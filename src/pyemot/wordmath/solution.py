"""What solving a word problem gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Literal

from pyemot.memory.schema import Lesson, Schema
from pyemot.wordmath.answers import Answer, with_unit

Status = Literal["verified", "agreed", "replayed", "refined", "unchecked", "unanswerable", "failed"]
UNANSWERED = ("unanswerable", "failed")
MARKING_FIELDS = ("expected", "mark", "remark")


@dataclass(frozen=True)
class Outcome:
    """How a method ended. `check` says in a sentence how far the answer was checked, or why there is none.

    `used` are the memory's schemas that went into the answer.
    """

    status: Status
    check: str
    answer: Answer | None = None
    program: str = ""
    reasoning: str = ""
    assumptions: tuple[str, ...] = ()
    lesson: Lesson | None = None
    used: Sequence[Schema] = ()

    @property
    def is_agreement(self) -> bool:
        return self.status in ("agreed", "refined")


@dataclass(frozen=True)
class Solution:
    """`answer` is the whole answer. Where that is one number it is bare, and `unit` holds its unit.

    `value` is then the same number: an int with every digit, or a float. `expected`, `mark` and `remark` are set
    only where someone's answer was to be marked, or there is a `key`. `assumptions` are facts that nobody gave.
    """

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
    unit: str = ""
    expected: str = ""
    mark: str = ""
    remark: str = ""
    assumptions: tuple[str, ...] = ()
    key: str = ""

    @property
    def shown(self) -> str:
        """The answer with its unit, as a person would give it."""
        return with_unit(self.answer, self.unit)

    def record(self) -> dict[str, object]:
        """The solution as JSON takes it."""
        unsaid = {"lesson", *(() if self.mark else MARKING_FIELDS), *(() if self.key else ["key"])}
        record = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in unsaid}
        return record | {"schemas": list(self.schemas), "assumptions": list(self.assumptions)}


def as_number(answer: Answer | None) -> int | float | None:
    if answer is None or answer.value is None:
        return None
    value = answer.value
    if value.denominator == 1:
        return value.numerator
    return float(value) if abs(value) < 10**308 else None
