"""The steps that the paper gives to the model: distilling a question, and making a procedure of a solution."""

import re

from pyemot.errors import OutOfTime
from pyemot.memory import Schema
from pyemot.wordmath.proposer import Proposer


def brief(proposer: Proposer) -> str:
    """The question's quantities, constraints and goal, in the model's words."""
    reply = proposer.ask("distil")
    return "" if reply.cut else reply.text.strip()


def abstracted(proposer: Proposer, solution: str) -> list[Schema]:
    """A procedure that still holds one of the question's values is of no use for another question, and is dropped."""
    try:
        reply = proposer.ask("abstract", solution=solution)
    except OutOfTime:
        return []
    kind = re.search(r"^Kind: *(\S.*)", reply.text, re.MULTILINE)
    steps = re.findall(r"^- *(\S.*)", reply.text, re.MULTILINE)
    values = {numeral.text for numeral in proposer.problem.written}
    if reply.cut or not kind or not steps or values & set(re.findall(r"\d+(?:[.,]\d+)*", reply.text)):
        return []
    return [Schema("math", kind[1].strip(), steps=steps)]
