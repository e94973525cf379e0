"""The search's place in the memory: its families and rules are schemas, and their activation orders them."""

from collections.abc import Sequence

from pyemot.lean.solve.symbolic.host import Report
from pyemot.lean.tasks import lexer
from pyemot.memory import Lesson, Memory, Schema

READINGS = {
    "decision": "A Boolean that is equivalent to a decidable or bounded proposition",
    "equation": "An equation or linear constraints on the result, perhaps by cases",
    "tuple": "A pair, one component after the other",
    "pointwise": "An array, list or string given by its length and what stands at each position",
}
PATTERNS = {
    "choice": "The first of a few values that the spec accepts",
    "prefix": "A prefix of an input, fixed by conditions on its length",
    "sort": "A sorted permutation",
    "filter": "The elements with a property",
    "first": "The first or least thing with a property",
    "best": "The best element of a collection, its key or its position",
    "last": "The last or greatest thing with a property",
}
FALLBACKS = {
    "enumerate": "A small term over the spec's values",
    "scan": "The first or last thing with a property that itself needs a search",
    "option": "None where the spec accepts that, and otherwise a solution",
    "special": "Cases that the spec settles outright, and a solution for the rest",
}
RULES = {
    "lemmas": "Give grind the library's lemmas on the goal's functions",
    "positions": "Restate membership and order by position",
    "instantiate": "Use universal hypotheses at the goal's own terms",
    "split": "Split a conditional, a match or a disjunction",
    "simplify": "Simplify the goal with its hypotheses",
    "tabulate": "Replace a map or a filter by what is known of it",
    "witness": "Try the goal's own terms as a witness",
    "specialise": "State a hypothesis about numbers at one term",
    "extensionality": "Compare two lists position by position",
    "extras": "Try the tactics of Mathlib and Aesop",
}
_STEPS_KEY = "symbolic:step"
_SCRIPTS_KEY = "symbolic:script"
_MOST_SCRIPTS = 300
_STEPS = {
    name: Schema("lean", description, kind="search", key=_STEPS_KEY, id=f"search-{name}")
    for name, description in (READINGS | PATTERNS | FALLBACKS | RULES).items()
}


class Recalled:
    """What the memory says of the order to search in. Without a memory it is the order above."""

    def __init__(self, memory: Memory | None) -> None:
        steps = memory.lookup("lean", _STEPS_KEY) if memory else []
        scripts = memory.lookup("lean", _SCRIPTS_KEY) if memory else []
        self._activation = {entry.schema.id: entry.activation for entry in steps if not entry.archived}
        self._forgotten = {entry.schema.id for entry in steps if entry.forgotten}
        active = [entry.schema for entry in scripts if not entry.archived][:_MOST_SCRIPTS]
        self.scripts = [{"shape": str(script.data.get("shape")), "text": script.program} for script in active]

    def for_search(self) -> Report:
        """The memory's fields of an `emot_search` request."""
        return {"order": self.rules(), "scripts": self.scripts}

    def for_synthesis(self) -> Report:
        """The memory's fields of an `#emot_synthesize` request."""
        return {"order": self.families()}

    def families(self) -> list[str]:
        """Families that read the answer off the spec always go first, and the broadest guesses last."""
        names = [*READINGS, *self._by_activation(list(PATTERNS)), *FALLBACKS]
        return [name for name in names if _STEPS[name].id not in self._forgotten]

    def rules(self) -> list[str]:
        return self._by_activation(list(RULES))

    def _by_activation(self, names: list[str]) -> list[str]:
        return sorted(names, key=lambda name: -self._activation.get(_STEPS[name].id, 0.0))


def script(proof: str, shape: str, names: Sequence[str]) -> Schema:
    """A proof with the goal's names replaced by their numbers, for goals of the same shape."""
    general = lexer.rename(proof, {name: f"«#{number}»" for number, name in enumerate(names)})
    description = f"A proof script for goals of shape {shape}"
    return Schema("lean", description, kind="script", program=general, key=_SCRIPTS_KEY, data={"shape": shape})


def learned(report: Report) -> list[Schema]:
    """The schemas behind a report of search or of synthesis that found something."""
    names = report["rules"] if "rules" in report else [report["family"]]
    scripts = [script(report["proof"], report["shape"], report["names"])] if report.get("proof") else []
    return [*(_STEPS[name] for name in names if name in _STEPS), *scripts]


def lesson_of(used: Sequence[Schema]) -> Lesson:
    """Reinforce and keep what was `learned`, once the verdict has verified it."""
    return Lesson("lean", recalled=[schema.id for schema in used], success=True, learned=list(used))
