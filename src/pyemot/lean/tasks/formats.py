"""Reads tasks: the lab's folders, Verina's folders, and any Lean file with `sorry` holes."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.tasks import lexer, projects, verina
from pyemot.lean.tasks.holes import PLACEHOLDERS, find_holes, has_holes, is_whole_body
from pyemot.lean.tasks.task import Hole, Task

MAX_BYTES = 1_000_000
_TEMPLATE = "task.lean"


def find_tasks(paths: Iterable[str | os.PathLike[str]], *, every: bool = False) -> list[Path]:
    """Each task at or under the paths, once. In a folder, Lean files without holes are passed over, unless `every`.

    A project may have none left, but any other folder without a task is a mistake.
    """
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if path.is_file() and path.suffix != ".lean":
            raise InputError(f"{path} is neither a task folder nor a .lean file.")
        tasks = [path] if path.is_file() else list(_walk(path, every))
        if not tasks and not projects.root_of(path):
            raise InputError(f"{path} holds no task: no {_TEMPLATE}, and no .lean file with a sorry.")
        for task in tasks:
            found.setdefault(task.resolve(), task)
    return list(found.values())


def _walk(folder: Path, every: bool) -> Iterator[Path]:
    if (folder / _TEMPLATE).is_file():
        yield folder
        return
    for path in sorted(folder.iterdir(), key=_natural_order):
        if path.name.startswith(".") or path.name in projects.LAKEFILES:
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, every)
        elif (path / _TEMPLATE).is_file() or (path.suffix == ".lean" and (every or may_be_task(path))):
            yield path


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name)


def may_be_task(path: Path) -> bool:
    try:
        return has_holes(read(path))
    except InputError:
        return True  # Loading it will say what is wrong.


def task_id(path: Path) -> str:
    """The folder's name, or the file's stem."""
    return path.resolve().name if path.is_dir() else path.stem


def load_task(path: str | os.PathLike[str], *, proof_only: bool = False, repair: bool = False) -> Task:
    """Read a task folder or a Lean file."""
    path = Path(path)
    file = path / _TEMPLATE if path.is_dir() else path
    source = read(file)
    description = tests = ""
    if path.is_dir():
        description, tests = _read_if_there(path / "description.txt"), _read_if_there(path / "tests.lean")
        signature = _read_if_there(path / "task.json") or _read_if_there(path / "signature.json")
        if not tests and signature and (cases := _read_if_there(path / "test.json")):
            tests = verina.guards(signature, cases, source, path)
    try:
        task = parse_task(
            source, id=task_id(path), description=description, tests=tests, proof_only=proof_only, repair=repair
        )
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    return replace(task, path=file.absolute())


def parse_task(
    text: str,
    *,
    id: str = "task",
    description: str = "",
    tests: str = "",
    proof_only: bool = False,
    repair: bool = False,
) -> Task:
    """Read a task given as content. Its format is told from the text. One to `repair` need have no hole."""
    source, tests = clean(text, "The task"), clean(tests, "The tests")
    given_code = ""
    if is_verina := not repair and verina.recognises(source):
        given_code = verina.reference_code(source) if proof_only else ""
        source = verina.blank(source, keep_code=proof_only)
    is_lab = any(token.text in PLACEHOLDERS for token in lexer.tokens(source))
    task = Task(
        id,
        "verina" if is_verina else "lab" if is_lab else "file",
        source,
        find_holes(source) if not repair or has_holes(source) else (),
        description.strip(),
        tests.strip(),
        given_code=given_code,
        repair=repair and not is_lab,
    )
    # A hole inside a larger body may be a proof. Lean will say.
    if proof_only and (bodies := [hole for hole in task.code_holes if is_whole_body(source, hole)]):
        raise no_code_yet(bodies[0])
    return replace(task, proof_only=True) if proof_only and task.code_holes else task


def checked_axioms(names: Iterable[str]) -> tuple[str, ...]:
    """What `--allow` names."""
    allowed = (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))
    if {"sorry", "sorryAx"} & set(allowed):
        raise InputError("A `sorry` is a gap in a proof, and cannot be allowed.")
    return allowed


def no_code_yet(hole: Hole) -> InputError:
    return InputError(f"Only a proof was asked for, but {hole.declaration or 'an instance'} has no code yet.")


def clean(text: str, what: str) -> str:
    """A text with plain line ends, refused if it is too long or is not Unicode."""
    try:
        size = len(text.encode())
    except UnicodeEncodeError as error:
        raise InputError(f"{what} is not valid Unicode at character {error.start}.") from None
    if size > MAX_BYTES:
        raise InputError(f"{what} is over the limit of {MAX_BYTES:,} bytes.")
    return re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))


def read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def unreadable_to_lean(path: Path) -> str:
    """What `read` forgives in a file and Lean does not."""
    content = path.read_bytes() if path.is_file() else b""
    if content.startswith(codecs.BOM_UTF8):
        return "It starts with a byte-order mark, which Lean refuses. Save it as UTF-8 without one."
    return "It has a carriage return that ends no line, which Lean refuses." if re.search(b"\r(?!\n)", content) else ""


def _read_if_there(path: Path) -> str:
    return read(path) if path.is_file() else ""
