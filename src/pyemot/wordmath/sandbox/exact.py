"""Rewrites a program so that its arithmetic is exact and the rest of it means what it does in CPython.

An exact number is an instance of a class, and Monty asks no class for its order, truth or format. So that syntax, and
the syntax that Monty reads differently, becomes calls into modules/exact_syntax.monty.
"""

import ast
import itertools
from fractions import Fraction

from pyemot.wordmath.sandbox.library import SYNTAX, stand_in

_OPERATORS = {ast.Div: "divide", ast.Pow: "power"}
_ORDERINGS = {ast.Lt: "less", ast.LtE: "at_most", ast.Gt: "greater", ast.GtE: "at_least"}
_CONVERSIONS = {ord("s"): "!s", ord("r"): "!r", ord("a"): "!a"}
_REPLACED = {
    "sort",
    "format",
    "most_common",
    "total_seconds",
    "toordinal",
    "isocalendar",
    "timetuple",
    "numerator",
    "denominator",
}
_BUILT_IN_METHODS = {name for kind in (str, list, dict, set) for name in dir(kind) if not name.startswith("_")}
_READ_TO_THE_END = {"sum", "min", "max", "sorted", "list", "tuple", "set", "dict"}
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
# Monty would skip any other special method without a word.
_SPECIAL_METHODS = {
    f"__{name}__"
    for name in (
        *("init", "repr", "str", "eq", "hash", "lt", "le", "gt", "ge", "bool", "len", "call", "iter", "next"),
        *("getitem", "setitem", "neg", "abs", "int", "float", "round", "enter", "exit"),
        *(side + operation for operation in _ARITHMETIC for side in ("", "r")),
    )
}


def make_exact(source: str) -> str:
    """Raises `SyntaxError` or `NotImplementedError`. A program that never prints has its last value printed."""
    tree = ast.parse(source)
    print_result(tree)
    return ast.unparse(ast.fix_missing_locations(_Exact(source).visit(tree)))


def print_result(tree: ast.Module) -> None:
    if any(isinstance(node, ast.Name) and node.id == "print" for node in ast.walk(tree)):
        return
    match tree.body[-1:]:
        case [ast.Expr(result)]:
            tree.body.pop()
        case [ast.Assign([target, *_]) | ast.AugAssign(target) | ast.AnnAssign(target)]:
            result = ast.parse(ast.unparse(target), mode="eval").body
        case _:
            return
    tree.body.append(ast.Expr(ast.Call(ast.Name("print", ast.Load()), [result], [])))


def literal_value(source: str, node: ast.Constant) -> Fraction | None:
    """A number as it was written, before Python rounded it to binary."""
    if type(node.value) is int:
        return Fraction(node.value)
    if type(node.value) is float and 1e-300 < abs(node.value) < 1e300:
        return Fraction((ast.get_source_segment(source, node) or "").replace("_", "") or repr(node.value))
    return Fraction(0) if type(node.value) is float and node.value == 0 else None


def _call(function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(SYNTAX), function), list(args), [])


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _truth(test: ast.expr) -> ast.expr:
    """`test` has been rewritten."""
    match test:
        case ast.Compare() | ast.Constant() | ast.UnaryOp(ast.Not()):
            return test
        case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner == SYNTAX and name in _ORDERINGS.values():
            return test
        case ast.BoolOp(_, values) if all(_truth(value) is value for value in values):
            return test
    return _call("truth", test)


class _Exact(ast.NodeTransformer):
    def __init__(self, source: str) -> None:
        self._source = source
        self._temporaries = (f"_exact_{number}" for number in itertools.count())

    def visit(self, node: ast.AST) -> ast.AST:
        return node if isinstance(node, ast.pattern) else super().visit(node)

    def _rewritten(self, node: ast.expr) -> ast.expr:
        rewritten = self.visit(node)
        assert isinstance(rewritten, ast.expr)
        return rewritten

    def _once(self, node: ast.expr) -> tuple[ast.expr, ast.expr]:
        """An expression that evaluates `node`, and one that gives the same value again."""
        if isinstance(node, ast.Name | ast.Constant):
            return node, node
        name = ast.Name(next(self._temporaries))
        return ast.NamedExpr(name, node), name

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if type(node.value) is float and (value := literal_value(self._source, node)) is not None:
            return _call("ExactFloat", ast.Constant(value.numerator), ast.Constant(value.denominator))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _call(_OPERATORS[type(node.op)], node.left, node.right) if type(node.op) in _OPERATORS else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if type(node.op) in _OPERATORS and isinstance(node.target, ast.Name):
            return ast.Assign([node.target], _call(_OPERATORS[type(node.op)], node.target, node.value))
        if type(node.op) in _OPERATORS:
            node.value = _call("Operand", node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not any(type(op) in _ORDERINGS for op in node.ops):
            return node
        links: list[ast.expr] = []
        left = node.left
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right, again = (operand, operand) if operand is node.comparators[-1] else self._once(operand)
            ordering = _ORDERINGS.get(type(op))
            links.append(_call(ordering, left, right) if ordering else ast.Compare(left, [op], [right]))
            left = again
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def visit_If(self, node: ast.If | ast.While | ast.IfExp | ast.Assert) -> ast.AST:
        self.generic_visit(node)
        node.test = _truth(node.test)
        return node

    visit_While = visit_IfExp = visit_Assert = visit_If

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs = [_truth(test) for test in node.ifs]
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        self.generic_visit(node)
        node.guard = node.guard and _truth(node.guard)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return ast.UnaryOp(node.op, _truth(node.operand)) if isinstance(node.op, ast.Not) else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        *earlier, result = node.values
        for value in reversed(earlier):
            if _truth(value) is value:
                result = ast.BoolOp(node.op, [value, result])
            else:
                first, again = self._once(value)
                branches = (again, result) if isinstance(node.op, ast.Or) else (result, again)
                result = ast.IfExp(_truth(first), *branches)
        return result

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        """Monty makes a list at once, which never ends on an endless source and can be read twice."""
        if any(isinstance(inner, ast.NamedExpr) for inner in ast.walk(node)):
            raise NotImplementedError("the sandbox does not support := inside a generator expression")
        self.generic_visit(node)
        result, nested = node.elt, False
        for loop in reversed(node.generators):
            one = ast.comprehension(loop.target, _expression("[_exact_item]"), loop.ifs, 0)
            parts = ast.ListComp(result, [one])
            step = _expression("lambda _exact_item: 0")
            assert isinstance(step, ast.Lambda)
            step.body = _call("lazily", parts, _expression("iter")) if nested else parts
            result, nested = _call("lazily", loop.iter, step), True
        return result

    def visit_JoinedStr(self, node: ast.JoinedStr, printed: bool = False) -> ast.expr:
        parts = [self._field(part, printed) if isinstance(part, ast.FormattedValue) else part for part in node.values]
        return ast.Call(_expression("''.join"), [ast.List(parts)], [])

    def _field(self, node: ast.FormattedValue, printed: bool) -> ast.expr:
        value = self._rewritten(node.value)
        if conversion := _CONVERSIONS.get(node.conversion):
            value = ast.Call(_expression(f"'{{{conversion}}}'.format"), [value], [])
        if node.format_spec:
            return _call("format", value, self._rewritten(node.format_spec))
        return _call("format", _call("shown", value) if printed else value)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name in _READ_TO_THE_END and node.args and isinstance(first := node.args[0], ast.GeneratorExp):
            node.args[0] = ast.ListComp(first.elt, first.generators)
        if isinstance(node.func, ast.Attribute) and node.func.attr not in _REPLACED:
            self.generic_visit(node.func)
        else:
            node.func = self._rewritten(node.func)
        node.args = [self._printed(arg) if name == "print" else self._rewritten(arg) for arg in node.args]
        for keyword in node.keywords:
            self.generic_visit(keyword)
        match name, node.args:
            case "any" | "all", [ast.Call(ast.Attribute(_, "lazily"), parts)]:
                return _call(f"{name}_of", *parts)
        return node

    def _printed(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.JoinedStr):
            return self.visit_JoinedStr(node, printed=True)
        return self._rewritten(node) if isinstance(node, ast.Starred) else _call("shown", self._rewritten(node))

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and node.attr in _REPLACED | _BUILT_IN_METHODS:
            call = _expression(f"lambda owner, *args, **named: owner.{node.attr}(*args, **named)")
            return _call("attribute", node.value, ast.Constant(node.attr), call)
        return node

    def visit_Delete(self, node: ast.Delete) -> ast.stmt:
        self.generic_visit(node)
        items = [target for target in node.targets if isinstance(target, ast.Subscript)]
        if len(items) < len(node.targets) or any(isinstance(item.slice, ast.Slice) for item in items):
            return node
        return ast.Expr(ast.List([_call("delete", item.value, item.slice) for item in items]))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name.startswith("__") and node.name.endswith("__") and node.name not in _SPECIAL_METHODS:
            raise NotImplementedError(f"the sandbox does not support {node.name}")
        return self.generic_visit(node)

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        node.names = [
            alias if stand_in(alias.name) == alias.name else ast.alias(stand_in(alias.name), alias.asname or alias.name)
            for alias in node.names
        ]
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        node.module = node.module and stand_in(node.module)
        return node
