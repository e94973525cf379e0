"""CSV and TSV, with whichever separator the file uses."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from pyemot.batch.lines import TextFile, read_lines
from pyemot.batch.table import HEAD, Header, Line, Row, choose_column, find_header, is_blank, table_rows

_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"  # a separator that is not there: in a list of questions, commas are text


def read(document: TextFile, wanted: str | None) -> Iterator[Row]:
    separator, header = _layout(document, wanted)
    if header.names:
        column = choose_column(header.names, wanted)
        for row in table_rows(_parse(read_lines(document), separator), header, column, delimited=True):
            yield replace(row, decimal_comma=separator == ";")


def has_columns(document: TextFile) -> bool:
    """Whether a file that could be plain text is a table with a header."""
    header = _layout(document, None)[1]
    return header.rank > 0 and header.width > 1


def _layout(document: TextFile, wanted: str | None) -> tuple[str, Header]:
    """The separator under which the header names a questions' column, or else the one that makes the rows even."""
    heads = {mark: list(islice(_parse(read_lines(document), mark), HEAD)) for mark in (*_SEPARATORS, _ONE_COLUMN)}
    headers = {mark: find_header(head, wanted) for mark, head in heads.items()}

    def merit(mark: str) -> tuple[int, bool, float, int]:
        header = headers[mark]
        width = header.width if header.number else 0
        return header.rank, width > 1, _evenness(heads[mark]), width

    best = max(_SEPARATORS, key=merit)
    _, splits_header, evenness, _ = merit(best)
    if not splits_header and (headers[_ONE_COLUMN].number or evenness < 0.8):
        best = _ONE_COLUMN
    return best, headers[best]


def _evenness(head: Sequence[Line]) -> float:
    """The share of rows that have the same number of cells, more than one."""
    widths = Counter(len(line.cells) for line in head if len(line.cells) > 1)
    return max(widths.values()) / len(head) if widths else 0.0


def _parse(source: Iterable[str], separator: str) -> Iterator[Line]:
    """A quote that is never closed spoils its own line only: the lines that it swallowed are read again."""
    numbered = enumerate(source, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(numbered, None)):
            taken.append(line)
            yield line[1]

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            cells, fault = next(reader), ""
        except StopIteration:
            return
        except csv.Error:
            cells, fault = _loosely(taken[0][1], separator)
            again.extendleft(reversed(taken[1:]))
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
        if fault or not is_blank(cells):
            yield Line(taken[0][0], cells, fault)


def _loosely(text: str, separator: str) -> tuple[list[str], str]:
    """The cells of a line that breaks the rules of quoting, and what is wrong if they cannot be trusted."""
    try:
        cells = next(csv.reader([text.rstrip("\n")], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [], f"A cell is over the limit of {csv.field_size_limit():,} characters."
    return cells, "The row opens a quote and does not close it." if text.count('"') % 2 else ""
