"""Finds the Lean to use: the user's Lake project, else `lean` on the PATH, else our own."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime, UnavailableError
from pyemot.lean.runtime import install
from pyemot.lean.runtime.process import Process
from pyemot.lean.tasks import imports
from pyemot.lean.tasks.task import Task

OLDEST = (4, 18)
_LAKEFILES = ("lakefile.lean", "lakefile.toml")
_SECRET = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_building = threading.Lock()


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
    def sysroot(self) -> Path:
        return self.lean.parent.parent

    def module_file(self, module: str) -> Path | None:
        relative = Path(*(part.strip("«»") for part in module.split(".")))
        files = (library / f"{relative}.olean" for library in self.libraries)
        return next((file for file in files if file.is_file()), None)

    def has_module(self, module: str) -> bool:
        return self.module_file(module) is not None

    def adapt(self, task: Task) -> Task:
        """The task without its imports of Mathlib and its kin, where this toolchain lacks them."""
        return imports.adapt(task, self.has_module)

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


def find_project(project: Path | None = None, near: Path | None = None) -> Path | None:
    """The project named, else the one around `near`, else the one around the working directory."""
    if project is not None:
        if not any((project / name).is_file() for name in _LAKEFILES):
            raise InputError(f"{project} is not a Lake project: it has no lakefile.lean or lakefile.toml.")
        return project.resolve()
    starts = [near.resolve(), Path.cwd()] if near else [Path.cwd()]
    folders = (folder for start in starts for folder in (start, *start.parents))
    return next((folder for folder in folders if any((folder / name).is_file() for name in _LAKEFILES)), None)


def find_toolchain(project: Path | None = None, near: Path | None = None) -> Toolchain:
    """The toolchain for a task at `near`. Lean is installed into the cache if there is none."""
    root = find_project(project, near)
    return _of_project(root) if root else installed_toolchain() or _require(install.install())


def installed_toolchain() -> Toolchain | None:
    """A working Lean on the PATH or in the cache. Nothing is downloaded."""
    candidates = [shutil.which("lean"), install.installed()]
    return next(filter(None, (_probe(Path(lean)) for lean in candidates if lean)), None)


def _require(lean: Path) -> Toolchain:
    if toolchain := _probe(lean):
        return toolchain
    raise UnavailableError(f"{lean} does not run, or is older than Lean {OLDEST[0]}.{OLDEST[1]}.")


def _probe(lean: Path) -> Toolchain | None:
    """Ask a `lean` where it lives. That looks through elan's proxy, whose answer depends on the folder."""
    try:
        prefix = Path(output_of([lean, "--print-prefix"], seconds=20))
        found = re.search(r"version ((\d+)\.(\d+)[^,]*)(.*)", output_of([prefix / "bin/lean", "--version"], seconds=20))
    except (UnavailableError, OutOfTime):
        return None
    if not found or (int(found[2]), int(found[3])) < OLDEST or not (prefix / "lib/lean/Lean.olean").is_file():
        return None
    build = hashlib.sha256(f"{found[0]} {prefix}".encode()).hexdigest()
    return Toolchain(prefix / "bin/lean", found[1], build, (prefix / "lib/lean",))


def _of_project(root: Path) -> Toolchain:
    lake = _lake()
    listing = output_of([lake, "env"], cwd=root)
    variables = dict(line.split("=", 1) for line in listing.splitlines() if re.match(r"\w+=", line))
    own = _require(Path(variables["LEAN_SYSROOT"], "bin/lean"))
    libraries = [(root / entry).resolve() for entry in variables["LEAN_PATH"].split(os.pathsep) if entry]
    unique = tuple(dict.fromkeys([*libraries, *own.libraries]))
    return Toolchain(own.lean, own.version, own.build_id, unique, root, variables | {"LAKE": str(lake)})


def _lake() -> Path:
    places = os.pathsep.join([os.environ.get("PATH", ""), os.path.expanduser("~/.elan/bin")])  # noqa: PTH111
    if found := shutil.which("lake", path=places):
        return Path(found)
    return (installed_toolchain() or _require(install.install())).lean.with_name("lake")


def build_imports(toolchain: Toolchain, modules: Sequence[str], budget: Budget) -> str:
    """Have Lake bring modules up to date, so that no proof is about a stale definition. Returns what went wrong."""
    if toolchain.project and modules:
        try:
            with budget.paused(), _building:
                output_of([toolchain.variables["LAKE"], "build", *(f"+{name}" for name in modules)], toolchain.project)
        except UnavailableError as error:
            return str(error)
    return ""


def output_of(argv: Sequence[str | Path], cwd: Path | None = None, seconds: float | None = None) -> str:
    """Run one of a toolchain's programs, with the others at hand."""
    env = os.environ | {"PATH": os.pathsep.join([str(Path(argv[0]).parent), os.environ.get("PATH", "")])}
    with Process(argv, env, cwd) as process:
        code, output = process.finish(Budget(seconds))
    if code:
        command = " ".join([Path(argv[0]).name, *map(str, argv[1:])])
        raise UnavailableError(f"`{command}` failed in {cwd or Path.cwd()}:\n{output[-2000:]}\n{process.stderr()}")
    return output.strip()
