"""Whether token probabilities tell right answers from wrong, among the `agreed` ones and among chosen procedures.

uv run emot bench gsm8k --split train --methods emot,cot --out RUN
uv run python benchmarks/agreement.py RUN [RUN...]
"""

import argparse
import json
import math
from pathlib import Path
from statistics import fmean

from pyemot.bench.runs import Run
from pyemot.bench.statistics import wilson
from pyemot.bench.trials import trials_of

MEASURES = {
    "mean": lambda tokens: math.exp(fmean(math.log(max(p, 1e-3)) for _, p in tokens)),
    "least": lambda tokens: min(p for _, p in tokens),
    "least of a digit": lambda tokens: min((p for text, p in tokens if any(map(str.isdigit, text))), default=1),
}


def scores(trial, steps):
    """Each measure of the last call of each step, and the lowest of those."""
    found = {step["name"]: step["details"].get("probabilities") for step in trial.steps}
    if not all(map(found.get, steps)):
        return {}
    each = {(step, name): measure(json.loads(found[step])) for step in steps for name, measure in MEASURES.items()}
    lowest = {("both", name): min(each[step, name] for step in steps) for name in MEASURES if len(steps) > 1}
    return each | lowest


def auroc(ranked):
    pairs = [(a > b) + (a == b) / 2 for a, right in ranked if right for b, other in ranked if not other]
    return f"{fmean(pairs):.2f}" if pairs else "-"


def report(title, trials, steps, asked):
    scored = [(found, trial.right) for trial in trials if (found := scores(trial, steps))]
    print(f"\n{title}: {sum(t.right for t in trials)} of {len(trials)} right, {len(scored)} with probabilities")
    print("Step | Measure | AUROC | At least | Right | 95% interval | Share of all questions")
    for feature in scored[0][0] if scored else ():
        ranked = sorted((found[feature], right) for found, right in scored)
        for least in dict.fromkeys(ranked[len(ranked) * tenths // 10][0] for tenths in (0, 1, 2, 3, 5)):
            kept = [right for score, right in ranked if score >= least]
            interval = "{:.0%} to {:.0%}".format(*wilson(sum(kept), len(kept)))
            cells = auroc(ranked), f"{least:.3f}", f"{sum(kept)}/{len(kept)}", interval, f"{len(kept) / asked:.0%}"
            print(*feature, *cells, sep=" | ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+")
    trials = [trial for folder in parser.parse_args().runs for trial in trials_of(Run(folder)) if trial.arm == "emot"]
    report("agreed", [trial for trial in trials if trial.status == "agreed"], ("reason", "program"), len(trials))
    report("Chosen procedures", [trial for trial in trials if trial.is_applied], ("choose",), len(trials))


if __name__ == "__main__":
    main()
