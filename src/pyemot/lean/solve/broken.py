"""Makes a hole of each proof that fails. The hole spans the old proof, which stays where nothing replaces it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from pyemot.errors import InputError
from pyemot.lean.runtime.verdict import Message
from pyemot.lean.tasks import holes, lexer, places
from pyemot.lean.tasks.lexer import Command, Token
from pyemot.lean.tasks.task import Hole, Task

_CLAUSES = ("termination_by", "decreasing_by", "where")


def with_broken(task: Task, errors: Sequence[Message]) -> Task:
    """Raises `InputError` for an error outside a proof, since no statement or definition is ever changed."""
    source = task.source
    failing: dict[Command, list[Message]] = {}
    for error in errors:
        failing.setdefault(blamed(source, error), []).append(error)
    broken = [hole for command, own in failing.items() for hole in _holes_for(source, command, own)]
    kept = [gap for gap in task.gaps if not any(hole.start <= gap.start < hole.end for hole in broken)]
    gaps = sorted([*kept, *broken], key=lambda hole: hole.start)
    return replace(task, holes=holes.with_places(source, gaps) if gaps else ())


def blamed(source: str, error: Message) -> Command:
    """A proof that stops short is reported at the command that follows it."""
    is_short = error.text.startswith("unexpected") and places.owner(source, error.start).keyword_at >= error.start
    return places.owner(source, error.start - is_short)


def _holes_for(source: str, command: Command, errors: list[Message]) -> list[Hole]:
    stream = places.tokens_between(source, command.keyword_at, command.end)
    body = holes.body_start(source, stream)
    is_theorem = command.keyword in lexer.THEOREMS and body + 1 < len(stream)
    # Some errors of a proof, such as one of termination, are reported at the theorem's name.
    outside = [error for error in errors if not is_theorem or stream[1].end < error.start < stream[body].start]
    if outside:
        raise InputError(f"Line {outside[0].line} fails, and is not in a theorem's proof: {outside[0].text}")
    parts = _parts(source, stream[body:])
    hit = [part for part in parts if any(part[0].start <= error.start <= part[-1].end for error in errors)]
    is_covered = all(any(part[0].start <= error.start <= part[-1].end for part in hit) for error in errors)
    if not is_covered or not all(part[1:] for part in hit):
        hit = [stream[body:]]
    return [_hole(command, part) for part in hit]


def _parts(source: str, value: list[Token]) -> list[list[Token]]:
    """A proof's main body or its cases, and its `decreasing_by`. Each starts with the token that leads into it."""
    margin = lexer.column(source, value[0].start) if value[0].text == "|" else -1

    def is_edge(token: Token) -> bool:
        is_case = token.text == "|" and lexer.column(source, token.start) == margin
        return is_case or (token.text in _CLAUSES and lexer.starts_line(source, token.start))

    edges = [0, *(index for index, token in enumerate(value) if index and is_edge(token)), len(value)]
    parts = []
    for part in (value[start:end] for start, end in itertools.pairwise(edges)):
        arrows = [index for index, token in enumerate(part) if token.text == "=>"]
        if part[0].text in (":=", "decreasing_by"):
            parts.append(part)
        elif part[0].text == "|" and arrows:
            parts.append(part[arrows[0] :])
    return parts


def _hole(command: Command, part: list[Token]) -> Hole:
    if part[0].text in ("|", "where"):
        return Hole("proof", part[0].start, part[-1].end, command.name)
    opens = 2 if part[1].text == "by" and part[2:] else 1
    is_tactic = part[opens - 1].text in ("by", "decreasing_by")
    return Hole("proof", part[opens].start, part[-1].end, command.name, is_tactic)
