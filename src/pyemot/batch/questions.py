"""A batch of word problems: one row's work, and the record that it becomes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from pyemot.batch.table import Rounded, Row, plain
from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import EmotError, InputError, PromptError, UnavailableError
from pyemot.jobs.job import Done, Job
from pyemot.jobs.journal import Journal
from pyemot.jobs.runner import Ticket
from pyemot.jsonl import Record
from pyemot.redaction import redact
from pyemot.wordmath.distil import LONGEST_QUESTION, distil
from pyemot.wordmath.marking import given_answer, keyed, marked
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.solution import MARKING_FIELDS, Solution

_TABLE_FIELDS = ("answer", "value", "status", "check", "program", "model_calls", "seconds", "trace", "unit")
_SAME_AS = "same as"
_FREE = {"model_calls": 0, "prompt_tokens": 0, "completion_tokens": 0, "seconds": 0.0}
_PROBE = "A connection test sends 2 signals and then 3 more signals. How many signals does the test send?"


class Columns:
    """Joins a row's own columns to its result. One whose name a result uses is kept as `input_NAME`.

    `expect` names the column of answers to mark, and `key` that of the trusted answers.
    """

    def __init__(self, names: Sequence[str], expect: str | None = None, key: str | None = None) -> None:
        self._expect = None if expect is None else _column(names, expect, "expect")
        self._key = None if key is None else _column(names, key, "key")
        self.marks = expect is not None or key is not None
        marking = MARKING_FIELDS if self.marks else ()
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

    def given(self, row: Row) -> tuple[str, str]:
        """The row's answer to mark and its key. Either may be empty."""
        expected, key = (None if name is None else row.cells.get(name) for name in (self._expect, self._key))
        return ("" if expected is None else str(expected).strip()), ("" if key is None else str(key).strip())

    def job(self, row: Row, method: str) -> Job | None:
        """None where the row's key is all that its mark needs."""
        _, key = self.given(row)
        return None if key and self._expect else partial(answer, row.question, method, key=key[:LONGEST_QUESTION])

    def record(self, number: int, row: Row, result: Record) -> Record:
        """A row without an id gets its number among the questions."""
        given = row.cells.get(self._id) if self._id else None
        head = {"id": str(number) if given in (None, "") else given, "question": row.question}
        own = {self._renamed[name]: value for name, value in row.cells.items() if name in self._renamed}
        record = head | own | result | head  # resume files may hold no unit or assumptions
        record |= {"unit": result.get("unit", ""), "assumptions": result.get("assumptions", [])}
        return record | self._marking(row, record) if self.marks else record

    def _readings(self, row: Row, name: str | None, text: str) -> list[str]:
        cell = None if name is None else row.cells.get(name)
        return [text, cell.stored] if isinstance(cell, Rounded) else [text]

    def _marking(self, row: Row, record: Record) -> dict[str, str]:
        """A row with nothing to mark gets no mark."""
        expected, key = self.given(row)
        if not (expected if self._expect else key):
            return dict.fromkeys(MARKING_FIELDS, "")
        ours = Solution("", row.question, record["answer"], None, record["status"], "", unit=record["unit"])
        try:
            ours, *others = (
                marked(ours, one and given_answer(one), other and given_answer(other, "key"), row.decimal_comma)
                for one in self._readings(row, self._expect, expected)
                for other in self._readings(row, self._key, key)
            )
            if any(other.mark not in (ours.mark, "undecided") for other in others):
                ours = replace(
                    ours, mark="undecided", remark="A cell's format hides digits that would change the mark."
                )
        except InputError as error:
            ours = replace(ours, expected=expected, mark="undecided", remark=str(error))
        return {name: getattr(ours, name) for name in MARKING_FIELDS}


def _column(names: Sequence[str], wanted: str, flag: str) -> str:
    if found := [name for name in names if name == wanted] or [name for name in names if plain(name) == plain(wanted)]:
        return found[0]
    choices = ", ".join(repr(name[:60]) for name in names[:30]) or "none"
    raise InputError(f"With --file, --{flag} names a column, and there is no {wanted!r}. The others are: {choices}.")


def tickets(rows: Iterable[Row], method: str, journal: Journal, columns: Columns) -> Iterator[Ticket[Row]]:
    """Where answers are marked, a question is solved once. Its later rows are sent to the first one's record."""
    for row in rows:
        if fault := row.fault or _refusal(row.question):
            yield Ticket(row, record=failure(row.question, method, fault))
        elif (job := columns.job(row, method)) is None:
            yield Ticket(row, record=keyed(row.question, columns.given(row)[1], method).record())
        else:
            name, _, times = (key := journal.key(row.question)).rpartition("-")
            repeats = columns.marks and times != "1"
            yield Ticket(row, record={_SAME_AS: f"{name}-1"}) if repeats else Ticket(row, key, job)


def result_of(record: Record, journal: Journal) -> Record:
    """Results come in the rows' order, so a question's first row has its record by now."""
    return (journal.get(record[_SAME_AS]) or {}) | _FREE if _SAME_AS in record else record


def answer(question: str, method: str, engine: Engine, budget: Budget, key: str = "") -> Done:
    """A fault of this question's own gives a failed record. One that every question would meet is raised.

    The record has no mark, so that a resumed batch can be marked by another column.
    """
    cause = ""
    for _ in range(2):
        try:
            solution = engine.solve(question, method=method, key=key or None, budget=budget, remember=False)
            return replace(solution, mark="", key="").record(), solution.lesson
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
