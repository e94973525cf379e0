"""The record of one task, step by step, for a person to read."""

import re
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pyemot import paths
from pyemot.redaction import redact

_FILE = re.compile(r"\d{4}-\d\d-\d\d/\d{6}-[0-9a-f]{12}\.md")
_DAY = 24 * 60 * 60

# Each step's name in plain words, as the page and the reports show it.
TITLES = {
    "question": "Question",
    "distil": "Read the question",
    "recall": "Looked in the memory",
    "choose": "Chose a procedure",
    "apply": "Ran the procedure",
    "function": "Wrote a procedure",
    "reason": "Reasoned it out",
    "program": "Wrote a program",
    "anchor": "Ran the program",
    "refine": "Tried again",
    "puzzle": "Asked the model",
    "check": "Checked the rules",
    "mark": "Marked the answer",
    "remember": "Updated the memory",
    "task": "Read the task",
    "search": "Searched",
    "repair": "Mended the proof",
    "refute": "Found it false",
    "retrieve": "Looked up lemmas",
    "planner": "Made a plan",
    "generator": "Wrote a draft",
    "verify": "Tried the draft",
    "verifier": "Reviewed the errors",
    "lookup": "Asked Lean",
    "goal": "Worked on a goal",
    "measure": "Measured the code",
    "test": "Tested the spec",
    "verdict": "Lean's verdict",
    "result": "Result",
    "error": "Error",
}


@dataclass(frozen=True)
class Step:
    """`summary` is one line. `details` holds the longer texts by label: prompts, replies, programs."""

    name: str
    summary: str
    seconds: float
    details: dict[str, str] = field(default_factory=dict)


Listener = Callable[[Step], None]


@dataclass(frozen=True)
class Watcher:
    """A listener that also sees a model write. `on_text` gets the coming step's name and its whole text so far."""

    on_step: Listener
    on_text: Callable[[str, str], None]

    def __call__(self, step: Step) -> None:
        self.on_step(step)


class Trace:
    """Collects steps, and passes each to `listener` as it arrives."""

    def __init__(self, listener: Listener | None = None) -> None:
        day, moment = time.strftime("%Y-%m-%d %H%M%S").split()
        self.path = folder() / day / f"{moment}-{uuid.uuid4().hex[:12]}.md"
        self.steps: list[Step] = []
        self._listener = listener
        self._started = time.monotonic()

    def add(self, name: str, summary: str, /, **details: str) -> None:
        kept = {label: redact(text) for label, text in details.items() if text}
        step = Step(name, redact(summary), round(time.monotonic() - self._started, 3), kept)
        self.steps.append(step)
        if self._listener:
            self._listener(step)

    def writer(self, name: str) -> Callable[[str], None] | None:
        """What takes the text of a step that is still being written, if anyone is watching."""
        watcher = self._listener
        return (lambda text: watcher.on_text(name, redact(text))) if isinstance(watcher, Watcher) else None

    def save(self) -> None:
        """Write the trace to `path` as Markdown."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(0o600)
        self.path.write_text(markdown(self.steps), encoding="utf-8", errors="replace")


def folder() -> Path:
    return paths.home() / "traces"


def stored(older_than_days: float = 0) -> list[Path]:
    """The traces last changed that long ago. A file under any other name is someone else's."""
    now = time.time()
    files = (file for file in folder().glob("*/*.md") if _FILE.fullmatch(f"{file.parent.name}/{file.name}"))
    return sorted(file for file in files if now - file.stat().st_mtime >= older_than_days * _DAY)


def delete(files: list[Path]) -> None:
    """Days that are left empty go too, except today, which a running task may be about to write to."""
    for file in files:
        file.unlink(missing_ok=True)
    for day in {file.parent for file in files} - {Trace().path.parent}:
        with suppress(OSError):
            day.rmdir()


def markdown(steps: Iterable[Step]) -> str:
    """Every text stands in a code fence, so that a viewer shows it as it is."""
    blocks = []
    for step in steps:
        blocks += [f"## {step.name} ({step.seconds:.2f} s)", _fenced(step.summary)]
        for label, text in step.details.items():
            blocks += [f"{label.replace('_', ' ').capitalize()}:", _fenced(text)]
    return "\n\n".join(blocks) + "\n"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
