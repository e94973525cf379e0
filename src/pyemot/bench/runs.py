"""A run's folder: what was run, and one record for each problem, method and seed."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pyemot.errors import InputError
from pyemot.jsonl import read_objects

FORMAT = 1


@dataclass(frozen=True)
class Record:
    """`steps` is the trace, with every prompt and reply. `activations` is the memory just before the problem."""

    arm: str
    seed: int
    id: str
    group: str
    question: str
    label: str
    answer: str
    status: str
    right: bool
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    steps: list[dict[str, Any]] = field(default_factory=list)
    lesson: dict[str, Any] | None = None
    activations: dict[str, float] = field(default_factory=dict)


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._manifest, self._results = folder / "run.json", folder / "results.jsonl"

    def start(self, manifest: dict[str, Any]) -> None:
        """Begin a run, or take up one with the same settings. A record that a crash cut short is dropped."""
        manifest = {"format": FORMAT} | manifest
        if not self._manifest.exists():
            partial = self._manifest.with_suffix(".partial")
            partial.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            partial.replace(self._manifest)
        stored = self.manifest()
        if changed := [name for name, value in manifest.items() if stored.get(name) != value]:
            raise InputError(f"{self.folder} holds a run with another {changed[0]}. Choose a new folder with --out.")
        with self._results.open("a+b") as file:
            file.seek(0)
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))

    def manifest(self) -> dict[str, Any]:
        try:
            manifest = dict(json.loads(self._manifest.read_bytes()))
        except (OSError, TypeError, ValueError):
            raise InputError(f"{self.folder} is not a word-problem run: it has no readable run.json.") from None
        if manifest.get("format") != FORMAT or "sample_seed" not in manifest:
            raise InputError(f"{self.folder} is not a word-problem run in format {FORMAT}, which this pyemot reads.")
        return manifest

    def records(self) -> list[Record]:
        try:
            return [Record(**row) for _, row in read_objects(self._results)]
        except TypeError as error:
            raise InputError(f"{self._results} holds a line that is no result: {error}") from None

    def append(self, records: Sequence[Record]) -> None:
        with self._results.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(asdict(record)) + "\n" for record in records))
            file.flush()
            os.fsync(file.fileno())
