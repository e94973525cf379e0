"""A text file's lines, as every reader takes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from pyemot.errors import InputError

LONGEST_ROW = 2**20  # characters
NAME_IT = "Name its encoding with --encoding, or save it as UTF-8"
FENCE = re.compile(r"```[a-z]*")  # left around a table that was copied from a chat

# What spreadsheets save. Among all encodings, a short file's £ or ½ is often taken for a letter of a rare one.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = (*(f"cp{page}" for page in range(1250, 1258)), "cp874", "cp932", "gb18030", "cp949", "big5")
_SAMPLE = 2**16  # bytes


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    def open(self) -> TextIO:
        file = self.path.open(encoding=self.encoding)
        try:
            if file.read(1) != "\ufeff":
                file.seek(0)
        except UnicodeError:
            file.close()
            raise
        return file


def guess_encoding(path: Path) -> str:
    """Judged from where the file first is more than ASCII."""
    with path.open("rb") as file:
        while block := file.read(_SAMPLE):
            if not block.isascii() or b"\0" in block:
                import chardet

                sample = block + file.read(_SAMPLE)
                return chardet.detect(sample, include_encodings=_UNICODE + _WINDOWS)["encoding"] or "utf-8"
    return "utf-8"


def read_lines(source: TextFile) -> Iterator[str]:
    """Each line with its end, and a fence as a blank one. A line past the limit is refused before it is all read."""
    with source.open() as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_ROW + 1), ""), 1):
            if len(line) > LONGEST_ROW:
                raise InputError(f"line {number} is over the limit of {LONGEST_ROW:,} characters")
            if "\0" in line and number == 1:
                raise InputError(f"it is not {source.encoding} text. {NAME_IT}")
            yield "\n" if FENCE.fullmatch(line.strip()) else line
