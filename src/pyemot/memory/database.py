"""The memory's SQLite file: its format version, migrations and transactions."""

import json
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyemot.errors import InputError
from pyemot.memory.upgrade import upgraded

_APPLICATION_ID = int.from_bytes(b"eMoT")
_BUSY_SECONDS = 60
_ARCHIVE_LESSONS = """
    UPDATE schemas SET forgotten = 1 WHERE domain = 'math' AND kind = 'lesson' AND NOT pinned AND NOT forgotten
"""
# What a migration tells the user, by the statement whose rows it counts.
_NOTICES = {
    _ARCHIVE_LESSONS: "The memory {path} was upgraded, and its unpinned lessons were archived ({count:,}), because one "
    "may have been learnt from a wrong --expect answer. Your corrections and rules stay. `emot memory list --all` "
    "shows the lessons, and `emot memory restore ID` brings one back."
}

# The file's `user_version` counts the migrations it has had. Add new ones at the end; never change a released one.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE clocks (domain TEXT PRIMARY KEY, fade REAL NOT NULL, floor REAL NOT NULL)",
        "CREATE TABLE applied (task TEXT PRIMARY KEY) WITHOUT ROWID",
        """CREATE TABLE schemas (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            domain TEXT NOT NULL,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            level REAL NOT NULL,
            pinned INTEGER NOT NULL,
            forgotten INTEGER NOT NULL,
            uses INTEGER NOT NULL,
            successes INTEGER NOT NULL,
            revision INTEGER NOT NULL,
            content TEXT NOT NULL
        )""",
        "CREATE TABLE vectors (number INTEGER PRIMARY KEY REFERENCES schemas, vector BLOB NOT NULL)",
        "CREATE INDEX schemas_by_key ON schemas (key) WHERE key != ''",
        "CREATE INDEX schemas_by_revision ON schemas (revision)",
    ),
    (
        "ALTER TABLE schemas ADD COLUMN audience TEXT NOT NULL DEFAULT '{}'",
        """UPDATE schemas SET audience = '{"shared": true}' WHERE json_extract(content, '$.origin') != 'learned'""",
        # Format 1 learnt from answers that were only given to be marked, and did not say which lessons those were.
        _ARCHIVE_LESSONS,
    ),
    (
        "ALTER TABLE schemas ADD COLUMN harms INTEGER NOT NULL DEFAULT 0",
        """UPDATE schemas SET content = upgraded(content), kind = json_extract(upgraded(content), '$.kind')
        WHERE domain = 'math' AND kind IN ('lesson', 'replay')""",
    ),
]


class Database:
    """One connection that threads take turns on. Other processes are kept in order by SQLite's own locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the memory's folder {path.parent}: {error.strerror}.") from error
        with suppress(OSError):  # SQLite gives its other files the same mode, and reports what is wrong
            path.touch(0o600, exist_ok=False)
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends."""
        with self._lock, self._explained():
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection

    def copy_to(self, path: Path) -> None:
        with self._lock, self._explained():
            self._connection.execute("VACUUM INTO ?", (str(path),))

    def scrub(self) -> None:
        """Rewrite the file and empty its log, so that no byte of a deleted row is left in either."""
        with self._lock, self._explained():
            self._connection.execute("VACUUM")
            if self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise InputError(
                    f"The entries are deleted, but their text stays in {self.path}-wal until the other program "
                    "that is reading the memory closes it."
                )

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _prepare(self) -> None:
        """Nothing is written until the file is known to be ours, whole and not newer."""
        with self.transaction() as sql:
            version = self._version(sql)
            if (report := sql.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self._damaged(report.splitlines()[-1])
        with self._explained():
            self._use_write_ahead_log()
            self._connection.execute("PRAGMA synchronous = FULL")
        if version < len(MIGRATIONS):
            self._connection.create_function("upgraded", 1, lambda text: json.dumps(upgraded(json.loads(text))))
            with self.transaction(write=True) as sql:
                due = [statement for migration in MIGRATIONS[self._version(sql) :] for statement in migration]
                counts = {statement: sql.execute(statement).rowcount for statement in due}
                sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                sql.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
            for statement, notice in _NOTICES.items():
                if counts.get(statement):
                    print(notice.format(path=self.path, count=counts[statement]), file=sys.stderr)

    def _version(self, sql: sqlite3.Connection) -> int:
        version: int = sql.execute("PRAGMA user_version").fetchone()[0]
        ours = sql.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        if not ours and (version or sql.execute("SELECT 1 FROM sqlite_master").fetchone()):
            raise InputError(f"{self.path} is a database, but not a pyemot memory. It was left untouched.")
        if version > len(MIGRATIONS):
            raise InputError(
                f"The memory {self.path} has format {version}, newer than the {len(MIGRATIONS)} that this pyemot "
                "reads. It was left untouched: upgrade pyemot to use it."
            )
        return version

    def _use_write_ahead_log(self) -> None:
        """SQLite does not wait for its lock when it changes the journal mode, so first runs can collide here."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._damaged(str(error)) from error
            raise InputError(f"Cannot use the memory {self.path}: {error}.") from error

    def _damaged(self, cause: str) -> InputError:
        return InputError(
            f"The memory {self.path} is damaged or is no memory file ({cause}). It was left untouched: "
            "restore a backup, or choose another file with --memory."
        )
