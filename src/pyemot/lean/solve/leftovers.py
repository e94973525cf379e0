"""Files of a project that have no hole and still are not finished: a proof fails, or hides a `sorry`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.runtime import lake
from pyemot.lean.runtime.projects import find_toolchain
from pyemot.lean.solve import audit
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import choosing, formats, projects

_ADVICE = "`emot prove --repair` works on proofs that fail."


def leftovers(folders: Sequence[Path], tasks: Collection[Path], project: Path | None) -> Iterator[ProofResult]:
    """With no task at all, every file is audited. Otherwise only those are of which Lake complains."""
    for folder in folders:
        if folder.is_dir() and (root := projects.root_of(folder)):
            files = [file.resolve() for file in projects.sources(folder)]
            if tasks:
                files = _suspects(root, set(files) - {task.resolve() for task in tasks}, project)
            audits = audit.audit_each(files, project, audit.SECONDS) if files else ()
            yield from filter(None, map(_result, audits))


def is_finished(file: Path, project: Path | None) -> bool:
    """Whether a file is a module with no hole that Lake builds, so that it has nothing to repair."""
    if not file.is_file() or formats.may_be_task(file) or not projects.root_of(file):
        return False
    toolchain = find_toolchain(project, file)
    with suppress(lake.Unbuilt, InputError):
        is_module = lake.set_up(toolchain, file, formats.read(file), Budget()).module
        return bool(is_module) and not (built := lake.build(toolchain, [file], Budget())).failed and not built.warned
    return False


def _suspects(root: Path, files: set[Path], project: Path | None) -> list[Path]:
    """A file that imports a hole may fail for want of what goes there."""
    toolchain, modules = find_toolchain(project, root), projects.Modules(root)
    if not toolchain.project:
        return []
    unfinished = {file for file in modules.files if formats.may_be_task(file)}
    ready = sorted(file for file in files if not unfinished & {file, *modules.below(file)})
    build = lake.build(toolchain, ready, Budget())
    named = {modules.file_of(name) for name in build.failed | build.warned}
    return [file for file in ready if file in named]


def _result(found: audit.Audit) -> ProofResult | None:
    file = Path(found.id)
    source = formats.read(file)
    faults = {goal.line: (goal.name, goal.reason) for goal in found.goals if goal.has_gap}
    for error in found.errors:
        name, at = choosing.declaration_at(source, error.line)
        faults.setdefault(at, (name, f"It fails on line {error.line}: {error.text}"))
    if not faults and not found.reason:
        return None
    goals = tuple(
        {"name": name, "line": line, "status": "unproved", "seconds": 0.0, "reason": reason}
        for line, (name, reason) in faults.items()
    )
    return ProofResult(
        formats.task_id(file),
        "timeout" if found.status == "timeout" else "unproved",
        goals=goals,
        origin=str(file),
        reason=found.reason or "It has a `sorry` that is no hole.",
        notes=(_ADVICE,) if found.errors else (),
        lean_version=found.lean_version,
        seconds=found.seconds,
    )
