"""Writes a batch's results as JSON Lines, CSV or TSV."""

import csv
import io
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from pyemot.errors import InputError

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_UNWRITTEN = (".xlsx", ".xls", ".ods", ".json")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)*([eE][-+]?\d+)?%?")


def check_name(path: Path) -> None:
    if path.suffix.lower() in _UNWRITTEN:
        raise InputError(f"Results cannot be written as {path.suffix}. End the name in .jsonl, .csv or .tsv.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. To print the results, leave out --out.")


class Output:
    """Every run gives it all the rows from the first. What the file already holds is compared, not written again.

    So a line that a crash cut short is completed. If the file turns out to hold something else, because it or the
    questions were edited, it is copied to `backup` before it is changed.
    """

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self.path = path
        self.backup: Path | None = None
        self._columns = columns
        self._separator = _SEPARATORS.get(path.suffix.lower())
        self._file = path.open("a+b")
        self._file.seek(0)
        self._comparing = True
        if self._separator:
            self._put("\ufeff" + _table_line(columns, self._separator))  # without the mark, Excel misreads UTF-8

    def write(self, record: Mapping[str, object]) -> None:
        if self._separator:
            self._put(_table_line(map(record.get, self._columns), self._separator))
        else:
            self._put(json.dumps(record) + "\n")

    def finish(self) -> None:
        """Call it after the last row."""
        if self._comparing and self._file.read(1):
            self._cut(self._file.tell() - 1, keep_copy=True)
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _put(self, text: str) -> None:
        data = text.encode(errors="replace")
        if self._comparing:
            start = self._file.tell()
            if (found := self._file.read(len(data))) == data:
                return
            self._cut(start, keep_copy=not data.startswith(found))
        self._file.write(data)
        self._file.flush()

    def _cut(self, position: int, *, keep_copy: bool) -> None:
        if keep_copy:
            names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
            self.backup = next(name for name in names if not name.exists())
            shutil.copy(self.path, self.backup)
        self._file.seek(position)
        self._file.truncate()
        self._comparing = False


def inert(text: str) -> str:
    """A cell that a spreadsheet shows and does not run. A number keeps its sign."""
    start = unicodedata.normalize("NFKC", text.lstrip()[:1])
    runs = start in ("=", "+", "-", "@") or text.startswith(("\t", "\r"))
    return f"'{text}" if runs and not _NUMBER.fullmatch(text) else text


def _table_line(values: Iterable[object], separator: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(inert(_cell(value)) for value in values)
    return line.getvalue()


def _cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
