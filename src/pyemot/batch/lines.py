"""A text file's lines, as every reader takes them."""

import re
from collections.abc import Iterator
from pathlib import Path

from pyemot.errors import InputError

LONGEST_ROW = 2**20  # characters
FENCE = re.compile(r"```[a-z]*")  # left around a table that was copied from a chat


def read_lines(path: Path) -> Iterator[str]:
    """Each line with its end, and a fence as a blank one. A line past the limit is refused before it is all read."""
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_ROW + 1), ""), 1):
            if len(line) > LONGEST_ROW:
                raise InputError(f"line {number} is over the limit of {LONGEST_ROW:,} characters")
            if "\0" in line and number == 1:
                raise InputError("it is not UTF-8 text. Save it as UTF-8")
            yield "\n" if FENCE.fullmatch(line.strip()) else line
