"""Writes a verified solution into the user's own file, at the holes and nowhere else."""

import os
import shutil
import tempfile
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.tasks import fold
from pyemot.lean.tasks.task import Submission, Task


def check_writable(task: Task) -> Path:
    if task.path is None or task.format == "verina":
        raise InputError(f"--in-place would overwrite the reference solution of {task.id}. Use --out.")
    return task.path


def write(task: Task, submission: Submission) -> Path:
    """Fill the file that `task` was loaded from. Its imports, line ends and byte-order mark stay as they are."""
    path = check_writable(task).resolve()
    if not fold.is_contained(task, submission):
        raise InputError(f"{path} was left as it is: the solution needs helpers outside its holes. Use --out.")
    original = path.read_bytes().decode(errors="replace")
    if original.removeprefix("\ufeff").replace("\r\n", "\n") != task.source:
        raise InputError(f"{path} was changed while it was being proved, so it was left as it is.")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        draft.write(_filled(task, submission, original).encode())
    shutil.copymode(path, draft.name)
    os.replace(draft.name, path)  # noqa: PTH105
    return path


def _filled(task: Task, submission: Submission, original: str) -> str:
    starts = [i for i in range(len(original)) if not (i and original[i - 1 : i + 1] == "\r\n")] + [len(original)]
    starts = starts[1:] if original.startswith("\ufeff") else starts
    layout = task.layout(submission)
    newline = "\r\n" if "\r\n" in original else "\n"
    for hole, span in reversed(list(zip(task.holes, layout.spans, strict=True))):
        filling = layout.text[span.start : span.end].replace("\n", newline)
        original = original[: starts[hole.start]] + filling + original[starts[hole.end] :]
    return original
