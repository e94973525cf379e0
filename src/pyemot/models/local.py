"""A model on this computer, served by llama.cpp in a child process."""

import hashlib
import secrets
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from pyemot import paths
from pyemot.budget import Budget
from pyemot.errors import UnavailableError
from pyemot.models.addresses import Address
from pyemot.models.base import Completion, OnText, Request
from pyemot.models.chat import Sampler, chat_body, exchange
from pyemot.models.replies import read_completion
from pyemot.models.slots import Slots
from pyemot.models.transport import Transport
from pyemot.models.weights import locate


@dataclass(frozen=True)
class _Runtime:
    process: "subprocess.Popen[str]"
    transport: Transport
    slots: Slots


class LocalModel:
    """The process starts at the first call, and again if it has died."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._sampler = Sampler()
        self._runtime: _Runtime | None = None

    def complete(self, request: Request, budget: Budget, on_text: OnText | None = None) -> Completion:
        runtime = self._start(budget)

        def call(rest: Request) -> Completion:
            with runtime.slots.take(rest, budget) as slot:
                hints = {"id_slot": slot, "stop": list(rest.stop), "grammar": rest.grammar}
                hints |= {"top_logprobs": 1} if rest.probabilities else {}  # or it ranks twenty at each step
                body = chat_body(self.name, replace(rest, n=1)) | hints
                completion = read_completion(exchange(runtime.transport, body, budget, on_text))
            if completion is None:
                raise UnavailableError(f"The local model {self.name} gave no reply.")
            # Room costs this runtime its grammar and its parallel calls, so only thinking that was cut earns it.
            return replace(completion, thought=any(reply.thinking and reply.cut for reply in completion.replies))

        return self._sampler.gather(request, call)

    def close(self) -> None:
        if runtime := self._runtime:
            runtime.transport.close()
            with runtime.process:
                runtime.process.kill()

    def _start(self, budget: Budget) -> _Runtime:
        with self._lock:
            if self._runtime is None or self._runtime.process.poll() is not None:
                self.close()
                with budget.paused():
                    self._runtime = self._launch(locate(self.name))
            return self._runtime

    def _launch(self, weights: Path) -> _Runtime:
        identity = f"{weights.resolve()} {weights.stat().st_mtime_ns} {version('xllamacpp')}"
        states = paths.cache() / "prompts" / hashlib.sha256(identity.encode()).hexdigest()[:16]
        states.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-P", "-m", "pyemot.models.runtime", str(weights), str(states)]
        key = secrets.token_urlsafe()
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True, start_new_session=True
            )
            assert process.stdin and process.stdout
            print(key, file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith("http://"):
                    transport = Transport(Address(line.strip()), own_key=key)
                    return _Runtime(process, transport, Slots(transport, states))
            process.communicate()
            log.seek(0)
            causes = [line for line in log.read().decode(errors="replace").splitlines() if "error" in line.lower()]
        cause = causes[0].strip() if causes else f"it ended with code {process.returncode}"
        raise UnavailableError(f"llama.cpp cannot load {self.name}: {cause}")
