"""Writes what was verified into the user's file, and takes it back if the project would build less than before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.runtime import lake
from pyemot.lean.runtime.projects import find_project, find_toolchain
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import inplace, projects
from pyemot.lean.tasks.task import Task


def in_place(task: Task, result: ProofResult, project: Path | None) -> ProofResult:
    """The result with its file set, or else `unwritten` and with a note that says why."""
    if not result.edits:
        return result
    try:
        path = _write(task, result, project)
    except (InputError, lake.Unbuilt) as error:
        return result.refused(str(error))
    result = replace(result, goals=_moved(result.goals, task, result), added=_moved(result.added, task, result))
    return result if result.file or result.partial_file else result.written_to(path)


def _moved(records: Sequence[dict[str, Any]], task: Task, result: ProofResult) -> tuple[dict[str, Any], ...]:
    """The records with the lines of the file as it is now."""

    def moved(line: int) -> int:
        start = sum(len(text) + 1 for text in task.source.split("\n")[: line - 1])
        before = ((task.source[a:b], text) for a, b, text in result.edits if b <= start)
        return line + sum(new.count("\n") - old.count("\n") for old, new in before)

    return tuple(record | {"line": moved(record["line"])} for record in records)


def _write(task: Task, result: ProofResult, project: Path | None) -> Path:
    path = inplace.check_writable(task).resolve()
    root = find_project(project, path)
    if not root or not path.is_relative_to(root):
        return inplace.write(task, result.edits)
    toolchain, modules = find_toolchain(project, path), projects.Modules(root)
    with lake.running:
        before, after = inplace.contents(task, result.edits)
        inplace.swap(path, before, after)
        try:
            failed, log = _failures(toolchain, modules, path)
        except BaseException:
            inplace.swap(path, after, before)
            raise
        if failed:
            inplace.swap(path, after, before)
            known, _ = _failures(toolchain, modules, path)
            is_new = any(not known & {file, *modules.below(file)} for file in failed)
            if is_new or (path in failed and result.text):
                raise InputError(f"{path} was left as it is, since the project would not build with the change.\n{log}")
            inplace.swap(path, before, after)
    return path


def _failures(toolchain: Toolchain, modules: projects.Modules, path: Path) -> tuple[set[Path], str]:
    """Among a file and those that import it. A failure that Lake does not pin on a module counts as the file's."""
    build = lake.build(toolchain, [path, *modules.importers(path)], Budget())
    return {modules.file_of(name.partition(":")[0]) or path for name in build.failed}, build.log
