"""Passages of our guide and of the user's documents, found by meaning."""

import hashlib
import re
import threading
import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pyemot import paths
from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.tasks import formats
from pyemot.memory import Embedder, open_embedder
from pyemot.memory.embeddings import Vectors

SEPARATOR = "<EOC>"
LONGEST = 2000
_MOST_BEHIND = 0.2
"""How much less similar than the best a passage may be, as a share."""
_GUIDE = Path(__file__).with_name("guide.md")
_SUFFIXES = (".md", ".txt", ".lean", ".rst")


def split(text: str) -> list[str]:
    """The chunks between separators. A long one is cut between paragraphs, or failing that anywhere."""
    passages: list[str] = []
    for chunk in text.split(SEPARATOR):
        passage = ""
        for paragraph in re.split(r"(?<=\n\n)", chunk):
            for start in range(0, len(paragraph), LONGEST):
                piece = paragraph[start : start + LONGEST]
                if len(passage) + len(piece) > LONGEST:
                    passages.append(passage)
                    passage = ""
                passage += piece
        passages.append(passage)
    return [passage.strip() for passage in passages if passage.strip()]


class Passages:
    """Documents are read at once, so that a bad path is reported early, and embedded when first searched."""

    def __init__(self, documents: Sequence[Path], embedder: Embedder | None) -> None:
        own = [passage for document in documents for file in _files(Path(document)) for passage in _read(file)]
        self._shelves = [shelf for shelf in (own, _read(_GUIDE)) if shelf]
        self._embedder = embedder or open_embedder()
        self._vectors: list[Vectors] = []
        self._lock = threading.Lock()

    def search(self, query: str, budget: Budget, each: int = 3) -> list[str]:
        """The nearest passages of the user's documents, then the guide's one."""
        with budget.paused(), self._lock:
            self._vectors = self._vectors or [self._embedded(shelf) for shelf in self._shelves]
        wanted = self._embedder.embed([query])[0]
        found = []
        for shelf, vectors in zip(self._shelves, self._vectors, strict=True):
            scores = vectors @ wanted
            least = scores.max() - abs(scores.max()) * _MOST_BEHIND
            most = 1 if shelf is self._shelves[-1] else each
            found += [shelf[index] for index in np.argsort(-scores)[:most] if scores[index] >= least]
        return found

    def _embedded(self, passages: list[str]) -> Vectors:
        """The probe's vector is part of the file's name, so that two models of one name never share a file."""
        probe = np.round(self._embedder.embed(["probe"])[0], 2) + 0.0
        digest = hashlib.sha256("\0".join([self._embedder.name, *passages]).encode() + probe.tobytes())
        path = paths.cache() / "passages" / f"{digest.hexdigest()[:24]}.npy"
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{uuid.uuid4().hex}.npy")
            np.save(draft, self._embedder.embed(passages))
            draft.replace(path)
        vectors: Vectors = np.load(path)
        return vectors


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(file for file in path.rglob("*") if file.suffix in _SUFFIXES and file.is_file()):
        return found
    raise InputError(f"{path} holds no documents: no file ends in {', '.join(_SUFFIXES)}.")


def _read(file: Path) -> list[str]:
    return split(formats.read(file))
