"""JSON and JSON Lines. Each item is an object with the question in one field, or the question itself."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TextIO

from pyemot.batch.lines import FENCE, LONGEST_ROW, TextFile, read_lines
from pyemot.batch.table import HEAD, Row, choose_column, is_blank, names_questions, plain
from pyemot.errors import InputError

LARGEST_OBJECT = 2**25  # characters; an object that wraps the list of questions is read whole
_CHUNK = 2**16
_GAP = re.compile(rf"(?:[\s,]+|{FENCE.pattern}|(?://|#).*\n)*")
# NaN and Infinity are not JSON, so they must not reach the results.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


@dataclass(frozen=True)
class _Unreadable:
    reason: str


def read(document: TextFile, wanted: str | None) -> Iterator[Row]:
    items = _by_line if _is_by_line(document) else _by_value
    head = (item for _, item in islice(items(document, wanted), HEAD * 20) if isinstance(item, dict))
    spellings: dict[str, str] = {}
    for name in (name for item in head for name in item):
        spellings.setdefault(plain(name), name)
    column = choose_column(list(spellings.values()), wanted) if spellings else wanted or "question"
    for place, item in items(document, wanted):
        if not (item is None or item == "" or (isinstance(item, dict) and is_blank(item.values()))):
            yield _row(place, item, column)


def _row(place: str, item: object, column: str) -> Row:
    if isinstance(item, str):
        return Row(place, item.strip(), {})
    if not isinstance(item, dict):
        return Row(place, "", {}, item.reason if isinstance(item, _Unreadable) else "It is not a JSON object.")
    name = column if column in item else next((name for name in item if plain(name) == plain(column)), None)
    if name is None:
        return Row(place, "", item, f"It has no field {column!r}.")
    if not isinstance(item[name], str):
        return Row(place, "", item, f"Its field {name!r} is not text.")
    return Row(place, item.pop(name).strip(), item)


def _is_by_line(document: TextFile) -> bool:
    """The content decides, since either kind of file is saved under the other's name."""
    with document.open() as file:
        lines = [line.strip() for line in file.read(_CHUNK).split("\n") if _says_something(line)]
    if not lines or lines[0] == "{" or (lines[0].startswith("[") and not _stands_alone(lines)):
        return False
    return document.path.suffix.lower() != ".json" or _stands_alone(lines)


def _stands_alone(lines: list[str]) -> bool:
    return len(lines) > 1 and not isinstance(_parse(lines[0]), _Unreadable)


def _by_line(document: TextFile, wanted: str | None) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_lines(document), 1):
        if _says_something(text := line.lstrip("\ufeff")):
            yield f"line {number}", _parse(text.strip())


def _says_something(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("//", "#", "```"))


def _parse(text: str) -> Any:
    try:
        return _DECODER.decode(text.removesuffix(","))
    except (ValueError, RecursionError) as error:
        return _Unreadable(f"It is not JSON: {getattr(error, 'msg', error)}.")


def _by_value(document: TextFile, wanted: str | None) -> Iterator[tuple[str, Any]]:
    with document.open() as file:
        for number, item in enumerate(_items(_Values(file), wanted), 1):
            yield f"item {number}", item


def _items(values: "_Values", wanted: str | None) -> Iterator[Any]:
    while values.peek():
        if values.skip("["):
            while not values.skip("]"):
                yield values.take(LONGEST_ROW)
        else:
            yield from _unwrapped(values.take(LARGEST_OBJECT), wanted)


def _unwrapped(value: Any, wanted: str | None) -> list[Any]:
    """The items of an object such as `{"title": …, "questions": […]}`. Any other value is one item."""
    if not isinstance(value, dict):
        return [value]
    if any(plain(name) == plain(wanted or "question") and isinstance(value[name], str) for name in value):
        return [value]
    if table := _as_table(value):
        return table
    lists = {name: found for name, found in value.items() if isinstance(found, list) and found}
    lists = {name: found for name, found in lists.items() if isinstance(found[0], dict)} or lists
    if len(lists) > 1:
        raise InputError(f"it holds several lists: {', '.join(map(repr, lists))}. Save the one with the questions")
    return next(iter(lists.values()), [value])


def _as_table(value: dict[str, Any]) -> list[Any]:
    """The rows of a table saved by column, as data frames are, or of objects listed under their ids."""
    if len(value) < 2 or not all(isinstance(part, dict | list) for part in value.values()):
        return []
    parts = {name: part if isinstance(part, dict) else dict(enumerate(part)) for name, part in value.items()}
    keys = next(iter(parts.values())).keys()
    if any(map(names_questions, parts)) and all(part.keys() == keys for part in parts.values()):
        return [{name: part[key] for name, part in parts.items()} for key in keys]
    if all(any(names_questions(str(key)) for key in part) for part in parts.values()):
        return [{"id": name} | part for name, part in parts.items()]
    return []


class _Values:
    """Takes JSON values from a file one by one, holding little more than the current one."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._text, self._at, self._line = file, "", 0, 1

    def peek(self) -> str:
        """The next character that is no space, comma or comment. Empty at the end."""
        while True:
            self._at = _GAP.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._grow():
                return self._text[self._at : self._at + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def take(self, limit: int) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                line = self._line + getattr(error, "lineno", 1) - 1
                cause = f"it is not JSON at line {line} ({getattr(error, 'msg', error)})"
                if len(self._text) - self._at > limit:
                    raise InputError(f"{cause}, or has an item of over {limit:,} characters") from None
                if not self._grow():
                    raise InputError(cause) from None
            else:
                if isinstance(value, dict | list | str) or len(self._text) - end > 32 or not self._grow():
                    self._at = end  # only a number can seem whole when it is not
                    return value

    def _grow(self) -> bool:
        if more := self._file.read(max(_CHUNK, len(self._text) - self._at)):
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
