"""Takes word problems in waves, and teaches each memory after a wave in the sample's order, so a run is repeatable."""

import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

from pyemot.bench.arms import ARMS, TAUGHT
from pyemot.bench.runs import Run
from pyemot.bench.suites import PRACTICE, Item, Teaching, is_right
from pyemot.bench.trials import Trial, attempt, trials_of
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs import runner
from pyemot.jobs.journal import Journal, digest
from pyemot.jobs.pool import Pool
from pyemot.memory import Corrosion, Lesson, Memory
from pyemot.memory.exchange import from_record
from pyemot.wordmath import rules
from pyemot.wordmath.corrections import was_corrected
from pyemot.wordmath.distil import distil
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.teaching import learn

_TRACKED_SCHEMAS = 40
_FEWEST_VOTES = 3


class Waves:
    """`rates` are for the methods whose memory corrodes as usual."""

    def __init__(
        self, run: Run, engine: Engine, pool: Pool, journal: Journal, examples: Sequence[Path], rates: Corrosion
    ) -> None:
        self._run, self._engine, self._pool, self._journal = run, engine, pool, journal
        self._examples, self._rates = examples, rates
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
        method, remembers = ARMS[arm].method, ARMS[arm].remembers
        wave = [item for item in wave if remembers or item.kind != PRACTICE]
        tickets = [
            runner.Ticket(item, digest(arm, seed, item.question, item.id), partial(attempt, item.question, method))
            for item in wave
            if (arm, seed, item.id) not in self._done
        ]
        for teaching in [each for ticket in tickets for each in ticket.subject.teaching] if remembers else ():
            _teach(variant, teaching)
        tracked = _activations(variant.memory) if tickets and arm == "emot" else {}
        for ticket, record in runner.run(tickets, self._pool, self._journal, variant=variant):
            right = is_right(self._suite, ticket.subject, record["answer"], record.get("unit", ""), record["status"])
            asked = {name: getattr(ticket.subject, name) for name in ("id", "question", "label", "group", "kind")}
            recalled = " ".join(step["summary"] for step in record["steps"] if step["name"] == "recall")
            if remembers and (needs := ticket.subject.needs):
                asked["recalled"] = all(" ".join(text.split()) in recalled for text in needs)
            trial = Trial(arm, seed, **asked, right=right, activations=tracked, **record)
            self._run.append(asdict(trial))
            self._done[arm, seed, trial.id] = replace(trial, steps=[])
        for item in wave:
            if lesson := self._done[arm, seed, item.id].lesson:
                variant.learn(Lesson.from_dict(lesson), item.id)
            if remembers and item.reason and not self._done[arm, seed, item.id].right:
                _teach(variant, Teaching(item.reason, item.question, item.label))

    def _variant(self, group: str, arm: str, settings: Settings) -> Engine:
        path = self._run.folder / "memory" / f"{arm}-{settings.seed}{group}.sqlite"
        rates = self._rates if ARMS[arm].corrosion == Corrosion() else ARMS[arm].corrosion
        variant = self._engine.variant(path if ARMS[arm].remembers else None, settings, rates)
        variant.seed()
        for source in self._examples if arm == TAUGHT else ():
            (_inherit if source.is_dir() else learn)(variant.memory, source)
        return variant

    def _votes(self, seed: int, so_far: Sequence[Item]) -> int:
        """Enough few-shot samples to write as many tokens as eMoT has so far."""
        emot, fewshot = (
            sum(self._done[arm, seed, item.id].completion_tokens for item in so_far if item.kind != PRACTICE)
            for arm in ("emot", "fewshot")
        )
        return max(_FEWEST_VOTES, math.ceil(emot / fewshot) if fewshot else 0)


def _teach(engine: Engine, teaching: Teaching) -> None:
    """As `emot memory add` and `emot correct` do. A resumed run repeats no correction."""
    if not teaching.question:
        rules.add(engine.memory, from_record({"description": teaching.text}))
    elif not was_corrected(distil(teaching.question), engine.memory):
        engine.correct(teaching.question, teaching.answer, because=teaching.text)


def _inherit(memory: Memory, run: Path) -> None:
    """What eMoT had in use at the end of another run."""
    if not (paths := sorted(run.glob("memory/emot-[0-9]*.sqlite"))):
        raise InputError(f"{run} is not the folder of a run of the method emot.")
    with closing(Memory(paths[0], memory.embedder)) as other:
        memory.seed([entry.schema for entry in other.entries("math") if not entry.archived])


def _activations(memory: Memory) -> dict[str, float]:
    entries = sorted(memory.entries("math"), key=lambda entry: -entry.uses)[:_TRACKED_SCHEMAS]
    return {entry.schema.id: round(entry.activation, 4) for entry in entries}
