"""The report of a word-problem run."""

from collections.abc import Sequence

from pyemot.bench.arms import ARMS
from pyemot.bench.report import labels
from pyemot.bench.report.maths import with_maths
from pyemot.bench.report.plots import Plot, round_up
from pyemot.bench.runs import Run
from pyemot.bench.summary import summarise, table
from pyemot.bench.trials import Trial, scored_trials
from pyemot.errors import InputError
from pyemot.templates import render
from pyemot.trace import TITLES
from pyemot.wordmath.teaching import starters

Column = tuple[str, int]
"""A method and a seed."""


def page(run: Run) -> str:
    manifest, trials = run.manifest(), scored_trials(run)
    if not trials:
        raise InputError(f"{run.folder} holds no results yet.")
    rows = summarise(trials)
    problems: dict[str, dict[Column, Trial]] = {}
    for trial in trials:
        problems.setdefault(trial.id, {})[trial.arm, trial.seed] = trial
    seeds = sorted({trial.seed for trial in trials})
    attempts = [(row.method, seed) for row in rows for seed in seeds]
    points = {row.method: (row.completion_tokens, 100 * row.accuracy) for row in rows}
    cost = Plot(round_up(max(row.completion_tokens for row in rows)), 100)
    histories = _histories(trials)
    return render(
        "bench/report/words.html",
        manifest=manifest,
        said=labels,
        titles=TITLES,
        with_maths=with_maths,
        table=table(rows),
        rows=rows,
        checked=[row for row in rows if ARMS[row.method].method == "emot"],
        cost=cost,
        labels=cost.label_heights(points),
        radii=cost.radii(points),
        activity=Plot.around(histories.values()),
        histories=histories,
        attempts={(arm, seed): labels.method_name(arm) + f", seed {seed}" * (len(seeds) > 1) for arm, seed in attempts},
        problems=problems,
    )


def _histories(trials: Sequence[Trial]) -> dict[str, list[tuple[int, float]]]:
    """The five most active schemas and the least active one, over the problems that the first memory saw."""
    emot = [trial for trial in trials if trial.activations]
    emot = [trial for trial in emot if (trial.seed, trial.group) == (emot[0].seed, emot[0].group)]
    ranked = sorted(emot[-1].activations, key=lambda name: -emot[-1].activations[name]) if emot else []
    starting = {schema.id for schema in starters()}
    return {
        (name.replace("-", " ") if name in starting else f"learnt entry {number}"): [
            (place, trial.activations[name]) for place, trial in enumerate(emot) if name in trial.activations
        ]
        for number, name in enumerate(dict.fromkeys([*ranked[:5], *ranked[-1:]]), 1)
    }
