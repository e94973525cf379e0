"""The memory as JSON Lines: one schema a line, with its state."""

import math
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from pyemot.errors import InputError
from pyemot.jsonl import read_objects
from pyemot.memory.schema import Entry, Schema
from pyemot.memory.store import Memory
from pyemot.memory.upgrade import upgraded

FORMAT = 2
_STATE = ("activation", "archived", "forgotten", "uses", "successes", "harms")
_ENTRY = TypeAdapter(Entry)


def to_record(entry: Entry) -> dict[str, Any]:
    state = {name: getattr(entry, name) for name in _STATE}
    return {"format": FORMAT, "id": entry.schema.id} | asdict(entry.schema) | state


def is_export_of(memory: Memory, path: Path) -> bool:
    """Whether a file is an unedited export, and the memory still has every schema in it."""
    try:
        for _, record in read_objects(path):
            schema = from_record(record).schema
            stored = memory.get(schema.id)
            unchanged = replace(stored.schema, evidence=schema.evidence, pinned=schema.pinned) == schema
            if not unchanged or {*record, "harms"} != to_record(stored).keys():
                return False
    except InputError:
        return False
    return True


def own_entry(fields: dict[str, Any]) -> Entry:
    """What the user adds by hand."""
    if bool(fields["example"]) != bool(fields["solution"]):
        raise InputError("A worked example needs both an example and a solution.")
    return from_record(fields)


def from_record(record: dict[str, Any]) -> Entry:
    """Only `description` is needed. A record that does not say where it came from is the user's own, and pinned."""
    fields = {"domain": "math", "origin": "user", "pinned": "origin" not in record} | record
    if (version := fields.pop("format", FORMAT)) not in range(1, FORMAT + 1):
        raise InputError(f"it has format {version!r}, and this pyemot reads formats up to {FORMAT}")
    state = {name: fields.pop(name) for name in _STATE if name in fields}
    fields.pop("shown_to", None)  # the server adds it
    if unknown := fields.keys() - Schema.__dataclass_fields__.keys():
        raise InputError(f"a schema has no field {min(unknown)!r}")
    try:
        entry = _ENTRY.validate_python({"schema": upgraded(fields), **state})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][-1]}: {first['msg']}") from None
    if not entry.schema.description.strip():
        raise InputError("the description is empty")
    counts = entry.successes, entry.harms
    if not 0 <= entry.activation < math.inf or not all(0 <= n <= entry.uses < 2**62 for n in counts):
        raise InputError("its activation or its counts are out of range")
    if re.search(r"\s", entry.schema.id):
        raise InputError("an id cannot hold spaces")
    return entry
