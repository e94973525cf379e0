"""How often the house rules that a question needs are among those told, in a memory of 1,000. No model takes part.

python benchmarks/rules.py [SEED]

The rules and the questions are generated, from model-written patterns and made-up names.
"""

import random
import sys
import tempfile
import time
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import fmean

from pyemot.memory import Memory
from pyemot.memory.exchange import from_record
from pyemot.wordmath.distil import distil
from pyemot.wordmath.rules import bearing_on

TIERS = ["trade", "retail", "wholesale", "charity", "export"]
GOODS = "bolt hinge washer bracket valve gasket spring pulley nozzle clamp rivet magnet lever cable fuse".split()  # noqa: SIM905
MATERIALS = "brass steel copper nylon rubber zinc bronze ceramic plastic titanium".split()  # noqa: SIM905
ORDERS = ["{who} orders {n} {what}s. What do they pay?", "What should we invoice {who} for {n} {what}s?"]
PACKS = ["How many {what}s are in {n} cartons?", "We need {n} {what}s. How many cartons is that?"]
SHIFTS = ["{who} worked {n} hours. What is the pay?", "How much do we owe {who} for a shift of {n} hours?"]
PARTS = ["What do {n} of part {what} weigh?", "A parcel has {n} x {what}. How heavy is it?"]


def cases(rng):
    """Each is a question with the rules that it needs."""
    syllables = product(
        ["Bar", "Cal", "Dun", "Fen", "Gor", "Hal", "Kel", "Mar", "Nor", "Wes"], "aeio", "lmnrst", ["by", "ton", "wick"]
    )
    names = rng.sample(["".join(parts) for parts in syllables], 500)
    discounts = {tier: f"{tier.title()} customers get {rng.randint(2, 20)}% off." for tier in TIERS}
    goods = [f"{material} {good}" for material, good in product(MATERIALS, GOODS)]
    prices = {good: f"A {good} costs £{rng.randint(1, 90)}." for good in goods}
    for name, what in zip(names[:300], goods * 2, strict=True):
        tier = rng.choice(TIERS)
        needed = [f"{name} Ltd is a {tier} customer.", discounts[tier], prices[what]]
        yield rng.choice(ORDERS), name, what, needed
    for what in goods:
        yield rng.choice(PACKS), "", what, [f"{what.capitalize()}s come in cartons of {rng.randint(10, 90)}."]
    for name in names[300:]:
        yield rng.choice(SHIFTS), name, "", [f"{name} earns £{rng.randint(11, 30)} an hour."]
    for code in rng.sample(range(100, 1000), 195):
        yield rng.choice(PARTS), "", f"KX-{code}", [f"Part KX-{code} weighs {rng.randint(5, 900)} g."]


def main(seed):
    rng = random.Random(seed)
    drawn = list(cases(rng))
    rules = list(dict.fromkeys(rule for *_, needed in drawn for rule in needed))
    with tempfile.TemporaryDirectory() as folder, closing(Memory(Path(folder, "memory.sqlite"))) as memory:
        memory.put(from_record({"description": rule}) for rule in rules)
        results, started = [], time.process_time()
        for wording, who, what, needed in rng.sample(drawn, 200):
            question = wording.format(who=who, what=what, n=rng.randint(2, 99))
            told = [rule.description for rule in bearing_on(distil(question), memory)]
            results.append((set(needed) <= set(told), len(told), len(needed)))
            if not results[-1][0]:
                print("Missed:", question, told)
        seconds = (time.process_time() - started) / len(results)
    found, told, needed = zip(*results, strict=True)
    print(f"{len(rules):,} rules: all that were needed for {sum(found)} of {len(found)} questions.")
    print(f"{fmean(told):.1f} told and {fmean(needed):.1f} needed on average, in {1000 * seconds:.0f} ms of CPU time.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
