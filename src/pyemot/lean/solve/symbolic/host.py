"""Runs files in warm workers: with the package's search imported, or with nothing of ours."""

import json
from functools import cache
from typing import Any

from pyemot.budget import Budget
from pyemot.lean.runtime import build
from pyemot.lean.runtime.messages import RUN, Refusal, Text
from pyemot.lean.runtime.process import ProcessLimit
from pyemot.lean.runtime.worker import MAIN, Workers
from pyemot.lean.tasks import imports

Report = dict[str, Any]

_PARTS = ("Test", "Guess", "Write", "Premise", "Prove", "Library")
_SEARCH = "Emot.Worker.Search"
_NATIVE = ("Emot.Test.Tester", "Emot.Guess.Bank", "Emot.Write.Examples.Fit")
"""Tests run some fifty times faster as machine code. The rest of search spends its time in Lean's own tactics."""
_MARK = "EMOT "


def call(name: str, **request: object) -> str:
    """One of our commands or tactics with its request, which is JSON in a string literal."""
    return f"{name} {json.dumps(json.dumps(request, ensure_ascii=False), ensure_ascii=False)}"


@cache
def search_modules() -> list[str]:
    """Every module of search. Each registers its own rules, so one that does not compile is only missed."""
    files = sorted(file for part in _PARTS for file in (build.PACKAGE / "Emot" / part).rglob("*.lean"))
    return [*(".".join(file.relative_to(build.PACKAGE).with_suffix("").parts) for file in files), _SEARCH]


class Host:
    """Safe to share between threads."""

    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self.problem = ""
        """What does not compile on this Lean, once that is known."""
        self._built: build.Built | None = None

    def ready(self, budget: Budget) -> bool:
        """Whether there is a proof search. It is compiled if this is its first use with this Lean."""
        return _SEARCH in self._build(budget).modules

    def reports(self, text: str, budget: Budget, seconds: float) -> list[Report]:
        """What our commands and tactics in a file report."""
        found = (message["text"] for message in self.messages(text, budget, seconds))
        return [json.loads(data.removeprefix(_MARK)) for data in found if data.startswith(_MARK)]

    def messages(self, text: str, budget: Budget, seconds: float) -> list[Report]:
        """Lean's messages on a file that may use the search. There are none if it passes a limit."""
        built = self._build(budget)
        # A `module` may import only its like. Read as a plain file it means the same, with less hidden.
        modules = [*imports.imported(text), *(name for name in search_modules() if name in built.modules)]
        header = "".join(f"import {name}\n" for name in modules)
        return self._run(header, imports.without_header(text), budget, seconds, built) or []

    def plain_messages(self, text: str, budget: Budget, seconds: float) -> list[Report] | None:
        """The messages of a Lean that has imported nothing of ours, or None after an error or a limit."""
        messages = self._run(imports.header(text), imports.without_header(text), budget, seconds)
        return None if messages is None or any(message["severity"] == "error" for message in messages) else messages

    def _run(
        self, header: str, body: str, budget: Budget, seconds: float, ours: build.Built | None = None
    ) -> list[Report] | None:
        try:
            with self.workers.warm(header, budget, ours) as worker:
                return [dict(note) for note in worker.ask(RUN, Text(text=body), budget, seconds)]
        except (ProcessLimit, Refusal):
            return None

    def _build(self, budget: Budget) -> build.Built:
        if self._built is None:
            built = build.build(self.workers.toolchain, [MAIN, *search_modules()], budget)
            self.problem = "\n".join(built.problems.values())
            self._built = build.with_native(built, self.workers.toolchain, _NATIVE, budget)
        return self._built
