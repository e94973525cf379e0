"""The files of a Lake project, and which import which."""

import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pyemot.lean.tasks import imports

LAKEFILES = ("lakefile.lean", "lakefile.toml")


def root_of(path: Path) -> Path | None:
    """The project that a file or a folder lies in."""
    start = path.resolve()
    return next((up for up in (start, *start.parents) if any((up / name).is_file() for name in LAKEFILES)), None)


def sources(folder: Path) -> list[Path]:
    """The Lean files under a folder, without its lakefile and those of its dependencies."""
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    entries = [entry for entry in entries if entry.name not in (*LAKEFILES, "lake-packages")]
    inner = [file for entry in entries if entry.is_dir() and not entry.is_symlink() for file in sources(entry)]
    return inner + [entry for entry in entries if entry.suffix == ".lean"]


class Modules:
    """The imports among one project's files, as their headers give them. It serves to choose and order work."""

    def __init__(self, root: Path) -> None:
        self.files = sources(root)
        # A library's source folder may lie anywhere in the project, so a file answers to each tail of its path.
        names = ((file.relative_to(root).with_suffix("").parts, file) for file in self.files)
        self._named = {parts[i:]: file for parts, file in sorted(names, key=_longest) for i in range(len(parts))}
        self._below: dict[Path, frozenset[Path]] = {}
        self._lock = threading.RLock()

    def file_of(self, module: str) -> Path | None:
        return self._named.get(tuple(imports.parts(module)))

    def below(self, file: Path) -> frozenset[Path]:
        """The files that one imports, directly or not."""
        with self._lock:
            if file not in self._below:
                self._below[file] = frozenset()
                direct = [found for name in _imports(file) if (found := self.file_of(name))]
                self._below[file] = frozenset(direct).union(*map(self.below, direct)) - {file}
            return self._below[file]

    def importers(self, file: Path) -> list[Path]:
        """The files that import one, directly or not, each after its own imports."""
        return sorted((other for other in self.files if file in self.below(other)), key=lambda f: len(self.below(f)))


def waves(paths: Iterable[Path]) -> list[list[Path]]:
    """The paths in groups, so that no file imports one of its own group or a later one, even through others."""
    modules = cache(Modules)
    depths: dict[Path, int] = {}

    def depth(file: Path) -> int:
        if file not in depths:
            depths[file] = 0
            if file.is_file() and (root := root_of(file)):
                depths[file] = max((depth(each) + 1 for each in modules(root).below(file)), default=0)
        return depths[file]

    groups: dict[int, list[Path]] = {}
    for path in paths:
        groups.setdefault(depth(path.resolve()), []).append(path)
    return [groups[number] for number in sorted(groups)]


def _longest(named: tuple[tuple[str, ...], Path]) -> int:
    return -len(named[0])


def _imports(file: Path) -> list[str]:
    """A file that cannot be read imports nothing: loading it will say what is wrong."""
    try:
        return imports.imported(file.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        return []
