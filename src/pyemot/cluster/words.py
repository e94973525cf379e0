"""The word-problem benchmark's workers, on a cluster."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from pyemot.bench.workers import Attempt, attempt
from pyemot.budget import Budget
from pyemot.cluster import snapshots
from pyemot.cluster.coordinator import Cluster
from pyemot.cluster.openers import model_options
from pyemot.memory import Embedder, Memory, open_embedder
from pyemot.models import Model, open_model
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.solver import Solver

Warm = tuple[Model, Embedder]


class ClusterWorkers:
    """Each question goes with its arm's memory exactly as the wave found it, so results match a run in threads."""

    def __init__(self, address: str, model: str | None, base_url: str | None) -> None:
        self._cluster = Cluster(address, partial(_open, **model_options(model, base_url)), None, None)

    def run(self, questions: Sequence[str], method: str, settings: Settings, memory: Memory | None) -> list[Attempt]:
        snapshot = snapshots.take(memory) if memory else None
        futures = [self._cluster.submit(partial(_attempt, each, method, settings, snapshot)) for each in questions]
        while wait(futures, timeout=1).not_done:
            self._cluster.check()
        return [future.result() for future in futures]

    def close(self) -> None:
        self._cluster.close()


def _open(_: Path, stack: ExitStack, *, model: str | None, base_url: str | None) -> Warm:
    return stack.enter_context(closing(open_model(model, base_url))), stack.enter_context(closing(open_embedder()))


def _attempt(
    question: str, method: str, settings: Settings, snapshot: bytes | None, warm: Warm, budget: Budget
) -> Attempt:
    model, embedder = warm
    with ExitStack() as stack:
        memory = None
        if snapshot:
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "memory.sqlite")
            path.write_bytes(snapshot)
            memory = stack.enter_context(closing(Memory(path, _Borrowed(embedder))))
        return attempt(stack.enter_context(closing(Solver(model, memory, settings))), method, question, budget)


class _Borrowed:
    """The worker's embedder, which stays warm when a memory closes."""

    def __init__(self, embedder: Embedder) -> None:
        self.name, self.embed = embedder.name, embedder.embed

    def close(self) -> None:
        pass
