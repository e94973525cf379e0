"""Turns texts into unit vectors: on this computer, or through an OpenAI-compatible endpoint."""

import os
import threading
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pyemot import hub
from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.models.addresses import Address, address_of

Vectors = NDArray[np.float32]
DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
_LONGEST_TEXT = 256  # tokens; what the default model was trained on
_ENDPOINT_BATCH = 64
_ENDPOINT_SECONDS = 120


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""

    def close(self) -> None: ...


def open_embedder(name: str | None = None, base_url: str | None = None, *, beside: str | None = None) -> Embedder:
    """As `open_model`, with `EMOT_EMBEDDING_MODEL` and `EMOT_EMBEDDING_URL`. Nothing is loaded yet.

    `beside` is the language model's `--base-url`. A bare name with no address of its own is that server's.
    """
    name = name or os.environ.get("EMOT_EMBEDDING_MODEL") or DEFAULT_EMBEDDING_MODEL
    base_url = base_url or os.environ.get("EMOT_EMBEDDING_URL") or None
    if base_url:
        return EndpointEmbedder(name, address_of(base_url, "EMOT_EMBEDDING_KEY"))
    return LocalEmbedder(name) if "/" in name else EndpointEmbedder(name, address_of(beside))


class LocalEmbedder:
    """A mean-pooled sentence model in ONNX form, from Hugging Face."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        tokenizer, network = self._load()
        rows = []
        for text in texts:  # on a CPU, padding a batch costs more than batching saves
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            rows.append(network.run(feed)[0].mean(axis=0))
        return _unit(rows)

    def close(self) -> None:
        self._loaded = None

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if self._loaded is None:
                from tokenizers import Tokenizer, Truncation

                from pyemot.memory.network import Network

                vocabulary, weights = hub.fetch(self.name, ["tokenizer.json", "onnx/model.onnx"])
                tokenizer = Tokenizer.from_file(str(vocabulary))
                tokenizer.truncation, tokenizer.padding = Truncation(max_length=_LONGEST_TEXT), None
                self._loaded = tokenizer.compile(), Network(weights)
            return self._loaded


class EndpointEmbedder:
    def __init__(self, name: str, address: Address) -> None:
        from pyemot.models.transport import Transport

        self.name, self.address = name, address
        self._transport = Transport(address)

    def embed(self, texts: Sequence[str]) -> Vectors:
        self._transport.confirm(self.name, "EMOT_EMBEDDING_URL", Budget(_ENDPOINT_SECONDS))
        rows: list[list[float]] = []
        for start in range(0, len(texts), _ENDPOINT_BATCH):
            batch = list(texts[start : start + _ENDPOINT_BATCH])
            body = {"model": self.name, "input": batch, "encoding_format": "float"}
            payload: Any = self._transport.call("/embeddings", body, Budget(_ENDPOINT_SECONDS))
            try:
                found = {row["index"]: [float(x) for x in row["embedding"]] for row in payload["data"]}
                rows += [found[index] for index in range(len(batch))]
            except (KeyError, TypeError, ValueError):
                raise UnavailableError(f"The server at {self._transport.address} gave no embeddings.") from None
        return _unit(rows)

    def close(self) -> None:
        self._transport.close()


def _unit(rows: Sequence[Any]) -> Vectors:
    vectors = np.array(rows, dtype=np.float32, ndmin=2)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return vectors[: len(rows)]
