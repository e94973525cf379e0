"""Search's commands and tactics, each with the types of its request and its report. Lean's have the same fields."""

from dataclasses import dataclass
from typing import Generic, Literal, NotRequired, TypedDict, TypeVar

Asked = TypeVar("Asked")
Told = TypeVar("Told")
Values = list[tuple[str, str]]
"""Names with their values, as Lean source."""


@dataclass(frozen=True)
class Call(Generic[Asked, Told]):
    name: str

    def text(self, number: int = 0) -> str:
        """What stands in the Lean text. The requests go beside it, and this names one by its number."""
        return f'{self.name} "emot request {number}"'


class Script(TypedDict):
    shape: str
    text: str


class Habit(TypedDict):
    text: str
    activation: float


class Remembered(TypedDict):
    habits: list[Habit]
    scripts: list[Script]
    lemmas: list[str]
    learn: bool


class SearchRequest(Remembered):
    hole: int
    milliseconds: int
    effort: Literal["quick", "thorough"]
    avoid: list[str]
    plans: list[str]
    opening: str


class Theorem(TypedDict):
    name: str
    text: str


class SearchReport(TypedDict):
    hole: int
    proof: str | None
    lemmas: list[Theorem]
    open_goals: list[str]
    exhausted: bool
    tried: int
    keep: list[str]
    helped: list[str]
    idle: list[str]
    rules: list[str]
    shape: str
    names: list[str]


class Families(TypedDict):
    order: list[str]
    forgotten: list[str]


class SynthesisRequest(Families):
    function: str
    milliseconds: int
    skip: list[str]
    imports: list[str]


class Draft(TypedDict):
    code: str
    helpers: list[str]
    lemmas: list[str]
    plans: list[str]
    opening: str
    rank: int


class Batch(TypedDict):
    source: str
    drafts: list[Draft]
    spent: list[str]


class SynthesisReport(TypedDict):
    batch: Batch
    tried: int
    description: str


class Patience(TypedDict):
    """In milliseconds."""

    testing: int
    proving: int
    rounds: int


class RefutationRequest(TypedDict):
    theorem_: str
    patience: Patience


class Step(TypedDict):
    rule: str
    changes: Values


class Refutation(TypedDict):
    inputs: Values
    output: str | None
    steps: list[Step]
    sampled: bool


class RefutationReport(TypedDict):
    refutation: Refutation
    disproof: tuple[str, str] | None


class StepReport(TypedDict):
    refutation: Refutation
    claim: str


class AssessmentRequest(TypedDict):
    functions: list[str]


class Weakness(TypedDict):
    inputs: Values
    result: str
    other: str
    always: str | None
    idle: bool


class Measured(TypedDict):
    function: str
    power: int | None
    steps: list[int]
    weakness: Weakness | None


class AssessmentReport(TypedDict):
    assessment: Measured


class MeasureRequest(TypedDict):
    function: str
    lines: int
    indented: bool


class MeasureReport(TypedDict):
    measure: str | None


class VettingRequest(TypedDict):
    function: str
    theorems: list[str]
    examples: list[str]


class Vetted(TypedDict):
    outcome: str
    mutants: int
    survivors: list[str]


class VettingReport(TypedDict):
    """Only `unread` is given where no theorem could be read."""

    unread: list[str]
    examples: NotRequired[list[Vetted]]
    impossible: NotRequired[Values | None]
    tried: NotRequired[int]
    unmet: NotRequired[list[Values]]
    open: NotRequired[Values | None]


SEARCH = Call[SearchRequest, SearchReport]("emot_search")
SYNTHESIZE = Call[SynthesisRequest, SynthesisReport]("#emot_synthesize")
REFUTE = Call[RefutationRequest, RefutationReport]("#emot_refute")
REFUTE_STEP = Call[Patience, StepReport]("emot_refute")
ASSESS = Call[AssessmentRequest, AssessmentReport]("#emot_assess")
MEASURE = Call[MeasureRequest, MeasureReport]("#emot_measure")
VET = Call[VettingRequest, VettingReport]("#emot_vet")
