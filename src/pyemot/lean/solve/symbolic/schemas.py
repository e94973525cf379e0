"""The search's place in the memory: the families and steps that served, and proofs and lemmas without their names."""

from collections.abc import Sequence
from pathlib import Path

from pyemot.lean.solve.symbolic.calls import Families, Habit, Remembered, Script, SearchReport
from pyemot.lean.tasks import lexer
from pyemot.memory import Entry, Lesson, Memory, Schema

_FAMILIES_KEY = "symbolic:step"
_SCRIPTS_KEY = "symbolic:script"
_LEMMAS_KEY = "symbolic:lemma"
_HABITS_KEY = "symbolic:habit:"
_FAMILY_ID = "search-"
_MOST_SENT = 300
"""Of scripts, of lemmas and of habits, the most active."""


class Recalled:
    """What the memory has to say in a request. Lean knows the families, and passes over a name that is none."""

    def __init__(self, memory: Memory | None, project: Path | None = None) -> None:
        self._learns, self._project = memory is not None, project
        keys = (_FAMILIES_KEY, _SCRIPTS_KEY, _LEMMAS_KEY, _habits_key(project))
        self._families, self._scripts, self._lemmas, self._habits = (
            memory.lookup("lean", key) if memory else [] for key in keys
        )

    def for_search(self) -> Remembered:
        """The memory's fields of an `emot_search` request."""
        scripts = [Script(shape=str(script.data.get("shape")), text=script.program) for script in _live(self._scripts)]
        # One that has faded is sent too, since search would read it anew in the project's proofs.
        faded = [entry for entry in self._habits if entry.archived and entry.uses][:_MOST_SENT]
        active = [entry for entry in self._habits if not entry.archived][:_MOST_SENT]
        habits = [Habit(text=entry.schema.program, activation=entry.activation) for entry in (*active, *faded)]
        lemmas = [lemma.program for lemma in _live(self._lemmas)]
        return {"scripts": scripts, "lemmas": lemmas, "habits": habits, "learn": self._learns}

    def judged(self, report: SearchReport) -> tuple[list[Schema], list[Schema]]:
        """The schemas behind a proof that was found, and the habits that only cost time. One line is no script."""
        proof = report["proof"] or ""
        scripts = [_script(proof, report["shape"], report["names"])] if "\n" in proof else []
        helped, idle = ([habit(text, self._project) for text in report[field]] for field in ("helped", "idle"))
        return [*scripts, *map(_lemma, report["keep"]), *helped], idle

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


def _habits_key(project: Path | None) -> str:
    return f"{_HABITS_KEY}{project or ''}"


def habit(tactics: str, project: Path | None) -> Schema:
    """A step of one project's proofs, or a whole proof from which search reads the steps."""
    return Schema("lean", "A step that this project's proofs take", "step", program=tactics, key=_habits_key(project))


def lesson_of(used: Sequence[Schema], idle: Sequence[Schema], memory: Memory | None) -> Lesson:
    """Reinforce and keep what helped, and weaken what did not, once the verdict has verified the proof."""
    helped = {schema.id: schema for schema in used}
    wasted = {schema.id: schema for schema in idle if schema.id not in helped}
    keys = {schema.key for schema in wasted.values()}
    stored = {entry.schema.id for key in keys for entry in (memory.lookup("lean", key) if memory else ())}
    new = [schema for name, schema in wasted.items() if name not in stored]  # To learn one again would refresh it.
    return Lesson("lean", [*helped, *wasted], success=True, learned=[*helped.values(), *new], harmful=list(wasted))
