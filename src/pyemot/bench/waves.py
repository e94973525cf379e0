"""Takes word problems in waves, and teaches each memory after a wave in the sample's order, so a run is repeatable."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

from pyemot.bench.arms import ARMS, TAUGHT
from pyemot.bench.runs import Run
from pyemot.bench.suites import Item, Teaching, is_right
from pyemot.bench.trials import Trial, attempt, trials_of
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs import runner
from pyemot.jobs.journal import Journal, digest
from pyemot.jobs.pool import Pool
from pyemot.memory import Lesson, Memory
from pyemot.memory.exchange import from_record
from pyemot.wordmath import rules
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.teaching import learn

_TRACKED_SCHEMAS = 40
_FEWEST_VOTES = 3


class Waves:
    def __init__(self, run: Run, engine: Engine, pool: Pool, journal: Journal, examples: Path | None) -> None:
        self._run, self._engine, self._pool, self._journal, self._examples = run, engine, pool, journal, examples
        self._suite = run.manifest()["suite"]
        self._done = {(trial.arm, trial.seed, trial.id): replace(trial, steps=[]) for trial in trials_of(run)}

    def measure(self, items: Sequence[Item], arms: Sequence[str], seeds: Sequence[int]) -> Iterator[int]:
        """Gives the number of answers in each wave as it ends."""
        now = {item.id: (item.question, item.label) for item in items}
        if any(now[old.id] != (old.question, old.label) for old in self._done.values() if old.id in now):
            raise InputError(f"{self._run.folder} holds a run on other data. Choose a new folder with --out.")
        for seed in seeds:
            for group in dict.fromkeys(item.group for item in items):
                yield from self._group([item for item in items if item.group == group], arms, seed)

    def _group(self, items: Sequence[Item], arms: Sequence[str], seed: int) -> Iterator[int]:
        with ExitStack() as stack:
            variant = cache(lambda *chosen: stack.enter_context(self._variant(items[0].group, *chosen)))
            for start in range(0, len(items), size := self._pool.size):
                for arm in arms:
                    settings = replace(ARMS[arm].settings, seed=seed)
                    if arm == "vote":
                        settings = replace(settings, votes=self._votes(seed, items[: start + size]))
                    self._wave(wave := items[start : start + size], arm, seed, variant(arm, settings))
                    yield len(wave)

    def _wave(self, wave: Sequence[Item], arm: str, seed: int, variant: Engine) -> None:
        method = ARMS[arm].method
        tickets = [
            runner.Ticket(item, digest(arm, seed, item.question, item.id), partial(attempt, item.question, method))
            for item in wave
            if (arm, seed, item.id) not in self._done
        ]
        for ticket in tickets if ARMS[arm].remembers else ():
            _teach(variant, ticket.subject.teaching)
        tracked = _activations(variant.memory) if tickets and arm == "emot" else {}
        for ticket, record in runner.run(tickets, self._pool, self._journal, variant=variant):
            right = is_right(self._suite, ticket.subject, record["answer"], record.get("unit", ""), record["status"])
            asked = {name: value for name, value in asdict(ticket.subject).items() if name != "teaching"}
            trial = Trial(arm, seed, **asked, right=right, activations=tracked, **record)
            self._run.append(asdict(trial))
            self._done[arm, seed, trial.id] = replace(trial, steps=[])
        for item in wave:
            if lesson := self._done[arm, seed, item.id].lesson:
                variant.learn(Lesson.from_dict(lesson), item.id)

    def _variant(self, group: str, arm: str, settings: Settings) -> Engine:
        path = self._run.folder / "memory" / f"{arm}-{settings.seed}{group}.sqlite"
        variant = self._engine.variant(path if ARMS[arm].remembers else None, settings, ARMS[arm].corrosion)
        variant.seed()
        if arm == TAUGHT and self._examples:
            learn(variant.memory, self._examples)
        return variant

    def _votes(self, seed: int, so_far: Sequence[Item]) -> int:
        """Enough few-shot samples to write as many tokens as eMoT has so far."""
        emot, fewshot = (
            sum(self._done[arm, seed, item.id].completion_tokens for item in so_far) for arm in ("emot", "fewshot")
        )
        return max(_FEWEST_VOTES, math.ceil(emot / fewshot) if fewshot else 0)


def _teach(engine: Engine, teaching: Teaching | None) -> None:
    """As `emot correct` and `emot memory add` do."""
    if teaching and teaching.question:
        engine.correct(teaching.question, teaching.answer, because=teaching.text)
    elif teaching:
        rules.add(engine.memory, from_record({"description": teaching.text}))


def _activations(memory: Memory) -> dict[str, float]:
    entries = sorted(memory.entries("math"), key=lambda entry: -entry.uses)[:_TRACKED_SCHEMAS]
    return {entry.schema.id: round(entry.activation, 4) for entry in entries}
