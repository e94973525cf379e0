"""The eMoT loop: distil, recall, propose, anchor, refine, remember."""

from collections.abc import Sequence
from dataclasses import replace

from pyemot.memory import Memory, Schema
from pyemot.wordmath import corrections, following, lessons, paper, recall
from pyemot.wordmath.numerals import write
from pyemot.wordmath.procedures import choosing
from pyemot.wordmath.procedures.replay import replay
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.puzzles.search import solve_puzzle
from pyemot.wordmath.refine import Attempts
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.verdicts import unsettled


def emot(proposer: Proposer, memory: Memory | None, key: str = "") -> Outcome:
    """The memory is only read here. What it should learn comes back as the outcome's lesson.

    The trusted answer, `key`, bears on that lesson alone.
    """
    problem, settings = proposer.problem, proposer.settings
    if puzzle := recognise(problem.question):
        return solve_puzzle(puzzle, proposer, memory)
    if memory and (corrected := corrections.corrected(problem, memory)):
        return corrected
    if settings.distil:
        _trace_distillation(proposer)
    proposer = following.briefed(proposer, memory) if memory else proposer
    choice = None
    if memory and settings.keeps_procedures:
        if not (stored := _replayed(proposer, memory)) and (choice := _chosen(proposer, memory)) and choice.answer:
            stored = following.credited(choice.outcome, proposer)
        if stored:
            return replace(stored, lesson=lessons.lesson(stored, key, proposer, memory))
    if settings.paper and settings.distil:
        proposer = replace(proposer, brief=paper.brief(proposer))

    schemas = recall.recall(proposer, memory) if memory else []
    if memory and (corrected := corrections.corrected(problem, memory, schemas)):
        return corrected
    attempts = Attempts(proposer, schemas)
    outcome = attempts.settle() if settings.anchor else unsettled(problem, [proposer.reason(schemas)])
    outcome = following.credited(replace(outcome, used=schemas), proposer, attempts.made)
    outcome = choice.doubted(outcome) if choice else outcome
    lesson = lessons.lesson(outcome, key, proposer, memory, attempts.made) if memory else None
    return replace(outcome, check=outcome.check + _credit(schemas), lesson=lesson)


def _replayed(proposer: Proposer, memory: Memory) -> Outcome | None:
    """Nothing is replayed where a rule or a method of the user's bears, since that may be newer than the formula."""
    replayed = None if proposer.rules or proposer.unsure else replay(proposer.problem, memory, proposer.budget)
    if replayed and all(each.similarity < choosing.ALIKE for each in recall.methods(proposer.problem.gist, memory)):
        return replayed
    return None


def _chosen(proposer: Proposer, memory: Memory) -> choosing.Choice | None:
    is_by_meaning = proposer.settings.recall == "nearest" and not proposer.settings.paper
    if not (entries := choosing.offered(proposer, memory) if is_by_meaning else []):
        return None
    recall.trace(proposer, entries)
    return choosing.apply(proposer, entries)


def _credit(schemas: Sequence[Schema]) -> str:
    """What the user taught is taken on trust, so an answer that may rest on it says so."""
    methods = ", ".join(schema.id for schema in schemas if schema.is_method)
    return f" The model was shown a method of yours ({methods}), but nothing checks that it followed it." * bool(
        methods
    )


def _trace_distillation(proposer: Proposer) -> None:
    problem = proposer.problem
    proposer.trace.add(
        "distil", f"Quantities: {', '.join(map(write, problem.quantities)) or 'none'}.", goal=problem.goal
    )
