"""House rules: which bear on a question, and keeping them current."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pyemot.errors import InputError
from pyemot.memory import Entry, Memory, Schema, erasing
from pyemot.wordmath import computing
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.facts import Fact, fact, terms
from pyemot.wordmath.numerals import UNIT_WORD, numerals

UNDER = "rules"  # in a schema's data: the ids of the rules that it rests on
_MOST_SEARCHED = 5000
_MOST_DIRECT, _MOST_TOLD = 4, 8
_SIMILAR, _SIMILAR_SHARING_A_WORD = 0.5, 0.3  # least cosine similarities
_NAMED = 0.6  # the share of a rule's subject, weighted by rarity, that a text must have


@dataclass(frozen=True)
class Change:
    """What followed from a change to the rules, as ids. `remark` says it in sentences."""

    replaced: tuple[str, ...] = ()
    conflicting: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()
    remark: str = ""


def bearing_on(problem: Problem, memory: Memory) -> list[Schema]:
    """The rules that the question names or resembles, those that they lead to, and any that may contradict them.

    Each must add a word of the question, other than a unit, that no better one has. So many rules of one pattern crowd
    out no other.
    """
    entries = memory.recall("math", problem.gist, _MOST_SEARCHED, part="notes")
    facts = {entry.schema.id: fact(entry.schema.description) for entry in entries}
    counts = Counter(term for each in facts.values() for term in each.terms)
    asked, given = terms(problem.question), set(problem.quantities)
    topics = asked - terms(" ".join(re.findall(rf"(?i)[$€£¥₹%]|\b{UNIT_WORD}", problem.question)))

    def weight(words: frozenset[str]) -> float:
        return sum(math.log(1 + len(facts) / counts[word]) for word in words)

    def named(entry: Entry, words: frozenset[str]) -> float:
        each = facts[entry.schema.id]
        if each.names:  # the rarest of them tells it from the rules about others
            rarest = min(counts[name] for name in each.names)
            is_mine = all(name in words for name in each.names if counts[name] == rarest)
            return 1 if is_mine and given.issuperset(each.labels) else -1
        return weight(each.subject & words) / (weight(each.subject) or 1)

    def fits(entry: Entry) -> bool:
        shares = asked & facts[entry.schema.id].terms
        is_similar = entry.similarity >= (_SIMILAR_SHARING_A_WORD if shares else _SIMILAR)
        return named(entry, asked) >= _NAMED or (is_similar and named(entry, asked) >= 0)

    def merit(entry: Entry) -> float:
        each = facts[entry.schema.id]
        return named(entry, asked) + weight(each.terms & asked) / (weight(each.terms) or 1) + entry.similarity

    chosen: list[Entry] = []
    for entry in sorted(filter(fits, entries), key=merit, reverse=True):
        covered = frozenset[str]().union(*(facts[each.schema.id].terms for each in chosen))
        adds = (facts[entry.schema.id].terms & topics) - covered or named(entry, asked) == 1 or not chosen
        if adds and len(chosen) < _MOST_DIRECT:
            chosen.append(entry)
    for entry in chosen:  # it grows as links are followed
        mine = facts[entry.schema.id]
        leads_to = mine.said - asked if named(entry, asked | _said(chosen)) >= _NAMED else frozenset()
        linked = [e for e in entries if facts[e.schema.id].subject & leads_to and named(e, asked | mine.said) >= _NAMED]
        rivals = [e for e in entries if mine.may_conflict(facts[e.schema.id]) and named(e, asked | mine.terms) >= 0]
        best = max((named(each, asked | mine.said) for each in linked), default=0)
        for other in (*rivals, *(each for each in linked if named(each, asked | mine.said) == best)):
            if other not in chosen and len(chosen) < _MOST_TOLD:
                chosen.append(other)
    return [entry.schema for entry in chosen]


def stands(schema: Schema, memory: Memory) -> bool:
    """Whether every rule that a schema was learnt under is still in force."""
    try:
        return not any(memory.unshown.get(name).archived for name in schema.data.get(UNDER, ()))
    except InputError:  # it was erased
        return False


def add(memory: Memory, entry: Entry) -> Change:
    """Store a schema of the user's. A rule replaces those that it plainly updates, and names those that it may."""
    memory.put([entry])
    return _settle(memory.unshown, entry.schema)


def restore(memory: Memory, schema_id: str) -> Change:
    """To bring back a rule that was replaced undoes the replacement."""
    memory.restore(schema_id)
    return _settle(memory.unshown, memory.get(schema_id).schema)


def forget(memory: Memory, schema_id: str) -> Change:
    memory.forget(schema_id)
    return _retract_unfounded(memory) if memory.get(schema_id).schema.is_note else Change()


def erase(memory: Memory, ids: Sequence[str]) -> erasing.Erasure:
    has_rule = any(memory.get(schema_id).schema.is_note for schema_id in ids)
    done = erasing.erase(memory, ids)
    return replace(done, retracted=_retract_unfounded(memory).retracted) if has_rule else done


def _retract_unfounded(memory: Memory) -> Change:
    return _retracting(memory, [each for each in _active(memory.unshown) if not stands(each, memory)], Change())


def _settle(memory: Memory, rule: Schema) -> Change:
    if not (rule.is_note and rule.domain == "math"):
        return Change()
    new, schemas = fact(rule.description), _active(memory)
    notes = [(schema, fact(schema.description)) for schema in schemas if schema.is_note and schema.id != rule.id]
    replaced = [schema for schema, old in notes if new.replaces(old)]
    unclear = [schema for schema, old in notes if new.may_conflict(old) and schema not in replaced]
    for schema in replaced:
        memory.forget(schema.id)
    remarks = [f"It replaces {quoted([s])} To undo that, run `emot memory restore {s.id}`." for s in replaced]
    remarks += [
        f"It may conflict with {quoted([s])} Both stay, and no answer that depends on the choice is checked. "
        f"To drop the earlier one, run `emot memory forget {s.id}`."
        for s in unclear
    ]
    outdated = {number for schema in replaced for number in fact(schema.description).numbers}
    stale = [s for s in schemas if not s.is_note and (not stands(s, memory) or _contradicts(new, outdated, s))]
    return _retracting(memory, stale, Change(_ids(replaced), _ids(unclear), (), " ".join(remarks)))


def _contradicts(rule: Fact, outdated: set[Fraction], schema: Schema) -> bool:
    """An example on the rule's subject that does without it. One of the user's own must have the outdated number."""
    question = schema.example or schema.description
    if schema.origin == "starter" or not (rule.subject and rule.subject <= terms(question)):
        return False
    given = {numeral.value for numeral in numerals(question)}
    working = {numeral.value for numeral in numerals(f"{schema.solution}\n{schema.program}")}
    if schema.origin == "user":
        return bool(outdated & (working - given))
    return not any(computing.spellings(number) & working for number in rule.numbers)


def _retracting(memory: Memory, stale: Sequence[Schema], change: Change) -> Change:
    for schema in stale:
        memory.forget(schema.id)
    remark = f" What no longer fits the rules is archived: {', '.join(_ids(stale))}." * bool(stale)
    return replace(change, retracted=_ids(stale), remark=(change.remark + remark).strip())


def _said(entries: Sequence[Entry]) -> frozenset[str]:
    return frozenset[str]().union(*(fact(entry.schema.description).said for entry in entries))


def _active(memory: Memory) -> list[Schema]:
    return [entry.schema for entry in memory.entries("math") if not entry.archived]


def _ids(schemas: Sequence[Schema]) -> tuple[str, ...]:
    return tuple(schema.id for schema in schemas)


def quoted(rules: Sequence[Schema], separator: str = "; ") -> str:
    return separator.join(f'"{rule.description}"' for rule in rules)
