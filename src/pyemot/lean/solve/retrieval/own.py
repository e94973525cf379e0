"""Finds a project's own theorems. They are read from its sources, so it need not be built, nor even compile."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.solve.retrieval.lemmas import Lemma, terms_of
from pyemot.lean.tasks import declarations, formats, holes, lexer, places, projects
from pyemot.lean.tasks.choosing import full_name

_LEAST_SHARE = 1 / 2
"""Of a query's terms, what a theorem must have to stand before the library's."""
_CAPITAL = re.compile("(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True)
class OwnLemma(Lemma):
    place: str
    has_sorry: bool


def own_lemmas(root: Path, query: str, limit: int) -> list[Lemma]:
    wanted = set(terms_of(query))
    scored = []
    for lemma in (lemma for file in sorted(projects.sources(root)) for lemma in _theorems(root, file)):
        named = wanted & _terms(lemma.name)
        found = named | (wanted & _terms(lemma.statement))
        if found and len(found) >= _LEAST_SHARE * len(wanted):
            scored.append((len(found) + len(named), lemma))
    return [lemma for _, lemma in sorted(scored, key=lambda pair: -pair[0])[:limit]]


def _terms(text: str) -> set[str]:
    """`toList` answers to itself, and to `list`."""
    return {*terms_of(text), *terms_of(_CAPITAL.sub(" ", text))}


def _theorems(root: Path, file: Path) -> Iterator[OwnLemma]:
    source = ""
    with suppress(InputError):
        source = formats.read(file)
    for command in lexer.commands(source):
        is_private = "private" in lexer.words(source[command.start : command.keyword_at])
        if command.keyword in lexer.THEOREMS and command.name and not is_private:
            text = source[command.keyword_at : command.end]
            place = f"{file.relative_to(root)}:{places.line_of(source, command.keyword_at)}"
            yield OwnLemma(full_name(source, command.start), declarations.signature(text), place, holes.has_holes(text))
