"""Child processes that cannot outlive us, outgrow their memory cap or outlast a deadline."""

import atexit
import contextlib
import ctypes
import os
import queue
import re
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import psutil

from pyemot.budget import Budget
from pyemot.errors import EmotError, InputError, UnavailableError

_POLL_SECONDS = 0.1
_running: set["Process"] = set()
_NO_MEMORY = re.compile(
    "out of memory|bad_alloc|cannot allocate memory|failed to create thread|failed to map segment|excessive memory",
    re.IGNORECASE,
)


class ProcessLimit(EmotError):
    """A process passed a limit of its own, on time or on memory."""


class TooSlow(ProcessLimit):
    """One step took longer than it was allowed, though the task may have time left."""


class OutOfMemory(ProcessLimit):
    """A process passed our cap on its memory, or the system's."""

    exit_code = 3


def check_memory(words: str, code: int = 0) -> None:
    """Raise if a failed process's last words or its exit code point to a lack of memory."""
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    is_limited = limit != resource.RLIM_INFINITY
    if code == -signal.SIGKILL:
        raise OutOfMemory("The system killed Lean, as it does when the memory runs out.")
    if _NO_MEMORY.search(words) or (is_limited and code < 0):
        cause = f", under a limit of {limit >> 20} MB on its address space (ulimit -v)" if is_limited else ""
        raise OutOfMemory(f"Lean ran out of memory{cause}.")


def memory_cap() -> int:
    """Bytes that one Lean process may hold, not counting the libraries that it maps from disk."""
    megabytes = os.environ.get("EMOT_LEAN_MEMORY_MB") or "4096"
    if not megabytes.isdecimal() or int(megabytes) == 0:
        raise InputError(f"EMOT_LEAN_MEMORY_MB must be a positive whole number, not {megabytes!r}.")
    return int(megabytes) << 20


class Process:
    """A command in a process group of its own, spoken to in lines."""

    def __init__(
        self,
        argv: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        *,
        progress: bool = False,
    ) -> None:
        """With `progress`, what it writes to its standard error goes to ours."""
        self.cap = memory_cap()
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the process)
        try:
            self._child = subprocess.Popen(
                argv,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if progress else self._stderr,
                env=env,
                cwd=cwd,
                start_new_session=True,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            self._stderr.close()
            raise UnavailableError(f"Cannot run {argv[0]}: {error.strerror}.") from None
        _running.add(self)
        self.pid = self._child.pid
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._closing = threading.Lock()
        self._last_words = ""
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            for line in stream:
                self._lines.put(line.removesuffix("\n"))
        self._lines.put(None)

    def send(self, line: str, *, last: bool = False) -> None:
        """Write a line. If the process has gone, the next `readline` says so."""
        assert self._child.stdin
        with contextlib.suppress(BrokenPipeError, ValueError):
            self._child.stdin.write(line + "\n")
            self._child.stdin.flush()
            if last:
                self._child.stdin.close()

    def readline(self, budget: Budget, seconds: float | None = None) -> str | None:
        """The next line of output, or None at its end. The process is left running when a limit is passed."""
        started = time.monotonic()
        while True:
            budget.check()
            try:
                line = self._lines.get(timeout=min(_POLL_SECONDS, budget.remaining()))
            except queue.Empty:
                if self.memory() > self.cap:
                    shortage = f"Lean ran out of memory: it needed over {self.cap >> 20} MB (EMOT_LEAN_MEMORY_MB)."
                    raise OutOfMemory(shortage) from None
                if seconds is not None and time.monotonic() - started > seconds:
                    raise TooSlow(f"Lean did not finish within {seconds:g} s.") from None
                continue
            if line is None:
                self._lines.put(None)
            return line

    def finish(self, budget: Budget, seconds: float | None = None) -> tuple[int, str]:
        """Wait for the end, and return the exit code and the remaining output."""
        lines = []
        while (line := self.readline(budget, seconds)) is not None:
            lines.append(line)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(2)
        own_code = self._child.poll()
        self.close()
        if own_code:
            check_memory(self._last_words, own_code)
        return self._child.returncode, "\n".join(lines)

    def memory(self) -> int:
        """Bytes of its own, without the libraries that it maps from disk."""
        if sys.platform == "darwin":
            return _footprint(self.pid)
        try:
            info = psutil.Process(self.pid).memory_info()
        except psutil.Error:
            return 0
        return int(info.rss - info.shared)

    def alive(self) -> bool:
        return self._child.poll() is None

    def stderr(self) -> str:
        """The end of what a closed process wrote to its standard error."""
        return self._last_words

    def close(self) -> None:
        """End the whole process group."""
        with self._closing:
            if self not in _running:
                return
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._child.wait()
            _running.discard(self)
            with contextlib.suppress(BrokenPipeError):
                assert self._child.stdin
                self._child.stdin.close()
            with self._stderr as stream:
                stream.seek(max(0, stream.seek(0, os.SEEK_END) - 4000))
                self._last_words = stream.read().decode(errors="replace").strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def environment_of(program: str | Path) -> dict[str, str]:
    """Ours, with the programs that stand beside this one first on the PATH."""
    return os.environ | {"PATH": os.pathsep.join([str(Path(program).parent), os.environ.get("PATH", "")])}


def outcome_of(
    argv: Sequence[str | Path],
    cwd: Path | None = None,
    budget: Budget | None = None,
    *,
    seconds: float | None = None,
    progress: bool = False,
) -> tuple[int, str, str]:
    """Run one of a toolchain's programs, with the others at hand. Returns its exit code, its output and its errors."""
    with Process(argv, environment_of(argv[0]), cwd, progress=progress) as process:
        process.send("", last=True)
        code, output = process.finish(budget or Budget(), seconds)
    return code, output, process.stderr()


def output_of(
    argv: Sequence[str | Path], cwd: Path | None = None, budget: Budget | None = None, *, progress: bool = False
) -> str:
    code, output, errors = outcome_of(argv, cwd, budget, progress=progress)
    if code:
        command = " ".join([Path(argv[0]).name, *map(str, argv[1:])])
        raise UnavailableError(f"`{command}` failed in {cwd or Path.cwd()}:\n{output[-2000:]}\n{errors}")
    return output.strip()


class _ResourceUsage(ctypes.Structure):
    """macOS's `rusage_info_v0`."""

    _fields_ = (
        ("uuid", ctypes.c_uint8 * 16),
        ("before", ctypes.c_uint64 * 7),
        ("footprint", ctypes.c_uint64),
        ("after", ctypes.c_uint64 * 2),
    )


def _footprint(pid: int) -> int:
    """On macOS the resident size counts mapped files, and psutil's finer figures need root."""
    usage = _ResourceUsage()
    failed = ctypes.CDLL("libproc.dylib").proc_pid_rusage(pid, 0, ctypes.byref(usage))
    return 0 if failed else int(usage.footprint)


@atexit.register
def close_all() -> None:
    for process in list(_running):
        process.close()
