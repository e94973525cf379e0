"""The totals of a Lean run, as JSON and as text."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from pyemot.jsonl import Record


def summarise(records: Sequence[Record]) -> Record:
    solved = [record for record in records if record["solved"]]
    summary = {
        "tasks": len(records),
        "solved": len(solved),
        "statuses": dict(Counter(record["status"] for record in records).most_common()),
        "failed_hidden_tests": sum(record["status"] == "verified" for record in records) - len(solved),
        "methods": dict(Counter(record["method"] for record in solved).most_common()),
        "growth": dict(Counter(record["growth"] for record in solved if "growth" in record).most_common()),
        "weak_specs": sum("weak" in record for record in solved),
        "test_seconds": {
            record["id"]: [record["test_seconds"], record.get("known_test_seconds")]
            for record in solved
            if "test_seconds" in record
        },
        "median_seconds": _median(record["seconds"] for record in solved),
        "slowest_seconds": max((record["seconds"] for record in solved), default=None),
        "median_refuted_seconds": _median(record["seconds"] for record in records if record["status"] == "refuted"),
        "candidates": sum(record.get("candidates", 0) for record in records),
        "model_calls": sum(record["model_calls"] for record in records),
        "lean_versions": sorted({record["lean_version"] for record in records if "lean_version" in record}),
    }
    compared = [record for record in records if "baseline" in record]
    return summary | ({"baseline": _comparison(compared)} if compared else {})


def describe(summary: Record) -> str:
    def counts(name: str) -> str:
        return ", ".join(f"{count} {label}" for label, count in summary[name].items())

    lines = [
        f"{summary['suite']}: {summary['solved']} of {summary['tasks']} solved, "
        f"on Lean {', '.join(summary['lean_versions'])}",
        f"Statuses: {counts('statuses')}. Verified but failed the hidden tests: {summary['failed_hidden_tests']}.",
        f"Candidates tried: {summary['candidates']}. Model calls: {summary['model_calls']}.",
    ]
    if summary["solved"]:
        times = f"median {summary['median_seconds']:.1f} s, slowest {summary['slowest_seconds']:.1f} s"
        lines.append(f"Solved by {counts('methods')}: {times}.")
    if summary["growth"]:
        lines.append(f"Measured growth: {counts('growth')}. Specs that accept another result: {summary['weak_specs']}.")
    if summary["test_seconds"]:
        lines.append("The slowest test of each verified file:")
        for name, (own, known) in summary["test_seconds"].items():
            beside = "" if known is None else f", and {known:.3f} s with the known solution"
            lines.append(f"  {name}: {own:.3f} s{beside}")
    if summary["median_refuted_seconds"] is not None:
        lines.append(f"Refuted in a median of {summary['median_refuted_seconds']:.1f} s.")
    if peer := summary.get("baseline"):
        line = f"try? solves {peer['solved']} of {peer['tasks']}."
        if peer["both"]:
            times = f"{peer['median_seconds']:.2f} s, and search's is {peer['search_median_seconds']:.2f} s"
            line += f" On the {peer['both']} that both solve, its median is {times}."
        lines.append(line)
    return "\n".join([*lines, f"Run: {summary['run']}"])


def _comparison(records: Sequence[Record]) -> Record:
    """`try?` gets no verdict, so it is compared with the time spent on the goals."""
    both = [record for record in records if record["solved"] and record["baseline"]["solved"]]
    return {
        "tasks": len(records),
        "solved": sum(record["baseline"]["solved"] for record in records),
        "both": len(both),
        "median_seconds": _median(record["baseline"]["seconds"] for record in both),
        "search_median_seconds": _median(sum(goal["seconds"] for goal in r.get("goals", [r])) for r in both),
    }


def _median(seconds: Iterable[float]) -> float | None:
    values = list(seconds)
    return round(statistics.median(values), 2) if values else None
