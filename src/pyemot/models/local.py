"""A model on this computer, served by llama.cpp in a child process."""

import secrets
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace

from pyemot.budget import Budget, Usage
from pyemot.errors import UnavailableError
from pyemot.models.base import Completion, Reply, Request
from pyemot.models.endpoint import chat_body
from pyemot.models.replies import read_completion
from pyemot.models.transport import Transport

_LARGEST_N = 4  # llama.cpp refuses more choices than it has slots


class LocalModel:
    """The process starts at the first call, and again if it has died."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[str], Transport] | None = None

    def complete(self, request: Request, budget: Budget) -> Completion:
        transport = self._start(budget)
        started = time.monotonic()
        replies: list[Reply] = []
        usage = Usage()
        while len(replies) < request.n:
            rest = replace(request, n=min(_LARGEST_N, request.n - len(replies)), seed=request.seed + len(replies))
            body = chat_body(self.name, rest) | {"stop": list(request.stop)}
            if request.grammar:
                body["grammar"] = request.grammar
            completion = read_completion(transport.call("/chat/completions", body, budget))
            if completion is None:
                raise UnavailableError(f"The local model {self.name} gave no reply.")
            replies += completion.replies
            usage += completion.usage
        return Completion(replies, replace(usage, seconds=time.monotonic() - started))

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _start(self, budget: Budget) -> Transport:
        with self._lock:
            if self._running is None or self._running[0].poll() is not None:
                self._stop()
                with budget.paused():
                    self._running = self._launch()
            return self._running[1]

    def _launch(self) -> tuple["subprocess.Popen[str]", Transport]:
        from pyemot.models.weights import locate

        command = [sys.executable, "-P", "-m", "pyemot.models.runtime", str(locate(self.name))]
        key = secrets.token_urlsafe()
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True, start_new_session=True
            )
            assert process.stdin and process.stdout
            print(key, file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith("http://"):
                    return process, Transport(f"{line.strip()}/v1", own_key=key)
            process.communicate()
            log.seek(0)
            causes = [line for line in log.read().decode(errors="replace").splitlines() if "error" in line.lower()]
        cause = causes[0].strip() if causes else f"it ended with code {process.returncode}"
        raise UnavailableError(f"llama.cpp cannot load {self.name}: {cause}")

    def _stop(self) -> None:
        if self._running:
            (process, transport), self._running = self._running, None
            transport.close()
            process.kill()
            process.communicate()
