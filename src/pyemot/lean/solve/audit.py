"""Audits finished Lean files: no `sorry`, only the standard axioms, and every declaration replayed by the kernel."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime
from pyemot.lean.runtime import lake, messages, projects
from pyemot.lean.runtime.outline import AutoBound, other_code_runs
from pyemot.lean.runtime.process import ProcessLimit
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.verdict import Message, placed
from pyemot.lean.runtime.worker import Worker
from pyemot.lean.solve.broken import blamed
from pyemot.lean.tasks import choosing, holes, imports, lexer, places
from pyemot.lean.tasks.formats import checked_axioms, read, unreadable_to_lean
from pyemot.lean.tasks.projects import sources

SECONDS = 600.0
_GAP = "It has a `sorry`."


@dataclass(frozen=True)
class AuditedGoal:
    name: str
    line: int
    status: Literal["verified", "unproved", "blocked"]
    reason: str = ""
    needs: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()

    @property
    def has_gap(self) -> bool:
        return self.reason == _GAP


@dataclass(frozen=True)
class AuditedError:
    """One of Lean's errors. `name` is its declaration's, and empty if it is in none."""

    line: int
    name: str
    text: str


@dataclass(frozen=True)
class Audit:
    """One file. `reason` and `errors` are for a fault of the whole file, whose `goals` are then only its holes."""

    id: str
    status: Literal["verified", "rejected", "timeout"]
    goals: tuple[AuditedGoal, ...] = ()
    reason: str = ""
    errors: tuple[AuditedError, ...] = ()
    notes: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    lean_version: str = ""
    seconds: float = 0.0

    @property
    def verified(self) -> bool:
        return self.status == "verified"

    def offences(self) -> list[str]:
        """One entry for each, as `file:line: name: what is wrong`."""
        return [
            *([f"{self.id}: {self.reason}"] if self.reason else []),
            *(": ".join(filter(None, [f"{self.id}:{e.line}", e.name, "error", e.text])) for e in self.errors),
            *(
                f"{self.id}:{goal.line}: {goal.name}: {goal.status}: {goal.reason}"
                for goal in self.goals
                if goal.reason
            ),
        ]

    def record(self) -> dict[str, Any]:
        goals = [{name: value for name, value in asdict(goal).items() if value} for goal in self.goals]
        errors = [asdict(error) for error in self.errors]
        fields = {name: value for name, value in (asdict(self) | {"errors": errors}).items() if value}
        return fields | {"goals": goals, "seconds": self.seconds}


def audit(
    *paths: str | os.PathLike[str],
    project: str | os.PathLike[str] | None = None,
    budget: float = SECONDS,
    allow: Sequence[str] = (),
) -> list[Audit]:
    """One result for each Lean file at or under the paths, such as a Lake project. `budget` is seconds a file."""
    return list(audit_each([Path(path) for path in paths], Path(project) if project else None, budget, allow))


def audit_each(
    paths: Sequence[Path], project: Path | None, seconds: float, allow: Sequence[str] = ()
) -> Iterator[Audit]:
    """In the files' order, while later ones are audited on other cores."""
    allowed = checked_axioms(allow)
    texts = {file: read(file) for file in _lean_files(paths)}
    audited = {file.resolve() for file in texts}
    budgets: list[Budget] = []

    def one(file: Path) -> Audit:
        toolchain = projects.find_toolchain(project, file)
        budgets.append(budget := Budget(seconds))
        try:
            result = _audit_file(file, texts[file], allowed, toolchain, budget)
        except OutOfTime as error:
            result = Audit(str(file), "timeout", reason=str(error))
        except (ProcessLimit, lake.Unbuilt) as error:
            result = Audit(str(file), "rejected", _holes(texts[file]), _briefly(str(error), toolchain, audited))
        return replace(result, allowed=allowed, lean_version=toolchain.version, seconds=round(budget.elapsed(), 3))

    threads = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from threads.map(one, texts)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for budget in budgets:
            budget.cancel()


def _lean_files(paths: Sequence[Path]) -> list[Path]:
    if not paths:
        raise InputError("Name a Lean file or a folder to audit.")
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        files = sorted(sources(path)) if path.is_dir() else [path] * (path.suffix == ".lean")
        if not files:
            raise InputError(f"{path} is neither a .lean file nor a folder that holds one.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def _audit_file(file: Path, text: str, allowed: Sequence[str], toolchain: Toolchain, budget: Budget) -> Audit:
    name = str(file)
    if problem := unreadable_to_lean(file):
        return Audit(name, "rejected", _holes(text), problem)
    setup = lake.set_up(toolchain, file, text, budget)
    try:
        # The file may run programs of its own, so its process serves no other.
        with closing(Worker(toolchain, setup, imports.header(text), budget)) as worker:
            reply = worker.ask(messages.AUDIT, messages.Audit(text=text, allowed=list(allowed)), budget)
    except messages.Refusal as refusal:
        errors = tuple(_error(text, each) for each in placed(refusal.notes, text) if each.severity == "error")
        return Audit(name, "rejected", _holes(text), refusal.reason, errors)
    goals = tuple(map(_goal, reply["declarations"]))
    notes = (*(str(AutoBound(**found)) for found in reply["autoBound"]), *map(other_code_runs, reply["replaced"]))
    if any(goal.status != "verified" for goal in goals):
        return Audit(name, "rejected", goals, notes=notes)
    if setup.module and (build := lake.build(toolchain, [file], budget)).failed:
        return Audit(name, "rejected", reason=f"`lake build` refuses it.\n{build.log}")
    return Audit(name, "verified", goals, notes=notes)


def _error(text: str, error: Message) -> AuditedError:
    command = blamed(text, error)
    declares = command.keyword in lexer.DECLARATIONS
    return AuditedError(error.line, choosing.full_name(text, command.keyword_at) if declares else "", error.text)


def _holes(text: str) -> tuple[AuditedGoal, ...]:
    """The declarations with a hole, as far as the text shows, for a file that Lean gives no account of."""
    starts = dict.fromkeys(places.owner(text, position).keyword_at for position in holes.positions(text))
    return tuple(AuditedGoal(choosing.full_name(text, at), places.line_of(text, at), "unproved", _GAP) for at in starts)


def _briefly(reason: str, toolchain: Toolchain, audited: Collection[Path]) -> str:
    """Lake's log is left out if the files at fault are audited too, since their errors are listed there."""
    failing = list(dict.fromkeys(re.findall(r"(?m)^(?:error: )?(?:\./)*(.+?\.lean):\d+:\d+:", reason)))
    if failing and toolchain.project and all((toolchain.project / name).resolve() in audited for name in failing):
        return f"{reason.splitlines()[0]} Mend {', '.join(failing)} first."
    return reason


def _goal(found: messages.Audited) -> AuditedGoal:
    needs, axioms = tuple(sorted(found["needs"])), tuple(sorted(found["axioms"]))
    goal = AuditedGoal(found["name"], found["line"], "verified", needs=needs, axioms=axioms)
    if found["hasGap"]:
        return replace(goal, status="unproved", reason=_GAP)
    if foreign := found["foreign"]:
        listed = f"axiom{'s' * (len(foreign) > 1)} {', '.join(sorted(foreign))}"
        return replace(goal, status="unproved", reason=f"It rests on the {listed}.")
    if "sorryAx" in axioms:
        return replace(goal, status="blocked", reason=f"It rests on a `sorry`, through {', '.join(needs)}.")
    return goal
