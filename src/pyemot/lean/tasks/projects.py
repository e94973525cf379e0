"""The files of a Lake project, in the order of their imports."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pyemot.lean.tasks import imports

LAKEFILES = ("lakefile.lean", "lakefile.toml")


def root_of(path: Path) -> Path | None:
    """The project that a file or a folder lies in."""
    start = path.resolve()
    return next((up for up in (start, *start.parents) if any((up / name).is_file() for name in LAKEFILES)), None)


def waves(paths: Iterable[Path]) -> list[list[Path]]:
    """The paths in groups, so that no file imports one of its own group or a later one, even through others."""
    depths: dict[Path, int] = {}

    @cache
    def modules(root: Path) -> dict[str, Path]:
        """A library's source folder may lie anywhere in the project, so a file answers to each tail of its path."""
        files = sorted(sources(root), key=lambda file: -len(file.parts))
        names = ((file.relative_to(root).with_suffix("").parts, file) for file in files)
        return {".".join(parts[i:]): file for parts, file in names for i in range(len(parts))}

    def depth(file: Path) -> int:
        if file not in depths:
            depths[file] = 0
            if file.is_file() and (root := root_of(file)):
                known = modules(root)
                found = [known[name] for name in _imports(file) if name in known]
                depths[file] = max((depth(each) + 1 for each in found if each != file), default=0)
        return depths[file]

    groups: dict[int, list[Path]] = {}
    for path in paths:
        groups.setdefault(depth(path.resolve()), []).append(path)
    return [groups[number] for number in sorted(groups)]


def sources(folder: Path) -> list[Path]:
    """The Lean files under a folder, without those of its dependencies."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    inner = [file for entry in entries if entry.is_dir() and not entry.is_symlink() for file in sources(entry)]
    return inner + [entry for entry in entries if entry.suffix == ".lean"]


def _imports(file: Path) -> list[str]:
    """A file that cannot be read imports nothing: loading it will say what is wrong."""
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return []
    return [name.replace("«", "").replace("»", "") for name in imports.own_modules(text)]
