"""A run's folder: `run.json` says what was run, and `results.jsonl` has a line for each result."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs.journal import Journal
from pyemot.jsonl import Record, read_objects

FORMAT = 1
_VERSIONS = ("pyemot", "version")


def source_digest(files: Iterable[Path]) -> str:
    contents = [version("pyemot").encode(), *(file.read_bytes() for file in sorted(files))]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._manifest, self._results = folder / "run.json", folder / "results.jsonl"

    def begin(self, manifest: Record) -> None:
        """Begin a run, or take up one with the same settings and, within a release, the same `source`."""
        if not self._manifest.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            partial = self._manifest.with_suffix(".partial")
            partial.write_text(json.dumps({"format": FORMAT} | manifest, indent=2) + "\n", encoding="utf-8")
            partial.replace(self._manifest)
        begun = self.manifest()
        is_earlier = version("pyemot") not in map(begun.get, _VERSIONS)
        ignored = (*_VERSIONS, "source") if is_earlier else ()
        stored = {name: value for name, value in begun.items() if name not in ignored}
        if changed := [name for name, value in manifest.items() if stored.get(name, value) != value]:
            other = f"another {changed[0]} ({stored[changed[0]]})"
            raise InputError(f"{self.folder} holds a run with {other}. Choose a new folder with --out.")
        if is_earlier:
            print(f"{self.folder} was begun by an earlier pyemot, whose results count as they are.", file=sys.stderr)

    @contextmanager
    def journal(self, engine: Engine) -> Iterator[Journal]:
        """It holds the results on their way to the file, and keeps other processes out. A cut last line is dropped."""
        with closing(Journal(self.folder / "results.resume", {}, engine.learn)) as journal:
            with self._results.open("a+b") as file:
                file.seek(0)
                file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
            yield journal
            journal.discard()

    def manifest(self) -> Record:
        try:
            manifest = dict(json.loads(self._manifest.read_bytes()))
        except (OSError, TypeError, ValueError):
            raise InputError(f"{self.folder} is not a benchmark's run: it has no readable run.json.") from None
        if manifest.get("format") != FORMAT or "suite" not in manifest:
            raise InputError(f"{self.folder} is not a run in format {FORMAT}, which this pyemot reads.")
        return manifest

    def records(self) -> list[Record]:
        return [record for _, record in read_objects(self._results)]

    def append(self, record: Record) -> None:
        with self._results.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
            file.flush()
            os.fsync(file.fileno())
