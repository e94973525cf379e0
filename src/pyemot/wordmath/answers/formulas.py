"""Hands a formula to sympy's parser, in the sandbox. All that is done here is to spell it as sympy does."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pyemot.wordmath.answers.values import Formula, Number, from_algebra
from pyemot.wordmath.sandbox import runner

_LONGEST = 300  # characters
_FUNCTIONS = r"sqrt|cbrt|(?:arc|a)?(?:sin|cos|tan)h?|sec|csc|cot|exp|ln|log|abs|floor|binomial|factorial|pi"
_TOKEN = re.compile(rf"{_FUNCTIONS}|\d*\.\d+|\d+|[^\W\d_](?:_\w+)?|\S")
_WORD = re.compile(r"(?![a-cx-z]{3}\b)[^\W\d_]{3}|\b(?:or|to|in|of|by|at|is|on|as|if|no|am|pm)\b")


def spelt(text: str) -> str | None:
    """None for what is plainly no formula. A variable is one letter, and `n2` is a square that lost its raising."""
    text = re.sub(r"\broot\b", "√", text).replace("π", " pi ").strip()
    if len(text) > _LONGEST or re.search(r"[\d.] +[\d.]|[^\w\s.+*/^()!√|=-]|__|\de\d", text):
        return None
    if _WORD.search(re.sub(_FUNCTIONS, " ", text)):
        return None
    text = re.sub(r"√ ?(\d*\.?\d+|pi|[^\W\d])", r"√(\1)", re.sub(r"\|([^|]+)\|", r"abs(\1)", text))
    text = re.sub(r"(?<![a-z_])([a-z])([2-9])(?![\d.])", r"\1^\2", text.replace("√", " sqrt"))
    return " ".join(token.lstrip("0") or "0" if token.isdecimal() else token for token in _TOKEN.findall(text))


@lru_cache(maxsize=4096)
def read(text: str) -> Number | Formula | None:
    """The constant of an indefinite integral is shown, and not compared."""
    code = spelt(re.sub(r"^(?!.*(?<![a-z])[ab](?![a-z]))([^=]*x[^=]*?) ?\+ ?[Cc]$", r"\1", text))
    is_word = text.isalpha() and "π" not in text
    if code and not is_word and re.search(r"[-+*/^!=(]|pi|\w \w", code) and (data := runner.algebra("read", code)):
        with suppress(KeyError, ValueError):
            value = from_algebra(data)
            if isinstance(value, Formula):
                return replace(value, text=text)
            if value.inexact:
                return replace(value, reducible=_radicands(text) != _radicands(value.text))
            return replace(value, text=text.replace("*", "×"), form="calculation")
    return None


def _radicands(text: str) -> list[str]:
    return sorted(re.findall(r"(?:√|sqrt|root)[ (]*(\d+)", text))
