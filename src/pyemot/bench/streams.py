"""The `lessons` suite: families of mistakes and house rules, each taught once and then asked in other words."""

import math
import random
import tomllib
from dataclasses import dataclass
from importlib import resources
from itertools import zip_longest
from typing import Any

from pyemot.bench.suites import Item, Teaching

_FORMULA_NAMES = {"math": math, "min": min, "max": max, "sum": sum, "range": range, "abs": abs}


@dataclass(frozen=True)
class Family:
    """`answer` and `where` are Python expressions over the `numbers`, each drawn from an inclusive range."""

    kind: str
    teaching: str
    numbers: dict[str, list[int]]
    answer: str
    wordings: list[str]
    where: str = "True"

    def instances(self, rng: random.Random) -> list[tuple[str, str]]:
        """A question and its answer for each wording. None has the first one's answer, which is taught."""
        found: list[tuple[str, str]] = []
        while len(found) < len(self.wordings):
            drawn = {name: rng.randrange(low, high + 1, *step) for name, (low, high, *step) in self.numbers.items()}
            if not _value(self.where, drawn):
                continue
            label = str(round(_value(self.answer, drawn)))
            if not found or label != found[0][1]:
                found.append((self.wordings[len(found)].format(**drawn), label))
        return found


def stream(split: str, count: int, seed: int) -> list[Item]:
    """One question of every family, then a second of each, and so on. A family's first question brings its teaching."""
    text = resources.files(__package__).joinpath(f"families/{split}.toml").read_text(encoding="utf-8")
    rng = random.Random(seed)
    families = [_items(name, Family(**fields), rng) for name, fields in tomllib.loads(text).items()]
    rng.shuffle(families)
    return [item for turn in zip_longest(*families) for item in turn if item][:count]


def _items(name: str, family: Family, rng: random.Random) -> list[Item]:
    asked = family.instances(rng)
    teaching = Teaching(family.teaching, *(asked.pop(0) if family.kind == "mistake" else ()))
    rng.shuffle(asked)
    return [
        Item(f"{name}-{number}", question, label, kind=family.kind, teaching=teaching if number == 1 else None)
        for number, (question, label) in enumerate(asked, 1)
    ]


def _value(formula: str, numbers: dict[str, int]) -> Any:
    """The formulas are the package's own."""
    return eval(formula, _FORMULA_NAMES | numbers)
