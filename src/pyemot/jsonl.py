"""Reads JSON Lines files of objects."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyemot.errors import InputError

Record = dict[str, Any]
"""A JSON object, as results are printed, stored and sent."""


def read_objects(path: Path) -> Iterator[tuple[int, Record]]:
    """Each object with its line number. Blank lines are skipped, and any other line is an error that names it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    yield number, _object(line, f"{path}, line {number}")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _object(line: str, place: str) -> Record:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InputError(f"{place} is not a JSON object. The file should hold one object a line.")
    return value
