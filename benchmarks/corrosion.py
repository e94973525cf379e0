"""Retrieval on a stream whose topics drift, with bad schemas planted, with and without corrosion.

The questions (GSM8K's training set), their embeddings and the memory are real. No language model runs: whether a
problem ends in a checked success is drawn at random, less often when a bad schema was recalled.

    uv run python benchmarks/corrosion.py [--data DIR]
"""

import argparse
import random
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import fmean

import numpy as np

from pyemot.bench.suites import sample
from pyemot.memory import Corrosion, Lesson, Memory, Schema, open_embedder
from pyemot.wordmath.distil import distil

QUESTIONS, TOPICS, PLANTED = 3000, 8, 5
LATE = 0.2  # the share of a topic's questions that come after its time
SUCCESS, MISLED_SUCCESS = 0.4, 0.05
SETTINGS = [
    Corrosion(alpha=0, gamma=0),
    Corrosion(gamma=0),
    Corrosion(),
    Corrosion(reinforce="retrieval"),
    *(Corrosion(alpha=alpha) for alpha in (0.03, 0.5)),
    *(Corrosion(gamma=gamma) for gamma in (0.002, 0.02)),
    Corrosion(threshold=0.3),
]


class Embedded:
    """Embeds each text once for all the settings."""

    def __init__(self, texts):
        embedder = open_embedder()
        self.name, self.vectors = embedder.name, dict(zip(texts, embedder.embed(texts), strict=True))

    def embed(self, texts):
        return np.array([self.vectors[text] for text in texts])

    def close(self):
        pass


def topics_of(texts, vectors):
    """Clusters by k-means, each with its most typical questions first."""
    centres = vectors[:TOPICS]
    for _ in range(20):
        nearest = (vectors @ centres.T).argmax(axis=1)
        centres = np.array([vectors[nearest == topic].mean(axis=0) for topic in range(TOPICS)])
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    order = np.argsort(-(vectors @ centres.T).max(axis=1))
    return [[texts[place] for place in order if nearest[place] == topic] for topic in range(TOPICS)]


def drifting(topics, rng):
    """One topic after another, each opened by bad schemas that look like its most typical questions."""
    timed = []
    for topic, texts in enumerate(topics):
        timed += [(topic, True, topic, text) for text in texts[:PLANTED]]
        for text in texts[PLANTED:]:
            timed.append((rng.uniform(topic, TOPICS if rng.random() < LATE else topic + 1), False, topic, text))
    return [event[1:] for event in sorted(timed)]


def measure(corrosion, stream, embedder):
    rng, recalls = random.Random(0), []
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Memory(Path(folder, "memory.sqlite"), embedder, corrosion)) as memory,
    ):
        for bad, topic, text in stream:
            schema = Schema("math", text, data={"bad": bad, "topic": topic})
            if bad:
                memory.seed([schema])
                continue
            found = memory.recall("math", text, 2)
            recalls += [
                (entry.schema.data["bad"], entry.schema.data["topic"] == topic, entry.similarity) for entry in found
            ]
            success = rng.random() < (MISLED_SUCCESS if any(entry.schema.data["bad"] for entry in found) else SUCCESS)
            memory.apply(Lesson("math", [entry.schema.id for entry in found], success, [schema] if success else []))
        active = [entry.schema for entry in memory.entries() if not entry.archived]
    return [
        f"{fmean(on_topic and not bad for bad, on_topic, _ in recalls):.1%}",
        f"{fmean(bad for bad, _, _ in recalls):.1%}",
        f"{fmean(similarity for _, _, similarity in recalls):.3f}",
        len(active),
        sum(schema.data["bad"] for schema in active),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    texts = [distil(item.question).gist for item in sample("gsm8k", parser.parse_args().data, QUESTIONS, 0, "train")]
    embedder = Embedded(texts)
    stream = drifting(topics_of(texts, embedder.embed(texts)), random.Random(0))
    print("α | γ | Threshold | Rule | Good and on topic | Bad | Similarity | Active at the end | Bad among them")
    for corrosion in SETTINGS:
        print(*vars(corrosion).values(), *measure(corrosion, stream, embedder), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
