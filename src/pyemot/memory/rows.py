"""Reads and writes single rows of the memory's tables."""

import json
import sqlite3
from dataclasses import asdict

from pyemot.memory.corrosion import Clock
from pyemot.memory.embeddings import Vectors
from pyemot.memory.schema import Entry, Schema
from pyemot.memory.scope import read_audience

ACTIVE = "NOT forgotten AND (pinned OR level >= :floor)"
_NEXT_REVISION = "(SELECT coalesce(max(revision), 0) + 1 FROM schemas)"


def clock(sql: sqlite3.Connection, domain: str) -> Clock:
    row = sql.execute("SELECT fade, floor FROM clocks WHERE domain = ?", (domain,)).fetchone()
    return Clock(*row) if row else Clock()


def set_clock(sql: sqlite3.Connection, domain: str, now: Clock) -> None:
    sql.execute("INSERT OR REPLACE INTO clocks VALUES (?, ?, ?)", (domain, now.fade, now.floor))


def setting(sql: sqlite3.Connection, name: str) -> str | None:
    row = sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else None


def to_entry(row: sqlite3.Row, now: Clock) -> Entry:
    archived = bool(row["forgotten"] or (not row["pinned"] and row["level"] < now.floor))
    schema = Schema(**json.loads(row["content"]))
    state = (now.activation(row["level"]), archived, bool(row["forgotten"]), row["uses"], row["successes"])
    return Entry(schema, *state, harms=row["harms"], audience=read_audience(row["audience"]))


def read(sql: sqlite3.Connection, schema_id: str) -> Entry | None:
    row = sql.execute("SELECT * FROM schemas WHERE id = ?", (schema_id,)).fetchone()
    return to_entry(row, clock(sql, row["domain"])) if row else None


def write(sql: sqlite3.Connection, entry: Entry, vector: Vectors | None = None) -> None:
    """Insert or replace. Every write takes the next revision, by which other processes' indexes catch up."""
    schema = entry.schema
    level = clock(sql, schema.domain).level(entry.activation)
    state = (level, schema.pinned, entry.forgotten, entry.uses, entry.successes)
    texts = (json.dumps(asdict(schema)), entry.audience.written())
    (number,) = sql.execute(
        f"INSERT OR REPLACE INTO schemas VALUES ((SELECT number FROM schemas WHERE id = ?), "
        f"?, ?, ?, ?, ?, ?, ?, ?, ?, {_NEXT_REVISION}, ?, ?, ?) RETURNING number",
        (schema.id, schema.id, schema.domain, schema.kind, schema.key, *state, *texts, entry.harms),
    ).fetchone()
    if vector is not None:
        sql.execute("INSERT OR REPLACE INTO vectors VALUES (?, ?)", (number, vector.astype("<f4").tobytes()))
