"""What is said to a worker, and what it answers. `Emot/Worker/Main.lean` has the other side."""

from dataclasses import asdict, dataclass
from typing import Any, Generic, Literal, TypedDict, TypeVar

from pyemot.errors import EmotError

Answer = TypeVar("Answer")


class Note(TypedDict):
    """One of Lean's messages. Lines count from 1, and columns from 0."""

    severity: Literal["error", "warning", "information"]
    line: int
    column: int
    endLine: int
    endColumn: int
    text: str


class Span(TypedDict):
    kind: str
    start: int
    stop: int


class Source(TypedDict):
    """A text with the bytes that came from each hole. `settled` are the holes that other modules specify."""

    text: str
    spans: list[Span]
    settled: list[int]


class Mode(TypedDict):
    draft: bool
    partly: bool
    allowed: list[str]


class Named(TypedDict):
    name: str
    line: int


class GoalFacts(Named):
    mentions: list[str]
    uses: list[str]


class HoleFacts(TypedDict):
    declaration: str
    line: int
    isProof: bool
    isIdle: bool
    specifiedBy: list[str]


class AutoBound(Named):
    declaration: str


class Replaced(TypedDict):
    name: str
    by: str | None


class Outline(TypedDict):
    declarations: list[GoalFacts]
    holes: list[HoleFacts]
    autoBound: list[AutoBound]
    testRanges: list[tuple[int, int]]


class Standing(TypedDict):
    name: str
    complete: bool
    specified: bool
    needs: list[str]
    axioms: list[str]
    vacuous: bool


class Passed(TypedDict):
    notes: list[Note]
    axioms: list[str]
    goals: list[Standing]
    gaps: list[Named]
    replaced: list[Replaced]
    tests: int


class Audited(Named):
    hasGap: bool
    needs: list[str]
    foreign: list[str]
    axioms: list[str]


class Findings(TypedDict):
    declarations: list[Audited]
    autoBound: list[AutoBound]
    replaced: list[Replaced]


@dataclass
class Refusal(EmotError):
    """The check that failed, and what it found. `blocks` has the bytes of each step of each tactic block."""

    stage: str
    reason: str
    notes: list[Note]
    blocks: list[list[tuple[int, int]]]


@dataclass(frozen=True)
class Request(Generic[Answer]):
    def encoded(self) -> Any:
        """As Lean reads a constructor from JSON."""
        name, fields = type(self).__name__.lower(), asdict(self)
        return {name: fields} if fields else name


@dataclass(frozen=True)
class Ready(Request[None]):
    """Answered once the imports are loaded."""


@dataclass(frozen=True)
class Run(Request[list[Note]]):
    """Elaborate a text with no guard."""

    text: str


@dataclass(frozen=True)
class Task(Request[Outline]):
    blank: Source
    trusted: bool


@dataclass(frozen=True)
class Judge(Request[Passed]):
    blank: Source
    finished: Source
    trusted: bool
    mode: Mode


@dataclass(frozen=True)
class Tests(Request[list[Named]]):
    """Run those of the last file that passed. The answer has the ones that pass only by a `sorry`."""


@dataclass(frozen=True)
class Audit(Request[Findings]):
    text: str
    allowed: list[str]


@dataclass(frozen=True)
class Lemmas(Request[list[str]]):
    """A line for each imported lemma."""


@dataclass(frozen=True)
class Statements(Request[list[str]]):
    names: list[str]


@dataclass(frozen=True)
class Tactics(Request[list[str]]):
    """Those of the texts that are tactics."""

    texts: list[str]
