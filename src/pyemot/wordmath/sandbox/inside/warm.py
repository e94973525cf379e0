"""Runs once, before the interpreter's state is saved, so that no program waits for a library to load."""

import functools
import importlib
import sys
import types
from typing import Any

_LIBRARIES = "bisect calendar collections csv datetime heapq itertools json random re statistics string _strptime cmath"
_PRACTICE = """
from sympy import *
x, y = symbols("x y")
solve([x + 2 * y - 1, x - y], [x, y]), solve(x**2 - 3), solveset(x**2 > 2, x, Reals), factor(x**2 - 1), nsimplify(0.5)
integrate(x * sin(x)), integrate(exp(-x) / 2, (x, 0, oo)), limit(sin(x) / x, x, 0), summation(x, (x, 1, y))
simplify(sin(x) ** 2 / x + 1), Matrix([[1, 2], [3, 4]]).inv().eigenvals(), latex(x), factorint(91), (x > 1).as_set()
answer = sqrt(2) * x
"""


def prepare() -> None:
    # WebAssembly has no ctypes, and sympy only asks it for the size of a long.
    ctypes: Any = types.ModuleType("ctypes")
    ctypes.c_long, ctypes.sizeof = None, lambda _: 4
    sys.modules["ctypes"] = ctypes
    # The C stack is small here, and the cache that is written in C would use some at each level of a recursion.
    in_python: dict[str, Any] = {"__name__": "functools"}
    in_c, sys.modules["_functools"] = sys.modules["_functools"], None  # type: ignore[assignment]
    exec(functools.__spec__.loader.get_code("functools"), in_python)  # type: ignore[union-attr]
    sys.modules["_functools"] = in_c
    vars(functools)["_lru_cache_wrapper"] = in_python["_lru_cache_wrapper"]

    for name in _LIBRARIES.split():
        importlib.import_module(name)
    from pyemot.wordmath.sandbox.inside import algebra, programs

    if (error := programs.run(_PRACTICE, {}, False).get("error")) or not algebra.read("2 x = sqrt(3)"):
        raise RuntimeError(error)
