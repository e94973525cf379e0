"""Finds the numbers that an attempt used and that nobody gave."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import product

from pyemot.wordmath import computing
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import UNIT_WORD, numerals, spelled

_CONVERSIONS = frozenset(
    Fraction(number)
    for number in """3 4 7 10 12 14 16 24 28 29 30 31 32 36 52 60 90 100 144 180 360 365 365.25 366 1000 1024 1440 1760
    2000 3600 5280 10000 86400 1000000 0.5 0.25 0.1 0.01 0.001 1.8 273.15 2.54 0.3048 1.6 1.609 1.60934 1.609344 2.2
    3.14 3.1416 3.14159 9.8 9.81""".split()  # noqa: SIM905
)
_SMALL = frozenset(map(Fraction, (*range(13), "0.05", "0.75", "1.5")))
_A_CONVERSION = re.compile(rf"\b(?:{UNIT_WORD}|dozen|pi\b|g\b|gravity|total|percent|sec|min|angle|kelvin|conver)")
_A_KNOWN_COUNT = re.compile(
    r"\b(?:sides?|legs?|wheels?|faces?|edges?|vertices|cards?|suits?|aces?|hearts?|dice|die|outcomes?|fingers?|eyes"
    r"|quarters?|dimes?|nickels?|penny|weekdays?|working|base|mod\w*|month|n)\b"
)
_A_PRICE = re.compile(r"rate|price|cost|wage|pay\b|fee|tax|vat|salary|exchange|fare|assum|guess|example")
_ASSUMES = re.compile(r"\b(?:assum\w+|let's say|let us say|typical\w*)\b", re.IGNORECASE)
_BOUND = re.compile(r"\b(?:at (?:least|most)|(?:more|less|fewer) than) [$€£¥₹]? ?$", re.IGNORECASE)
_ASKS_FOR_A_BOUND = re.compile(r"\b(?:least|most|m(?:in|ax)imum|can|could|must|needs?|\w{2,}est)\b", re.IGNORECASE)
_MOST_TRIED = 8


def in_program(
    program: str, problem: Problem, told: Collection[Fraction], changes: Callable[[str], bool]
) -> tuple[str, ...]:
    """Only a number that the answer depends on counts, so a search's bound is none. `told` are the house rules'."""
    tree, lines = ast.parse(program), program.splitlines()
    nodes = computing.sources(tree)
    names = {
        node.value: ast.unparse(node.targets[0]).lower().replace("_", " ")
        for node in nodes
        if isinstance(node, ast.Assign)
    }
    given, near = _given(problem, told)
    found: dict[Fraction, str] = {}
    for node in nodes:
        if isinstance(node, ast.Constant) and not isinstance(node.value, str):
            line = lines[node.lineno - 1].strip()
            name = names.get(node, "") + " assumed" * bool(_ASSUMES.search(line))
            found |= {
                n: line for n in computing.constants(node) if n not in given and not _is_known(n, name, near, problem)
            }
    tried = list(found.items())[:_MOST_TRIED]
    listed = tuple(dict.fromkeys(line for old, line in tried if changes(computing.changed(tree, old, old + 1))))
    comments = "\n".join(re.findall(r"# *(.*)", program))
    return listed or tuple(_bounds_taken_as_exact(nodes, problem)) or in_reasoning(comments, problem, told)


def in_reasoning(reasoning: str, problem: Problem, told: Collection[Fraction]) -> tuple[str, ...]:
    """The sentences that say that they assume a number."""
    given, _ = _given(problem, told)
    found = []
    for sentence, assumed in _admissions(reasoning):
        clause = re.split(r", |=", assumed)[0]
        is_price = re.search(r"[$€£¥₹%]", clause) or _A_PRICE.search(clause.lower())
        units = {unit.removesuffix("s") for unit in re.findall(rf"\b{UNIT_WORD}", clause.lower())}
        fact = not is_price and (len(units) > 1 or _A_KNOWN_COUNT.search(clause.lower()) or "π" in clause)
        known = given | _CONVERSIONS if fact else given
        if any(numeral.value not in known for numeral in numerals(clause)):
            found.append(sentence)
    return tuple(found)


def admitted(text: str) -> tuple[str, ...]:
    """The sentences in which an attempt says that it assumes anything at all."""
    return tuple(sentence for sentence, _ in _admissions(text))


def _admissions(text: str) -> Iterator[tuple[str, str]]:
    """Each such sentence as it is listed, and the part of it that says what is assumed."""
    for sentence in re.split(r"(?<=[.!?])\s+|\n+", text):
        if said := _ASSUMES.search(sentence):
            yield re.sub(r"(?i)^\W*assumption\W*", "", sentence).strip("# ")[:200], sentence[said.end() :]


def _bounds_taken_as_exact(nodes: Collection[ast.AST], problem: Problem) -> Iterator[str]:
    """A bound is something to compare with or round to. In plain arithmetic, it stands for a number that nobody gave.

    Just after another number, as in `5 more than 20`, the same words give a difference.
    """
    if _ASKS_FOR_A_BOUND.search(problem.goal) or not _is_plain_arithmetic(nodes):
        return
    used = {value for node in nodes for value in computing.constants(node)}
    for numeral in problem.written:
        if (bound := _BOUND.search(problem.question, 0, numeral.start)) and used & computing.spellings(numeral.value):
            before = " ".join(problem.question[: bound.start()].split()[-2:])
            if "than" not in bound[0] or not (numerals(before) or spelled(before)):
                yield f'"{bound[0]}{numeral.text}" means exactly {numeral.text}'


def _is_plain_arithmetic(nodes: Collection[ast.AST]) -> bool:
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    return calls <= {"print"} and not any(isinstance(node, ast.Compare | ast.FloorDiv) for node in nodes)


def _given(problem: Problem, told: Collection[Fraction]) -> tuple[set[Fraction], set[Fraction]]:
    """The numbers that were given, in any form, and those that are one step from them."""
    plain = {*problem.quantities, *told}
    steps = {step for a, b in product(plain, plain) if b for step in (a + b, a - b, a * b, a / b, a + b / 60)}
    near = steps | {step for number in plain for step in (number - 1, number + 12, 100 - number)}
    return {*computing.forms(problem, told), Fraction(0), Fraction(1)}, near


def _is_known(number: Fraction, name: str, near: Collection[Fraction], problem: Problem) -> bool:
    """A number with a name is a stated fact, so more is asked of it than of one in a calculation. No price is known."""
    if _A_PRICE.search(name):
        return number == Fraction(3, 2) and "half" in problem.question
    if number in near or number == 2 or (not (name and problem.written) and number in _CONVERSIONS | _SMALL):
        return True
    if _A_KNOWN_COUNT.search(name):
        return number in _SMALL | _CONVERSIONS
    return bool(_A_CONVERSION.search(name)) and number in _CONVERSIONS
