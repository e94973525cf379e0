"""Remembers a model's replies, so that a benchmark's methods and its resumed runs share their calls."""

import hashlib
import json
import sqlite3
import threading
from dataclasses import asdict, replace
from pathlib import Path

from pyemot.budget import Budget, Usage
from pyemot.models.base import Completion, Model, OnText, Reply, Request


class CachedModel:
    """A repeated call keeps the tokens and seconds of the first, and is marked as cached."""

    def __init__(self, model: Model, path: Path) -> None:
        self._model = model
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._connection.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, completion TEXT NOT NULL)")
        self._identity = model.name

    @property
    def name(self) -> str:
        return self._model.name

    def complete(self, request: Request, budget: Budget, on_text: OnText | None = None) -> Completion:
        key = hashlib.sha256(json.dumps([self._identity, asdict(request)]).encode()).hexdigest()
        with self._lock:
            row = self._connection.execute("SELECT completion FROM replies WHERE key = ?", (key,)).fetchone()
        if row:
            stored = json.loads(row[0])
            usage = replace(Usage(**stored["usage"]), cached_calls=stored["usage"]["calls"])
            replies = [Reply(**reply) for reply in stored["replies"]]
            if on_text:
                on_text(replies[0].text)
            return Completion(replies, usage)
        completion = (
            self._model.complete(request, budget, on_text) if on_text else self._model.complete(request, budget)
        )
        with self._lock:
            self._connection.execute("REPLACE INTO replies VALUES (?, ?)", (key, json.dumps(asdict(completion))))
        return completion

    def close(self) -> None:
        self._model.close()
        with self._lock:
            self._connection.close()
