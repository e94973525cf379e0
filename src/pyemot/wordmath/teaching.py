"""Where schemas come from: the starter set, checked solutions, and the user's solved examples."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from importlib import resources
from pathlib import Path

from tqdm import tqdm

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.jsonl import read_objects
from pyemot.memory import Memory, Schema
from pyemot.wordmath.answers import agree, find_answer, read_answer
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.procedures import learning
from pyemot.wordmath.procedures.lifting import program_of

LONGEST_SOLUTION = 4000  # characters
CALCULATOR_NOTE = re.compile(r"<<[^<>]*>>")  # as in 2 * 250 = <<2*250=500>>500
_BATCH = 200


@cache
def starters() -> list[Schema]:
    text = resources.files(__package__).joinpath("starters.toml").read_text(encoding="utf-8")
    return [Schema("math", origin="starter", id=name, **fields) for name, fields in tomllib.loads(text).items()]


def worked_schema(problem: Problem, solution: str) -> Schema:
    """A solved problem as a schema: described without its numbers, with itself as the worked example."""
    return Schema("math", problem.gist, example=problem.question, solution=solution[-LONGEST_SOLUTION:])


def taught_schema(question: str, solution: str, answer: str = "") -> Schema:
    """A user's solved example, pinned. One whose solution contradicts its answer is refused."""
    problem = distil(question)
    if len(solution) > LONGEST_SOLUTION:
        raise InputError(f"The solution is too long: {len(solution):,} characters, over {LONGEST_SOLUTION:,}.")
    solution = CALCULATOR_NOTE.sub("", solution.strip())
    solution = re.sub(r"^#### *(.+)$", r"The answer is \1.", solution, flags=re.MULTILINE)
    reached = find_answer(solution, problem)
    stated = read_answer(answer, problem) or reached
    if stated is None:
        raise InputError("The example states no answer.")
    if reached and not agree(reached, stated, problem):
        raise InputError(f"The solution ends on {reached}, but the answer is given as {stated}.")
    if "answer is" not in solution.lower():
        solution = f"{solution}\nThe answer is {stated}.".strip()
    return replace(worked_schema(problem, solution), origin="user", pinned=True, id="")


def learn(memory: Memory, path: Path) -> tuple[int, list[str]]:
    """Add a file's solved examples, unless they are there. Returns their count, and why any others were refused."""
    schemas, refused = [], []
    for number, row in read_objects(path):
        fields = {name.strip().lower(): str(value) for name, value in row.items() if value is not None}
        question, answer = fields.get("question") or fields.get("problem"), fields.get("answer", "")
        try:
            if question is None:
                raise InputError(f"It has no question; its fields are {', '.join(row) or 'none'}.")
            solution = fields.get("solution")
            schemas.append(taught_schema(question, solution, answer) if solution else taught_schema(question, answer))
        except InputError as error:
            refused.append(f"{path}, line {number}: {error}")
    if not schemas:
        raise InputError(refused[0] if refused else f"{path} holds no examples.")
    for start in tqdm(range(0, len(schemas), _BATCH), desc="Learning", unit_scale=_BATCH, disable=None, delay=1):
        fresh = [schema for schema in schemas[start : start + _BATCH] if not memory.holds(schema.id)]
        for schema in fresh:
            _learn_procedure(memory, schema)
        memory.seed(fresh)
    return len(schemas), refused


def _learn_procedure(memory: Memory, example: Schema) -> None:
    """From the example's equations, with no model. A stored one of the same structure is confirmed instead."""
    problem, budget = distil(example.example), Budget()
    if not (answer := find_answer(example.solution, problem)):
        return
    if new := learning.procedure(program_of(example.solution, problem), answer, problem, budget, "example"):
        confirmed, needed = learning.study(problem, answer, new, memory, budget)
        memory.seed([replace(schema, origin="user", pinned=True, id="") for schema in needed])
        for schema_id, evidence in confirmed.items():
            memory.judge(schema_id, evidence)
