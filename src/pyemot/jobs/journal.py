"""The resume file: each finished task's result, on disk as soon as it is known."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from pyemot import paths
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.memory import Lesson

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"eMoR")
_TABLES = (
    "CREATE TABLE batch (id TEXT NOT NULL, settings TEXT NOT NULL)",
    "CREATE TABLE results (key TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "CREATE TABLE lessons (once TEXT PRIMARY KEY, lesson TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


def private_path(*identity: object) -> Path:
    """Where a batch with no results file keeps its journal until it is finished."""
    folder = paths.home() / "batches"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{digest(*identity)}.resume"


class Journal:
    """Held by one process at a time. A lesson is stored with its result, so a crash neither loses nor repeats it."""

    def __init__(self, path: Path | None, settings: Mapping[str, object], learn: Callable[[Lesson, str], None]) -> None:
        self.path, self._learn = path, learn
        with self._explained():
            self._sql = sqlite3.connect(path or ":memory:", timeout=0, isolation_level=None)
        try:
            self._id = self._open(json.loads(json.dumps(settings, default=str)))
            self._teach()
        except BaseException:
            self.close()
            raise

    def key(self, content: object) -> str:
        """A task is known by its content and by how often that came before, so rows may be added or moved."""
        name = digest(content)
        query = "INSERT INTO seen VALUES (?, 1) ON CONFLICT DO UPDATE SET times = times + 1 RETURNING times"
        with self._explained():
            return f"{name}-{self._sql.execute(query, (name,)).fetchall()[0][0]}"

    def get(self, key: str) -> Record | None:
        with self._explained():
            row = self._sql.execute("SELECT record FROM results WHERE key = ?", (key,)).fetchone()
        return dict(json.loads(row[0])) if row else None

    def put(self, key: str, record: Record, lesson: Lesson | None) -> None:
        with self._explained(), self._sql:
            self._sql.execute("BEGIN")
            self._sql.execute("REPLACE INTO results VALUES (?, ?)", (key, json.dumps(record)))
            if lesson:
                once = digest(self._id, key, record["status"])
                self._sql.execute("REPLACE INTO lessons VALUES (?, ?)", (once, json.dumps(asdict(lesson))))
        if lesson:
            self._teach()

    def close(self) -> None:
        self._sql.close()

    def discard(self) -> None:
        self.close()
        if self.path:
            self.path.unlink(missing_ok=True)

    def _teach(self) -> None:
        with self._explained():
            for once, lesson in self._sql.execute("SELECT once, lesson FROM lessons").fetchall():
                self._learn(Lesson.from_dict(json.loads(lesson)), once)
                self._sql.execute("DELETE FROM lessons WHERE once = ?", (once,))

    def _open(self, settings: dict[str, object]) -> str:
        sql = self._sql
        with self._explained():
            sql.execute("PRAGMA locking_mode = EXCLUSIVE")
            stamp = tuple(sql.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
            is_new = not sql.execute("SELECT 1 FROM sqlite_master").fetchone()
            if not is_new and stamp != (_APPLICATION_ID, FORMAT):
                raise InputError(f"{self.path} is not a resume file in format {FORMAT}, which this pyemot reads.")
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "temp_store = FILE"):
                sql.execute(f"PRAGMA {pragma}")
            with sql:
                sql.execute("BEGIN IMMEDIATE")
                for statement in _TABLES if is_new else ():
                    sql.execute(statement)
                if is_new or not sql.execute("SELECT 1 FROM results").fetchone():
                    sql.execute("REPLACE INTO batch (rowid, id, settings) VALUES (1, ?, ?)", _fresh(settings))
            sql.execute("CREATE TEMP TABLE seen (name TEXT PRIMARY KEY, times INTEGER NOT NULL) WITHOUT ROWID")
            batch, stored = sql.execute("SELECT id, settings FROM batch").fetchone()
        for name, before in json.loads(stored).items():
            if settings.get(name, before) != before:
                raise InputError(
                    f"These results were begun with {name} {before!r}, not {settings[name]!r}. "
                    "Choose another file with --out, or delete the results to start again."
                )
        return str(batch)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise InputError(f"Another run is working on this batch: it holds {self.path}.") from None
            raise InputError(f"Cannot use the resume file {self.path}: {error}.") from None


def _fresh(settings: dict[str, object]) -> tuple[str, str]:
    return uuid.uuid4().hex, json.dumps(settings)
