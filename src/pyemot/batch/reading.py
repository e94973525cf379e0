"""Reads a file of questions, whatever its kind, one row at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyemot.batch import delimited, documents, prose
from pyemot.batch.table import Row
from pyemot.errors import InputError

MOST_COLUMNS = 16_384
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(frozen=True)
class Source:
    """`column` is the name or number of the questions' column, and `sheet` the name of a workbook's sheet."""

    path: Path
    column: str | None = None
    sheet: str | None = None

    def rows(self) -> Iterator[Row]:
        try:
            yield from self._read()
        except UnicodeDecodeError:
            raise InputError(f"{self.path} is not UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8).") from None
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

    def _read(self) -> Iterator[Row]:
        suffix = self.path.suffix.lower()
        if not self.path.is_file():
            raise InputError("it is not a regular file" if self.path.exists() else "there is no such file")
        if suffix in _OTHER_WORKBOOKS:
            raise InputError(f"{suffix} files cannot be read. Save it as .xlsx or CSV")
        if suffix in _WORKBOOKS:
            from pyemot.batch import workbook

            return workbook.read(self.path, self.column, self.sheet)
        if self.sheet is not None:
            raise InputError("--sheet is for .xlsx workbooks")
        if suffix in (".json", ".jsonl", ".ndjson") or self._opens_as_json():
            return documents.read(self.path, self.column)
        if suffix in (".csv", ".tsv", ".tab") or self.column or delimited.has_columns(self.path):
            return delimited.read(self.path, self.column)
        return prose.read(self.path)

    def _opens_as_json(self) -> bool:
        with self.path.open(encoding="utf-8-sig") as file:
            return "".join(file.read(200).split()).startswith(('{"', '[{"', '["'))
