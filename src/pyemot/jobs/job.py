"""What a pool runs."""

from collections.abc import Callable

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.jsonl import Record
from pyemot.memory import Lesson

Done = tuple[Record, Lesson | None]
Job = Callable[[Engine, Budget], Done]
"""One task's work. It can be pickled and run twice, and it writes no memory: it returns its lesson."""
