"""Runs files in warm workers: with the package's search imported, or with nothing of ours."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pyemot.budget import Budget
from pyemot.lean.runtime import build, messages
from pyemot.lean.runtime.messages import RUN, Answer, Fields, Note, Op, Refusal, Text
from pyemot.lean.runtime.process import ProcessLimit
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.worker import MAIN, Workers
from pyemot.lean.solve.symbolic.calls import Asked, Call, Told
from pyemot.lean.tasks import imports

_PARTS = ("Test", "Guess", "Write", "Premise", "Prove", "Library")
_SEARCH = "Emot.Worker.Search"
_NATIVE = ("Emot.Test.Tester", "Emot.Guess.Bank", "Emot.Guess.Evidence", "Emot.Write.Examples.Fit")
"""Tests run some fifty times faster as machine code, so the first run waits for these. The rest follow behind it."""


@cache
def search_modules() -> list[str]:
    """Every module of search. Each registers its own rules, so one that does not compile is only missed."""
    files = sorted(file for part in _PARTS for file in (build.PACKAGE / "Emot" / part).rglob("*.lean"))
    return [*(".".join(file.relative_to(build.PACKAGE).with_suffix("").parts) for file in files), _SEARCH]


def _native_later(toolchain: Toolchain, names: Collection[str]) -> Path | None:
    # The worker has the verdict's code in itself, so what imports that stays interpreted.
    return build.native_later(toolchain, [name for name in search_modules() if name in names and name != _SEARCH])


def _with_native(built: build.Built, toolchain: Toolchain, budget: Budget) -> build.Built:
    if whole := _native_later(toolchain, built.modules):
        return replace(built, native=whole)
    return build.with_native(built, toolchain, _NATIVE, budget)


class Host:
    """Safe to share between threads."""

    def __init__(self, workers: Workers) -> None:
        self.workers = workers
        self.problem = ""
        """What does not compile on this Lean, once that is known."""
        self._built: build.Built | None = None

    def is_cold(self) -> bool:
        """Whether a use of search would wait for it to be compiled."""
        return self._built is None and not build.is_tried(self.workers.toolchain, search_modules()[:-1])

    def compile_later(self) -> None:
        _native_later(self.workers.toolchain, search_modules())

    def ready(self, budget: Budget) -> bool:
        """Whether there is a proof search. It is compiled if this is its first use with this Lean."""
        return _SEARCH in self._build(budget).modules

    def reports(
        self, call: Call[Asked, Told], text: str, requests: Sequence[Asked], budget: Budget, seconds: float
    ) -> list[Told]:
        """What one of our commands or tactics reports in a text. There is nothing if it passes a limit."""
        fields = messages.Call(text=imports.without_header(text), requests=list(requests))
        return self._ask(messages.CALL, fields, self._header(text, budget), budget, seconds, self._built) or []

    def messages(self, text: str, budget: Budget, seconds: float) -> list[Note]:
        """Lean's messages on a file that may use the search. There are none if it passes a limit."""
        fields = Text(text=imports.without_header(text))
        return self._ask(RUN, fields, self._header(text, budget), budget, seconds, self._built) or []

    def plain_messages(self, text: str, budget: Budget, seconds: float) -> list[Note] | None:
        """The messages of a Lean that has imported nothing of ours, or None after an error or a limit."""
        notes = self._ask(RUN, Text(text=imports.without_header(text)), imports.header(text), budget, seconds)
        return None if notes is None or any(note["severity"] == "error" for note in notes) else notes

    def _header(self, text: str, budget: Budget) -> str:
        """A `module` may import only its like. Read as a plain file it means the same, with less hidden."""
        built = self._build(budget)
        modules = [*imports.imported(text), *(name for name in search_modules() if name in built.modules)]
        return "".join(f"import {name}\n" for name in modules)

    def _ask(
        self,
        op: Op[Fields, Answer],
        fields: Fields,
        header: str,
        budget: Budget,
        seconds: float,
        ours: build.Built | None = None,
    ) -> Answer | None:
        try:
            with self.workers.warm(header, budget, ours) as worker:
                if preface := self.workers.preface:
                    worker.read_once(hash(preface), messages.PREFACE if ours else RUN, Text(text=preface), budget)
                return worker.ask(op, fields, budget, seconds)
        except (ProcessLimit, Refusal):
            return None

    def _build(self, budget: Budget) -> build.Built:
        if self._built is None:
            built = build.build(self.workers.toolchain, [MAIN, *search_modules()], budget)
            self.problem = "\n".join(built.problems.values())
            self._built = _with_native(built, self.workers.toolchain, budget)
        return self._built
