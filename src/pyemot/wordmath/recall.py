"""Chooses what the memory has to say about a question beside its house rules: a lesson or an example."""

import random
from collections.abc import Sequence

from pyemot.memory import Entry, Memory, Schema
from pyemot.wordmath import rules
from pyemot.wordmath.proposer import Proposer

LESSON = "lesson"  # the kind of schema that a mistake leaves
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
        lessons = filter(_is_close, memory.recall("math", query, _CANDIDATES, LESSON))
        procedures = [
            entry
            for entry in memory.recall("math", query, settings.top_k + len(proposer.rules))
            if not entry.schema.is_note and (settings.paper or not proposer.small or _is_close(entry))
        ]
        entries = [entry for entry in (*lessons, *procedures) if rules.stands(entry.schema, memory)]
        entries = sorted(entries, key=_precedence)[: settings.top_k]
    _trace(proposer, entries)
    return [entry.schema for entry in entries]


def _is_close(entry: Entry) -> bool:
    return entry.similarity >= (_TAUGHT if entry.schema.origin == "user" else _LEARNT)


def _precedence(entry: Entry) -> tuple[bool, bool, float]:
    return not _is_close(entry), entry.schema.origin != "user", -entry.similarity


def _trace(proposer: Proposer, entries: Sequence[Entry]) -> None:
    listing = [f"{rule.id}: a house rule. {rule.description}" for rule in proposer.rules] + [
        f"{entry.schema.id}: similarity {entry.similarity:.2f}, activation {entry.activation:.2f}. "
        f"{entry.schema.description}"
        for entry in entries
    ]
    summary = " ".join(schema.description for schema in (*proposer.rules, *(entry.schema for entry in entries)))
    proposer.trace.add("recall", summary or "Nothing.", schemas="\n".join(listing))
