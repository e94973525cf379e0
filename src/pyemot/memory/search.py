"""Finds schemas by the words in them, for a person who browses the memory. Nothing is changed."""

from collections.abc import Iterator

from pyemot.memory.schema import Domain, Entry, Schema
from pyemot.memory.store import Memory


def matching(memory: Memory, query: str, domain: Domain | None = None) -> Iterator[Entry]:
    """The schemas that hold every word of the query, in any case."""
    words = query.casefold().split()
    for entry in memory.entries(domain):
        text = text_of(entry.schema).casefold()
        if all(word in text for word in words):
            yield entry


def by_activity(entry: Entry) -> tuple[bool, float]:
    """A key that sorts the most active first, and archived ones last."""
    return entry.archived, -entry.activation


def sources(schema: Schema) -> list[str]:
    """A Lean solution as it stood in each task that it solved. Evidence that is only a task's id is left out."""
    return [text for text in schema.evidence if ":" in text and " " in text] if schema.domain == "lean" else []


def text_of(schema: Schema) -> str:
    texts = [schema.id, schema.description, schema.example, schema.solution, schema.program]
    return "\n".join([*texts, *schema.steps, *sources(schema)])
