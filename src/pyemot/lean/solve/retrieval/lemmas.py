"""Finds the imported libraries' lemmas by words and symbols. Each set of imports is indexed once."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from pyemot import paths
from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.lean.runtime import messages
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.tasks import imports

FORMAT = 1
_MOST_TERMS = 40
_POOL = 300
_LEAST_COVERAGE = 0.75
_COMMON = frozenset({"bool", "option", "prod"})
"""Types that a goal can be about without naming them."""
_SYMBOLS = {
    **{"≤": "le", "<=": "le", "≥": "le", ">=": "le", "<": "lt", ">": "lt", "≠": "ne", "¬": "not", "↔": "iff"},
    **{"++": "append", "::": "cons", "[]": "nil", "]!": "getelem", "]?": "getelem", "]": "getelem", "∈": "mem"},
    **{"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "^": "pow", "∣": "dvd", "∃": "exists"},
    **{"ℕ": "nat", "ℤ": "int", "==": "beq", "0": "zero", "1": "one", "2": "two"},
}
_SYNONYMS = {
    **{"commutative": "comm", "commutativity": "comm", "associative": "assoc", "associativity": "assoc"},
    **{"addition": "add", "plus": "add", "multiplication": "mul", "times": "mul", "product": "mul", "minus": "sub"},
    **{"subtraction": "sub", "division": "div", "remainder": "mod", "modulo": "mod", "divides": "dvd", "power": "pow"},
    **{"member": "mem", "membership": "mem", "permutation": "perm", "sorted": "pairwise", "integer": "int"},
    **{"natural": "nat", "maximum": "max", "minimum": "min", "concatenation": "append", "reversed": "reverse"},
    **{"transitive": "trans", "nonnegative": "nonneg", "absolute": "abs", "duplicates": "nodup", "lists": "list"},
}
_NOISE = frozenset(
    {"the", "of", "is", "an", "in", "to", "and", "or", "if", "then", "else", "fun", "case", "with", "by"}
    | {"def", "theorem", "sorry", "match", "let", "have", "prop", "deriving", "repr"}
)
_OF_A_DEFINITION = re.compile(r"\.eq_(?:def|\d+)$")
_TYPE_BINDERS = re.compile(r"^\.\{[^{}]*\} ?|\{[^{}:]+ : (?:Type|Sort)\b[^{}]*\} ")
_QUERY = re.compile("|".join([r"[^\W\d][\w.'!?]*", r"\d+", "=>", "->", *map(re.escape, _SYMBOLS)]))


@dataclass(frozen=True)
class Lemma:
    name: str
    statement: str


class Lemmas:
    def __init__(self, workers: Workers) -> None:
        self.workers = workers

    def search(self, header: str, query: str, budget: Budget, limit: int = 10) -> list[Lemma]:
        """The lemmas under a header that best match a goal, a name or a phrase."""
        return self._stated(header, self._ranked(header, query, budget, limit)[: max(0, limit)], budget)

    def fitting(self, header: str, goal: str, budget: Budget, limit: int) -> list[Lemma]:
        """Only those that are about a goal's own types and operations, and have variables. There may be none."""
        terms = terms_of(goal)
        names = [
            name
            for name in self._ranked(header, goal, budget, limit)
            if set(_words(name.rpartition(".")[0])) <= {*terms, *_COMMON} and _coverage(name, terms) >= _LEAST_COVERAGE
            if not _OF_A_DEFINITION.search(name)
        ]
        stated = self._stated(header, names[: 2 * limit], budget)
        return [lemma for lemma in stated if not lemma.statement.startswith(":") or "∀" in lemma.statement][:limit]

    def _ranked(self, header: str, query: str, budget: Budget, limit: int) -> list[str]:
        terms = terms_of(query)
        if not terms or limit < 1:
            return []
        match = " OR ".join(f'"{term}"' for term in terms)
        with closing(sqlite3.connect(self._index(header, budget))) as sql:
            best = "SELECT name, bm25(lemmas, 0, 4, 1) AS score FROM lemmas WHERE lemmas MATCH ? ORDER BY score LIMIT ?"
            rows = sql.execute(best, (match, max(_POOL, limit))).fetchall()
        written = set(_QUERY.findall(query))
        rows.sort(key=lambda row: (row[0] not in written, row[1] * _coverage(row[0], terms)))
        return [name for name, _ in rows]

    def _stated(self, header: str, names: list[str], budget: Budget) -> list[Lemma]:
        if not names:
            return []
        with self.workers.warm(header, budget) as worker:
            statements = worker.ask(messages.STATEMENTS, messages.Texts(texts=names), budget)
        return [
            Lemma(name, _TYPE_BINDERS.sub("", " ".join(statement.split()).removeprefix(name).strip()))
            for name, statement in zip(names, statements, strict=False)
        ]

    def _index(self, header: str, budget: Budget) -> Path:
        toolchain = self.workers.toolchain
        files = filter(None, map(toolchain.module_file, imports.imported(header)))
        identity = f"{FORMAT} {header} {[(str(file), file.stat().st_mtime_ns) for file in files]}"
        path = paths.cache() / "lemmas" / toolchain.key / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.sqlite"
        if not path.is_file():
            path.parent.mkdir(parents=True, exist_ok=True)
            with budget.paused(), FileLock(f"{path}.lock"):
                if not path.is_file():
                    try:
                        with self.workers.warm(header, Budget()) as worker:
                            _write(path, worker.ask(messages.LEMMAS, None, Budget()))
                    except messages.Refusal as refusal:
                        raise UnavailableError(f"The lemmas cannot be listed. {refusal.reason}") from None
        return path


def _write(path: Path, lines: Iterable[str]) -> None:
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    rows = (
        (name, " ".join(_words(name)), " ".join(set(_words(used))))
        for name, _, used in (x.partition(" ") for x in lines)
    )
    with closing(sqlite3.connect(draft)) as sql, sql:
        sql.execute("CREATE VIRTUAL TABLE lemmas USING fts5(name UNINDEXED, words, constants)")
        sql.executemany("INSERT INTO lemmas VALUES (?, ?, ?)", rows)
    draft.rename(path)


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", text.lower())


def terms_of(query: str) -> list[str]:
    """A query in the library's own vocabulary. One-letter words are variables."""
    terms = []
    for piece in _QUERY.findall(query):
        for word in [_SYMBOLS[piece]] if piece in _SYMBOLS else _words(piece):
            if len(word) > 1 and word not in _NOISE and not word.isdecimal():
                terms.append(_SYNONYMS.get(word, word))
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def _coverage(name: str, terms: list[str]) -> float:
    """A lemma's name spells its statement, so one that says much that the query does not is about something else."""
    words = [word for word in _words(name) if word not in ("of", "eq", "iff", "self")]
    return (sum(word in terms for word in words) + 0.5) / (len(words) + 0.5)
