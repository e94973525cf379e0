"""Solves a puzzle with a search schema from memory, or with the model when there is none. Both are checked exactly."""

import re
from fractions import Fraction

from pyemot.memory import Lesson, Memory
from pyemot.wordmath.answers import Answer
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.puzzles import IMPOSSIBLE, Puzzle
from pyemot.wordmath.sandbox import runner
from pyemot.wordmath.solution import Outcome

SEARCH = "search"  # the kind of schema whose program takes `numbers`, `target` and `operators`
_SECONDS = 60.0
_MODEL_TRIES = 3


def solve_puzzle(puzzle: Puzzle, proposer: Proposer, memory: Memory | None) -> Outcome:
    trace, budget = proposer.trace, proposer.budget
    rules = f"{', '.join(map(str, puzzle.numbers))} once each with {' '.join(puzzle.operators)}"
    trace.add("distil", f"A search for an expression: {rules}, to make {puzzle.target}.")
    confirmed = f"Checked exactly: it uses {rules}, and equals {puzzle.target}."

    recalled = memory.recall("math", proposer.problem.gist, kind=SEARCH) if memory and proposer.settings.anchor else []
    for entry in recalled:
        schema = entry.schema
        inputs = {"numbers": list(puzzle.numbers), "target": puzzle.target, "operators": puzzle.operators}
        run = runner.run(schema.program, inputs, min(_SECONDS, budget.remaining()), budget)
        found = run.output.strip()
        trace.add("search", f"Schema {schema.id} gives {run.error or found}", program=schema.program)
        budget.check()
        program = "".join(f"{name} = {value!r}\n" for name, value in inputs.items()) + schema.program.strip()
        lesson = Lesson("math", [schema.id], success=True)
        if not puzzle.fault(found):
            return Outcome("verified", confirmed, Answer(found, Fraction(puzzle.target)), program, lesson=lesson)
        if found == IMPOSSIBLE and not puzzle.solvable(budget):
            check = f"No expression that uses {rules} equals {puzzle.target}: two exhaustive searches agree."
            return Outcome("verified", check, Answer(IMPOSSIBLE), program, lesson=lesson)

    fault = ""
    for sample in range(_MODEL_TRIES):
        reply = proposer.ask("puzzle", sample, puzzle=puzzle, fault=fault)
        found = "" if reply.cut else _expression(reply.text)
        if not (wrong := puzzle.fault(found)):
            return Outcome("verified", confirmed, Answer(found, Fraction(puzzle.target)), reasoning=reply.text)
        fault = reply.why_cut if reply.cut else f"{found}: {wrong}"
        trace.add("check", fault)
    return Outcome("failed", f"No solution passed the check. The last attempt: {fault}.")


def _expression(reply: str) -> str:
    found = re.findall(r"[(\d][\d ()+*/×÷−-]*[+*/×÷−-][\d ()+*/×÷−-]*[)\d]", reply)
    return str(found[-1]) if found else reply[-80:]
