"""JSON and JSON Lines. Each item is an object with the question in one field, or the question itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import ijson

from pyemot.batch.lines import FENCE, LONGEST_ROW, TextFile, read_lines
from pyemot.batch.table import HEAD, Row, choose_column, is_blank, names_questions, plain
from pyemot.errors import InputError

LARGEST_WHOLE = 2**25  # characters; all but a well-formed list is read whole
_CHUNK = 2**16
_TOO_LONG = f"it has an item of over {LONGEST_ROW:,} characters"
_GAP = re.compile(rf"(?:[\s,]+|{FENCE.pattern}|(?://|#).*)*")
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
    """A list is streamed for as long as it is well formed."""
    number = 0
    with suppress(ijson.JSONError, RecursionError, UnicodeError):
        for number, item in enumerate(_streamed(document), 1):
            yield f"item {number}", _limited(item)
        if number:
            return
    for place, item in islice(enumerate(_read_whole(document, wanted), 1), number, None):
        yield f"item {place}", _limited(item)


def _streamed(document: TextFile) -> Iterator[Any]:
    """Built from bare events: `ijson.items` keeps each level's whole path, which deep nesting makes enormous."""
    events, item = ijson.sendable_list(), ijson.ObjectBuilder()
    parser, depth, pending = ijson.basic_parse_coro(events, use_float=True), 0, 0
    with document.open() as file:
        chunk = file.read(_CHUNK)
        if not chunk.lstrip().startswith("["):
            return
        while chunk:
            parser.send(chunk.encode())
            pending += len(chunk)
            for event, value in events:
                before, depth = depth, depth + event.startswith("start_") - event.startswith("end_")
                if before and depth:
                    item.event(event, value)
                    if depth == 1:
                        yield item.value
                        item, pending = ijson.ObjectBuilder(), 0
            if pending > LONGEST_ROW + _CHUNK:
                raise InputError(_TOO_LONG)
            events.clear()
            chunk = file.read(_CHUNK)
    parser.close()


def _limited(item: Any) -> Any:
    if len(json.dumps(item, ensure_ascii=False)) > LONGEST_ROW:
        raise InputError(_TOO_LONG)
    return item


def _read_whole(document: TextFile, wanted: str | None) -> Iterator[Any]:
    """Also takes what people and chats write: comments, fences, NaN, and commas too many or too few."""
    with document.open() as file:
        text = file.read(LARGEST_WHOLE + 1)
    if len(text) > LARGEST_WHOLE:
        raise InputError(f"only a well-formed list may be over {LARGEST_WHOLE:,} characters. Save it as JSON Lines")
    at, in_list = 0, False
    while (at := _GAP.match(text, at).end()) < len(text) or in_list:  # type: ignore[union-attr]
        if text.startswith("]" if in_list else "[", at):
            at, in_list = at + 1, not in_list
            continue
        try:
            value, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, getattr(error, "pos", at)) + 1
            raise InputError(f"it is not JSON at line {line} ({getattr(error, 'msg', error)})") from None
        yield from [value] if in_list else _unwrapped(value, wanted)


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
