"""A table of questions: where its header is, and which column holds the questions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from pyemot.errors import InputError

HEAD = 60  # how many rows are looked at to find the header
_USUAL_NAME = re.compile(r"((math|maths|word) )*(problem|question|exercise)s?( (text|statement))?|(prompt|query)s?")
_MOST_CHOICES = 30
_ASKS = ("?", "？")


class Rounded(str):
    """What a cell shows, where that hides some digits. `stored` has them all, in the same style."""

    stored = ""


@dataclass(frozen=True)
class Row:
    """`cells` are the row's other columns. With a `fault`, the row could not be read and has no usable question.

    With `decimal_comma`, the file is of a kind in which `1,5` may be a decimal and `60.000` a whole number.
    """

    place: str
    question: str
    cells: dict[str, Any]
    fault: str = ""
    decimal_comma: bool = False


@dataclass(frozen=True)
class Line:
    """A row of a table that is not empty, before its cells have names."""

    number: int
    cells: Sequence[Any]
    fault: str = ""


@dataclass(frozen=True)
class Header:
    """`number` is the line that the names stand on: 0 for a table without a header."""

    number: int
    names: Sequence[str]
    width: int
    """How many cells the line has, empty ones at its end too."""
    rank: int = 0
    """How sure a name makes us of the questions' column, as `_rank` gives it."""


def find_header(head: Sequence[Line], wanted: str | None) -> Header:
    """Titles and notes may stand above the header. Nothing below the first row with a question is a header."""
    if wanted is not None and wanted.isdecimal():
        wanted = None
    above = list(_above_the_questions(head, wanted))
    widths = Counter(_filled(line) for line in head[len(above) :] or head[len(head) // 2 :])
    usual = widths.most_common(1)[0][0] if widths else 0
    fitting = [(line, rank) for line, rank in above if min(usual, 2) <= _filled(line) + _is_indexed(line)]
    if named := [(line, rank) for line, rank in fitting if rank]:
        line, rank = max(named, key=lambda found: (found[1], _filled(found[0])))
        return Header(line.number, _names(line.cells), len(line.cells), rank)
    for line, _ in fitting if usual > 1 else fitting[:1]:
        if _filled(line) + _is_indexed(line) >= usual and all(_is_name(_text(cell)) for cell in line.cells):
            return Header(line.number, _names(line.cells), len(line.cells))
    width = Counter(len(line.cells) for line in head).most_common(1)[0][0] if head else 0
    return Header(0, _names([""] * width), width)


def _above_the_questions(head: Sequence[Line], wanted: str | None) -> Iterator[tuple[Line, int]]:
    """Each line with its best name's rank. A title may ask something too, but once, and with hardly a number."""
    asked = 0
    for line in head:
        texts = [_text(cell) for cell in line.cells]
        rank = max((_rank(text, wanted) for text in texts), default=0)
        if rank < 2 and (sentence := next(filter(_is_sentence, texts), "")):
            asked += sentence.endswith(_ASKS) * max(1, len(re.findall(r"\d+", sentence)))
            if _filled(line) > 1 or asked > 1:
                return
        yield line, rank


def names_questions(text: str) -> bool:
    """Whether a heading is a usual name for a column of questions."""
    return _rank(text, None) > 0


def choose_column(names: Sequence[str], wanted: str | None) -> str:
    """The name of the questions' column. Where that is not plain, the error lists the choices."""
    if wanted in names:
        return str(wanted)
    ranks = [_rank(re.sub(r" \(\d+\)$", "", name), wanted) for name in names]
    best = [name for name, rank in zip(names, ranks, strict=True) if rank == max(ranks)]
    if wanted is not None and not any(ranks):
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        raise InputError(f"it has no column {wanted!r}. Choose with --column from {_listing(names)}")
    if len(best) > 1:
        raise InputError(
            f"it is not clear which column holds the questions. Choose with --column from {_listing(best)}"
        )
    return best[0]


def table_rows(lines: Iterable[Line], header: Header, column: str, *, delimited: bool) -> Iterator[Row]:
    """The rows below the header. An empty cell in a column without a name is left out."""
    names, index = list(header.names), header.names.index(column)
    for line in lines:
        if line.number <= header.number or (header.number and _repeats(line, names)):
            continue
        cells = {}
        for number, (name, cell) in enumerate(zip_longest(names, line.cells, fillvalue=""), 1):
            if name == column or name not in ("", f"column {number}") or _text(cell):
                cells[name or f"column {number}"] = cell
        fault = line.fault
        if delimited and not fault and _may_be_cut(line, header, index):
            fault = f"The row has {len(line.cells)} cells and the header {header.width}. Put its text in quotes."
        question = _text(cells.pop(column))
        yield Row(f"{'line' if delimited else 'row'} {line.number}", question, cells, fault)


def _may_be_cut(line: Line, header: Header, index: int) -> bool:
    """Whether a separator without quotes around it may have split the question. Half a question is never asked."""
    if _width(line.cells) > len(header.names):
        return True
    if len(line.cells) <= header.width:
        return False
    return bool(_text(line.cells[index + 1])) and not _text(line.cells[index]).endswith(("?", "."))


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(map(_text, cells))


def plain(name: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+|#", unicodedata.normalize("NFKC", name).casefold()))


def _rank(name: str, wanted: str | None) -> int:
    """2 for the name asked for or `question`, 1 for another usual name, else 0."""
    if len(name) > 200:
        return 0
    if wanted is not None:
        return 2 * (not wanted.isdecimal() and plain(name) == plain(wanted))
    return 2 if plain(name) == "question" else int(bool(_USUAL_NAME.fullmatch(plain(name))))


def _names(cells: Sequence[Any]) -> list[str]:
    """Every column gets a name of its own."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells[: _width(cells)] or cells, 1):
        name = _text(cell) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _repeats(line: Line, names: Sequence[str]) -> bool:
    """Whether this is the header again, as where two exports were joined."""
    return _names(line.cells) == names


def _is_indexed(line: Line) -> bool:
    """Whether this could be a header whose first column has no name, as a data frame's index has none."""
    return len(line.cells) > 1 and not _text(line.cells[0]) and bool(_text(line.cells[1]))


def _is_name(text: str) -> bool:
    return not _is_sentence(text) and len(text.split()) <= 4 and len(re.findall(r"\d+", text)) < 2


def _is_sentence(text: str) -> bool:
    return len(text) > 15 and (text.endswith(_ASKS) or (text.endswith((".", "。")) and bool(re.search(r"\d", text))))


def _listing(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names[:_MOST_CHOICES])


def _filled(line: Line) -> int:
    return sum(bool(_text(cell)) for cell in line.cells)


def _width(cells: Sequence[Any]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if _text(cell)), default=0)


def _text(cell: Any) -> str:
    return "" if cell is None else str(cell).replace("\ufeff", "").strip()
