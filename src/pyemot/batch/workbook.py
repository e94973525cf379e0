"""Excel workbooks. A formula is read as the value that was saved with it, and a cell as it is shown."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from pyemot.batch.cells import shown
from pyemot.batch.table import HEAD, Header, Line, Row, choose_column, find_header, is_blank, table_rows
from pyemot.errors import InputError

LARGEST_UNPACKED = 2**30  # bytes

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which are not read


def read(path: Path, wanted: str | None, sheet: str | None) -> Iterator[Row]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(f"it unpacks to more than the limit of {LARGEST_UNPACKED:,} bytes. Save it as CSV")
        with path.open("rb") as file, closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            if found := _choose_sheet(book.worksheets, wanted, sheet):
                page, header = found
                yield from table_rows(_lines(page), header, choose_column(header.names, wanted), delimited=False)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        raise InputError(f"it is not a readable .xlsx workbook ({error})") from None


def _choose_sheet(pages: list[Any], wanted: str | None, sheet: str | None) -> tuple[Any, Header] | None:
    """The sheet asked for, or else the only visible one whose header best names a column of questions."""
    if sheet is None:
        chosen = [page for page in pages if page.sheet_state == "visible"]
    elif not (chosen := [page for page in pages if page.title.strip().casefold() == sheet.strip().casefold()]):
        raise InputError(f"it has no sheet {sheet!r}. Choose with --sheet from {_titles(pages)}")
    headers = [(page, find_header(list(islice(_lines(page), HEAD)), wanted)) for page in chosen]
    filled = [(page, header) for page, header in headers if header.names]
    best = [(page, header) for page, header in filled if header.rank == max(header.rank for _, header in filled)]
    if len(best) > 1:
        titles = _titles([page for page, _ in best])
        raise InputError(f"it is not clear which sheet holds the questions. Choose with --sheet from {titles}")
    return best[0] if best else None


def _lines(page: Any) -> Iterator[Line]:
    page.reset_dimensions()  # some programs record a wrong size
    for number, row in enumerate(page.iter_rows(), 1):
        if not is_blank(cells := [shown(cell.value, cell.number_format or "") for cell in row]):
            yield Line(number, cells)


def _titles(pages: list[Any]) -> str:
    return ", ".join(repr(page.title) for page in pages)
