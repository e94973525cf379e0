"""The search's place in the memory: the families that served, and proofs and lemmas without their files' names."""

from collections.abc import Sequence

from pyemot.lean.solve.symbolic.calls import Families, Remembered, Script, SearchReport
from pyemot.lean.tasks import lexer
from pyemot.memory import Entry, Lesson, Memory, Schema

_FAMILIES_KEY = "symbolic:step"
_SCRIPTS_KEY = "symbolic:script"
_LEMMAS_KEY = "symbolic:lemma"
_FAMILY_ID = "search-"
_MOST_SENT = 300
"""Of scripts, and of lemmas, the most active."""


class Recalled:
    """What the memory has to say in a request. Lean knows the families, and passes over a name that is none."""

    def __init__(self, memory: Memory | None) -> None:
        self._learns = memory is not None
        self._families, self._scripts, self._lemmas = (
            memory.lookup("lean", key) if memory else [] for key in (_FAMILIES_KEY, _SCRIPTS_KEY, _LEMMAS_KEY)
        )

    def for_search(self) -> Remembered:
        """The memory's fields of an `emot_search` request."""
        scripts = [Script(shape=str(script.data.get("shape")), text=script.program) for script in _live(self._scripts)]
        return {"scripts": scripts, "lemmas": [lemma.program for lemma in _live(self._lemmas)], "learn": self._learns}

    def for_synthesis(self) -> Families:
        """The memory's fields of an `#emot_synthesize` request."""
        return {
            "order": [family.id.removeprefix(_FAMILY_ID) for family in _live(self._families)],
            "forgotten": [entry.schema.id.removeprefix(_FAMILY_ID) for entry in self._families if entry.forgotten],
        }


def _live(entries: Sequence[Entry]) -> list[Schema]:
    ranked = sorted(entries, key=lambda entry: -entry.activation)
    return [entry.schema for entry in ranked if not entry.archived][:_MOST_SENT]


def family(name: str, description: str) -> Schema:
    summary = " ".join(description.split()).removesuffix(".")
    return Schema("lean", summary, kind="search", key=_FAMILIES_KEY, id=_FAMILY_ID + name)


def _script(proof: str, shape: str, names: Sequence[str]) -> Schema:
    """A proof with the goal's names replaced by their numbers, for goals of the same shape."""
    general = lexer.rename(proof, {name: f"«#{number}»" for number, name in enumerate(names)})
    description = f"A proof script for goals of shape {shape}"
    return Schema("lean", description, kind="script", program=general, key=_SCRIPTS_KEY, data={"shape": shape})


def _lemma(kept: str) -> Schema:
    return Schema("lean", "A lemma about recursive functions", kind="lemma", program=kept, key=_LEMMAS_KEY)


def learned(report: SearchReport) -> list[Schema]:
    """The schemas behind a report of search that found something. One line is not worth a script."""
    proof = report["proof"] or ""
    scripts = [_script(proof, report["shape"], report["names"])] if "\n" in proof else []
    return [*scripts, *map(_lemma, report["keep"])]


def lesson_of(used: Sequence[Schema]) -> Lesson:
    """Reinforce and keep what was `learned`, once the verdict has verified it."""
    return Lesson("lean", recalled=[schema.id for schema in used], success=True, learned=list(used))
