"""Mathlib's symbols for numbers, in a task that has no Mathlib. Lean takes each for a variable, and says nothing."""

from dataclasses import replace
from itertools import pairwise

from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.tasks import imports, lexer

_INSTEAD = {
    "ℕ": "Write `Nat` in its place.",
    "ℤ": "Write `Int` in its place.",
    "ℚ": "Write `Rat` in its place.",
    "ℝ": f"The real numbers need Mathlib. {imports.GET_MATHLIB}",
    "ℂ": f"The complex numbers need Mathlib. {imports.GET_MATHLIB}",
}


def undeclared(checker: Checker) -> tuple[str, ...]:
    """A sentence for each such symbol that neither the task nor its imports declare."""
    source = checker.task.source
    if not (used := lexer.words(source) & _INSTEAD.keys()) or "Mathlib" in imports.imported(source):
        return ()
    return tuple(
        f"`{symbol}` is Mathlib's notation, and is not declared here. Lean takes an unknown name for a variable, "
        f"so it would stand for any type. {_INSTEAD[symbol]}"
        for symbol in _unknown_to_lean(sorted(used - _own(source)), checker)
    )


def _own(source: str) -> set[str]:
    """The names that a text declares, binds, or makes a notation."""
    stream = lexer.tokens(source)
    bound = {token.text for token, following in pairwise(stream) if following.text == ":"}
    quoted = {token.text.strip('" ') for token in stream if token.kind == "string"}
    return bound | quoted | {command.name for command in lexer.commands(source)}


def _unknown_to_lean(symbols: list[str], checker: Checker) -> list[str]:
    if not symbols:
        return []
    source = checker.task.source
    scopes = (each for each in lexer.commands(source) if each.keyword in ("open", "namespace"))
    opening = [source[each.keyword_at : each.end].partition("\n")[0] for each in scopes]
    text = checker.header + "\n".join([*opening, *(f"example := {symbol}" for symbol in symbols)])
    with Checker(checker.workers, replace(checker.task, source=text, holes=()), checker.budget) as probe:
        unknown = [error.text for error in probe.survey().errors if "unknown identifier" in error.text.lower()]
    return [symbol for symbol in symbols if any(symbol in text for text in unknown)]
