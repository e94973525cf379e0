"""What is said to a worker, and what it answers. `Emot/Worker/Main.lean` has the other side."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypedDict, TypeVar

from pyemot.errors import EmotError

Fields = TypeVar("Fields")
Answer = TypeVar("Answer")


class Note(TypedDict):
    """One of Lean's messages. Lines count from 1, and columns from 0."""

    severity: Literal["error", "warning", "information"]
    line: int
    column: int
    endLine: int
    endColumn: int
    text: str
    isGap: bool
    """Whether it says that a declaration uses `sorry`."""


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


class Text(TypedDict):
    text: str


class Call(Text):
    requests: list[Any]


class Blank(TypedDict):
    blank: Source
    trusted: bool


class Holes(Blank):
    holes: list[int]


class Finished(Blank):
    finished: Source
    mode: Mode


class Survey(Text):
    trusted: bool


class Audit(Text):
    allowed: list[str]


class Texts(TypedDict):
    texts: list[str]


class Query(TypedDict):
    words: list[str]
    names: list[str]
    most: int


class Op(str, Generic[Fields, Answer]):
    """The name of a request, with the types of its fields and of its answer."""

    __slots__ = ()


READY = Op[None, None]("ready")
"""Answered once the imports are loaded."""
RUN = Op[Text, list[Note]]("run")
"""Elaborate a text with no guard."""
PREFACE = Op[Text, list[Note]]("preface")
"""Elaborate the beginning of the user's file for search. Its theorems are not sent to the kernel."""
CALL = Op[Call, list[Any]]("call")
"""Run a text that asks search for something. `symbolic/calls.py` has the types of the requests and the reports."""
TASK = Op[Blank, Outline]("task")
STOCK = Op[Holes, list[str | None]]("stock")
"""For each of some holes, one of Lean's own tactics that closes it."""
JUDGE = Op[Finished, Passed]("judge")
TESTS = Op[None, list[Named]]("tests")
"""Run those of the last file that passed. The answer has the ones that pass only by a `sorry`."""
SURVEY = Op[Survey, list[Note]]("survey")
"""Every error of a file."""
AUDIT = Op[Audit, Findings]("audit")
LEMMAS = Op[Query, list[str]]("lemmas")
"""The imported lemmas that are among the `names`, and then those that fit the `words` best."""
STATEMENTS = Op[Texts, list[str]]("statements")
"""What each of some names states."""
TACTICS = Op[Texts, list[str]]("tactics")
"""Those of the texts that are tactics."""
