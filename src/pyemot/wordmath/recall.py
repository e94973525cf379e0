"""Chooses what the attempts are shown beside the house rules: a method of the user's, or an example."""

import random
from collections.abc import Sequence
from dataclasses import replace

from pyemot.memory import FUNCTION, Entry, Memory, Schema
from pyemot.wordmath import rules
from pyemot.wordmath.proposer import Proposer

_CANDIDATES = 8
# Least cosine similarities. What the user taught is wanted sooner than what the model taught itself.
_TAUGHT, _LEARNT = 0.4, 0.65


def recall(proposer: Proposer, memory: Memory) -> list[Schema]:
    """A small model reads slowly, and gains nothing from a distant example, so it may get nothing."""
    problem, settings = proposer.problem, proposer.settings
    if settings.recall == "random":
        active = [entry for entry in memory.entries("math") if entry.schema.kind == "procedure" and not entry.archived]
        entries = random.Random(f"{settings.seed} {problem.question}").sample(active, min(settings.top_k, len(active)))
    else:
        query = proposer.brief or problem.gist
        examples = [
            entry
            for entry in memory.recall("math", query, settings.top_k + len(proposer.rules))
            if not entry.schema.is_note and (settings.paper or not proposer.small or _is_close(entry))
        ]
        found = {entry.schema.id: entry for entry in (*methods(query, memory), *examples)}
        entries = [entry for entry in found.values() if rules.stands(entry.schema, memory)]
        entries = sorted(entries, key=_precedence)[: settings.top_k]
    trace(proposer, entries)
    return [_as_example(entry.schema) for entry in entries]


def methods(query: str, memory: Memory) -> list[Entry]:
    """The user's own that are close. A procedure that could not be filled in still tells the model its reason."""
    found = (memory.recall("math", query, _CANDIDATES, kind, "methods") for kind in ("procedure", FUNCTION))
    return [entry for entries in found for entry in entries if _is_close(entry)]


def trace(proposer: Proposer, entries: Sequence[Entry]) -> None:
    listing = [f"{rule.id}: a house rule. {rule.description}" for rule in proposer.rules] + [
        f"{entry.schema.id}: similarity {entry.similarity:.2f}, activation {entry.activation:.2f}. "
        f"{entry.schema.description}"
        for entry in entries
    ]
    summary = " ".join(schema.description for schema in (*proposer.rules, *(entry.schema for entry in entries)))
    proposer.trace.add("recall", summary or "Nothing.", schemas="\n".join(listing))


def _as_example(schema: Schema) -> Schema:
    if schema.kind != FUNCTION:
        return schema
    return replace(schema, solution="", program=f"{schema.program}\n\nanswer = {schema.solution}")


def _is_close(entry: Entry) -> bool:
    return entry.similarity >= (_TAUGHT if entry.schema.origin == "user" else _LEARNT)


def _precedence(entry: Entry) -> tuple[bool, bool, float]:
    return not _is_close(entry), entry.schema.origin != "user", -entry.similarity
