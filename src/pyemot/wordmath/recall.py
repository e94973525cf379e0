"""Chooses what the memory has to say about a question: the user's house rules, and a lesson or an example."""

import random
from collections.abc import Sequence

from pyemot.memory import Entry, Memory, Schema
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import words
from pyemot.wordmath.proposer import Proposer

LESSON = "lesson"  # the kind of schema that a mistake leaves
_CANDIDATES = 8
_MOST_RULES = 3
# Least cosine similarities. What the user taught is wanted sooner than what the model taught itself.
_RULE, _RULE_SHARING_A_WORD = 0.5, 0.3
_TAUGHT, _LEARNT = 0.4, 0.65
_STEM = 4  # letters
_COMMON = frozenset(
    words("""the and are for our has its per any all one two was with that this from each every have they their there
    than then when what how many much more less does into only always means counts""")
)


def house_rules(problem: Problem, memory: Memory) -> list[Schema]:
    asked = _stems(problem.question)
    fitting = [
        entry.schema
        for entry in memory.recall_notes("math", problem.gist, _CANDIDATES)
        if entry.similarity >= (_RULE_SHARING_A_WORD if asked & _stems(entry.schema.description) else _RULE)
    ]
    return fitting[:_MOST_RULES]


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
        entries = sorted([*lessons, *procedures], key=_precedence)[: settings.top_k]
    _trace(proposer, entries)
    return [entry.schema for entry in entries]


def _is_close(entry: Entry) -> bool:
    return entry.similarity >= (_TAUGHT if entry.schema.origin == "user" else _LEARNT)


def _precedence(entry: Entry) -> tuple[bool, bool, float]:
    return not _is_close(entry), entry.schema.origin != "user", -entry.similarity


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in words(text) if len(word) > 2 and word not in _COMMON}


def _trace(proposer: Proposer, entries: Sequence[Entry]) -> None:
    listing = [f"{rule.id}: a house rule. {rule.description}" for rule in proposer.rules] + [
        f"{entry.schema.id}: similarity {entry.similarity:.2f}, activation {entry.activation:.2f}. "
        f"{entry.schema.description}"
        for entry in entries
    ]
    summary = " ".join(schema.description for schema in (*proposer.rules, *(entry.schema for entry in entries)))
    proposer.trace.add("recall", summary or "Nothing.", schemas="\n".join(listing))
