"""Ties a program's numbers to a question's, and says when two questions have the same wording."""

import ast
import re
from collections.abc import Sequence
from fractions import Fraction

from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import NUMBER_WORDS, write
from pyemot.wordmath.sandbox.exact import literal_value, print_result

# A capitalised word counts as a name only where it does what people do in word problems.
ACTS = (
    "has|had|buys|bought|sells|sold|earns|earned|makes|made|gives|gave|gets|got|wants|needs|pays|paid|spends|spent|owns"
    "|reads|runs|ran|walks|walked|drives|drove|bakes|baked|eats|ate|saves|saved|works|worked|picks|picked|packs|packed"
    "|plants|planted|collects|collected|finds|found|orders|ordered|rides|swims|shares|uses|takes|puts|fills|cycles"
)
_NAME = re.compile(rf"\b([A-Z][a-z]+)(?=['’]s\b| (?:{ACTS})\b)|\b(?:does|did|will|than|gives|gave) ([A-Z][a-z]+)\b")
_NOT_A_NAME = re.compile(
    r"he|she|it|they|we|you|each|every\w*|some\w*|any\w*|no\w*(?:body|one|thing)|none|neither|either|both|all|another"
    r"|who|what|which|that|this|there|then|also|only|never|let|\w*day|tomorrow|january|february|march|april|may|june"
    r"|july|august|september|october|november|december|celsius|fahrenheit|kelvin"
)
# A name that a parameter needs, or a result that depends on more than the question.
_UNFIT = re.compile(r"\bn\d+\b|\.(?:today|now)\(|\bimport random\b|\bfrom random\b")
# Plain sums can match these twice by luck, but never work them out.
_DIVISIBILITY = re.compile(
    r"\b(common (divisor|factor|multiple)|gc[df]|hcf|lcm|remainder when|primes?|digits?)\b", re.I
)
_TESTS_DIVISIBILITY = re.compile(r"%|//|\b(gcd|lcm|divmod|str)\(")
# The constants that a wording itself calls for. Any other may have been worked out from the question's numbers.
_CONSTANTS: dict[str, tuple[Fraction | int, ...]] = {
    r"%|\bpercent|\bcents?\b|\bcentimet": (100,),
    r"\b(?:hour|minute)": (60,),
    r"\bhour.*\bsecond|\bsecond.*\bhour": (3600,),
    r"\bhour.*\b(?:day|daily)|\b(?:day|daily).*\bhour": (24,),
    r"\bweek": (7,),
    r"\b(?:year|annual).*\bmonth|\bmonth.*\b(?:year|annual)|\binch": (12,),
    r"\bkilo|\bmilli(?!on)|\bk[mg]\b": (1000,),
    r"\bhalf\b": (Fraction(1, 2),),
    r"\b(?:perimeter|average|triangle|square)": (2,),
}


def names(problem: Problem) -> list[str]:
    """The people whom a question names, in order."""
    found = {a or b for a, b in _NAME.findall(problem.question)} if problem.english else set()
    people = [name for name in found if not _NOT_A_NAME.fullmatch(name.lower()) and name.lower() not in NUMBER_WORDS]
    return sorted(people, key=lambda name: (problem.question.index(name), name))


def wording(problem: Problem) -> str:
    """The question with its numbers blanked and its names numbered."""
    text = problem.question.replace("⟨", "<")
    for numeral in reversed(problem.written):
        text = f"{text[: numeral.start]}⟨n⟩{text[numeral.end :]}"
    people = names(problem)
    for place, name in enumerate(people):
        text = re.sub(rf"\b{name}\b", f"⟨{place}⟩", text)
    if len(people) == 1:  # `roles` tells these apart
        text = re.sub(r"\b(?:[Hh]e|[Ss]he)\b", "⟨they⟩", re.sub(r"\b[Hh](?:is|er|im)\b", "⟨their⟩", text))
    return " ".join(text.split())


def parameterise(program: str, problem: Problem) -> str | None:
    """The program with `n1`, `n2`, … for the question's numbers; None where the binding is in any doubt."""
    given = [numeral.value for numeral in problem.written]
    tree = ast.parse(program)
    print_result(tree)
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    values = [value for node in constants if (value := literal_value(program, node)) is not None]
    implied = _implied(problem)

    repeated = len(set(given)) < len(given) or any(value in implied for value in given)
    doubtful = any(values.count(value) > 1 for value in given if value in (0, 1))
    derived = not {*given, *implied, 0, 1}.issuperset(values)
    unused = not {literal_value(program, node) for node in _live_constants(tree)}.issuperset(given)
    in_text = any(isinstance(node.value, str) and re.search(r"(?<!\.)\d", node.value) for node in constants)
    if not given or repeated or doubtful or derived or unused or in_text or _UNFIT.search(program):
        return None
    if _DIVISIBILITY.search(problem.question) and not _TESTS_DIVISIBILITY.search(program):
        return None

    class Parameters(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            value = literal_value(program, node)
            return ast.Name(f"n{given.index(value) + 1}") if value is not None and value in given else node

    return ast.unparse(Parameters().visit(tree))


def bind(function: str, numbers: Sequence[Fraction]) -> str:
    """A whole program: an instance's numbers, then the stored function of them."""
    return "".join(f"n{place} = {write(number)}\n" for place, number in enumerate(numbers, 1)) + function


def _live_constants(tree: ast.Module) -> list[ast.Constant]:
    """The constants outside assignments whose result is never read: to name a number is not to use it."""
    live: list[ast.AST] = [
        node for statement in tree.body if not isinstance(statement, ast.Assign) for node in ast.walk(statement)
    ]
    for statement in reversed([statement for statement in tree.body if isinstance(statement, ast.Assign)]):
        read = {node.id for node in live if isinstance(node, ast.Name)}
        if any(isinstance(n, ast.Name) and n.id in read for target in statement.targets for n in ast.walk(target)):
            live += ast.walk(statement.value)
    return [node for node in live if isinstance(node, ast.Constant)]


def _implied(problem: Problem) -> set[Fraction | int]:
    text = problem.question.lower()
    called_for = [values for cue, values in _CONSTANTS.items() if re.search(cue, text, re.DOTALL)]
    return {*problem.spelled, *(value for values in called_for for value in values)}
