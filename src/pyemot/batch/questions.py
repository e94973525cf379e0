"""A batch of word problems: one row's work, and the record that it becomes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from pyemot.batch.table import Row, plain
from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import EmotError, InputError, PromptError, UnavailableError
from pyemot.jobs.job import Done
from pyemot.jobs.journal import Journal
from pyemot.jobs.runner import Ticket
from pyemot.jsonl import Record
from pyemot.redaction import redact
from pyemot.wordmath.distil import distil
from pyemot.wordmath.marking import Marking, given_answer, mark
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.solution import MARKING_FIELDS, Solution

_TABLE_FIELDS = ("answer", "value", "status", "check", "program", "model_calls", "seconds", "trace", "unit")
_PROBE = "A connection test sends 2 signals and then 3 more signals. How many signals does the test send?"


class Columns:
    """Joins a row's own columns to its result. One whose name a result uses is kept as `input_NAME`.

    `expect` names the column of answers to mark.
    """

    def __init__(self, names: Sequence[str], expect: str | None = None) -> None:
        self._expect = None if expect is None else _column(names, expect)
        marking = () if expect is None else MARKING_FIELDS
        self._id = "id" if "id" in names else next((name for name in names if plain(name) == "id"), None)
        taken = {*failure("", "", ""), *marking}
        self._renamed: dict[str, str] = {}
        for name in names:
            if name != self._id:
                new = name
                while new.casefold() in taken or (new != name and new in names):
                    new = f"input_{new}"
                self._renamed[name] = new
        self.names = ["id", "question", *self._renamed.values(), *_TABLE_FIELDS, *marking]

    def record(self, number: int, row: Row, result: Record) -> Record:
        """A row without an id gets its number among the questions."""
        given = row.cells.get(self._id) if self._id else None
        head = {"id": str(number) if given in (None, "") else given, "question": row.question}
        own = {self._renamed[name]: value for name, value in row.cells.items() if name in self._renamed}
        record = head | own | result | head | {"unit": result.get("unit", "")}  # resume files may hold none
        return (
            record
            if self._expect is None
            else record | _marking(row.cells.get(self._expect), record, row.decimal_comma)
        )


def _column(names: Sequence[str], wanted: str) -> str:
    if found := [name for name in names if name == wanted] or [name for name in names if plain(name) == plain(wanted)]:
        return found[0]
    choices = ", ".join(repr(name[:60]) for name in names[:30]) or "none"
    raise InputError(f"With --file, --expect names a column, and there is no {wanted!r}. The others are: {choices}.")


def _marking(cell: object, record: Record, decimal_comma: bool) -> dict[str, str]:
    """A row with no answer to mark gets no mark."""
    text = "" if cell is None else str(cell).strip()
    if not text:
        return dict.fromkeys(MARKING_FIELDS, "")
    try:
        question, answer, unit, status = (record[name] for name in ("question", "answer", "unit", "status"))
        return mark(given_answer(text), question, answer, unit, status, decimal_comma).record()
    except InputError as error:
        return Marking(text, "undecided", str(error)).record()


def tickets(rows: Iterable[Row], method: str, journal: Journal) -> Iterator[Ticket[Row]]:
    for row in rows:
        if fault := row.fault or _refusal(row.question):
            yield Ticket(row, record=failure(row.question, method, fault))
        else:
            yield Ticket(row, journal.key(row.question), partial(answer, row.question, method))


def answer(question: str, method: str, engine: Engine, budget: Budget) -> Done:
    """A fault of this question's own gives a failed record. One that every question would meet is raised.

    The record has no mark, so that a resumed batch can be marked by another column.
    """
    cause = ""
    for _ in range(2):
        try:
            solution = engine.solve(question, method=method, budget=budget, remember=False)
            return solution.record(), solution.lesson
        except PromptError as error:
            return failure(question, method, str(error)), None
        except (InputError, UnavailableError) as error:
            if not _answers_others(engine, method, budget):
                raise
            cause = str(error)
        except (EmotError, OSError):
            raise
        except Exception as error:
            return failure(question, method, redact(f"An internal error: {error!r}")), None
    return failure(question, method, cause), None


def failure(question: str, method: str, cause: str) -> Record:
    return Solution("", question, "", None, "failed", cause, method=method).record()


def _refusal(question: str) -> str:
    try:
        recognise(distil(question).question)
    except InputError as error:
        return str(error)
    return ""


def _answers_others(engine: Engine, method: str, budget: Budget) -> bool:
    """Tells a dead endpoint from one that fails on a single question, which must not hold up the batch for ever."""
    before = budget.usage.calls
    try:
        engine.solve(_PROBE, method=method, budget=budget, remember=False)
    except UnavailableError:
        return False
    return budget.usage.calls > before
