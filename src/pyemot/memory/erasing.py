"""Removes schemas for good: from the memory's file, from the agents' drafts and from the traces."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pyemot import paths, trace
from pyemot.memory.schema import Schema
from pyemot.memory.search import sources, text_of
from pyemot.memory.store import Memory

_SHORTEST_LINE = 16  # characters; a shorter line of Lean does not tell one task from another


@dataclass(frozen=True)
class Erasure:
    """`erased` holds ids. `drafts` and `traces` count files. `unreached` says where copies may remain."""

    erased: tuple[str, ...]
    drafts: int
    traces: int
    unreached: tuple[str, ...]
    retracted: tuple[str, ...] = ()
    """The ids of what was archived, since it was learnt under an erased rule."""


def erase(memory: Memory, ids: Sequence[str]) -> Erasure:
    """What was learnt by itself and quotes one of these goes too, except for the solutions of other Lean tasks.

    A starter holds nothing of the user's and would only come back, so it is archived.
    """
    named = [memory.get(schema_id).schema for schema_id in dict.fromkeys(ids)]
    quotes = {quote for schema in named for quote in _quotes(schema)}
    others = [entry.schema for entry in memory.entries() if entry.schema not in named]
    quoting = [schema for schema in others if schema.origin != "starter" and _holds(text_of(schema), quotes)]
    derived = [each for each in quoting if each.origin == "learned" and not (each.domain == "lean" and each.key)]
    doomed = [schema for schema in (*named, *derived) if schema.origin != "starter"]
    quotes |= {quote for schema in derived for quote in _quotes(schema)}
    quotes |= {mention for schema in doomed for mention in _mentions(schema)}

    traces = [file for file in trace.stored() if _holds(file.read_text("utf-8", "replace"), quotes)]
    drafts = [file for file in _drafts(memory) if _holds(_draft_text(file), quotes)]
    trace.delete(traces)
    for file in drafts:
        file.unlink(missing_ok=True)
    for schema in named:
        if schema.origin == "starter":
            memory.forget(schema.id)
    memory.delete([schema.id for schema in doomed])  # last, so that an erasure which fails can be repeated
    kept = [f"the entry {schema.id}, which quotes it" for schema in quoting if schema not in derived]
    return Erasure(tuple(schema.id for schema in doomed), len(drafts), len(traces), (*kept, *_unreached()))


def erase_all(memory: Memory) -> Erasure:
    ids, drafts, traces = tuple(entry.schema.id for entry in memory.entries()), _drafts(memory), trace.stored()
    trace.delete(traces)
    with suppress(FileNotFoundError):
        shutil.rmtree(memory.drafts_root)
    memory.delete(None)
    return Erasure(ids, len(drafts), len(traces), _unreached())


def _quotes(schema: Schema) -> set[str]:
    """The texts by which a copy is known: the question or rule, or the opening line of each Lean declaration."""
    if schema.origin == "starter":
        return set()
    if schema.domain == "math":
        texts = [schema.example, schema.description]
    else:
        blocks = [block.strip() for text in (*sources(schema), schema.solution) for block in text.split("\n\n")]
        heads = [block.partition("\n")[0].partition(":=")[0] for block in blocks]
        texts = [head for head in heads if len(head) >= _SHORTEST_LINE] + [schema.description] * (not schema.key)
    return {_flat(text) for text in texts if text.strip()}


def _mentions(schema: Schema) -> list[str]:
    """An id that the user chose may be any short word, so only a long one counts."""
    return [schema.id] if len(schema.id) >= len(Schema("math", "").id) else []


def _holds(text: str, quotes: set[str]) -> bool:
    flat = _flat(text)
    return any(quote in flat for quote in quotes)


def _flat(text: str) -> str:
    return " ".join(text.split())


def _drafts(memory: Memory) -> list[Path]:
    return [file for file in memory.drafts_root.rglob("*") if file.is_file()]


def _draft_text(file: Path) -> str:
    def strings(value: object) -> list[str]:
        parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
        return [str(value)] if parts is None else [text for part in parts for text in strings(part)]

    text = file.read_text("utf-8", "replace")
    with suppress(ValueError):
        return "\n".join(strings(json.loads(text)))
    return text


def _unreached() -> tuple[str, ...]:
    folders = {"unfinished batches": paths.home() / "batches", "benchmark runs": paths.home() / "runs"}
    return (
        *(f"the {name} in {folder}" for name, folder in folders.items() if any(folder.glob("*"))),
        "exports, backups and other memory files",
        "results files and their .resume files",
        "traces on a cluster's workers",
        "what an endpoint has already been sent",
    )
