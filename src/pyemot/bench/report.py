"""A run as one HTML page that needs no script and no other file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pyemot.bench.arms import ARMS
from pyemot.bench.runs import Record, Run
from pyemot.bench.summary import Row, summarise, table
from pyemot.errors import InputError
from pyemot.templates import render

_COLOURS = ("#0b6bcb", "#c2570c", "#1a7f4b", "#a3339b", "#8a6d00", "#55606e")
_LINE = 13  # the height of a label


@dataclass(frozen=True)
class Plot:
    """Maps values from zero to `x_most` and `y_most` onto a chart's drawing area."""

    x_most: float
    y_most: float
    left: int = 48
    right: int = 400
    top: int = 12
    bottom: int = 232

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * value / self.x_most, 1)

    def y(self, value: float) -> float:
        return round(self.bottom - (self.bottom - self.top) * value / self.y_most, 1)


def page(run: Run) -> str:
    manifest, records = run.manifest(), run.records()
    if not records:
        raise InputError(f"{run.folder} holds no results yet.")
    rows = summarise(records)
    problems: dict[str, list[Record]] = {}
    for record in records:
        problems.setdefault(record.id, []).append(record)
    cost = Plot(_round_up(max(row.completion_tokens for row in rows)), 100)
    histories = _histories(records)
    values = [point for history in histories.values() for point in history]
    activity = Plot(
        _round_up(max((x for x, _ in values), default=1)), _round_up(max((y for _, y in values), default=1))
    )
    return render(
        "bench/report.html",
        manifest=manifest,
        table=table(rows),
        rows=rows,
        checked=[row for row in rows if ARMS[row.method].method == "emot"],
        cost=cost,
        labels=_label_heights(rows, cost),
        activity=activity,
        histories=histories,
        colours=_COLOURS,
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


def _label_heights(rows: Sequence[Row], plot: Plot) -> dict[str, float]:
    """The labels stand in a column, most accurate first, each as near its point's height as the others allow."""
    heights: dict[str, float] = {}
    above = -math.inf
    for place, row in enumerate(sorted(rows, key=lambda row: -row.accuracy), 1):
        lowest = plot.bottom - _LINE * (len(rows) - place)
        above = heights[row.method] = min(max(plot.y(100 * row.accuracy), above + _LINE), lowest)
    return heights


def _round_up(value: float) -> float:
    """An axis's end that divides into four round steps."""
    step = max(value, 1) / 4
    size = 10.0 ** math.floor(math.log10(step))
    return 4 * size * next(factor for factor in (1, 2, 2.5, 5, 10) if factor * size >= step)
