"""An evolving, corroding memory of schemas, in one SQLite file."""

from pyemot.memory.corrosion import Corrosion
from pyemot.memory.embeddings import Embedder, open_embedder
from pyemot.memory.schema import FUNCTION, Domain, Entry, Lesson, Schema
from pyemot.memory.scope import Scope
from pyemot.memory.store import Memory

__all__ = [
    "FUNCTION",
    "Corrosion",
    "Domain",
    "Embedder",
    "Entry",
    "Lesson",
    "Memory",
    "Schema",
    "Scope",
    "open_embedder",
]
