"""The files in modules/, which run inside the sandbox. `exact_math` stands in for `math`, and so on."""

from importlib import resources
from typing import Any

import pydantic_monty as monty

SOURCES = {
    file.name.removesuffix(".monty"): file.read_text(encoding="utf-8")
    for file in resources.files(__package__).joinpath("modules").iterdir()
}
_INTERNAL = ("builtins", "numbers", "order", "syntax", "text", "types")
SYNTAX = "_exact"  # what a rewritten program calls exact_syntax
PRELUDE = f"import exact_syntax as {SYNTAX}\nfrom exact_builtins import *\nfrom exact_fractions import Fraction"
HALF_TO_EVEN = "from exact_numbers import halves_down\nTrue in halves_down"  # asked once a program has ended


def stand_in(module: str) -> str:
    """The module that a program gets when it imports this one."""
    return f"exact_{module}" if f"exact_{module}" in SOURCES and module not in _INTERNAL else module


def serve(*, name: str, args: tuple[Any, ...], **_: Any) -> object:
    """Answers the interpreter's search for a module from memory, and leaves every other request refused."""
    if name != "Path.read_text" or not str(args[0]).endswith(".py"):
        return monty.NOT_HANDLED
    if source := SOURCES.get(str(args[0]).removeprefix("/").removesuffix(".py")):
        return source
    raise FileNotFoundError(str(args[0]))
