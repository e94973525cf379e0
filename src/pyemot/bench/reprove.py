"""Proves a sample of a project's own theorems again, each from only what stands before it."""

import random
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from pyemot.bench import baseline, lean
from pyemot.bench.runs import Run
from pyemot.bench.statistics import sign_test
from pyemot.budget import Budget
from pyemot.config import Config
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs import runner
from pyemot.jobs.job import Done
from pyemot.jobs.pool import open_pool
from pyemot.jsonl import Record
from pyemot.lean.tasks import formats, holes, lexer, places, projects
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Task
from pyemot.memory import Lesson

_RIVALS = {
    "without_memory": "with --no-memory",
    "without_corrosion": "with a memory in which nothing fades",
    "baseline": "with Lean's own tactics",
}


@dataclass(frozen=True)
class Sampling(lean.Conditions):
    files: list[str]
    size: int
    seed: int
    without: str
    """What each theorem is also tried without: `memory`, `corrosion`, or nothing."""


@dataclass(frozen=True)
class Theorem:
    """`opening` is its file up to where its proof starts. Nothing else of the file is kept."""

    id: str
    file: Path
    opening: str
    lines: int
    """Of its author's proof."""

    def task(self) -> Task:
        task = formats.parse_task(f"{self.opening}:= by\n  sorry\n", id=self.id)
        return replace(task, path=self.file, chosen=(len(task.gaps) - 1,) if len(task.gaps) > 1 else ())


def theorems_of(file: Path, root: Path) -> list[Theorem]:
    """Those that have a proof. The theorems of a `mutual` block rest on each other, so they are left out."""
    source, found = formats.read(file), []
    for command in lexer.commands(source):
        stream = places.tokens_between(source, command.keyword_at, command.end)
        is_alone = command.keyword in ("theorem", "lemma") and places.extent(source, command.start)[0] == command.start
        proof = stream[holes.body_start(source, stream) :] if is_alone else []
        steps = [token for index, token in enumerate(proof) if index > 1 or token.text not in (":=", "by")]
        if steps and not any(token.text in ("sorry", "admit") for token in steps):
            name = f"{'.'.join(file.relative_to(root).with_suffix('').parts)}:{full_name(source, command.start)}"
            lines = source.count("\n", steps[0].start, steps[-1].end) + 1
            found.append(Theorem(name, file, source[: proof[0].start], lines))
    return found


def sample(root: Path, named: Sequence[Path], size: int, seed: int) -> list[Theorem]:
    """In the order in which Lean reads them, so that nothing learnt from a later one reaches an earlier."""
    files: list[Path] = []
    for path in [(root / path if (root / path).exists() else path).resolve() for path in named] or [root]:
        if not path.exists() or not path.is_relative_to(root):
            raise InputError(f"{path} is no file or folder of the project at {root}.")
        files += projects.sources(path) if path.is_dir() else [path]
    ordered = (file for wave in projects.waves(sorted(set(files))) for file in wave)
    theorems = [theorem for file in ordered for theorem in theorems_of(file, root)]
    if not theorems:
        raise InputError(f"There is no proved theorem in {', '.join(map(str, named or [root]))}.")
    chosen = random.Random(seed).sample(range(len(theorems)), min(size, len(theorems)))
    return [theorems[index] for index in sorted(chosen)]


def measure(run: Run, theorems: Sequence[Theorem], sampling: Sampling, config: Config) -> list[Record]:
    """One theorem at a time, for the order's sake. Its rivals run beside it, on another core."""
    memory = None if sampling.memory == "none" else run.folder / "memory.sqlite"
    lasting = run.folder / "lasting.sqlite" if sampling.without == "corrosion" else None
    with (
        Engine.from_config(replace(config, memory=memory, keeps_traces=False)) as engine,
        closing(engine.variant(lasting, config.settings, replace(config.corrosion, gamma=0.0, beta=0.0))) as rival,
        run.journal(engine) as journal,
        open_pool(engine, 1, None) as pool,
    ):
        done = {record["id"]: record for record in run.records()}
        jobs = ((each.id, partial(_measure, each, sampling, rival)) for each in theorems if each.id not in done)
        for _, record in runner.run(
            (runner.Ticket(name, name, job) for name, job in jobs), pool, journal, sampling.budget
        ):
            lesson = record.pop("rival_lesson", None)
            run.append(record)
            if lesson:  # Only now, or a resumed run could recall the theorem's own proof.
                rival.learn(Lesson.from_dict(lesson))
            done[record["id"]] = record
            print(f"[{len(done)}/{len(theorems)}] {record['id']}: {record['status']}", file=sys.stderr)
    return [done[theorem.id] for theorem in theorems]


def _measure(theorem: Theorem, sampling: Sampling, rival: Engine, engine: Engine, budget: Budget) -> Done:
    task, seconds = theorem.task(), sampling.budget

    def rivals() -> Record:
        found: Record = {}
        if sampling.without:
            result = rival.prove(task, use_model=sampling.use_model, hide_tests=True, budget=seconds, remember=False)
            found[f"without_{sampling.without}"] = {"solved": result.verified, "seconds": result.seconds}
            found["rival_lesson"] = result.lesson and asdict(result.lesson)
        if sampling.baseline:
            found["baseline"] = baseline.attempt(engine.toolchain(task.path), task, seconds, baseline.PORTFOLIO)
        return found

    with ThreadPoolExecutor(1) as beside:
        others = beside.submit(rivals)
        result = engine.prove(task, use_model=sampling.use_model, hide_tests=True, budget=budget, remember=False)
        record = result.record() | {"solved": result.verified, "author_lines": theorem.lines, "trace": None}
        return record | (others.result() if result.status != "invalid" else {}), result.lesson


def summarise(records: Sequence[Record]) -> Record:
    """A theorem that does not compile once its file is cut off is counted apart."""
    valid = [record for record in records if record["status"] != "invalid"]
    short = [record["solved"] for record in valid if record["author_lines"] == 1]
    times = [record["seconds"] for record in valid if record["solved"]]
    summary: Record = {
        "theorems": len(valid),
        "solved": len(times),
        "invalid": len(records) - len(valid),
        "one_line": {"theorems": len(short), "solved": sum(short)},
        "median_seconds": round(statistics.median(times), 2) if times else None,
        "seconds": round(sum(record["seconds"] for record in valid), 1),
    }
    for rival in _RIVALS:
        if pairs := [(record["solved"], record[rival]["solved"]) for record in valid if rival in record]:
            wins, losses = pairs.count((True, False)), pairs.count((False, True))
            solved = sum(other for _, other in pairs)
            summary[rival] = {"solved": solved, "wins": wins, "losses": losses, "p": round(sign_test(wins, losses), 4)}
            summary[rival]["seconds"] = round(sum(record[rival]["seconds"] for record in valid if rival in record), 1)
    return summary


def describe(summary: Record) -> str:
    short = summary["one_line"]
    lines = [
        f"Proved again: {summary['solved']} of {summary['theorems']}, in {summary['seconds']:g} s in all.",
        f"Where the author's proof is one line: {short['solved']} of {short['theorems']}.",
    ]
    for rival, label in _RIVALS.items():
        if other := summary.get(rival):
            paired = f"{other['wins']} gained and {other['losses']} lost against that, p = {other['p']:.2g}"
            lines.append(f"Proved {label}: {other['solved']}, in {other['seconds']:g} s ({paired}).")
    if summary["invalid"]:
        lines.append(f"Left out, since their files do not compile up to them: {summary['invalid']}.")
    return "\n".join([*lines, f"Run: {summary['run']}"])
