"""The `formula` suite: finance questions without the formula that each comes with. A miss is taught it."""

import random
import re
from fractions import Fraction
from pathlib import Path

from pyemot.bench.sources import locate, source
from pyemot.bench.suites import PRACTICE, Item
from pyemot.errors import InputError
from pyemot.jsonl import read_objects

_ROW = re.compile(r"Use formula (.*?) to answer.*?Formula: *(.*?) *Question:(.*)\. Answer:", re.DOTALL)
_FORMULAS, _QUESTIONS, _UNSCORED = 10, 6, 2


def stream(data: Path | None, split: str, count: int, seed: int) -> list[Item]:
    """Of the sorted names, `train` has the first ten odd-numbered ones and `test` the first ten even-numbered ones."""
    rows: dict[str, list[tuple[str, str, str]]] = {}
    for filename in source("formula")["files"]:
        path = locate("formula", filename, data, short=filename.split("_")[1] + ".jsonl")
        for number, row in read_objects(path):
            try:
                name, formula, question = _ROW.findall(row["context"])[0]
                label = f"{Fraction(row['target']):.2f}"
            except (LookupError, TypeError, ValueError):
                raise InputError(f"{path}, line {number} is not in the format of formula.") from None
            rows.setdefault(name, []).append((question.strip().strip('"'), label, formula))
    rng, names = random.Random(seed), sorted(rows)[split == "test" :: 2][:_FORMULAS]
    drawn = {name: rng.sample(rows[name], min(_QUESTIONS, len(rows[name]))) for name in names}
    order = [name for name in names for _ in drawn[name]]
    rng.shuffle(order)
    items = []
    for place, name in enumerate(order[:count]):
        question, label, formula = drawn[name][asked := order[:place].count(name)]
        kind = PRACTICE if asked < _UNSCORED else name
        items.append(Item(f"{name} {asked + 1}", question, label, kind=kind, reason=formula, needs=(formula,)))
    return items
