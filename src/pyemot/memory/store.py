"""The memory: recall, one corrosion step for each task, and the user's own changes."""

import copy
import hashlib
import math
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pyemot.errors import InputError
from pyemot.memory import rows
from pyemot.memory.corrosion import Corrosion
from pyemot.memory.database import Database
from pyemot.memory.embeddings import Embedder, EndpointEmbedder, Vectors, open_embedder
from pyemot.memory.index import Index, Part
from pyemot.memory.schema import FUNCTION, Domain, Entry, Lesson, Schema
from pyemot.memory.scope import Audience, Scope

NEAR_DUPLICATE = 0.88  # a question with other numbers embeds about this close to the original
_MOST_EVIDENCE = 32  # the latest are kept
_PAGE = 500


class UnknownSchema(InputError):
    """No schema has that id."""


class Memory:
    """Safe to share between threads, and its file between processes.

    Solvers are given a view `within` a scope, whose look-ups find only what that scope may be shown.
    """

    def __init__(self, path: Path, embedder: Embedder | None = None, corrosion: Corrosion | None = None) -> None:
        self.path = path
        self.embedder, self._owns_embedder = embedder or open_embedder(), embedder is None
        self.corrosion = corrosion or Corrosion()
        self._database = Database(path)
        self._indexes: dict[tuple[str, str, Scope, Part], Index] = {}
        self._embed = lru_cache(maxsize=256)(self._embed_afresh)
        self.scope, self._any_endpoint = Scope(), False

    def within(self, scope: Scope) -> "Memory":
        """A view of the same file. Do not close it."""
        view = copy.copy(self)
        view.scope, view._any_endpoint = scope, False
        return view

    @property
    def unshown(self) -> "Memory":
        """All of it, for look-ups whose results no model sees."""
        return self.within(Scope())

    def for_reuse(self, *, ends_task: bool) -> "Memory":
        """For `lookup` of Lean solutions that are only checked. One that passes becomes part of the user's file.

        If an endpoint may go on to read that file, they come from the same Lake project, unless it has seen them.
        """
        if not self.scope.endpoints or (ends_task and not self.scope.sees_result):
            return self.unshown
        view = self.within(self.scope)
        view._any_endpoint = bool(self.scope.project)
        return view

    @property
    def drafts_root(self) -> Path:
        return self.path.with_name(f"{self.path.name}-drafts")

    @property
    def drafts(self) -> Path:
        """The folder of the agents' unfinished work, which only the same endpoints and project take up again."""
        return self.drafts_root / _digest(self.scope.project, *self.scope.endpoints)

    def recall(
        self, domain: Domain, query: str, k: int = 3, kind: str = "procedure", part: Part = "all"
    ) -> list[Entry]:
        """The active schemas nearest to the query, weighted by activation. Recalling changes nothing.

        No number of examples can crowd out the user's notes or methods. Where there are none, no model is loaded.
        """
        with self._database.transaction() as sql:
            if part != "all" and self._index(domain, kind, part).is_empty(sql):
                return []
        vector = self._embed(query)
        with self._database.transaction() as sql:
            found = self._index(domain, kind, part).nearest(sql, vector, k, weighted=True)
            return [replace(self._existing(sql, schema_id), similarity=score) for schema_id, score in found]

    def lookup(self, domain: Domain, key: str) -> list[Entry]:
        """The schemas stored under a key, archived ones too, most active first. No model is loaded."""
        with self._database.transaction() as sql:
            now = rows.clock(sql, domain)
            query = "SELECT * FROM schemas WHERE key = ? AND key != '' AND domain = ? ORDER BY level DESC"
            return list(filter(self._shows, (rows.to_entry(row, now) for row in sql.execute(query, (key, domain)))))

    def apply(self, lesson: Lesson, once: str | None = None) -> None:
        """Take one step: corrode the domain, reinforce what was recalled, add what was learnt.

        Lessons given the same `once` count once, so that a resumed or repeated task is not learnt twice.
        """
        learned = [(schema, self._vector(schema)) for schema in lesson.learned]
        with self._database.transaction(write=True) as sql:
            if once and not sql.execute("INSERT OR IGNORE INTO applied VALUES (?)", (once,)).rowcount:
                return
            # Looked for before any write, so that an index never sees rows that may yet be rolled back.
            twins = [self._twin(sql, schema, vector, lesson.scope) for schema, vector in learned]
            rows.set_clock(sql, lesson.domain, rows.clock(sql, lesson.domain).ticked(self.corrosion))
            for entry in filter(None, (rows.read(sql, schema_id) for schema_id in dict.fromkeys(lesson.recalled))):
                if (judged := self._judged(entry, lesson)) != entry:
                    rows.write(sql, judged)
            for (schema, vector), twin in zip(learned, twins, strict=True):
                self._learn(sql, schema, vector, twin, lesson)
            for entry in filter(None, (rows.read(sql, schema_id) for schema_id in lesson.confirmed)):
                rows.write(sql, _confirmed(entry, [lesson.confirmed[entry.schema.id]]))
            for entry in filter(None, (rows.read(sql, schema_id) for schema_id in lesson.retracted)):
                rows.write(sql, replace(entry, forgotten=True))

    def judge(self, schema_id: str, evidence: str = "") -> None:
        """Count an outcome that became known after its task: help with the new `evidence`, or else harm."""
        with self._database.transaction(write=True) as sql:
            entry = self._existing(sql, schema_id)
            lesson = Lesson(entry.schema.domain, success=bool(evidence), harmful=[schema_id] * (not evidence))
            judged = self._judged(entry, lesson)
            rows.write(sql, _confirmed(judged, [evidence]) if evidence else judged)

    def put(self, entries: Iterable[Entry]) -> None:
        """Store entries as they are, all or none, replacing those with the same ids."""
        embedded = [(entry, self._vector(entry.schema)) for entry in entries]
        with self._database.transaction(write=True) as sql:
            for entry, vector in embedded:
                faded = entry.archived and not entry.forgotten and not entry.schema.pinned
                if faded and (now := rows.clock(sql, entry.schema.domain)).floor == -math.inf:
                    floor = now.level(self.corrosion.threshold)  # a domain that has taken no step has no floor yet
                    rows.set_clock(sql, entry.schema.domain, replace(now, floor=floor))
                below = faded and entry.activation < self.corrosion.threshold
                rows.write(sql, replace(entry, forgotten=entry.forgotten or (entry.archived and not below)), vector)

    def seed(self, schemas: Sequence[Schema]) -> None:
        """Add those schemas that this file has never held. What the user archived stays archived."""
        with self._database.transaction() as sql:
            missing = [schema for schema in schemas if rows.read(sql, schema.id) is None]
        if embedded := [(schema, self._vector(schema)) for schema in missing]:
            with self._database.transaction(write=True) as sql:
                for schema, vector in embedded:
                    if rows.read(sql, schema.id) is None:
                        rows.write(sql, Entry(schema), vector)

    def holds(self, schema_id: str) -> bool:
        with self._database.transaction() as sql:
            return rows.read(sql, schema_id) is not None

    def get(self, schema_id: str) -> Entry:
        with self._database.transaction() as sql:
            return self._existing(sql, schema_id)

    def entries(self, domain: Domain | None = None) -> Iterator[Entry]:
        """Every schema, archived ones too, oldest first."""
        query = "SELECT * FROM schemas WHERE number > ? AND domain = coalesce(?, domain) ORDER BY number LIMIT ?"
        last = 0
        while True:
            with self._database.transaction() as sql:
                page = sql.execute(query, (last, domain, _PAGE)).fetchall()
                clocks = {name: rows.clock(sql, name) for name in {row["domain"] for row in page}}
            if not page:
                return
            yield from filter(self._shows, (rows.to_entry(row, clocks[row["domain"]]) for row in page))
            last = page[-1]["number"]

    def forget(self, schema_id: str) -> None:
        """Archive a schema, pinned or not, until it is restored."""
        with self._database.transaction(write=True) as sql:
            rows.write(sql, replace(self._existing(sql, schema_id), forgotten=True))

    def restore(self, schema_id: str) -> None:
        with self._database.transaction(write=True) as sql:
            entry = self._existing(sql, schema_id)
            rows.write(sql, replace(entry, forgotten=False, activation=max(1.0, entry.activation)))

    def share(self, ids: Iterable[str]) -> None:
        """Let any model be shown these schemas, in any project."""
        with self._database.transaction(write=True) as sql:
            for entry in [self._existing(sql, schema_id) for schema_id in ids]:
                rows.write(sql, replace(entry, audience=replace(entry.audience, shared=True)))

    def delete(self, ids: Sequence[str] | None) -> None:
        """Remove schemas from the file for good. With None, all that it holds goes."""
        with self._database.transaction(write=True) as sql:
            for table in ("vectors", "schemas", "applied", "clocks") if ids is None else ():
                sql.execute(f"DELETE FROM {table}")
            for schema_id in ids or ():
                sql.execute("DELETE FROM vectors WHERE number = (SELECT number FROM schemas WHERE id = ?)", [schema_id])
                sql.execute("DELETE FROM schemas WHERE id = ?", [schema_id])
            sql.execute("REPLACE INTO settings VALUES ('erasure', ?)", [uuid.uuid4().hex])
        self._embed.cache_clear()
        self._database.scrub()

    def snapshot(self, path: Path) -> None:
        """Write a consistent copy to a new file."""
        self._database.copy_to(path)

    def close(self) -> None:
        self._database.close()
        if self._owns_embedder:
            self.embedder.close()

    def _judged(self, entry: Entry, lesson: Lesson) -> Entry:
        """Harm takes the pin off a schema of the user's, so that it can corrode. Help puts it back."""
        schema, rates = entry.schema, self.corrosion
        is_judged, harmed = schema.id not in lesson.unjudged, schema.id in lesson.harmful
        helped, activation = lesson.success and is_judged and not harmed, entry.activation
        if helped or rates.reinforce == "retrieval":
            activation += rates.alpha
        elif harmed and rates.beta:
            activation = (1.0 if schema.pinned else min(activation, 1.0)) * (1 - rates.beta)
            schema = replace(schema, pinned=False)
        if helped and entry.harms and schema.origin == "user":
            schema = replace(schema, pinned=True)
        uses, successes, harms = entry.uses + is_judged, entry.successes + helped, entry.harms + harmed
        return replace(entry, schema=schema, activation=activation, uses=uses, successes=successes, harms=harms)

    def _learn(
        self, sql: sqlite3.Connection, schema: Schema, vector: Vectors | None, twin: str, lesson: Lesson
    ) -> None:
        """Merging keeps the stored text, joins the evidence and makes the schema at least as fresh as a new one.

        The stored text gains a reader only if that reader has just brought about the very same text.
        """
        if (stored := rows.read(sql, twin)) is None:
            audience = lesson.scope.added_to(Audience(shared=schema.origin != "learned"))
            rows.write(sql, Entry(replace(schema, id=twin), audience=audience), vector)
        elif not stored.forgotten:
            audience = stored.audience
            if schema.id not in lesson.recalled and not lesson.scope.admits(audience):
                if stored.schema == replace(schema, id=twin, evidence=stored.schema.evidence):
                    audience = lesson.scope.added_to(audience)
                elif twin == schema.id:
                    own = _digest(twin, lesson.scope.project, *lesson.scope.endpoints)
                    return self._learn(sql, schema, vector, own, lesson)
            rows.write(sql, replace(_confirmed(stored, schema.evidence), audience=audience))

    def _shows(self, entry: Entry) -> bool:
        return self.scope.admits(entry.audience) or (
            self._any_endpoint and self.scope.project in entry.audience.projects
        )

    def _twin(self, sql: sqlite3.Connection, schema: Schema, vector: Vectors | None, scope: Scope) -> str:
        if vector is not None and schema.kind != FUNCTION and rows.read(sql, schema.id) is None:
            index = self.within(scope)._index(schema.domain, schema.kind)
            for schema_id, similarity in index.nearest(sql, vector, 1, weighted=False):
                if similarity >= NEAR_DUPLICATE:
                    return schema_id
        return schema.id

    def _existing(self, sql: sqlite3.Connection, schema_id: str) -> Entry:
        if (entry := rows.read(sql, schema_id)) is None:
            raise UnknownSchema(f"The memory has no schema {schema_id!r}. `emot memory list --all` shows their ids.")
        return entry

    def _index(self, domain: str, kind: str, part: Part = "all") -> Index:
        scope = replace(self.scope, sees_result=False)
        if (key := (domain, kind, scope, part)) not in self._indexes:
            self._indexes[key] = Index(domain, kind, scope, part)
        return self._indexes[key]

    def _vector(self, schema: Schema) -> Vectors | None:
        return None if schema.key and schema.kind != FUNCTION else self._embed(schema.description)

    def _embed_afresh(self, text: str) -> Vectors:
        """Vectors of two models cannot be compared, so the file records the first it meets and takes no other."""
        address = self.embedder.address if isinstance(self.embedder, EndpointEmbedder) else None
        with self._database.transaction() as sql:
            former = rows.setting(sql, "embedding_endpoint")
        if address and address.by_default and former not in (None, str(address)):
            raise InputError(f"The memory {self.path} was embedded at {former}. Name it in EMOT_EMBEDDING_URL.")
        vector: Vectors = self.embedder.embed([text])[0]
        current = f"{self.embedder.name} ({len(vector)} dimensions)"
        if self.embedding_model() is None:
            with self._database.transaction(write=True) as sql:
                sql.execute("INSERT OR IGNORE INTO settings VALUES ('embedding_model', ?)", (current,))
                if address:
                    sql.execute("INSERT OR IGNORE INTO settings VALUES ('embedding_endpoint', ?)", (str(address),))
        if (recorded := self.embedding_model()) != current:
            raise InputError(
                f"The memory {self.path} was embedded with {recorded}, not {current}. Set EMOT_EMBEDDING_MODEL to "
                "match, or use `emot memory export` and `import` to move it to a new file."
            )
        return vector

    def embedding_model(self) -> str | None:
        """The model that this file's vectors come from, once it has any."""
        with self._database.transaction() as sql:
            return rows.setting(sql, "embedding_model")


def _confirmed(entry: Entry, evidence: Sequence[str]) -> Entry:
    joined = list(dict.fromkeys([*entry.schema.evidence, *evidence]))[-_MOST_EVIDENCE:]
    return replace(entry, schema=replace(entry.schema, evidence=joined), activation=max(1.0, entry.activation))


def _digest(*parts: str | None) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
