"""Makes a function with named parameters of a program, or of a worked solution, for one question."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from keyword import iskeyword

from pyemot.wordmath import arithmetic, computing
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.facts import terms
from pyemot.wordmath.numerals import NUMBER_WORDS, SCALES, Numeral, words, write
from pyemot.wordmath.procedures.function import UNPARSED, Call, is_arithmetic, literals, read_call, read_function

_SCALES = {word: Fraction(size) for word, size in SCALES.items()} | dict.fromkeys(("%", "percent"), Fraction(1, 100))
_MOST_PAIRED = 12
_COUNTABLE = 12  # a smaller number is more likely a count that the question gives in words
_EQUATION = re.compile(r"([\d(][\d ().+*/x×÷−-]*)= *(\d+(?:\.\d+)?)")


@dataclass(frozen=True)
class Figure:
    """A number of the question, with each value that may stand for it: 5% as 5 or 0.05, and 2 million in full."""

    numeral: Numeral
    values: frozenset[Fraction]


def figures(problem: Problem) -> list[Figure]:
    """The digits of a name such as R_0 are none."""
    found = []
    for numeral in problem.written:
        after = re.match(r" ?(%|[a-z]*)", problem.question[numeral.end :].lower())
        scale = _SCALES.get(after[1] if after else "", 1)
        if not problem.question[: numeral.start].endswith("_"):
            found.append(Figure(numeral, frozenset({numeral.value, numeral.value * scale})))
    return found


def totals(problem: Problem) -> dict[Fraction, set[Fraction]]:
    """The sums and differences of two of the question's numbers, which a model works out unasked, with those two."""
    pairs = combinations([max(figure.values) for figure in figures(problem)][:_MOST_PAIRED], 2)
    return {total: {a, b} for a, b in pairs for total in (a + b, abs(a - b)) if total > _COUNTABLE}


def in_full(call: Call, problem: Problem, *, percentages: bool = True) -> Call:
    """A model passes 3 for 3 million, or 0.8 for 0.8%. That is put right, unless the function does the multiplying."""
    own = literals(*call.function.body)
    pairs = [(each.numeral.value, value) for each in figures(problem) for value in each.values - {each.numeral.value}]
    meant = {value for _, value in pairs} | {each.numeral.value for each in figures(problem) if len(each.values) == 1}
    full = {
        write(bare): write(value)
        for bare, value in pairs
        if bare not in meant and (value / bare not in own if value > bare else percentages)
    }
    return Call(call.function, {name: full.get(text, text) for name, text in call.arguments.items()})


def lifted(program: str, problem: Problem, reason: str = "") -> Call | None:
    """The program as a call of one function. A `reason` joins its docstring. Whether it runs is not checked."""
    with suppress(*UNPARSED, LookupError):
        tree = ast.parse(program)
        body = [each for each in tree.body if _target(each) not in ("unit", "form")]
        match body[-1]:
            case ast.Expr(ast.Call(ast.Name("print"), [value], [])):
                body[-1] = ast.Return(value)
            case ast.Assign([ast.Name("answer")], value):
                body[-1] = ast.Return(value)
            case last:
                body.append(ast.Return(ast.Name("answer" if computing.hands_back(tree) else _target(last) or "print")))
        if not any(name.id == "print" for name in _names(body)):
            return _of_call(body, problem, reason) or _of_statements(body, problem, reason, computing.sources(tree))
    return None


def program_of(solution: str, problem: Problem) -> str:
    """The equations of a worked solution, each using the results before it. Empty if one is wrong or ambiguous."""
    steps: dict[Fraction, str] = {}

    class Results(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.Name(steps[value]) if (value := literals(node).pop()) in steps else node

    lines: list[str] = []
    for left, right in _EQUATION.findall(re.sub(r"[$€£]|(?<=\d),(?=\d{3})", "", solution)):
        with suppress(ValueError, ZeroDivisionError):
            if isinstance(sum_ := arithmetic.parse(left), ast.BinOp):
                if arithmetic.evaluate(sum_) != Fraction(right) or Fraction(right) in {*problem.quantities, *steps}:
                    return ""
                lines.append(f"step_{len(lines) + 1} = {ast.unparse(Results().visit(sum_))}")
                steps[Fraction(right)] = f"step_{len(lines)}"
    return "\n".join(lines)


def _of_call(body: list[ast.stmt], problem: Problem, reason: str) -> Call | None:
    """A program that defines a function and calls it. An argument that the question does not give becomes a default."""
    match body[-1]:
        case ast.Return(ast.Call(ast.Name(name)) as call):
            mains = [each for each in body if isinstance(each, ast.FunctionDef) and each.name == name]
        case _:
            return None
    if not mains:
        return None
    named = _named(body)
    texts = [ast.unparse(named.get(ast.unparse(each), each)) for each in call.args]
    texts += [f"{each.arg}={ast.unparse(named.get(ast.unparse(each.value), each.value))}" for each in call.keywords]
    if not (function := read_function(ast.unparse(mains[-1]))):
        return None
    if not (made := read_call(f"{name}({', '.join(texts)})", function)):
        return None
    used = {each.id for each in _names(function.body)} - set(function.parameters)
    before = [each for each in body[:-1] if each not in mains and _target(each) in ("", *used)]
    arguments, given = {**function.defaults, **made.arguments}, computing.forms(problem) | totals(problem).keys()
    for derived, sum_ in _sums(arguments, problem).items():
        before.append(ast.parse(f"{derived} = {sum_}").body[0])
        del arguments[derived]
    defaults = {name: text for name, text in arguments.items() if not literals(ast.parse(text)) & given}
    doc = _docstring(function.summary or problem.gist, reason)
    return _assembled(name, arguments, defaults, doc, [*before, *function.body])


def _sums(arguments: dict[str, str], problem: Problem) -> dict[str, str]:
    """The arguments that only add or subtract two others. A model will not call a function that asks for such a one."""
    values = {name: Fraction(text) for name, text in arguments.items() if re.fullmatch(r"\d+(\.\d+)?", text)}
    given = {name: value for name, value in values.items() if value in computing.forms(problem)}
    sums = {
        given[a] + sign * given[b]: f"{a} {mark} {b}"
        for a, b in permutations(given, 2)
        for sign, mark in ((1, "+"), (-1, "-"))
    }
    return {
        name: sums[value]
        for name, value in values.items()
        if name not in given and value in sums.keys() & totals(problem)
    }


def _of_statements(body: list[ast.stmt], problem: Problem, reason: str, live: Sequence[ast.AST]) -> Call | None:
    """Each of the question's numbers must take part, and be told from the others. It becomes a parameter."""
    named = {name: node for name, node in _named(body).items() if isinstance(node, ast.Constant) and node in live}
    numbers = [node for node in live if isinstance(node, ast.Constant) and literals(node)]
    taken = {*(each.id for each in _names(body)), *dir(builtins)}
    parameters: dict[ast.AST, str] = {}
    doc, end = "", 0
    for figure in figures(problem):
        nodes = [node for node in numbers if literals(node) & figure.values]
        names = [name for name, node in named.items() if node in nodes]
        if len(literals(*nodes)) != 1 or nodes[0] in parameters or (names and len(nodes) > 1):
            return None
        nearby = [
            *_nouns(re.split(r"\d", problem.question[figure.numeral.end :])[0])[:1],
            f"number_{len(set(parameters.values())) + 1}",
        ]
        name = next(iter(names or [word for word in nearby if word not in {*taken, *parameters.values()}]), "")
        parameters |= dict.fromkeys(nodes, name)
        doc, end = f"{doc}{problem.question[end : figure.numeral.start]}{{{name}}}", figure.numeral.end

    class Parameters(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.Name(parameters[node]) if node in parameters else node

    arguments = {name: ast.unparse(node) for node, name in parameters.items()}
    defaults = {name: ast.unparse(node) for name, node in named.items() if name not in arguments}
    steps = [Parameters().visit(each) for each in body if _target(each) not in named]
    name = ast.unparse(steps[-1]).removeprefix("return ")
    if not name.isidentifier() or re.fullmatch(r"answer|step_\d+", name):
        name = "_".join(["find", *_nouns(problem.goal)[-3:]])
    return _assembled(name, arguments | defaults, defaults, _docstring(doc + problem.question[end:], reason), steps)


def _docstring(summary: str, reason: str) -> str:
    """A reason in words says when it applies to any subject. A model's summary keeps to this one."""
    summary = " ".join(summary.split())
    return f"{summary}\n\n    {reason}\n    " if "=" in reason else reason or summary


def _assembled(
    name: str, arguments: dict[str, str], defaults: dict[str, str], doc: str, body: list[ast.stmt]
) -> Call | None:
    """A function may not import `*`, so it imports the names that it lacks."""
    bound = {
        *arguments,
        *dir(builtins),
        *(each.id for each in _names(body) if isinstance(getattr(each, "ctx", None), ast.Store)),
    }
    bound |= {
        getattr(node, field, "") for each in body for node in ast.walk(each) for field in ("name", "asname", "arg")
    }
    lacking = [ast.alias(name) for name in sorted({each.id for each in _names(body)} - bound)]
    for statement in list(body):
        if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            statement.names = lacking
            body = [each for each in body if lacking or each is not statement]
    order = sorted(arguments, key=defaults.__contains__)
    head = ", ".join(f"{each}={defaults[each]}" if each in defaults else each for each in order)
    tree = ast.parse(f"def {name}({head}): pass")
    tree.body[0].body = [ast.Expr(ast.Constant(doc)), *body]  # type: ignore[attr-defined]
    function = read_function(ast.unparse(tree))
    return Call(function, {each: arguments[each] for each in order}) if function and function.required else None


def _named(body: Sequence[ast.stmt]) -> dict[str, ast.expr]:
    """The variables that only give a number its name."""
    outside = [each for each in body if not isinstance(each, ast.FunctionDef)]
    stores = Counter(each.id for each in _names(outside) if isinstance(getattr(each, "ctx", None), ast.Store))
    assigned = [each for each in body if isinstance(each, ast.Assign) and stores[_target(each)] == 1]
    return {_target(each): each.value for each in assigned if is_arithmetic(each.value)}


def _target(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
    return ""


def _names(body: Sequence[ast.stmt]) -> list[ast.Name]:
    return [node for each in body for node in ast.walk(each) if isinstance(node, ast.Name)]


def _nouns(text: str) -> list[str]:
    """The first sentence's words that carry meaning, as far as they can name a variable."""
    sentence = re.split(r"[.?!]\s", text)[0]
    return [
        word
        for word in words(sentence)
        if terms(word) and word not in NUMBER_WORDS and word.isascii() and not iskeyword(word)
    ]
