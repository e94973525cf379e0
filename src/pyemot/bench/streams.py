"""The `lessons` suite: families of mistakes and house rules, each taught once and then asked in other words."""

import math
import random
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib import resources
from itertools import zip_longest
from typing import Any

from pyemot.bench.suites import Item, Teaching
from pyemot.errors import InputError

USUAL_KINDS = ("mistake", "rule")
KINDS = (*USUAL_KINDS, "changed", "linked", "steady", "stale")
_FORMULA_NAMES = {"math": math, "min": min, "max": max, "sum": sum, "range": range, "abs": abs}


@dataclass(frozen=True)
class Family:
    """`answer` and `where` are Python expressions over the `numbers`, each drawn from an inclusive range.

    `links` are further rules that lead to the `teaching`. `later` has the teaching and answer from halfway on. With
    `count`, the wordings are used in turn for that many questions.
    """

    kind: str
    teaching: str
    numbers: dict[str, list[int]]
    answer: str
    wordings: list[str]
    where: str = "True"
    links: list[str] = field(default_factory=list)
    later: dict[str, str] = field(default_factory=dict)
    count: int = 0

    def instances(self, rng: random.Random) -> list[Item]:
        """None has the first one's answer, which may be taught."""
        found: list[Item] = []
        while len(found) < (total := self.count or len(self.wordings)):
            drawn = {name: rng.randrange(low, high + 1, *step) for name, (low, high, *step) in self.numbers.items()}
            if not _value(self.where, drawn):
                continue
            now = vars(self) | (self.later if 2 * len(found) >= total else {})
            label, question = str(round(_value(now["answer"], drawn))), self.wordings[len(found) % len(self.wordings)]
            if not found or label != found[0].label:
                found.append(
                    Item("", question.format(**drawn), label, "", self.kind, needs=(now["teaching"], *self.links))
                )
        return found


def stream(split: str, count: int, seed: int, kinds: Collection[str] = USUAL_KINDS) -> list[Item]:
    """One question of every family, then a second of each, and so on. A family's first question brings its teaching."""
    text = resources.files(__package__).joinpath(f"families/{split}.toml").read_text(encoding="utf-8")
    if unknown := set(kinds) - set(KINDS):
        raise InputError(f"There is no kind {min(unknown)!r}. Choose from {', '.join(KINDS)}.")
    rng = random.Random(seed)
    chosen = {name: Family(**fields) for name, fields in tomllib.loads(text).items() if fields["kind"] in kinds}
    families = [_items(name, family, rng) for name, family in chosen.items()]
    rng.shuffle(families)
    return [item for turn in zip_longest(*families) for item in turn if item][:count]


def _items(name: str, family: Family, rng: random.Random) -> list[Item]:
    """A changed rule is announced. A changed formula is not, and is only learnt from the correction of a miss."""
    asked, items = family.instances(rng), []
    first = asked.pop(0) if family.kind in ("mistake", "steady", "stale") else None
    if not family.later:
        rng.shuffle(asked)
    for number, item in enumerate(asked):
        if first:
            teaching = [Teaching(family.teaching, first.question, first.label)] * (not number)
        else:
            teaching = [Teaching(text) for text in item.needs if not number or text not in asked[number - 1].needs]
        reason = item.needs[0] if family.kind in ("steady", "stale") else ""
        items.append(replace(item, id=f"{name}-{number + 1}", teaching=tuple(teaching), reason=reason))
    return items


def _value(formula: str, numbers: dict[str, int]) -> Any:
    """The formulas are the package's own."""
    return eval(formula, _FORMULA_NAMES | numbers)
