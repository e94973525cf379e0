"""The engine's own time for a problem, by the size of the memory, and the time of a replayed answer.

The model is the tests' scripted endpoint, and its replies are instant. The figure is the whole of `Engine.solve`, so it
includes the HTTP round trips, the write to the memory and the trace. The filler schemas have random vectors.

    uv run python benchmarks/overhead.py
"""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean, median

import numpy as np

from pyemot import Engine, paths
from pyemot.memory import Memory, Schema
from pyemot.memory.embeddings import DEFAULT_EMBEDDING_MODEL

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from scripted import Endpoint
from wordscript import multiplier

PROBLEMS = 100


class RandomVectors:
    name = DEFAULT_EMBEDDING_MODEL
    rng = np.random.default_rng(0)

    def embed(self, texts):
        vectors = self.rng.standard_normal((len(texts), 384), dtype=np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def close(self):
        pass


def timed(engine, questions, status):
    milliseconds = []
    for question in questions:
        started = time.perf_counter()
        solution = engine.solve(question)
        milliseconds.append(1000 * (time.perf_counter() - started))
        assert solution.status == status, solution
    return f"mean {fmean(milliseconds):.1f} ms, median {median(milliseconds):.1f} ms"


def main():
    ask = "A warehouse stacks {} cartons on each pallet and loads {} pallets in bay {}. How many cartons?".format
    for size in (0, 100_000):
        with tempfile.TemporaryDirectory() as home, closing(Endpoint(multiplier)) as server:
            os.environ["EMOT_HOME"] = home
            with closing(Memory(paths.memory(), RandomVectors())) as memory:
                memory.seed([Schema("math", f"filler {n}", solution="step " * 60) for n in range(size)])
            with Engine("scripted", base_url=server.url) as engine:
                print(f"{size:,} schemas, first problem:", timed(engine, [ask(5, 6, "A")], "agreed"))
                bays = [f"{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(PROBLEMS)]
                print(f"{size:,} schemas, new:", timed(engine, [ask(7, 8, bay) for bay in bays], "agreed"))
                engine.solve(ask(9, 4, "A"))
                again = [ask(n + 10, 3, "A") for n in range(PROBLEMS)]
                print(f"{size:,} schemas, replayed:", timed(engine, again, "replayed"), flush=True)


if __name__ == "__main__":
    main()
