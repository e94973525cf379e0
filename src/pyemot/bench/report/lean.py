"""The report of a Lean run."""

from collections.abc import Iterable

from pyemot.bench.lean_summary import summarise
from pyemot.bench.report import labels
from pyemot.bench.report.plots import Plot, Point, round_up
from pyemot.bench.runs import Run
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.templates import render


def page(run: Run) -> str:
    folder, records = run.folder, run.records()
    if not records:
        raise InputError(f"{folder} holds no results yet.")
    try:
        summary = summarise(records)
    except KeyError as error:
        raise InputError(f"{folder} holds a result without {error}.") from None
    curves = {"pyemot": _solved_by(records)}
    if "baseline" in summary:
        curves["try?"] = _solved_by(record["baseline"] for record in records if "baseline" in record)
    end = round_up(max(curve[-1][0] for curve in curves.values()))
    return render(
        "bench/report/lean.html",
        manifest=run.manifest(),
        said=labels,
        summary=summary,
        records=records,
        traces={path.stem: path.read_text("utf-8", "replace") for path in (folder / "traces").glob("*.md")},
        curves={name: [*curve, (end, curve[-1][1])] for name, curve in curves.items()},
        plot=Plot(end, round_up(max(len(records), 4))),
    )


def _solved_by(results: Iterable[Record]) -> list[Point]:
    """A staircase: how many tasks took at most so many seconds."""
    times = sorted(result["seconds"] for result in results if result["solved"])
    return [(0, 0), *((seconds, count + step) for count, seconds in enumerate(times) for step in (0, 1))]
