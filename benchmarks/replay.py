"""Replay's hit rate, precision and speed-up on a stream of recurring questions, with a real model and a new memory.

uv run python benchmarks/replay.py [--model NAME] [--base-url URL] [--repeats N]
"""

import argparse
import random
import tempfile
from fractions import Fraction
from pathlib import Path
from statistics import fmean

from pyemot import Engine
from pyemot.wordmath.answers import read_answer

NAMES = ["Ada", "Bruno", "Chen", "Dalia", "Emeka", "Farah"]
WORDINGS = {
    "{name} packs {a} jars in each box. How many jars are in {b} boxes?": lambda a, b, c: a * b,
    "{name} buys {b} tickets at ${a} each and pays a ${c} booking fee. What is the total?": lambda a, b, c: a * b + c,
    "A tank holds {a} liters. {name} uses {b} liters and then adds {c}. How many liters are in it?": (
        lambda a, b, c: a - b + c
    ),
    "{name} has a bill of ${a} and gets {b}% off. How much is left to pay?": lambda a, b, c: a * Fraction(100 - b, 100),
}


def stream(repeats, rng):
    for _ in range(repeats):
        for wording, formula in WORDINGS.items():
            a, b, c = 20 * rng.randint(6, 45), 5 * rng.randint(2, 9), rng.randint(2, 9)
            yield wording.format(name=rng.choice(NAMES), a=a, b=b, c=c), formula(a, b, c)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--repeats", type=int, default=25)
    args = parser.parse_args()
    results = {"replayed": [], "solved": []}
    with (
        tempfile.TemporaryDirectory() as folder,
        Engine(args.model, base_url=args.base_url, memory=Path(folder, "memory.sqlite")) as engine,
    ):
        for question, label in stream(args.repeats, random.Random(0)):
            solution = engine.solve(question)
            right = bool((answer := read_answer(solution.answer)) and answer.value == label)
            results["replayed" if solution.status == "replayed" else "solved"].append((right, solution.seconds))
            print(solution.status, right, solution.seconds, question, sep=" | ", flush=True)
    for name, found in results.items():
        if found:
            rights, seconds = zip(*found, strict=True)
            print(f"{name}: {len(found)} questions, {sum(rights)} right, mean {fmean(seconds):.3f} s")


if __name__ == "__main__":
    main()
