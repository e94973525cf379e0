"""Turns a run's trials into its table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from pyemot.bench.arms import ARMS
from pyemot.bench.statistics import sign_test, wilson
from pyemot.bench.trials import Trial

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
class Score:
    """Costs are means per answer. `seconds` is over the `timed` answers, those whose real time is known.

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
    recalled: tuple[int, int] | None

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


def summarise(trials: Sequence[Trial]) -> list[Score]:
    by_arm = _grouped(trials, lambda trial: trial.arm)
    return [_row(arm, by_arm[arm], by_arm.get("emot", [])) for arm in ARMS if arm in by_arm]


def table(rows: Sequence[Score]) -> list[tuple[str, ...]]:
    """The headings and then each row's cells, without the columns that are empty."""
    columns = zip(_HEADINGS, *(row.cells() for row in rows), strict=True)
    return list(zip(*(column for column in columns if any(column[1:])), strict=True))


def markdown(rows: Sequence[Score]) -> str:
    headings, *body = table(rows)
    widths = [max(map(len, column)) for column in zip(headings, *body, strict=True)]
    lines = [
        f"| {' | '.join(map(str.ljust, cells, widths))} |"
        for cells in (headings, ["-" * width for width in widths], *body)
    ]
    tallies = [(f"{row.method} by status", row.statuses) for row in rows if ARMS[row.method].method == "emot"]
    tallies += [(f"{row.method} by group", row.groups) for row in rows if row.groups]
    notes = [f"{title}: {', '.join(f'{k} {a}/{b}' for k, (a, b) in tally.items())} right" for title, tally in tallies]
    notes += [
        f"{row.method} recalled all that was needed: {'/'.join(map(str, row.recalled))}" for row in rows if row.recalled
    ]
    return "\n".join([*lines, "", *notes]).rstrip()


def _row(arm: str, trials: Sequence[Trial], emot: Sequence[Trial]) -> Score:
    problems = _grouped(trials, lambda trial: trial.id).values()
    accuracy = fmean(trial.right for trial in trials)
    repeated = [runs for runs in problems if len(runs) > 1]
    timed = [trial.seconds + trial.shared_seconds for trial in trials if trial.shared_seconds or not trial.cached_calls]
    needy = [trial.recalled for trial in trials if trial.recalled is not None]
    return Score(
        method=arm,
        answers=len(trials),
        right=sum(trial.right for trial in trials),
        accuracy=accuracy,
        interval=wilson(round(accuracy * len(problems)), len(problems)),
        against_emot=_paired(emot, trials) if emot and arm != "emot" else None,
        consistency=fmean(len({run.answer for run in runs}) == 1 for runs in repeated) if repeated else None,
        calls=fmean(trial.calls for trial in trials),
        prompt_tokens=fmean(trial.prompt_tokens for trial in trials),
        completion_tokens=fmean(trial.completion_tokens for trial in trials),
        seconds=fmean(timed) if timed else None,
        timed=len(timed),
        statuses=_tally(trials, _status),
        groups=_tally(
            [trial for trial in trials if trial.group or trial.kind], lambda trial: trial.group or trial.kind
        ),
        recalled=(sum(needy), len(needy)) if needy else None,
    )


def _status(trial: Trial) -> str:
    """An answer that is checked where there is none must not hide among the others."""
    if trial.kind == "unanswerable":
        return f"{trial.status} (no answer exists)"
    return f"{trial.status} (procedure)" if trial.is_applied else trial.status


def _paired(emot: Sequence[Trial], other: Sequence[Trial]) -> Paired:
    theirs = {(trial.id, trial.seed): trial.right for trial in other}
    margins: dict[str, int] = defaultdict(int)
    for trial in emot:
        margins[trial.id] += trial.right - theirs.get((trial.id, trial.seed), trial.right)
    wins, losses = sum(margin > 0 for margin in margins.values()), sum(margin < 0 for margin in margins.values())
    return Paired(wins, losses, sign_test(wins, losses))


def _tally(trials: Iterable[Trial], key: Callable[[Trial], str]) -> dict[str, tuple[int, int]]:
    groups = sorted(_grouped(trials, key).items())
    return {name: (sum(trial.right for trial in group), len(group)) for name, group in groups}


def _grouped(trials: Iterable[Trial], key: Callable[[Trial], str]) -> dict[str, list[Trial]]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(key(trial), []).append(trial)
    return groups
