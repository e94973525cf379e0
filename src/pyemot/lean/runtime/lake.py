"""Asks Lake how it would run Lean on a file, and whether files build. None of its logic is repeated here."""

import hashlib
import json
import re
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.errors import EmotError
from pyemot.lean.runtime.process import TooSlow, outcome_of
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.tasks import imports
from pyemot.lean.tasks.projects import LAKEFILES

BUILD_SECONDS = 30 * 60
_PATIENCE_SECONDS = 10
_READS_THE_HEADER = (4, 22)
"""Before this version, `setup-file` is given the imports."""
_HINT = "`lake build` shows its progress. If the project uses Mathlib, run `lake exe cache get` first."
_LONGEST_LOG = 2000
running = threading.RLock()
"""Two Lakes in one project would spoil each other's files."""


class Unbuilt(EmotError):
    """What a file imports does not build."""


@dataclass(frozen=True)
class Setup:
    """Files whose set-ups are equal can share a process."""

    options: tuple[tuple[str, str], ...] = ()
    """As `-D` takes them."""
    root: str = ""
    """The first part of the module's name."""
    stamp: str = ""
    """Changes when anything that the file loads has been built anew."""
    module: str = field(default="", compare=False)
    """Empty for a file that is no module of the project."""
    is_module: bool = field(default=False, compare=False)
    """Whether its header says `module`, in which case `artifacts` leave out what is private."""
    dynlibs: Sequence[str] = field(default=(), compare=False)
    plugins: Sequence[Any] = field(default=(), compare=False)
    artifacts: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Build:
    failed: frozenset[str]
    """Lake's names for the targets that failed themselves. It did not try those that import them."""
    warned: frozenset[str]
    """The modules in which Lean saw a `sorry`."""
    log: str


def set_up(toolchain: Toolchain, file: Path | None, text: str, budget: Budget) -> Setup:
    """Build what a text imports, as an editor does when it opens the text as `file`."""
    if not toolchain.project:
        return Setup()
    header = imports.header(text)
    with budget.paused(), running:
        own = _of_file(toolchain, file, budget) if file and file.is_file() else None
        if own and file and _header_of(file) == header:
            return own
        with tempfile.TemporaryDirectory() as folder:
            (elsewhere := Path(folder, "Task.lean")).write_text(header, encoding="utf-8")
            found = _of_file(toolchain, elsewhere, budget)
    return replace(found, options=own.options, root=own.root, module=own.module) if own else found


def build(toolchain: Toolchain, files: Sequence[Path], budget: Budget) -> Build:
    """Build those of the files that Lake knows as modules."""
    targets = [str(file.resolve()) for file in files]
    with budget.paused(), running:
        while targets:
            code, output, errors = _lake(toolchain, ["build", *targets], budget)
            unknown = re.search(r"^error: unknown [^`]*`(.*)`", errors, re.MULTILINE)
            if not unknown or unknown[1] not in targets:
                return _outcome(code, output, errors)
            targets.remove(unknown[1])
    return _outcome(0, "", "")


def _outcome(code: int, output: str, errors: str) -> Build:
    failed = re.findall(r"^- (.+)$", output.partition("logged failures:")[2], re.MULTILINE)
    jobs = re.split(r"^\S \[\d+/\d+\] \w+ (\S+).*", output, flags=re.MULTILINE)
    warned = (
        name for name, log in zip(jobs[1::2], jobs[2::2], strict=True) if re.search("declaration uses .sorry", log)
    )
    return Build(frozenset(failed or ["?"] if code else ()), frozenset(warned), _errors_in(f"{output}\n{errors}"))


def _of_file(toolchain: Toolchain, file: Path, budget: Budget) -> Setup:
    header = _header_of(file)
    named = imports.imported(header) if toolchain.release < _READS_THE_HEADER else []
    code, output, errors = _lake(toolchain, ["setup-file", str(file.resolve()), *named], budget)
    if code:
        raise Unbuilt(f"Its imports do not build.\n{_errors_in(errors)}")
    told = json.loads(output.splitlines()[-1])
    module = told.get("name", "") if "package" in told else ""
    arguments = _arguments(toolchain, module, budget)
    options = dict(re.findall(r" -D ?([^\s=]+)=(\S*)", arguments))
    for name, value in (told.get("options") or told.get("setupOptions") or {}).items():
        options[name] = value if isinstance(value, str) else json.dumps(value)
    paths = told.get("paths", {})
    dynlibs = re.findall(r" --load-dynlib[= ](\S+)", arguments) + told.get("dynlibs", paths.get("loadDynlibPaths", []))
    plugins = re.findall(r" --plugin[= ](\S+)", arguments) + told.get("plugins", paths.get("pluginPaths", []))
    artifacts = told.get("importArts", {})
    direct = [str(found) for name in imports.imported(header) if (found := toolchain.module_file(name))]
    return Setup(
        tuple(sorted(options.items())),
        re.sub(r"^(«[^»]*»|[^.]*).*", r"\1", module),
        _stamp(toolchain, [direct, artifacts, dynlibs, plugins]),
        module,
        imports.is_module(header),
        dynlibs,
        plugins,
        artifacts,
    )


def _arguments(toolchain: Toolchain, module: str, budget: Budget) -> str:
    """The command that builds a module. Only a build shows a project's `moreLeanArgs` and `weakLeanArgs`."""
    assert toolchain.project
    lakefiles = (toolchain.project / name for name in LAKEFILES)
    if not module or not any(b"LeanArgs" in file.read_bytes() for file in lakefiles if file.is_file()):
        return ""
    _, output, _ = _lake(toolchain, ["build", "--verbose", f"+{module}"], budget)
    olean = f"lean/{'/'.join(imports.parts(module))}.olean "
    return next((line for line in reversed(output.splitlines()) if line.startswith("trace: .>") and olean in line), "")


def _lake(toolchain: Toolchain, arguments: Sequence[str], budget: Budget) -> tuple[int, str, str]:
    patience = threading.Timer(_PATIENCE_SECONDS, _explain_the_wait, [toolchain.project])
    patience.start()
    try:
        return outcome_of([toolchain.variables["LAKE"], *arguments], toolchain.project, budget, seconds=BUILD_SECONDS)
    except TooSlow:
        raise Unbuilt(f"Lake was still building after {BUILD_SECONDS // 60} minutes. {_HINT}") from None
    finally:
        patience.cancel()


@cache
def _explain_the_wait(project: Path) -> None:
    print(f"Waiting for Lake to build in {project}. {_HINT}", file=sys.stderr)


def _header_of(file: Path) -> str:
    return imports.header(file.read_text(encoding="utf-8", errors="replace"))


def _errors_in(log: str) -> str:
    return log[max(0, log.find("error:")) :][:_LONGEST_LOG].strip()


def _stamp(toolchain: Toolchain, loaded: object) -> str:
    assert toolchain.project
    files = (toolchain.project / name for name in _strings(loaded))
    times = [(str(file), file.stat().st_mtime_ns) for file in files if file.is_file()]
    return hashlib.sha256(repr(times).encode()).hexdigest() if times else ""


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)
