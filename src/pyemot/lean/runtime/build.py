"""Compiles the Lake package for a toolchain, into the cache. A module that fails costs only those that import it."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from pyemot import paths
from pyemot.budget import Budget
from pyemot.errors import OutOfTime, UnavailableError
from pyemot.lean.runtime.process import environment_of, output_of
from pyemot.lean.runtime.toolchain import Toolchain, toolchain_at
from pyemot.lean.tasks import imports

PACKAGE = Path(__file__).parent.with_name("package")
_LONGEST_PROBLEM = 4000
_START_SECONDS = 60
_NATIVE = "native.so"
_NICENESS = 19
_C_FLAGS = ("-fPIC", "-DNDEBUG", "-DLEAN_EXPORTING")


@dataclass(frozen=True)
class Module:
    name: str
    source: Path
    digest: str
    """Of its text and that of every module that it rests on."""
    needs: tuple[str, ...]
    """The package's modules that it rests on, each after its own imports."""


@dataclass(frozen=True)
class Built:
    folder: Path
    """For `LEAN_PATH`."""
    modules: tuple[str, ...]
    """Those that compiled."""
    problems: dict[str, str]
    """Lean's errors, by module."""
    native: Path | None = None
    """A shared library that Lean runs in place of interpreting some of the modules."""


@cache
def module(name: str, root: Path = PACKAGE) -> Module:
    source = root / _path(name, ".lean")
    text = source.read_text(encoding="utf-8")
    own = [module(other, root) for other in imports.imported(text) if (root / _path(other, ".lean")).is_file()]
    needs = dict.fromkeys(needed for other in own for needed in (*other.needs, other.name))
    return Module(name, source, _digest([text, *(other.digest for other in own)]), tuple(needs))


def build(
    toolchain: Toolchain, names: Sequence[str], budget: Budget, root: Path = PACKAGE, flags: Sequence[str] = ()
) -> Built:
    """The modules named and all that they import. Each version of a module is compiled once for each Lean."""
    compiler = _Compiler(toolchain, root, flags)
    wanted = compiler.closure(names)
    with budget.paused():
        problems = compiler.compile_all(wanted)
        good = [name for name in wanted if (compiler.folder_of(name) / "olean").is_file()]
        folder = _made(compiler.cache / f"path-{compiler.digest_of(good)}", lambda new: compiler.gather(good, new))
    return Built(folder, tuple(good), problems)


def is_tried(toolchain: Toolchain, names: Sequence[str]) -> bool:
    """Whether `build` would compile nothing."""
    compiler = _Compiler(toolchain, PACKAGE)
    return all(compiler.folder_of(name).is_dir() for name in compiler.closure(names))


def link(toolchain: Toolchain, name: str, budget: Budget) -> Path | None:
    """A built module's `main` as a program, where this Lean has a working C compiler. It only directs Lean's code."""
    libraries = toolchain.sysroot / "lib/lean"
    shared = [str(file) for file in sorted(libraries.glob("lib*shared*")) if "Lake" not in file.name]
    flags = [*shared, "-leanshared", f"-Wl,-rpath,{libraries}"]
    with budget.paused():
        return _Compiler(toolchain, PACKAGE).link([name], "main", "-O0", flags)


def with_native(built: Built, toolchain: Toolchain, names: Sequence[str], budget: Budget) -> Built:
    """Add machine code for the modules named and their imports, where this Lean has a working C compiler."""
    with budget.paused():
        names = [name for name in names if name in built.modules]
        return replace(built, native=_Compiler(toolchain, PACKAGE).link_shared(names))


def native_later(toolchain: Toolchain, names: Sequence[str], root: Path = PACKAGE) -> Path | None:
    """Machine code for modules, if it is ready. If not, a process that yields to all others starts to compile them.

    That takes minutes, so the process outlives this one.
    """
    compiler = _Compiler(toolchain, root)
    folder = compiler.linked_folder(names, _NATIVE)
    if not folder.is_dir():
        try:
            with compiler.background_lock():
                pass
        except Timeout:
            return None
        quiet = subprocess.DEVNULL
        argv = [sys.executable, "-P", "-m", __name__, str(_NICENESS), str(toolchain.lean), str(root), *names]
        process = subprocess.Popen(argv, stdin=quiet, stdout=quiet, stderr=quiet, cwd=root, start_new_session=True)
        threading.Thread(target=process.wait, daemon=True).start()
    return folder / _NATIVE if (folder / _NATIVE).is_file() else None


def _make_native(niceness: str, lean: str, root: str, *names: str) -> None:
    if os.fork():  # It is then no child of the run that started it.
        return
    os.nice(int(niceness))
    with suppress(OSError):  # Linux shares the cores between sessions first, so ours must yield, and hold the compiler.
        Path("/proc/self/autogroup").write_text(niceness, encoding="ascii")
    compiler = _Compiler(toolchain_at(Path(lean)), Path(root))
    compiler.run_c = _run_in_this_session
    with suppress(Timeout), compiler.background_lock():
        if not compiler.compile_all(compiler.closure(names)):
            compiler.link_shared(names)


def _run_in_this_session(argv: Sequence[str | Path]) -> None:
    if subprocess.run(argv, env=environment_of(argv[0]), check=False).returncode:
        raise UnavailableError(f"{argv[0]} failed.")


class _Compiler:
    def __init__(self, toolchain: Toolchain, root: Path, flags: Sequence[str] = ()) -> None:
        self.toolchain, self.root, self.flags = toolchain, root, flags
        self.cache = paths.cache() / "modules" / "".join([toolchain.key, *flags])
        self.run_c: Callable[[Sequence[str | Path]], object] = output_of
        self._cores = threading.Semaphore(os.cpu_count() or 1)

    def background_lock(self) -> FileLock:
        """Held by the one process that compiles behind the runs. To take it never waits."""
        return FileLock(self.cache / "behind.lock", timeout=0)

    def closure(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(needed for name in names for needed in (*module(name, self.root).needs, name)))

    def digest_of(self, names: Iterable[str]) -> str:
        return _digest(module(name, self.root).digest for name in names)

    def folder_of(self, name: str) -> Path:
        return self.cache / f"{name}-{module(name, self.root).digest}"

    def gather(self, names: Iterable[str], folder: Path) -> None:
        """Lean looks for all of a package's modules in one folder."""
        for name in names:
            for made in self.folder_of(name).glob("olean*"):  # A `module` has its proofs and its code in further files.
                link = folder / _path(name, f".{made.name}".replace(".olean.ir", ".ir"))
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.relpath(made, link.parent))

    def compile_all(self, names: Sequence[str]) -> dict[str, str]:
        if missing := [name for name in names if not self.folder_of(name).is_dir()]:
            self._compile_missing(missing)
        errors = {name: self.folder_of(name) / "errors" for name in names}
        return {name: file.read_text(encoding="utf-8") for name, file in errors.items() if file.is_file()}

    def linked_folder(self, names: Sequence[str], file: str) -> Path:
        return self.cache / f"{file}-{self.digest_of(self.closure(names))}"

    def link_shared(self, names: Sequence[str]) -> Path | None:
        return self.link(names, _NATIVE, "-O1", ["-shared"])

    def link(self, names: Sequence[str], file: str, level: str, flags: Sequence[str]) -> Path | None:
        modules, leanc = self.closure(names), self.toolchain.lean.with_name("leanc")

        def object_of(name: str) -> Path:
            source = self.folder_of(name) / "module.c"

            def make(folder: Path) -> None:
                self.run_c([leanc, "-c", level, *_C_FLAGS, source, "-o", folder / "module.o"])

            return _made(self.cache / f"{name}-{_digest([source.read_text('utf-8')])}{level}", make) / "module.o"

        def make(folder: Path) -> None:
            with suppress(UnavailableError, OutOfTime), ThreadPoolExecutor(os.cpu_count()) as threads:
                self.run_c([leanc, *threads.map(object_of, modules), *flags, "-o", folder / "untried"])
                if "-shared" not in flags:
                    output_of([folder / "untried"], budget=Budget(_START_SECONDS))
                (folder / "untried").rename(folder / file)

        linked = _made(self.linked_folder(names, file), make) / file
        return linked if linked.is_file() else None

    def _compile_missing(self, names: Sequence[str]) -> None:
        print(f"Compiling {len(names)} modules for Lean {self.toolchain.version}. This happens once.", file=sys.stderr)
        jobs: dict[str, Future[None]] = {}

        def after_its_imports(name: str) -> None:
            needs = module(name, self.root).needs
            for needed in set(needs) & set(names):
                jobs[needed].result()
            ready = all((self.folder_of(needed) / "olean").is_file() for needed in needs)
            _made(self.folder_of(name), lambda folder: self._compile(name, folder) if ready else None)

        with ThreadPoolExecutor(len(names)) as threads:
            for name in names:
                jobs[name] = threads.submit(after_its_imports, name)
        for job in jobs.values():
            job.result()

    def _compile(self, name: str, folder: Path) -> None:
        own = module(name, self.root)
        with self._cores, tempfile.TemporaryDirectory(dir=self.cache) as imported:
            self.gather(own.needs, Path(imported))
            args = [f"--root={self.root}", "-o", str(folder / "olean"), "-c", str(folder / "module.c"), str(own.source)]
            code, output = self.toolchain.run([*self.flags, *args], Budget(), [Path(imported)])
        problem = f"{name} does not compile on Lean {self.toolchain.version}:\n{output[:_LONGEST_PROBLEM]}"
        if code and not re.search(r"\.lean:\d+:\d+: error", output):  # A kill or a full disk need not recur.
            raise UnavailableError(problem)
        if code:
            (folder / "errors").write_text(problem, encoding="utf-8")


def _made(target: Path, fill: Callable[[Path], None]) -> Path:
    """A folder that is filled once, whole or not at all, however many processes want it."""
    if not target.is_dir():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            if not target.is_dir():
                fill(Path(scratch))
                Path(scratch).rename(target)
                Path(scratch).mkdir()
    return target


def _path(name: str, suffix: str) -> str:
    return name.replace(".", "/") + suffix


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


if __name__ == "__main__":
    _make_native(*sys.argv[1:])
