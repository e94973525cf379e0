"""Turns a graph and its last verdict into a result, in the lines of the user's own file."""

import difflib
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pyemot.errors import OutOfTime
from pyemot.lean.runtime.verdict import Verdict
from pyemot.lean.solve import recollection
from pyemot.lean.solve.attempt import Attempt
from pyemot.lean.solve.goals import Goal, Unit
from pyemot.lean.solve.graph import Graph
from pyemot.lean.solve.result import ProofResult, Status
from pyemot.lean.solve.symbolic.assessment import growth
from pyemot.lean.tasks import fold, imports
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Lesson

_WHY = {"unproved": "No proof was found.", "timeout": "The time ran out."}
_SHARE_RAN_OUT = "Its share of the time ran out."
_UNWRITTEN = "Add --in-place, so that each module is written before those that import it."
_ONLY_THE_CHOSEN = "Only the chosen goals are verified. The file has other holes."
_NO_HOLE = "Lean finds a `sorry` in it that is no hole, as `stop` or a macro leaves. Write `sorry` there."
_METHODS = ("model", "given", "search", "repair", "memory")
"""The dearest that any goal needed is the file's."""


def goal_record(goal: Goal, found: str = "") -> dict[str, Any]:
    always = {"name": goal.label, "line": goal.line, "status": goal.status, "seconds": round(goal.seconds, 3)}
    others = {"reason": goal.reason, "open_goals": list(goal.open_goals), "counterexample": goal.counterexample}
    others |= {"needs": list(goal.needs), "uses": list(goal.uses)}
    others |= {"solution" if goal.status == "verified" else "draft": found}
    return always | {field: value for field, value in others.items() if value}


def verified(task: Task, submission: Submission, method: str, verdict: Verdict) -> ProofResult:
    layout = task.layout(submission)
    code, proofs = layout.filling("code"), layout.filling("proof")
    is_finished = all(task.texts(submission)) and not verdict.gaps
    own = {name for goal in verdict.goals if goal.status == "verified" for name in goal.axioms}
    return ProofResult(
        task.id,
        "verified",
        code="\n\n".join(text for text in code if text != "sorry") or task.given_code,
        proof="\n\n".join(text for text in proofs if text != "sorry"),
        helpers=submission.helpers.strip(),
        lemmas=submission.all_lemmas,
        holes={"code": code, "proof": proofs} if len(code) > 1 or len(proofs) > 1 else {},
        text=layout.text if is_finished else None,
        partial_text=None if is_finished else task.with_changes(submission),
        edits=task.changes(submission),
        method=method,
        axioms=verdict.axioms if verdict.complete else tuple(sorted(own)),
        tests_passed=verdict.tests,
        submission=submission,
        notes=(*verdict.caveats(), *([] if is_finished else [_ONLY_THE_CHOSEN])),
    )


def of_check(graph: Graph, verdict: Verdict, added: int) -> ProofResult:
    """A solution from elsewhere stands or falls as a whole."""
    task = graph.task
    if verdict.passed:
        schema = recollection.schema_of(recollection.Shape(task), verdict.submission, by="model", slow=False)
        lesson = Lesson("lean", success=True, learned=[schema])
        result = replace(verified(task, verdict.submission, "given", verdict), lesson=lesson)
    else:
        is_unknown = any("unknown" in error.text.lower() for error in verdict.errors)
        advice = (imports.GET_MATHLIB,) if is_unknown and task.dropped_imports else ()
        status: Status = "timeout" if verdict.stage == "timeout" else "rejected"
        result = ProofResult(task.id, status, reason=explain(verdict, added), notes=advice)
    for goal in (goal for goal in graph.goals if goal.status != "unspecified"):
        goal.status = "verified" if verdict.passed else "timeout" if verdict.stage == "timeout" else "unproved"
        goal.reason = "" if verdict.passed else f"The solution was not accepted. {verdict.reason}"
    return replace(result, goals=tuple(map(goal_record, graph.goals)))


def of_attempt(attempt: Attempt, cut_short: str = "") -> ProofResult:
    """`cut_short` says why, if the attempt did not come to its end."""
    graph, task = attempt.graph, attempt.graph.task
    is_spent = cut_short or (len(graph.units) == 1 and attempt.budget.remaining() < attempt.budget.seconds / 3)
    for unit in graph.units:
        _explain_goals(attempt, unit, _WHY if is_spent else _WHY | {"timeout": _SHARE_RAN_OUT})
    passed = attempt.judge.passed
    hidden = passed.gaps if passed and not task.chosen else ()
    others = [Goal(gap["name"], gap["line"], (), "unproved", reason=_NO_HOLE) for gap in hidden]
    graph.goals = sorted([*(goal for goal in graph.goals if goal.gaps), *others], key=lambda goal: goal.line)
    done = [unit.kept for unit in graph.units if unit.kept and unit.is_verified]
    assessments = [each for unit in graph.units if unit.is_verified for each in unit.assessments]
    if attempt.judge.passed and all(goal.status == "verified" for goal in graph.goals):
        method = min((work.candidate.method for work in done), key=_METHODS.index)
        result = verified(task, attempt.judge.passed.submission, method, attempt.judge.passed)
    else:
        result = replace(_unfinished(graph, cut_short), notes=tuple(passed.caveats() if passed else ()))
        if written := _to_write(attempt):
            result = replace(result, partial_text=task.with_changes(written), edits=task.changes(written))
    found = {goal: _found(graph, unit, goal) for unit in graph.units for goal in unit.goals}
    return replace(
        result,
        goals=tuple(goal_record(goal, found.get(goal, "")) for goal in graph.goals),
        added=tuple(
            {"name": each.name, "line": each.line, "status": each.status, "text": each.text} for each in graph.added()
        ),
        growth=growth(assessments),
        slow=any(each.slow for each in assessments),
        weak=tuple(each.weakness for each in assessments if each.weakness),
        notes=(*result.notes, *(note for each in assessments for note in each.notes()), *dict.fromkeys(attempt.notes)),
        candidates=sum(unit.tried for unit in graph.units),
        lesson=attempt.lesson(),
    )


def short_of_memory(result: ProofResult, shortage: str) -> ProofResult:
    """More time would not have helped the goals that stay open."""
    if result.verified:
        return result

    def told(goal: dict[str, Any]) -> dict[str, Any]:
        return goal | {"status": "unproved", "reason": shortage} if goal["status"] in _WHY else goal

    if result.status in ("timeout", "rejected", "unproved"):
        result = replace(result, status="unproved", reason=shortage)
    return replace(result, goals=tuple(map(told, result.goals)))


def in_own_lines(result: ProofResult, given: Task, adapted: Task) -> ProofResult:
    """Undo what dropping imports did to lines and positions."""
    lines, characters = added_lines(given, adapted), len(adapted.source) - len(given.source)
    return replace(
        result,
        goals=tuple(goal | {"line": goal["line"] - lines} for goal in result.goals),
        added=tuple(lemma | {"line": lemma["line"] - lines} for lemma in result.added),
        edits=tuple((start - characters, end - characters, text) for start, end, text in result.edits),
        origin=str(given.path or ""),
        diff=_diff(adapted, result.text or result.partial_text or adapted.source) if given.repair else "",
    )


def _diff(task: Task, new: str) -> str:
    name = task.path.name if task.path else f"{task.id}.lean"
    return "\n".join(difflib.unified_diff(task.source.split("\n"), new.split("\n"), name, name, lineterm=""))


def added_lines(given: Task, adapted: Task) -> int:
    return adapted.source.count("\n") - given.source.count("\n")


def explain(verdict: Verdict, added: int) -> str:
    """A verdict's errors, numbered as if the text did not start with `added` more lines than the user's."""
    lines = verdict.layout.text.split("\n")
    text = "\n".join(lines[added:] if added > 0 else [""] * -added + lines)
    messages = tuple(replace(message, line=max(1, message.line - added)) for message in verdict.messages)
    return replace(verdict, layout=replace(verdict.layout, text=text), messages=messages).explain()


def _explain_goals(attempt: Attempt, unit: Unit, why: dict[str, str]) -> None:
    graph = attempt.graph
    found = graph.texts(unit, unit.partial)
    false = next((goal.name for goal in unit.goals if goal.status == "refuted"), "")
    unspecified = {goal.name for goal in graph.goals if goal.status == "unspecified"}
    for goal in unit.goals:
        goal.uses = tuple(graph.lemmas_of(unit, goal))
        if unit.fresh and not unit.kept:
            goal.status, goal.reason = "timeout", "A proof was found, but the time ran out before its verdict."
        elif unit.dead_end and goal.status in _WHY:
            goal.status, goal.reason = "unproved", unit.dead_end
        elif goal.status == "blocked":
            verb = "are" if len(goal.needs) > 1 else "is"
            is_unwritten = goal.needs and all(map(attempt.methods.project.is_unwritten, goal.needs))
            state = f"verified but not written. {_UNWRITTEN}" if is_unwritten else "not proved."
            goal.reason = f"It rests on {', '.join(goal.needs) or '`sorry`'}, which {verb} {state}"
        elif false and goal.status != "refuted":
            goal.status, goal.reason = "unproved", f"It was not tried, since {false} is false."
        elif goal.status in _WHY and (loose := [name for name in goal.mentions if name in unspecified]):
            goal.reason = f"{why[goal.status]} It is about {loose[0]}, which is unspecified and keeps its hole."
        elif goal.status in _WHY and all(found[gap] not in ("", "sorry") for gap in goal.gaps):
            goal.reason, goal.open_goals = "It has a draft, which counts only once the goals beside it are proved.", ()
        elif goal.status in _WHY:
            goal.reason = why[goal.status] + (f" The last failure: {unit.failure}" if unit.failure else "")


def _found(graph: Graph, unit: Unit, goal: Goal) -> str:
    """What was found for a goal, with its new lemmas, where the record's `code` and `proof` may not say it."""
    if goal.status == "refuted" or (goal.status == "verified" and len(graph.goals) == len(unit.goals)):
        return ""
    if work := unit.kept or unit.fresh:
        texts, lemmas = work.texts, [lemma.text for lemma in work.lemmas]
    else:
        draft = unit.draft or unit.partial
        texts = graph.texts(unit, draft)
        lemmas = [draft.helpers, draft.lemmas]
    own = [texts[gap] or "sorry" for gap in goal.gaps]
    parts = [*(lemmas if goal is unit.goals[0] else []), *own]
    return "" if set(own) == {"sorry"} else "\n\n".join(filter(None, parts))


def _unfinished(graph: Graph, cut_short: str) -> ProofResult:
    left = [goal for goal in graph.goals if goal.status != "verified"]
    false = [goal for goal in left if goal.status == "refuted"]
    status: Status = "refuted" if false else "timeout" if any(goal.status == "timeout" for goal in left) else "unproved"
    loose = [goal for unit in graph.units for goal in unit.goals if goal.status == "unspecified"]
    reason = (false or loose or left)[-1 if graph.task.code_holes else 0].reason
    if len(graph.units) > 1 or len(graph.goals) > sum(len(unit.goals) for unit in graph.units):
        count = f"{len(graph.goals) - len(left)} of {len(graph.goals)} goals are verified."
        reasons = [goal.reason for goal in (*false, *loose)]
        reason = ("\n" if any("\n" in each for each in reasons) else " ").join([count, *reasons])
    if status == "timeout" and cut_short:
        reason = reason.replace(_WHY["timeout"], cut_short)
    code = [_code_alone(graph.view(unit), unit.best_code) for unit in graph.units if unit.best_code and not unit.kept]
    example = false[0].counterexample if false else {}
    return ProofResult(graph.task.id, status, reason=reason, counterexample=example, unproved_code="\n\n".join(code))


def _to_write(attempt: Attempt) -> Submission | None:
    """The verified goals without the blocked ones. Given the time, Lean confirms that they stand alone."""
    works = [unit.kept for unit in attempt.graph.units if unit.kept and unit.is_verified]
    with suppress(OutOfTime):
        verdict = attempt.judge.without_blocked()
        if verdict and not verdict.passed:
            verdict = attempt.judge.passed
        return verdict.submission if verdict else None
    return attempt.graph.finished(attempt.graph.submission(works))


def _code_alone(task: Task, best: Submission) -> str:
    folded = fold.foldings(task, best)[0]
    return "\n\n".join(text for text in (folded.helpers, *task.layout(folded).filling("code")) if text)
