"""The eMoT loop: distil, recall, propose, anchor, refine, remember."""

import random
from dataclasses import replace

from pyemot.memory import Lesson, Memory, Schema
from pyemot.wordmath import replay
from pyemot.wordmath.numerals import write
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.puzzles.search import solve_puzzle
from pyemot.wordmath.refine import propose, settle, unsettled
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.standins import stand_ins
from pyemot.wordmath.teaching import worked_schema


def emot(proposer: Proposer, memory: Memory | None) -> Outcome:
    """The memory is only read here. What it should learn comes back as the outcome's lesson."""
    problem, settings, sandbox = proposer.problem, proposer.settings, proposer.sandbox
    if puzzle := recognise(problem.question):
        return solve_puzzle(puzzle, proposer, memory)
    if settings.distil:
        _trace_distillation(proposer)
    replays = settings.replay and settings.anchor
    if memory and replays and (replayed := replay.replay(problem, memory, sandbox, proposer.budget)):
        return replayed

    schemas = _recall(proposer, memory) if memory else []
    proposer = replace(proposer, frugal=True)
    first = propose(proposer, schemas, 0, ()) if settings.anchor else [proposer.reason(schemas)]
    outcome = settle(proposer, schemas, *first) if settings.anchor else unsettled(first)
    if memory is None:
        return outcome

    checked = outcome.status in ("agreed", "refined")
    # A small model's second attempt does without the schemas, so they share only in the success of its first.
    guided = not proposer.small or bool(first[0].answer and outcome.reasoning.startswith(first[0].text))
    lesson = Lesson("math", [schema.id for schema in schemas], success=checked and guided)
    if checked:
        exemplary = outcome.status == "agreed" and not stand_ins(proposer)
        examples = [worked_schema(problem, outcome.reasoning)] if exemplary else []
        programs, refuted = replay.study(problem, outcome, memory, sandbox, proposer.budget) if replays else ([], [])
        lesson = replace(lesson, learned=[*examples, *programs], retracted=refuted)
    return replace(outcome, lesson=lesson)


def _recall(proposer: Proposer, memory: Memory) -> list[Schema]:
    problem, settings = proposer.problem, proposer.settings
    if settings.recall == "random":
        active = [entry for entry in memory.entries("math") if entry.schema.kind == "procedure" and not entry.archived]
        entries = random.Random(f"{settings.seed} {problem.question}").sample(active, min(settings.top_k, len(active)))
    else:
        entries = memory.recall("math", problem.gist, settings.top_k)
    listing = "\n".join(
        f"{entry.schema.id}: similarity {entry.similarity:.2f}, activation {entry.activation:.2f}. "
        f"{entry.schema.description}"
        for entry in entries
    )
    summary = " ".join(entry.schema.description for entry in entries)
    proposer.trace.add("recall", summary or "Nothing.", schemas=listing)
    return [entry.schema for entry in entries]


def _trace_distillation(proposer: Proposer) -> None:
    problem = proposer.problem
    summary = f"Quantities: {', '.join(map(write, problem.quantities)) or 'none'}. Form of answer: {problem.form}."
    proposer.trace.add("distil", summary, constraints="\n".join(problem.constraints), goal=problem.goal)
