"""What an agent can recall from the memory."""

from pyemot.jsonl import Record
from pyemot.lean.solve import recollection
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.holes import has_holes
from pyemot.memory import Entry, Memory
from pyemot.service.operations import browse

_SHOWN = ("id", "description", "steps", "example", "solution", "program")


def procedures(memory: Memory, query: str, limit: int) -> list[Record]:
    return [_shown(entry) for entry in memory.recall("math", query, limit)]


def lean_work(memory: Memory, query: str, limit: int) -> list[Record]:
    """For a task's text, solutions of similar tasks in this task's names. For words, the schemas that hold them."""
    if not has_holes(query):
        found = browse(memory, query, "lean", 0, limit)["schemas"]
        return [{name: each[name] for name in _SHOWN if each[name]} for each in found if not each["archived"]]
    return [
        {"id": found.entry.schema.id, "similarity": round(found.likeness, 2), "status": "not checked for this task"}
        | {name: value for name, value in vars(found.submission).items() if value}
        for found in recollection.recall(memory, recollection.Shape(parse_task(query)), limit)
    ]


def _shown(entry: Entry) -> Record:
    fields = {name: getattr(entry.schema, name) for name in _SHOWN}
    return {name: value for name, value in fields.items() if value} | {"similarity": round(entry.similarity, 2)}
