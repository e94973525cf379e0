"""Runs our metaprograms on files, in warm processes that are ended when a spec under test does not return."""

import json
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.lean.runtime import build
from pyemot.lean.runtime.process import Process, ProcessLimit
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.solve.symbolic.library import ROOT
from pyemot.lean.tasks import imports, lexer

Report = dict[str, Any]

_MAIN = "Emot.Worker.Serve"
_MARK = "EMOT "
_OPTIONS = ["-DElab.async=false", "-Dlinter.all=false", "-Dlinter.unusedVariables=false", "--threads=3"]
_MOST_IDLE = 2


def call(name: str, **request: object) -> str:
    """One of our commands or tactics with its request, which is JSON in a string literal."""
    return f"{name} {json.dumps(json.dumps(request, ensure_ascii=False), ensure_ascii=False)}"


class Host:
    """Safe to share between threads."""

    def __init__(self, toolchain: Toolchain) -> None:
        # A spec that reads out of range panics and goes on; printing a backtrace each time takes most of a second.
        self.toolchain = replace(toolchain, variables=toolchain.variables | {"LEAN_BACKTRACE": "0"})
        self.problem = ""
        """Why the metaprograms do not compile on this Lean, once that is known."""
        self._built: Path | None = None
        self._idle: list[tuple[str, Process]] = []
        self._lock = threading.Lock()

    def ready(self, budget: Budget) -> bool:
        """Compile the metaprograms if this is their first use with this Lean."""
        if self._built is None and not self.problem:
            try:
                self._built = self._build(budget)
            except UnavailableError as error:
                self.problem = str(error)
        return self._built is not None

    def reports(self, text: str, budget: Budget, seconds: float) -> list[Report]:
        """What our commands and tactics in a file report."""
        found = (message["data"] for message in self.messages(text, budget, seconds))
        return [json.loads(data.removeprefix(_MARK)) for data in found if data.startswith(_MARK)]

    def messages(self, text: str, budget: Budget, seconds: float) -> list[Report]:
        """Lean's messages on a file that may use the metaprograms. There are none if it passes a limit."""
        header = imports.header(text)
        last = [command for command in lexer.commands(text) if command.keyword == "import"][-1:]
        body = text[last[0].start :].partition("\n")[2] if last else text
        process = None
        try:
            process = self._borrow(header, budget)
            messages = _exchange(process, f"open Emot.Library\n{body}", budget, seconds)
        except BaseException as error:
            if process:
                process.close()
            if isinstance(error, ProcessLimit):
                return []
            raise
        self._release(header, process)
        return messages

    def plain_messages(self, text: str, budget: Budget, seconds: float) -> list[Report] | None:
        """The messages of a new Lean that has nothing of ours, or None if it does not end cleanly."""
        with self.toolchain.start(["--json", "--stdin"]) as process:
            process.send(text, last=True)
            lines = []
            try:
                while (line := process.readline(budget, seconds)) is not None:
                    lines.append(line)
            except ProcessLimit:
                return None
            code, _ = process.finish(budget)
        return None if code else [json.loads(line) for line in lines if line.startswith("{")]

    def close(self) -> None:
        with self._lock:
            retired, self._idle = self._idle, []
        for _, process in retired:
            process.close()

    def _build(self, budget: Budget) -> Path:
        built = build.build(self.toolchain, [_MAIN], budget)
        if built.problems:
            raise UnavailableError("\n".join(built.problems.values()))
        return built.folder

    def _borrow(self, header: str, budget: Budget) -> Process:
        with self._lock:
            for idle in reversed(self._idle):
                if idle[0] == header and idle[1].alive():
                    self._idle.remove(idle)
                    return idle[1]
        assert self._built
        with tempfile.TemporaryDirectory() as scratch:
            main = Path(scratch, "Main.lean")
            main.write_text(header + (ROOT / "serve.lean").read_text(encoding="utf-8"), encoding="utf-8")
            process = self.toolchain.start([*_OPTIONS, main], [self._built])
            try:
                _exchange(process, "", budget, None)
            except BaseException:
                process.close()
                raise
        return process

    def _release(self, header: str, process: Process) -> None:
        retired = [(header, process)]
        if process.memory() < process.cap / 3:
            with self._lock:
                self._idle += retired
                retired, self._idle = self._idle[:-_MOST_IDLE], self._idle[-_MOST_IDLE:]
        for _, old in retired:
            old.close()


def _exchange(process: Process, text: str, budget: Budget, seconds: float | None) -> list[Report]:
    process.send(json.dumps(text, ensure_ascii=False))
    while (line := process.readline(budget, seconds)) is not None:
        if line.startswith(_MARK):
            return list(json.loads(line.removeprefix(_MARK)))
    raise ProcessLimit("Lean stopped without an answer.")
