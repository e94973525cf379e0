"""Writes what was verified into the user's own file. Every other byte stays."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.tasks.task import Task

Edit = tuple[int, int, str]
"""A stretch of a task's source, and what replaces it."""


def check_writable(task: Task) -> Path:
    if task.path is None or task.format == "verina":
        raise InputError(f"--in-place would overwrite the reference solution of {task.id}. Use --out.")
    return task.path


def write(task: Task, changes: Sequence[Edit]) -> Path:
    path = check_writable(task).resolve()
    swap(path, *contents(task, changes))
    return path


def contents(task: Task, changes: Sequence[Edit]) -> tuple[bytes, bytes]:
    """The file that `task` was loaded from, as it is and with the changes."""
    path = check_writable(task)
    try:
        original = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} could not be written, so it was left as it is: {error.strerror}.") from None
    text = original.decode(errors="replace")
    if text.removeprefix("\ufeff").replace("\r\n", "\n") != task.source:
        raise _changed_meanwhile(path)
    return original, _changed(text, changes).encode()


def swap(path: Path, old: bytes, new: bytes) -> None:
    """Change a file that still holds `old`, wholly or not at all. A link stays a link."""
    try:
        if path.read_bytes() != old:
            raise _changed_meanwhile(path)
        if not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only, so it was left as it is.")
        _replace(path.resolve(), new)
    except OSError as error:
        raise InputError(f"{path} could not be written, so it was left as it is: {error.strerror}.") from None


def _changed_meanwhile(path: Path) -> InputError:
    return InputError(f"{path} was changed while it was being proved, so it was left as it is.")


def _replace(path: Path, content: bytes) -> None:
    """The new content is on the disk before it takes the old one's name, owner and permissions."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        with suppress(PermissionError):
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _changed(original: str, changes: Sequence[Edit]) -> str:
    starts = [i for i in range(len(original)) if not (i and original[i - 1 : i + 1] == "\r\n")] + [len(original)]
    starts = starts[1:] if original.startswith("\ufeff") else starts
    newline = "\r\n" if "\r\n" in original else "\n"
    for start, end, text in reversed(changes):
        original = original[: starts[start]] + text.replace("\n", newline) + original[starts[end] :]
    return original
