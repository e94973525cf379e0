"""One kind of schema's vectors in RAM, kept in step with the file, and scanned for the nearest."""

import sqlite3
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pyemot.memory import rows
from pyemot.memory.corrosion import Clock
from pyemot.memory.embeddings import Vectors
from pyemot.memory.scope import Scope, read_audience

_CHANGES = f"""
    SELECT id, level, (successes + 1.0) / (uses + 2), pinned, {rows.ACTIVE}, audience, vector
    FROM schemas JOIN vectors USING (number)
    WHERE revision > :revision AND domain = :domain AND kind = :kind
"""
Part = Literal["all", "notes", "methods"]
# As `Schema.is_note` and `Schema.is_method`.
_PARTS = {
    "all": "",
    "notes": """AND json_extract(content, '$.origin', '$.steps', '$.solution', '$.program') = '["user",[],"",""]'""",
    "methods": "AND json_extract(content, '$.origin') = 'user' AND json_array_length(content, '$.steps')",
}


class Index:
    """Use it inside a transaction. It reads only the rows written since it last looked."""

    def __init__(self, domain: str, kind: str, scope: Scope, part: Part) -> None:
        self._domain, self._kind, self._scope = domain, kind, scope
        self._changes = _CHANGES + _PARTS[part]
        self._start(None)

    def _start(self, erasure: str | None) -> None:
        self._erasure, self._revision = erasure, 0
        # The last query and its similarities: a task looks for a duplicate by the vector that it recalled by.
        self._scanned: tuple[Vectors, Vectors] | None = None
        self._ids: list[str] = []
        self._places: dict[str, int] = {}
        self._vectors = np.zeros((0, 0), np.float32)
        self._levels = np.zeros(0)
        self._records = np.zeros(0)
        self._lasts = np.zeros(0)  # the floor up to which a schema stays active

    def is_empty(self, sql: sqlite3.Connection) -> bool:
        now = rows.clock(sql, self._domain)
        self._catch_up(sql, now)
        return not np.any(self._lasts[: len(self._ids)] >= now.floor)

    def nearest(self, sql: sqlite3.Connection, query: Vectors, k: int, *, weighted: bool) -> list[tuple[str, float]]:
        """Ids and similarities of active schemas, best first."""
        if self.is_empty(sql):
            return []
        now, count = rows.clock(sql, self._domain), len(self._ids)
        if self._scanned is None or not np.array_equal(self._scanned[0], query):
            self._scanned = query, self._vectors[:count] @ query
        similarities = self._scanned[1]
        scores = similarities * (now.weights(self._levels[:count], self._records[:count]) if weighted else 1.0)
        active = np.flatnonzero(self._lasts[:count] >= now.floor)
        if len(active) > k:
            active = active[np.argpartition(-scores[active], k)[:k]]
        best = sorted(active, key=lambda place: (-scores[place], place))
        return [(self._ids[place], float(similarities[place])) for place in best]

    def _catch_up(self, sql: sqlite3.Connection, now: Clock) -> None:
        if (erasure := rows.setting(sql, "erasure")) != self._erasure:  # a deleted row leaves no revision
            self._start(erasure)
        wanted = {"revision": self._revision, "domain": self._domain, "kind": self._kind, "floor": now.floor}
        for schema_id, level, record, pinned, is_kept, audience, vector in sql.execute(self._changes, wanted):
            active = is_kept and self._scope.admits(read_audience(audience))
            if active or schema_id in self._places:
                if not self._ids:
                    self._vectors = np.zeros((0, len(np.frombuffer(vector, "<f4"))), np.float32)
                place, self._scanned = self._place(schema_id), None
                self._vectors[place] = np.frombuffer(vector, "<f4")
                self._levels[place], self._records[place] = level, record
                self._lasts[place] = (np.inf if pinned else level) if active else np.nan
        self._revision = sql.execute("SELECT coalesce(max(revision), 0) FROM schemas").fetchone()[0]

    def _place(self, schema_id: str) -> int:
        if schema_id not in self._places:
            if len(self._ids) == len(self._levels):
                self._vectors, self._levels = _grown(self._vectors), _grown(self._levels)
                self._records, self._lasts = _grown(self._records), _grown(self._lasts)
            self._places[schema_id] = len(self._ids)
            self._ids.append(schema_id)
        return self._places[schema_id]


def _grown(array: NDArray[Any]) -> NDArray[Any]:
    larger = np.zeros((2 * len(array) + 64, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
