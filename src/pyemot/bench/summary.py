"""Turns a run's records into its table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pyemot.bench.arms import ARMS
from pyemot.bench.runs import Record
from pyemot.bench.statistics import sign_test, wilson

_HEADINGS = (
    "Method",
    "Right",
    "Accuracy (95% interval)",
    "eMoT wins : losses",
    "p",
    "Same across seeds",
    "Calls",
    "Tokens read",
    "Tokens written",
    "Seconds",
)


@dataclass(frozen=True)
class Paired:
    """The problems on which eMoT did better and worse than another method."""

    wins: int
    losses: int
    p: float


@dataclass(frozen=True)
class Row:
    """Costs are means per answer. `seconds` is over the `timed` answers, which used no cached call.

    A problem counts once in the interval and in the test, however many seeds it was run under.
    """

    method: str
    answers: int
    right: int
    accuracy: float
    interval: tuple[float, float]
    against_emot: Paired | None
    consistency: float | None
    calls: float
    prompt_tokens: float
    completion_tokens: float
    seconds: float | None
    timed: int
    statuses: dict[str, tuple[int, int]]
    groups: dict[str, tuple[int, int]]

    def cells(self) -> list[str]:
        paired = self.against_emot
        return [
            self.method,
            f"{self.right}/{self.answers}",
            f"{self.accuracy:.0%} ({self.interval[0]:.0%} to {self.interval[1]:.0%})",
            f"{paired.wins} : {paired.losses}" if paired else "",
            f"{paired.p:.2g}" if paired else "",
            "" if self.consistency is None else f"{self.consistency:.0%}",
            f"{self.calls:.1f}",
            f"{self.prompt_tokens:.0f}",
            f"{self.completion_tokens:.0f}",
            "cached" if self.seconds is None else f"{self.seconds:.2f}",
        ]


def summarise(records: Sequence[Record]) -> list[Row]:
    by_arm = _grouped(records, lambda record: record.arm)
    return [_row(arm, by_arm[arm], by_arm.get("emot", [])) for arm in ARMS if arm in by_arm]


def table(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    """The headings and then each row's cells, without the columns that are empty."""
    columns = zip(_HEADINGS, *(row.cells() for row in rows), strict=True)
    return list(zip(*(column for column in columns if any(column[1:])), strict=True))


def markdown(rows: Sequence[Row]) -> str:
    headings, *body = table(rows)
    widths = [max(map(len, column)) for column in zip(headings, *body, strict=True)]
    lines = [
        f"| {' | '.join(map(str.ljust, cells, widths))} |"
        for cells in (headings, ["-" * width for width in widths], *body)
    ]
    tallies = [(f"{row.method} by status", row.statuses) for row in rows if ARMS[row.method].method == "emot"]
    tallies += [(f"{row.method} by language", row.groups) for row in rows if row.groups]
    notes = [f"{title}: {', '.join(f'{k} {a}/{b}' for k, (a, b) in tally.items())} right" for title, tally in tallies]
    return "\n".join([*lines, "", *notes]).rstrip()


def _row(arm: str, records: Sequence[Record], emot: Sequence[Record]) -> Row:
    problems = _grouped(records, lambda record: record.id).values()
    accuracy = fmean(record.right for record in records)
    repeated = [runs for runs in problems if len(runs) > 1]
    timed = [record.seconds for record in records if not record.cached_calls]
    return Row(
        method=arm,
        answers=len(records),
        right=sum(record.right for record in records),
        accuracy=accuracy,
        interval=wilson(round(accuracy * len(problems)), len(problems)),
        against_emot=_paired(emot, records) if emot and arm != "emot" else None,
        consistency=fmean(len({run.answer for run in runs}) == 1 for runs in repeated) if repeated else None,
        calls=fmean(record.calls for record in records),
        prompt_tokens=fmean(record.prompt_tokens for record in records),
        completion_tokens=fmean(record.completion_tokens for record in records),
        seconds=fmean(timed) if timed else None,
        timed=len(timed),
        statuses=_tally(records, lambda record: record.status),
        groups=_tally([record for record in records if record.group], lambda record: record.group),
    )


def _paired(emot: Sequence[Record], other: Sequence[Record]) -> Paired:
    theirs = {(record.id, record.seed): record.right for record in other}
    margins: dict[str, int] = defaultdict(int)
    for record in emot:
        margins[record.id] += record.right - theirs.get((record.id, record.seed), record.right)
    wins, losses = sum(margin > 0 for margin in margins.values()), sum(margin < 0 for margin in margins.values())
    return Paired(wins, losses, sign_test(wins, losses))


def _tally(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, tuple[int, int]]:
    groups = sorted(_grouped(records, key).items())
    return {name: (sum(record.right for record in group), len(group)) for name, group in groups}


def _grouped(records: Iterable[Record], key: Callable[[Record], str]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups
