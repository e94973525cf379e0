"""Whether a program computes its answer from the question. One that only states it confirms nothing."""

import ast
import copy
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from itertools import islice

from pyemot.wordmath.answers.figures import leading
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import SCALES, numerals, write

Rerun = Callable[[str], list[Fraction] | None]
"""Runs a program, and gives the numbers of its answer; None if it has no answer."""

_SYMBOLS = {"symbols", "Symbol", "var"}
# Calls that only dress a value up, as do those of _NUMBERS on one argument.
_DRESS = _SYMBOLS | set("print str list tuple set dict Eq Matrix FiniteSet Interval date datetime time".split())  # noqa: SIM905
_DRESS |= {
    "strftime",
    "isoformat",
    "join",
    "strip",
    "upper",
    "lower",
    "title",
    "capitalize",
    "sympify",
    "parse_expr",
    "latex",
}
_NUMBERS = {"int", "float", "bool", "Fraction", "Decimal", "Rational", "Integer", "S"}
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_MOST_RERUNS = 40


def fault(program: str, result: list[Fraction], problem: Problem, told: Collection[Fraction], rerun: Rerun) -> str:
    """Why the program only states its answer; empty if it computes it. `result` holds the answer's numbers."""
    tree = ast.parse(program)
    nodes = sources(tree)
    if not _does_work(tree, nodes):
        return "The program states a result without computing it."
    literals = {value for node in nodes for value in constants(node)}
    if not result or not (problem.written or (problem.spelled and literals - {0, 1})):
        return ""
    given = sorted(literals & forms(problem, told), key=lambda value: (value not in problem.quantities, -value))
    if not given:
        return "The program uses none of the question's numbers."
    # To repeat a changed number is no change. Nor is to move it, unless the task is to order the question's numbers.
    in_order: Callable[[Iterable[Fraction]], list[Fraction]] = (
        list if set(result) <= set(problem.quantities) else sorted
    )
    for old, new in islice(_changes(given), _MOST_RERUNS):
        other = rerun(changed(tree, old, new, once=problem.quantities.count(old) > 1))
        if other is None and not literals.issuperset(map(abs, result)):
            return ""  # a search that now finds nothing
        repeated = [new if abs(value) == old else abs(value) for value in result]
        if other is not None and in_order(map(abs, other)) not in (in_order(map(abs, result)), in_order(repeated)):
            return ""
    return "The program's result stays the same when the question's numbers change, so it does not compute it."


def hands_back(tree: ast.Module) -> bool:
    """Whether the answer is the variable `answer`. A program that prints it, and states no unit or form, is read."""
    outside = [node for each in tree.body if not isinstance(each, ast.FunctionDef) for node in ast.walk(each)]
    printed = [name for node in ast.walk(tree) if _called(node) == "print" for name in ast.walk(node)]
    prints_it = any(isinstance(name, ast.Name) and name.id == "answer" for name in printed)
    return "answer" in (stored := _stored(outside)) and (not prints_it or bool(stored & {"unit", "form"}))


def sources(tree: ast.Module) -> list[ast.AST]:
    """The nodes that the answer can depend on: by assignment, by a call or by the conditions on the way to those."""
    pieces = list(_pieces(tree.body, []))
    prints = [piece for piece in pieces if any(_called(node) == "print" for node in piece[1])]
    roots = [piece for piece in pieces if "answer" in piece[0]] if hands_back(tree) else prints[-1:] or pieces[-1:]
    if prints and not (prints[-1][2] or hands_back(tree)):  # the last of several prints need not be the last to run
        roots += [piece for piece in prints if not piece[2]]
    live, waiting = list(roots), list(roots)
    while waiting:
        read = {node.id for node in waiting.pop()[1] if isinstance(node, ast.Name)}
        found = [piece for piece in pieces if piece[0] & read and piece not in live]
        live += found
        waiting += found
    return list(dict.fromkeys(node for piece in live for node in piece[1]))


def constants(node: ast.AST) -> list[Fraction]:
    """The number that a node is, or those in its text."""
    match node:
        case ast.Constant(str(text)):
            return [numeral.value for numeral in numerals(text)]
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool) and repr(number) != "inf":
            return [Fraction(repr(number))]
    return []


def forms(problem: Problem, told: Collection[Fraction] = ()) -> set[Fraction]:
    """How the given numbers may stand in a program: 25% as 0.25, 0.75 or 1.25, and 2.5 million in full."""
    text = plain(problem.question)
    written = numerals(text)
    whole = [found[0].value for numeral in written if (found := leading(text[numeral.start :], problem))]
    given = {*problem.quantities, *told, *(numeral.value for numeral in written), *whole}
    given |= {1 / number for number in problem.spelled if number}
    given |= {number * size for number in given for word, size in SCALES.items() if word in text}
    return {form for number in given for form in spellings(number)}


def uses_every_number(program: str, problem: Problem) -> bool:
    used = {value for node in sources(ast.parse(program)) for value in constants(node)}
    return bool(problem.written) and all(used & spellings(numeral.value) for numeral in problem.written)


def spellings(number: Fraction) -> set[Fraction]:
    return {number, number + 1, number / 100, 1 + number / 100, 1 - number / 100}


def _pieces(
    body: list[ast.stmt], around: list[ast.AST], function: str = ""
) -> Iterator[tuple[set[str], list[ast.AST], bool]]:
    """For each statement: the names that it may change, its nodes with those of its conditions, and if it has none."""
    for statement in body:
        heads = [child for name, value in ast.iter_fields(statement) if name not in _BLOCKS for child in _nodes(value)]
        own = [node for head in heads for node in _walk(head)]
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield {statement.name}, own, False
            yield from _pieces(statement.body, around, function or statement.name)
        elif blocks := [getattr(statement, name) for name in _BLOCKS if getattr(statement, name, None)]:
            exits = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(statement))
            inner = [*around, statement, *(_walk(statement) if exits else own)]
            yield _stored(own), inner, False
            for block in blocks:
                yield from _pieces(block, inner, function)
        elif not isinstance(statement, ast.Assert | ast.Import | ast.ImportFrom | ast.Pass):
            names = _stored(own)
            if isinstance(statement, ast.Expr) and _called(statement.value) != "print":  # it may change what it names
                names |= {node.id for node in own if isinstance(node, ast.Name)}
            leaves = isinstance(statement, ast.Return | ast.Expr) or any(isinstance(n, ast.Attribute) for n in own)
            yield names | ({function} if function and leaves else set()), [*around, statement, *own], not around


def _stored(nodes: Collection[ast.AST]) -> set[str]:
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)]
    return {name.id for node in stored for name in ast.walk(node) if isinstance(name, ast.Name)}


def _nodes(value: object) -> list[ast.AST]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST)]


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """A format such as `.2f` holds no quantity."""
    yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "format_spec", None):
            yield from _walk(child)


def _called(node: ast.AST) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _does_work(tree: ast.Module, nodes: Collection[ast.AST]) -> bool:
    """To write out an expression in unknowns, such as `2*x + 3`, is no work."""
    own = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    unknowns = _stored(
        [t for n in nodes if isinstance(n, ast.Assign) and _called(n.value) in _SYMBOLS for t in n.targets]
    )
    for node in nodes:
        match node:
            case ast.Call(args=args) if _called(node) not in _DRESS | own:
                if _called(node) not in _NUMBERS or len(args) > 1:
                    return True
            case ast.BinOp() | ast.Compare():
                names = {name.id for name in ast.walk(node) if isinstance(name, ast.Name)}
                if "__name__" not in names and not (names and names <= unknowns):
                    return True
            case ast.AugAssign() | ast.BoolOp() | ast.For() | ast.While() | ast.comprehension():
                return True
            case ast.Subscript(slice=index, ctx=use) if isinstance(use, ast.Store) or not isinstance(
                index, ast.Constant
            ):
                return True
            case ast.UnaryOp(ast.Not()) | ast.Assign([ast.Tuple()], ast.Tuple([ast.Name(), *_])):
                return True
    return False


def _changes(numbers: list[Fraction]) -> Iterator[tuple[Fraction, Fraction]]:
    """Small changes come first, since a search may take far longer on a larger number."""
    for factor, step in ((1, -1), (2, 1), (1, 1), (10, 7), (0, 1), (1, 2), (1, 3), (1000, 7), (1, 4), (1, 5)):
        yield from ((old, new) for old in numbers if 0 <= (new := old * factor + step) != old)


def changed(tree: ast.Module, old: Fraction, new: Fraction, *, once: bool = False) -> str:
    """`once` is for a number that stands for two quantities, which might cancel if both changed."""
    copied = copy.deepcopy(tree)
    found = [node for node in sources(copied) if isinstance(node, ast.Constant) and old in constants(node)]
    for node in found[:1] if once else found:
        if isinstance(text := node.value, str):
            for numeral in reversed([numeral for numeral in numerals(text) if numeral.value == old]):
                text = text[: numeral.start] + write(new) + text[numeral.end :]
            node.value = text
        else:
            node.value = new.numerator if new.denominator == 1 else float(new)
    return ast.unparse(copied)
