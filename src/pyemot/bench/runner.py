"""Runs methods over a sample. The solver is given each question and nothing else."""

import math
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Never

from tqdm import tqdm

from pyemot.bench.arms import ARMS, TAUGHT
from pyemot.bench.runs import Record, Run
from pyemot.bench.suites import Item, is_right
from pyemot.bench.workers import Workers
from pyemot.memory import Lesson, Memory, open_embedder
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.teaching import learn, starters

_TRACKED_SCHEMAS = 40


class Runner:
    """Takes problems in waves, and teaches each memory after a wave in the sample's order, so a run is repeatable."""

    def __init__(self, run: Run, suite: str, workers: Workers, wave: int, examples: Path | None = None) -> None:
        self._run, self._suite, self._workers, self._wave, self._examples = run, suite, workers, wave, examples
        self._done = {(record.arm, record.seed, record.id): replace(record, steps=[]) for record in run.records()}
        self._embedder = open_embedder()

    def run(self, items: Sequence[Item], arms: Sequence[str], seeds: Sequence[int]) -> None:
        with tqdm(total=len(items) * len(arms) * len(seeds), desc=self._suite, unit="answer", smoothing=0) as progress:
            for seed in seeds:
                for group in dict.fromkeys(item.group for item in items):
                    self._run_group([item for item in items if item.group == group], arms, seed, progress)

    def _run_group(self, items: Sequence[Item], arms: Sequence[str], seed: int, progress: "tqdm[Never]") -> None:
        with ExitStack() as stack:
            memories = {
                arm: stack.enter_context(closing(self._memory(arm, seed, items[0].group)))
                for arm in arms
                if ARMS[arm].remembers
            }
            for start in range(0, len(items), self._wave):
                wave = items[start : start + self._wave]
                for arm in arms:
                    settings = replace(ARMS[arm].settings, seed=seed)
                    if arm == "vote":
                        settings = replace(settings, votes=self._votes(seed, items[: start + self._wave]))
                    self._run_wave(wave, arm, settings, memories.get(arm))
                    progress.update(len(wave))

    def _run_wave(self, wave: Sequence[Item], arm: str, settings: Settings, memory: Memory | None) -> None:
        seed = settings.seed
        if todo := [item for item in wave if (arm, seed, item.id) not in self._done]:
            tracked = _activations(memory) if memory and arm == "emot" else {}
            attempts = self._workers.run([item.question for item in todo], ARMS[arm].method, settings, memory)
            records = []
            for item, done in zip(todo, attempts, strict=True):
                right = is_right(self._suite, item, done["answer"])
                records.append(Record(arm, seed, **asdict(item), right=right, activations=tracked, **done))
            self._run.append(records)
            self._done |= {(arm, seed, record.id): replace(record, steps=[]) for record in records}
        for item in wave:
            if memory and (lesson := self._done[arm, seed, item.id].lesson):
                memory.apply(Lesson.from_dict(lesson), once=item.id)

    def _memory(self, arm: str, seed: int, group: str) -> Memory:
        path = self._run.folder / "memory" / f"{arm}-{seed}{group}.sqlite"
        memory = Memory(path, self._embedder, ARMS[arm].corrosion)
        memory.seed(starters())
        if arm == TAUGHT and self._examples:
            learn(memory, self._examples)
        return memory

    def _votes(self, seed: int, so_far: Sequence[Item]) -> int:
        """Enough few-shot samples to write as many tokens as eMoT has so far, and the three that a vote needs."""
        emot, fewshot = (
            sum(self._done[arm, seed, item.id].completion_tokens for item in so_far) for arm in ("emot", "fewshot")
        )
        return max(3, math.ceil(emot / fewshot)) if fewshot else 3


def _activations(memory: Memory) -> dict[str, float]:
    entries = sorted(memory.entries("math"), key=lambda entry: -entry.uses)[:_TRACKED_SCHEMAS]
    return {entry.schema.id: round(entry.activation, 4) for entry in entries}
