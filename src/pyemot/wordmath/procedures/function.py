"""A procedure's function, and a call of it."""

import ast
import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from pyemot.wordmath.computing import constants

UNPARSED = (SyntaxError, ValueError, RecursionError, MemoryError)
_ARITHMETIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.List, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


@dataclass(frozen=True)
class Function:
    """The first paragraph of `doc` says when it applies. A parameter with a default need not come from the question."""

    source: str
    name: str
    parameters: tuple[str, ...]
    defaults: Mapping[str, str]
    doc: str
    body: tuple[ast.stmt, ...]

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    @property
    def required(self) -> tuple[str, ...]:
        return tuple(name for name in self.parameters if name not in self.defaults)

    def structure(self) -> tuple[str, list[str]]:
        """What it computes, whatever it calls things and whichever steps it names, and its parameters in that order."""
        steps: dict[str, str] = {}
        met: list[str] = []
        stored = (node for each in self.body for node in ast.walk(each) if isinstance(node, ast.Name))
        own = {*self.parameters, *(node.id for node in stored if isinstance(node.ctx, ast.Store))}

        def shape(node: object) -> str:
            match node:
                case ast.Assign([ast.Name(name)], value) if node in self.body:
                    steps[name] = shape(value)
                    return ""
                case ast.Name(name) if name in own:
                    met.extend({name} - {*met, *steps})
                    return steps.get(name) or f"#{met.index(name)}"
                case ast.AST():
                    parts = "".join(shape(value) for _, value in ast.iter_fields(node))
                    return hashlib.sha256(f"{type(node).__name__}{parts}".encode()).hexdigest()
            return "".join(map(shape, node)) if isinstance(node, list | tuple) else repr(node)

        return shape(self.body), [name for name in dict.fromkeys([*met, *self.parameters]) if name in self.parameters]


@dataclass(frozen=True)
class Call:
    """Each argument is the text of a number, of arithmetic on numbers, or of a list of those."""

    function: Function
    arguments: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self.function.name}({', '.join(f'{name}={text}' for name, text in self.arguments.items())})"

    @property
    def program(self) -> str:
        return f"{self.function.source}\n\nanswer = {self}"

    def numbers(self) -> list[Fraction] | None:
        """The required arguments, if each is one plain number and the others are left as they are."""
        with suppress(ValueError, KeyError, ZeroDivisionError):
            if all(self.arguments.get(name, text) == text for name, text in self.function.defaults.items()):
                return [Fraction(self.arguments[name]) for name in self.function.required]
        return None

    def of(self, other: Function) -> "Call | None":
        """The same call of another function, if that has the same structure."""
        (mine, names), (theirs, places) = self.function.structure(), other.structure()
        if mine != theirs or len(names) != len(places):
            return None
        given = dict(zip(places, map({**self.function.defaults, **self.arguments}.__getitem__, names), strict=True))
        return Call(other, {name: given[name] for name in other.parameters})


@lru_cache(maxsize=1024)
def read_function(source: str) -> Function | None:
    """None unless the text is one `def` with plain parameters."""
    with suppress(*UNPARSED):
        match ast.parse(source).body:
            case [ast.FunctionDef(name, ast.arguments([], [_, *_] as names, None, [], _, None, given), body) as node]:
                parameters, doc = tuple(each.arg for each in names), ast.get_docstring(node)
                defaults = dict(zip(parameters[len(names) - len(given) :], map(ast.unparse, given), strict=True))
                if all(map(is_arithmetic, given)):
                    return Function(source, name, parameters, defaults, doc or "", tuple(body[doc is not None :]))
    return None


def read_call(text: str, function: Function) -> Call | None:
    """None unless it gives each required parameter once, and nothing but numbers."""
    with suppress(*UNPARSED):
        match ast.parse(text.strip(), mode="eval").body:
            case ast.Call(ast.Name(function.name), placed, named):
                given = dict(zip(function.parameters, placed, strict=False)) | {k.arg: k.value for k in named if k.arg}
                is_whole = set(function.required) <= given.keys() <= set(function.parameters)
                if is_whole and len(given) == len(placed) + len(named) and all(map(is_arithmetic, given.values())):
                    return Call(
                        function, {name: ast.unparse(given[name]) for name in function.parameters if name in given}
                    )
    return None


def is_arithmetic(node: ast.AST) -> bool:
    texts = (each for each in ast.walk(node) if isinstance(each, ast.Constant) and type(each.value) not in (int, float))
    return all(isinstance(each, _ARITHMETIC) for each in ast.walk(node)) and not any(texts)


def literals(*nodes: ast.AST) -> set[Fraction]:
    found = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Constant))
    return {value for each in found if not isinstance(each.value, str) for value in constants(each)}
