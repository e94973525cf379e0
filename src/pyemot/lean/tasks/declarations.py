"""Declarations as text, one at a time: their names, and making those of several authors fit one file."""

from collections.abc import Mapping, Sequence
from itertools import count

from pyemot.lean.tasks import lexer

_NAMED = lexer.THEOREMS | lexer.DEFINITIONS | {"inductive", "structure"}


def split(text: str) -> list[str]:
    """A text's commands. Whatever precedes the first stays with it."""
    starts = [0, *(command.start for command in lexer.commands(text)[1:])]
    pieces = (text[start:end].strip() for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]


def name_of(command: str) -> str:
    """Empty for a command that declares nothing by name."""
    return next((found.name for found in lexer.commands(command) if found.keyword in _NAMED), "")


def reconcile(commands: Sequence[str], taken: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The commands under names that are free or `taken` by the very same text, and the names that changed."""
    own = {name_of(command) for command in commands}
    names: dict[str, str] = {}
    for command in commands:
        if name := name_of(command):
            for option in (name if number == 1 else f"{name}_{number}" for number in count(1)):
                text = lexer.rename(command, names | {name: option})
                if taken.get(option, text) == text and (option == name or option not in own):
                    break
            if option != name:
                names[name] = option
    return [lexer.rename(command, names) for command in commands], names


def private(command: str) -> str:
    """A theorem that no other module sees, and so clashes with nothing there."""
    found = lexer.commands(command)
    if not found or found[0].keyword not in lexer.THEOREMS:
        return command
    lead, rest = command[: found[0].keyword_at], command[found[0].keyword_at :]
    return command if lexer.words(lead) & {"private", "protected", "public", "nonrec"} else f"{lead}private {rest}"
