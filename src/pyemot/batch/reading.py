"""Reads a file of questions, whatever its kind, one row at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyemot.batch import delimited, documents, prose
from pyemot.batch.lines import NAME_IT, TextFile, guess_encoding, read_lines
from pyemot.batch.table import Row
from pyemot.errors import InputError

MOST_COLUMNS = 16_384
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")
_WORDS_SHOWN = 8


@dataclass(frozen=True)
class Source:
    """`column` is the name or number of the questions' column, and `sheet` the name of a workbook's sheet.

    Without an `encoding`, a text file's is guessed.
    """

    path: Path
    column: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def rows(self) -> Iterator[Row]:
        try:
            yield from self._read()
        except UnicodeError:
            raise InputError(f"{self.path} is not {self._text.encoding} text. {NAME_IT}.") from None
        except InputError as error:
            raise InputError(f"{self.path}: {error}.") from None

    def survey(self) -> tuple[int, list[str]]:
        """The number of rows and the names of their other columns. A file that cannot be read fails here, whole."""
        count = 0
        names: dict[str, None] = {}
        for row in self.rows():
            count += 1
            names |= dict.fromkeys(row.cells)
            if len(names) > MOST_COLUMNS:
                raise InputError(f"{self.path} has more than the limit of {MOST_COLUMNS:,} columns.")
        if not count:
            raise InputError(f"{self.path} holds no questions.")
        return count, list(names)

    def doubt(self) -> str:
        """What to tell the user if the encoding was a guess, with words that would show a wrong one."""
        if self.encoding or self.path.suffix.lower() in _WORKBOOKS or self._text.encoding.lower().startswith("utf"):
            return ""
        words: dict[str, None] = {}
        for line in read_lines(self._text):
            words |= dict.fromkeys(_BEYOND_ASCII.findall(line))
            if len(words) >= _WORDS_SHOWN:
                break
        shown = ", ".join(map(repr, list(words)[:_WORDS_SHOWN]))
        return f"{self.path} is read as {self._text.encoding}, giving {shown}. If that is wrong, use --encoding."

    @cached_property
    def _text(self) -> TextFile:
        if self.encoding:
            try:
                "".encode(self.encoding)  # refuses codecs that are not for text, such as base64
            except (LookupError, UnicodeError):
                raise InputError(f"{self.encoding!r} is no encoding. Give one such as cp1252 or mac-roman") from None
        return TextFile(self.path, self.encoding or guess_encoding(self.path))

    def _read(self) -> Iterator[Row]:
        suffix = self.path.suffix.lower()
        if not self.path.is_file():
            raise InputError("it is not a regular file" if self.path.exists() else "there is no such file")
        if suffix in _OTHER_WORKBOOKS:
            raise InputError(f"{suffix} files cannot be read. Save it as .xlsx or CSV")
        if suffix in _WORKBOOKS:
            if self.encoding:
                raise InputError("--encoding is for text files")
            from pyemot.batch import workbook

            return workbook.read(self.path, self.column, self.sheet)
        if self.sheet is not None:
            raise InputError("--sheet is for .xlsx workbooks")
        if suffix in (".json", ".jsonl", ".ndjson") or self._opens_as_json():
            return documents.read(self._text, self.column)
        if suffix in (".csv", ".tsv", ".tab") or self.column or delimited.has_columns(self._text):
            return delimited.read(self._text, self.column)
        return prose.read(self._text)

    def _opens_as_json(self) -> bool:
        with self._text.open() as file:
            return "".join(file.read(200).split()).startswith(('{"', '[{"', '["'))
