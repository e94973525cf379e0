"""Finds lemmas: for a goal by search's own choice of premises, and for words or names in a worker's environment."""

import re
from dataclasses import dataclass, replace
from typing import TypedDict

from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.lean.runtime import messages
from pyemot.lean.solve.symbolic import proofs
from pyemot.lean.solve.symbolic.calls import Call
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.task import Submission, Task

_MOST_TERMS = 40
_SECONDS = 20.0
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
_NAME = re.compile(r"\A[^\s{]*(?:\{[^{}]*\})?")
"""With its universes."""
_TYPE_BINDERS = re.compile(r"\{[^{}:]+ : (?:Type|Sort)\b[^{}]*\} ")
_QUERY = re.compile("|".join([r"[^\W\d][\w.'!?]*", r"\d+", "=>", "->", *map(re.escape, _SYMBOLS)]))


@dataclass(frozen=True)
class Lemma:
    name: str
    statement: str


class _Premises(TypedDict):
    target: str
    premises: list[tuple[str, str]]


_PREMISES = Call[int, _Premises]("emot_premises")


class Lemmas:
    def __init__(self, host: Host) -> None:
        self.host = host

    def search(self, header: str, query: str, budget: Budget, limit: int = 10) -> list[Lemma]:
        """The lemmas under a header that best match a goal, a name or a phrase."""
        asked = messages.Query(words=terms_of(query), names=_QUERY.findall(query), most=max(0, limit))
        try:
            with self.host.workers.warm(header, budget) as worker:
                worker.read_once(messages.LEMMAS, messages.LEMMAS, messages.Query(words=[], names=[], most=0), budget)
                names = worker.ask(messages.LEMMAS, asked, budget)
                statements = worker.ask(messages.STATEMENTS, messages.Texts(texts=names), budget)
        except messages.Refusal as refusal:
            raise UnavailableError(f"The lemmas cannot be listed. {refusal.reason}") from None
        return list(map(_lemma, names, statements))

    def premises(self, task: Task, guarded: Submission, budget: Budget, limit: int) -> dict[str, list[Lemma]]:
        """Those that search would try at each `sorry` of the proofs and lemmas, by the `target_of` its goal."""

        def asking(text: str) -> str:
            return proofs.fill(text, [_PREMISES.text()] * len(proofs.gaps(text)))

        if not self.host.ready(budget):
            return {}
        own = tuple(asking(guarded.part("proof", index) or "sorry") for index in range(len(task.proof_holes)))
        text = task.render(replace(guarded, proof=own, lemmas=asking(guarded.lemmas)))
        reports = self.host.reports(_PREMISES, text, [limit], budget, _SECONDS)
        return {target_of(each["target"]): [_lemma(*premise) for premise in each["premises"]] for each in reports}


def target_of(goal: str) -> str:
    """What a goal, as Lean prints it, is to show."""
    return " ".join(goal.rpartition("⊢")[2].split())


def _lemma(name: str, signature: str) -> Lemma:
    return Lemma(name, _TYPE_BINDERS.sub("", " ".join(_NAME.sub("", signature).split())))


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
