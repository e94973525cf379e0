"""`emot prove`, from the tasks' paths to their finished files."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError, UnavailableError
from pyemot.jobs import runner
from pyemot.jobs.interruption import Interruption
from pyemot.jobs.job import Done
from pyemot.jobs.journal import Journal, private_path
from pyemot.jobs.pool import Pool
from pyemot.jobs.runner import Ticket
from pyemot.jsonl import Record
from pyemot.lean.runtime.projects import find_project
from pyemot.lean.solve import delivery
from pyemot.lean.solve.leftovers import is_finished
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import inplace, projects
from pyemot.lean.tasks.choosing import Choice, choose
from pyemot.lean.tasks.formats import load_task, read, task_id
from pyemot.lean.tasks.task import Submission, Task
from pyemot.trace import Step

_QUIET_STEPS = ("task", "result", "remember")
_RESTS_ON_IMPORTS = ("verified", "refuted", "invalid", "unproved", "timeout")
_CUT_SHORT = "cut short"
"""In the journal, the status of a task that Ctrl-C wound up. What it had come to is in `result`."""
_KEYED = ("id", "format", "source", "holes", "description", "tests", "path", "given_code", "dropped_imports")
"""A task's key in the journal is made of these fields, and of any other that is set."""
_MORE_TIME = 1.5
"""A second search starts from the beginning, so it is worth only a budget that is so many times the first."""

Subject = tuple[Path, Task | None]


@dataclass(frozen=True)
class ProvePlan:
    """`names` gives each task's file name under `out`. `options` are those of `Engine.prove`.

    An interrupted run is taken up by the next one with the same `identity`. Without one, nothing is kept.
    """

    names: Mapping[Path, str]
    options: Mapping[str, Any]
    seconds: float
    identity: object = None
    proof_only: bool = False
    repair: bool = False
    allowed: tuple[str, ...] = ()
    out: Path | None = None
    in_place: bool = False
    choices: Mapping[Path, Sequence[Choice]] = field(default_factory=dict)
    """The declarations to work on, for the tasks in which not all are wanted."""
    holes_a_budget: int | None = None
    """If set, a plain file with more holes than this gets more `seconds` in proportion."""


def prove_all(plan: ProvePlan, engine: Engine, pool: Pool, show: Callable[[ProofResult], None]) -> int:
    """Show each task's result, once. Returns how many are verified, and written if that was asked."""
    verified = shown = 0
    with closing(Journal(private_path(plan.identity) if plan.identity else None, {}, engine.learn)) as journal:
        try:
            with Interruption(pool, wanted=plan.in_place) as interruption:
                for ticket, record in _results(plan, engine, pool, journal, interruption):
                    result = _restored(record.get("result", record), ticket.subject[1])
                    result = _deliver(plan, engine.config.project, journal, *ticket.subject, result)
                    if record["status"] == _CUT_SHORT:
                        _note_kept(result)
                        continue
                    if ticket.resumed:
                        print(f"{result.id}: from the interrupted run", file=sys.stderr)
                    show(result)
                    verified, shown = verified + (result.verified and not result.unwritten), shown + 1
        except (KeyboardInterrupt, UnavailableError):
            if plan.identity:
                print(f"{shown} of {len(plan.names)} tasks are done. The same command resumes.", file=sys.stderr)
            raise
        journal.discard()
    return verified


def _results(
    plan: ProvePlan, engine: Engine, pool: Pool, journal: Journal, interruption: Interruption
) -> Iterator[tuple[Ticket[Subject], Record]]:
    """A project's files come in the order of their imports. In place, each is finished before its importers start."""
    # A project's own modules may have changed since the interruption, so there Lean is asked again.
    redo = _RESTS_ON_IMPORTS if any(find_project(engine.config.project, path) for path in plan.names) else ()
    waves, spare = projects.waves(plan.names), 0.0

    def run(tickets: Iterable[Ticket[Subject]]) -> Iterator[tuple[Ticket[Subject], Record]]:
        return runner.run(interruption.until_then(tickets), pool, journal, plan.seconds, redo=(*redo, _CUT_SHORT))

    for paths in waves if plan.in_place else [[path for wave in waves for path in wave]]:
        if plan.repair:
            paths = [path for path in paths if len(plan.names) == 1 or not is_finished(path, engine.config.project)]
        hurried: dict[Path, tuple[Ticket[Subject], Record]] = {}
        try:
            for ticket, record in run(_tickets(plan, paths, journal, redo)):
                path, task = ticket.subject
                if task and task.is_plain and projects.root_of(path) and record["status"] != _CUT_SHORT:
                    spare += max(0.0, plan.seconds * _budgets(plan, task) - record["seconds"])
                    if any(goal["status"] == "timeout" for goal in record["goals"]):
                        hurried[path] = (ticket, record)
                        continue
                yield ticket, record
            for ticket, record in run(_second_tickets(plan, [ticket for ticket, _ in hurried.values()], spare)):
                spare -= record.get("result", record)["seconds"]
                yield ticket, _better(hurried.pop(ticket.subject[0])[1], record)
        except UnavailableError:
            yield from hurried.values()
            raise
        yield from hurried.values()


def _second_tickets(plan: ProvePlan, firsts: Sequence[Ticket[Subject]], spare: float) -> Iterator[Ticket[Subject]]:
    """The time that a project's files have left over goes to those in which a goal ran out of it."""
    for number, ticket in enumerate(firsts):
        if task := ticket.subject[1]:
            seconds = max(spare / (len(firsts) - number), _MORE_TIME * plan.seconds * _budgets(plan, task))
            if seconds <= spare:
                spare -= seconds
                print(f"{task.id}: again, with {seconds:.0f} s that other files left over", file=sys.stderr)
                job = partial(_attempt, task, dict(plan.options), seconds / plan.seconds, False)
                yield Ticket(ticket.subject, f"{ticket.key}-again", job)


def _better(first: Record, second: Record) -> Record:
    """The attempt that settled more goals, with what both have cost."""
    both = (second.get("result", second), first)
    best = max(both, key=lambda record: sum(goal["status"] in ("verified", "refuted") for goal in record["goals"]))
    return best | {name: round(sum(record[name] for record in both), 3) for name in ("seconds", "model_calls")}


def _budgets(plan: ProvePlan, task: Task) -> float:
    holes = len(task.chosen or task.gaps)
    return max(1.0, holes / plan.holes_a_budget) if plan.holes_a_budget and task.is_plain else 1.0


def _note_kept(result: ProofResult) -> None:
    if result.partial_file:
        names = ", ".join(goal["name"] for goal in result.goals if goal["status"] == "verified")
        print(f"Verified and written to {result.partial_file}: {names}.", file=sys.stderr)


def _tickets(
    plan: ProvePlan, paths: Iterable[Path], journal: Journal, redo: tuple[str, ...]
) -> Iterator[Ticket[Subject]]:
    """Among others, a task that cannot be read is `invalid`, and the rest go on."""
    for path in paths:
        try:
            task = replace(load_task(path, proof_only=plan.proof_only, repair=plan.repair), allowed=plan.allowed)
            task = choose(task, plan.choices.get(path, ()))
            if plan.in_place:
                inplace.check_writable(task)
        except InputError as error:
            if not redo and (record := journal.get(_key_as_filled(journal, path))):
                yield Ticket((path, None), record=record, resumed=True)
            elif len(plan.names) == 1:
                raise
            else:
                yield Ticket((path, None), record=asdict(ProofResult(task_id(path), "invalid", reason=str(error))))
        else:
            content = {name: value for name, value in asdict(task).items() if value or name in _KEYED}
            job = partial(_attempt, task, dict(plan.options), _budgets(plan, task), len(plan.names) == 1)
            yield Ticket((path, task), journal.key(content), job)


def _attempt(task: Task, options: dict[str, Any], budgets: float, alone: bool, engine: Engine, budget: Budget) -> Done:
    budget.seconds *= budgets
    try:
        result = engine.prove(task, budget=budget, on_step=partial(_report, task.id), remember=False, **options)
    except InputError as error:
        if alone or not task.proof_only:
            raise
        result = ProofResult(task.id, "invalid", reason=str(error))
    record = asdict(replace(result, lesson=None))
    is_cut_short = budget.is_winding_up and not result.verified
    return {"status": _CUT_SHORT, "result": record} if is_cut_short else record, result.lesson


def _report(task: str, step: Step) -> None:
    if step.name not in _QUIET_STEPS:
        line = f"{task} [{step.seconds:5.1f} s] {step.name}: {step.summary}".partition("\n")[0]
        sys.stderr.write("".join(filter(str.isprintable, line))[:160] + "\n")


def _deliver(
    plan: ProvePlan, project: Path | None, journal: Journal, path: Path, task: Task | None, result: ProofResult
) -> ProofResult:
    try:
        result = result.save(plan.out, plan.names[path]) if plan.out else result
    except InputError as error:
        result = result.refused(str(error))
    if plan.in_place and task:
        result = delivery.in_place(task, result, project)
        if result.text and not result.unwritten:
            journal.put(_key_as_filled(journal, path), asdict(result), None)
    if result.unwritten:
        print(f"emot: {result.notes[-1]}", file=sys.stderr)
    return result


def _key_as_filled(journal: Journal, path: Path) -> str:
    """A task that was filled in place has no holes left, so a resumed run knows it by its new text."""
    text = None
    with suppress(InputError):
        text = read(path / "task.lean" if path.is_dir() else path)
    return journal.key(["filled", path.resolve(), text])


def _restored(record: Record, task: Task | None) -> ProofResult:
    """A stored record as a result. Those of the first resume files have no edits, which follow from the submission."""

    def fields(stored: Record) -> Record:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}

    values = fields(record)
    values["submission"] = record["submission"] and Submission(**fields(record["submission"]))
    if task and values["submission"] and "edits" not in values:
        values["edits"] = task.changes(values["submission"])
    return ProofResult(**values)
