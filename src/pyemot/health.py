"""Examines each part that pyemot needs, without downloading or installing anything."""

import platform
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pyemot import paths
from pyemot.budget import Budget
from pyemot.config import Config
from pyemot.errors import EmotError, InputError, UnavailableError
from pyemot.lean.runtime.projects import downloads, find_project, find_toolchain
from pyemot.lean.runtime.toolchain import installed_toolchain
from pyemot.lean.solve.availability import state_of_search
from pyemot.memory import Memory
from pyemot.models import Message, Request, open_model, runtime, weights
from pyemot.models.local import LocalModel
from pyemot.wordmath.sandbox import image, runner

_ENDPOINT_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    check: str
    detail: str
    exit_code: int = 0


def examine(config: Config) -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "pyemot": lambda: f"{version('pyemot')} on Python {platform.python_version()}, {platform.platform()}",
        "home": lambda: _writable(paths.home()),
        "cache": lambda: _writable(paths.cache()),
        "memory": lambda: _memory(paths.memory(config.memory)),
        "sandbox": _sandbox,
        "model": lambda: _model(config.model, config.base_url),
        "lean": _lean,
    }
    for name, check in checks.items():
        try:
            yield Finding(name, check())
        except EmotError as error:
            yield Finding(name, str(error), error.exit_code)


def _writable(folder: Path) -> str:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    return str(folder)


def _memory(path: Path) -> str:
    if not path.exists():
        return f"{path} will be made at first use"
    with closing(Memory(path)) as memory:
        archived = [entry.archived for entry in memory.entries()]
        embedded = f", embedded with {model}" if (model := memory.embedding_model()) else ""
    return f"{path}: {archived.count(False):,} active and {archived.count(True):,} archived schemas{embedded}"


def _sandbox() -> str:
    if not (image.folder() / image.FILE).exists():
        return "It is built at first use, which takes about half a minute"
    run = runner.run("print(0.1 + 0.2)")
    if run.output.strip() != "0.3":
        raise UnavailableError(f"A test program gave {run.error or run.output!r}.")
    return f"CPython with sympy {version('sympy')} runs programs exactly"


def _model(name: str | None, base_url: str | None) -> str:
    with closing(open_model(name, base_url)) as model:
        if not isinstance(model, LocalModel):
            model.complete(Request([Message("user", "Say yes.")], max_tokens=16), Budget(_ENDPOINT_SECONDS))
            return f"{model.name} answers"

    import xllamacpp

    found = weights.at_hand(model.name)
    state = f"{found}" if found else f"{model.name} will be downloaded at first use"
    features = " ".join(part.split()[0] for part in xllamacpp.get_system_info().removeprefix("CPU :").split("|")[:-1])
    return f"{state}; llama.cpp with {runtime.threads()} threads and {features}"


def _lean() -> str:
    if (project := find_project()) and (missing := downloads(project)):
        return f"{project} needs {', '.join(missing)}, which `emot prove` fetches unless it has --project none"
    toolchain = find_toolchain() if project and installed_toolchain() else installed_toolchain()
    if toolchain is None:
        return "not installed; `emot prove` installs it at first use"
    mathlib = "with" if toolchain.has_module("Mathlib") else "without"
    return f"{toolchain.version} at {toolchain.lean}, {mathlib} Mathlib. {state_of_search(toolchain)}"
