"""The record of one task, step by step, for a person to read."""

import re
import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from pyemot import paths
from pyemot.redaction import redact


@dataclass(frozen=True)
class Step:
    """`summary` is one line. `details` holds the longer texts by label: prompts, replies, programs."""

    name: str
    summary: str
    seconds: float
    details: dict[str, str] = field(default_factory=dict)


class Trace:
    """Collects steps, and passes each to `listener` as it arrives."""

    def __init__(self, listener: Callable[[Step], None] | None = None) -> None:
        day, moment = time.strftime("%Y-%m-%d %H%M%S").split()
        self.path = paths.home() / "traces" / day / f"{moment}-{uuid.uuid4().hex[:12]}.md"
        self.steps: list[Step] = []
        self._listener = listener
        self._started = time.monotonic()

    def add(self, name: str, summary: str, /, **details: str) -> None:
        kept = {label: redact(text) for label, text in details.items() if text}
        step = Step(name, redact(summary), round(time.monotonic() - self._started, 3), kept)
        self.steps.append(step)
        if self._listener:
            self._listener(step)

    def save(self) -> None:
        """Write the trace to `path` as Markdown."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(markdown(self.steps), encoding="utf-8", errors="replace")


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
