"""Runs our metaprograms on a file. Each run is a process of its own, because a spec under test may never return."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.lean import imports, lexer
from pyemot.lean.process import ProcessLimit
from pyemot.lean.symbolic.library import ROOT
from pyemot.lean.toolchain import Toolchain

Report = dict[str, Any]

MODULES = [
    f"EmotSearch.{name}"
    for name in (
        *("Lemmas", "Samples", "Terms", "Spec", "Decide", "Testing", "Solve", "Pieces", "Families", "Compound"),
        *("Synthesize", "Refute", "Goals", "Moves", "Facts", "Induction", "Invariants", "Search"),
    )
]
_MARK = "EMOT "


def call(name: str, **request: object) -> str:
    """One of our commands or tactics with its request, which is JSON in a string literal."""
    return f"{name} {json.dumps(json.dumps(request, ensure_ascii=False), ensure_ascii=False)}"


class Host:
    def __init__(self, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self.problem = ""
        """Why the metaprograms do not compile on this Lean, once that is known."""
        self._built: Path | None = None

    def ready(self, budget: Budget) -> bool:
        """Compile the metaprograms if this is their first use with this Lean."""
        if self._built is None and not self.problem:
            try:
                self._built = self.toolchain.build(ROOT, MODULES, budget)
            except UnavailableError as error:
                self.problem = str(error)
        return self._built is not None

    def reports(self, module: str, text: str, budget: Budget, seconds: float) -> list[Report]:
        """What the metaprograms of `module` report on `text`, before it ends or `seconds` pass in silence."""
        last = [command for command in lexer.commands(text) if command.keyword == "import"][-1:]
        body = text[last[0].start :].partition("\n")[2] if last else text
        source = f"{imports.header(text)}import EmotSearch.{module}\nopen EmotSearch.Lemmas\n{body}"
        found = (message["data"] for message in self.messages(source, budget, seconds))
        return [json.loads(data.removeprefix(_MARK)) for data in found if data.startswith(_MARK)]

    def messages(self, source: str, budget: Budget, seconds: float) -> Iterator[Report]:
        """Lean's messages on a file. Passing a limit ends them with an error."""
        arguments = ["--json", "--stdin", "-DElab.async=false", "-Dlinter.all=false"]
        with self.toolchain.start(arguments, [self._built] if self._built else []) as process:
            process.send(source, last=True)
            try:
                while (line := process.readline(budget, seconds)) is not None:
                    if line.startswith("{"):
                        yield json.loads(line)
            except ProcessLimit as limit:
                yield {"severity": "error", "data": str(limit)}
