"""A Lean installation, and the one to use outside a project: `lean` on the PATH, else our own."""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import overload

from pyemot.budget import Budget
from pyemot.errors import OutOfTime, UnavailableError
from pyemot.lean.runtime import install
from pyemot.lean.runtime.process import Process, output_of
from pyemot.lean.tasks import imports
from pyemot.lean.tasks.task import Task

OLDEST = (4, 18)
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_PROBE_SECONDS = 20


@dataclass(frozen=True)
class Toolchain:
    lean: Path
    version: str
    build_id: str
    libraries: tuple[Path, ...]
    """Where compiled modules are found: the project's, its dependencies', and last Lean's own."""
    project: Path | None = None
    variables: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    """What Lake adds to the environment."""

    @cached_property
    def key(self) -> str:
        """Names what is compiled by this Lean in the cache."""
        return f"{self.version}-{self.build_id[:12]}"

    @property
    def release(self) -> tuple[int, ...]:
        return tuple(map(int, self.version.split(".")[:2]))

    @property
    def sysroot(self) -> Path:
        return self.lean.parent.parent

    def module_file(self, module: str) -> Path | None:
        relative = Path(*imports.parts(module))
        files = (library / f"{relative}.olean" for library in self.libraries)
        return next((file for file in files if file.is_file()), None)

    def has_module(self, module: str) -> bool:
        return self.module_file(module) is not None

    def adapt(self, task: Task) -> Task:
        """Outside a project, the task without its imports of Mathlib and its kin, where this Lean lacks them."""
        return task if self.project else imports.adapt(task, self.has_module)

    def start(self, args: Sequence[str | Path], lean_path: Sequence[Path] = (), program: Path | None = None) -> Process:
        """Start `lean`, or a program built with it. It does not get the user's keys."""
        env = {name: value for name, value in os.environ.items() if not _SECRET.search(name)} | self.variables
        env["LEAN_PATH"] = os.pathsep.join(map(str, [*lean_path, *self.libraries]))
        env["LEAN_BACKTRACE"] = "0"  # Code that reads out of range goes on, and each backtrace takes most of a second.
        return Process([program or self.lean, *args], env, self.project)

    def run(
        self, args: Sequence[str | Path], budget: Budget, lean_path: Sequence[Path] = (), stdin: str = ""
    ) -> tuple[int, str]:
        """Run `lean` to its end. Returns the exit code, and the output followed by any errors."""
        with self.start(args, lean_path) as process:
            process.send(stdin, last=True)
            code, output = process.finish(budget)
        return code, f"{output}\n{process.stderr()}".strip() if code else output


@overload
def default_toolchain() -> Toolchain: ...
@overload
def default_toolchain(version: str) -> Toolchain | None: ...
def default_toolchain(version: str = "") -> Toolchain | None:
    """The Lean at hand, else ours, which is installed into the cache. None if neither has the `version` asked for."""
    found = installed_toolchain()
    if found and version in ("", found.version):
        return found
    return toolchain_at(install.install()) if version in ("", install.VERSION) else None


def installed_toolchain() -> Toolchain | None:
    """A working Lean on the PATH, in elan's folder or in the cache. Nothing is downloaded."""
    candidates = [shutil.which("lean"), shutil.which("lean", path=elan_home() / "bin"), install.installed()]
    return next(filter(None, (_probe(Path(lean)) for lean in candidates if lean)), None)


def toolchain_at(lean: Path) -> Toolchain:
    if toolchain := _probe(lean):
        return toolchain
    raise UnavailableError(f"{lean} does not run, or is older than Lean {OLDEST[0]}.{OLDEST[1]}.")


def elan_home() -> Path:
    return Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")


def is_elan(program: Path | None) -> bool:
    return program is not None and program.with_name("elan").exists()


def _probe(lean: Path) -> Toolchain | None:
    """Ask a `lean` where it lives. That looks through elan's proxy, which may first have to download it."""
    try:
        waiting = Budget(None if is_elan(lean) else _PROBE_SECONDS)
        prefix = Path(output_of([lean, "--print-prefix"], budget=waiting, progress=is_elan(lean)))
        version = output_of([prefix / "bin/lean", "--version"], budget=Budget(_PROBE_SECONDS))
    except (UnavailableError, OutOfTime):
        return None
    found = re.search(r"version ((\d+)\.(\d+)[^,]*)(.*)", version)
    if not found or (int(found[2]), int(found[3])) < OLDEST or not (prefix / "lib/lean/Lean.olean").is_file():
        return None
    build = hashlib.sha256(f"{found[0]} {prefix}".encode()).hexdigest()
    return Toolchain(prefix / "bin/lean", found[1], build, (prefix / "lib/lean",))
