"""The report of a word-problem run."""

from collections.abc import Sequence
from pathlib import Path

from pyemot.bench.arms import ARMS
from pyemot.bench.report.plots import Plot, round_up
from pyemot.bench.runs import Record, Run
from pyemot.bench.summary import summarise, table
from pyemot.errors import InputError
from pyemot.templates import render

Attempt = tuple[str, int]
"""A method and a seed."""


def page(folder: Path) -> str:
    run = Run(folder)
    manifest, records = run.manifest(), run.records()
    if not records:
        raise InputError(f"{folder} holds no results yet.")
    rows = summarise(records)
    problems: dict[str, dict[Attempt, Record]] = {}
    for record in records:
        problems.setdefault(record.id, {})[record.arm, record.seed] = record
    seeds = sorted({record.seed for record in records})
    attempts = [(row.method, seed) for row in rows for seed in seeds]
    points = {row.method: (row.completion_tokens, 100 * row.accuracy) for row in rows}
    cost = Plot(round_up(max(row.completion_tokens for row in rows)), 100)
    histories = _histories(records)
    return render(
        "bench/report/words.html",
        manifest=manifest,
        table=table(rows),
        rows=rows,
        checked=[row for row in rows if ARMS[row.method].method == "emot"],
        cost=cost,
        labels=cost.label_heights(points),
        radii=cost.radii(points),
        activity=Plot.around(histories.values()),
        histories=histories,
        attempts={(arm, seed): f"{arm}, seed {seed}" if len(seeds) > 1 else arm for arm, seed in attempts},
        problems=problems,
    )


def _histories(records: Sequence[Record]) -> dict[str, list[tuple[int, float]]]:
    """The five most active schemas and the least active one, over the problems that the first memory saw."""
    emot = [record for record in records if record.activations]
    emot = [record for record in emot if (record.seed, record.group) == (emot[0].seed, emot[0].group)]
    ranked = sorted(emot[-1].activations, key=lambda name: -emot[-1].activations[name]) if emot else []
    return {
        name: [(place, record.activations[name]) for place, record in enumerate(emot) if name in record.activations]
        for name in [*ranked[:5], *ranked[-1:]]
    }
