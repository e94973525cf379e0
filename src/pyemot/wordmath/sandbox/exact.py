"""Rewrites a program so that its arithmetic is exact.

The sandbox has no `fractions`, and its classes cannot be ordered. So decimals, division, powers and comparisons become
calls into `prelude.monty`, which runs in the sandbox too.
"""

import ast
import math
import statistics
from fractions import Fraction

_OPERATORS = {ast.Div: "_divide", ast.Pow: "_power"}
_ORDERINGS = {ast.Lt: "_less", ast.LtE: "_at_most", ast.Gt: "_greater", ast.GtE: "_at_least"}
_NUMERIC = {"math": dir(math), "statistics": dir(statistics)}
_FUNCTIONS = {"float": "_float", "Decimal": "Fraction"}


def make_exact(source: str) -> str:
    """Raises `SyntaxError`. A final bare expression is printed, as a notebook would show it."""
    tree = ast.parse(source)
    prints = any(isinstance(node, ast.Name) and node.id == "print" for node in ast.walk(tree))
    if not prints and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        last.value = _call("print", last.value)
    return ast.unparse(ast.fix_missing_locations(_Exact(source).visit(tree)))


def literal_value(source: str, node: ast.Constant) -> Fraction | None:
    """A number as it was written, before Python rounded it to binary."""
    if type(node.value) is int:
        return Fraction(node.value)
    if type(node.value) is float and 1e-300 < abs(node.value) < 1e300:
        return Fraction((ast.get_source_segment(source, node) or "").replace("_", "") or repr(node.value))
    return Fraction(0) if type(node.value) is float and node.value == 0 else None


def _call(function: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(function, ast.Load()), list(args), [])


def _redirect(call: ast.Call, module: str, name: str) -> None:
    call.func, call.args = ast.Name(f"_call_{module}"), [ast.Constant(name), call.func, *call.args]


class _Exact(ast.NodeTransformer):
    def __init__(self, source: str) -> None:
        self._source = source
        self._modules: dict[str, str] = {}
        self._imported: dict[str, tuple[str, str]] = {}

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if type(node.value) is float and (value := literal_value(self._source, node)) is not None:
            return _call("_ratio", ast.Constant(value.numerator), ast.Constant(value.denominator))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _call(_OPERATORS[type(node.op)], node.left, node.right) if type(node.op) in _OPERATORS else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if type(node.op) in _OPERATORS:
            return ast.Assign([node.target], _call(_OPERATORS[type(node.op)], node.target, node.value))
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        links: list[ast.expr] = [
            _call(_ORDERINGS[type(op)], left, right) if type(op) in _ORDERINGS else ast.Compare(left, [op], [right])
            for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        ]
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.format_spec is None:
            return node
        return ast.FormattedValue(_call("format", node.value, node.format_spec), -1, None)

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        self._modules |= {alias.asname or alias.name: alias.name for alias in node.names}
        node.names = [alias for alias in node.names if alias.name != "fractions"]
        return node if node.names else ast.Pass()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        for alias in node.names:
            if node.module in _NUMERIC:
                names = _NUMERIC[node.module] if alias.name == "*" else [alias.name]
                self._imported |= {alias.asname or name: (node.module, name) for name in names}
        if node.module == "fractions":
            return ast.Assign([ast.Name(node.names[0].asname or "Fraction")], ast.Name("Fraction"))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr in ("numerator", "denominator"):
            return ast.Subscript(_call("_pair", node.value), ast.Constant(int(node.attr == "denominator")))
        if isinstance(node.value, ast.Name) and self._modules.get(node.value.id) == "fractions":
            return ast.Name(node.attr)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node.func:
            case ast.Attribute(ast.Name(module), name) if self._modules.get(module) in _NUMERIC:
                _redirect(node, self._modules[module], name)
            case ast.Name(name) if name in self._imported:
                _redirect(node, *self._imported[name])
            case ast.Name("pow") if len(node.args) == 2:
                node.func = ast.Name("_power")
            case ast.Name(name) if name in _FUNCTIONS:
                node.func = ast.Name(_FUNCTIONS[name])
            case ast.Attribute(items, "sort"):
                node.func, node.args = ast.Name("_sort_in_place"), [items]
            case ast.Attribute(number, "limit_denominator"):
                return _call("Fraction", number)
            case ast.Attribute(_, "format"):
                node.args = [a if isinstance(a, ast.Starred) else _call("_inexact", a) for a in node.args]
        return node
