"""The eMoT loop: distil, recall, propose, anchor, refine, remember."""

from collections.abc import Sequence
from dataclasses import replace

from pyemot.memory import Lesson, Memory, Schema
from pyemot.wordmath import lessons, paper, replay, rules
from pyemot.wordmath.numerals import write
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.puzzles.search import solve_puzzle
from pyemot.wordmath.recall import LESSON, recall
from pyemot.wordmath.refine import Attempts
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.teaching import worked_schema
from pyemot.wordmath.verdicts import unsettled


def emot(proposer: Proposer, memory: Memory | None, key: str = "") -> Outcome:
    """The memory is only read here. What it should learn comes back as the outcome's lesson.

    The trusted answer, `key`, bears on that lesson alone.
    """
    problem, settings = proposer.problem, proposer.settings
    if puzzle := recognise(problem.question):
        return solve_puzzle(puzzle, proposer, memory)
    if memory and (corrected := lessons.corrected(problem, memory)):
        return lessons.scored(corrected, key, proposer, memory)
    if settings.distil:
        _trace_distillation(proposer)
    proposer = replace(proposer, rules=rules.bearing_on(problem, memory) if memory else ())
    replays = settings.replay and settings.anchor and not proposer.rules  # a rule may be newer than a program, or go
    if memory and replays and (replayed := replay.replay(problem, memory)):
        return lessons.scored(replayed, key, proposer, memory)
    if settings.paper and settings.distil:
        proposer = replace(proposer, brief=paper.brief(proposer))

    schemas = recall(proposer, memory) if memory else []
    if memory and (corrected := lessons.corrected(problem, memory, schemas)):
        return lessons.scored(corrected, key, proposer, memory)
    attempts = Attempts(proposer, schemas)
    outcome = attempts.settle() if settings.anchor else unsettled(problem, [proposer.reason(schemas)])
    outcome = rules.credited(outcome, proposer.rules, problem)
    if memory is None:
        return outcome

    checked = outcome.status in ("agreed", "refined")
    lesson = Lesson("math", [schema.id for schema in (*proposer.rules, *schemas)], success=checked)
    if checked:
        programs, refuted = replay.study(problem, outcome, memory) if replays else ([], [])
        lesson = replace(lesson, learned=[*_learnt(attempts, outcome), *programs], retracted=refuted)
    outcome = replace(outcome, check=outcome.check + _credit(schemas), lesson=lesson)
    return lessons.scored(outcome, key, proposer, memory, attempts.made)


def _learnt(attempts: Attempts, outcome: Outcome) -> list[Schema]:
    """Nothing is made of a solution that rests on a rule or a lesson: it would outlive what it rests on."""
    proposer = attempts.proposer
    if proposer.rules or any(schema.kind == LESSON for schema in attempts.schemas):
        return []
    if proposer.settings.paper:
        return paper.abstracted(proposer, outcome.reasoning)
    if outcome.status == "agreed":
        return [worked_schema(proposer.problem, outcome.reasoning)]
    return [lessons.lesson_schema(proposer.problem, outcome.reasoning, outcome.program)]


def _credit(schemas: Sequence[Schema]) -> str:
    """What the user taught is taken on trust, so an answer that may rest on it says so."""
    corrections = ", ".join(schema.id for schema in schemas if schema.kind == LESSON and schema.origin == "user")
    shown = f" The model was shown a correction of yours ({corrections}), but nothing checks that it followed it."
    return shown if corrections else ""


def _trace_distillation(proposer: Proposer) -> None:
    problem = proposer.problem
    proposer.trace.add(
        "distil", f"Quantities: {', '.join(map(write, problem.quantities)) or 'none'}.", goal=problem.goal
    )
