"""Finds the holes of a Lean text: `sorry`, `admit`, and the lab's `{{code}}` and `{{proof}}`."""

import re

from pyemot.errors import InputError
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.lexer import Command, Token
from pyemot.lean.tasks.task import Hole, Kind

MOST_HOLES = 100
PLACEHOLDERS = frozenset({"{{code}}", "{{proof}}"})
_HOLES = PLACEHOLDERS | {"sorry", "admit"}
_OPENS_TACTICS = frozenset({"by", "decreasing_by"})
_BEFORE_A_BLOCK = _OPENS_TACTICS | {"·", ".", "=>"}
_BEFORE_A_TACTIC = _BEFORE_A_BLOCK | {";", "<;>", "all_goals", "any_goals", "try", "repeat", "first", "|"}
_BEFORE_A_TERM = frozenset({":=", "exact", "from", ",", "⟨", "apply", "refine"})
_AFTER_A_BODY = frozenset({"termination_by", "decreasing_by", "where"})
_HELPERS_MARK = re.compile(r"^[ \t]*-- (?:</vc-helpers>|!benchmark @end code_aux)", re.MULTILINE)
_LEMMAS_MARK = re.compile(r"^[ \t]*-- !benchmark @end proof_aux", re.MULTILINE)


def has_holes(source: str) -> bool:
    return any(token.text in _HOLES for token in lexer.tokens(source))


def find_holes(source: str) -> tuple[Hole, ...]:
    """The holes in file order, with one place for helpers and one for lemmas."""
    commands = lexer.commands(source)
    stream = lexer.tokens(source)
    if sum(token.text in _HOLES for token in stream) > MOST_HOLES:
        raise InputError(f"There are more than {MOST_HOLES} holes. Split the file.")
    holes: list[Hole] = []
    owners: list[Command] = []
    for token in stream:
        if token.text not in _HOLES:
            continue
        owner = next((command for command in commands if command.start <= token.start < command.end), None)
        if owner is None or owner.keyword not in lexer.THEOREMS | lexer.DEFINITIONS:
            line = source.count("\n", 0, token.start) + 1
            raise InputError(f"The {token.text} on line {line} is not inside a definition or a theorem.")
        inside = [other for other in stream if owner.keyword_at <= other.start < owner.end]
        holes.append(_hole(source, owner, inside, inside.index(token)))
        owners.append(owner)
    if not holes:
        raise InputError("There is nothing to fill: no sorry, {{code}} or {{proof}} stands outside the comments.")
    theorem = next((owner for owner in owners if owner.keyword in lexer.THEOREMS), owners[0])
    helpers = _place("helpers", _HELPERS_MARK, source, commands, owners[0])
    lemmas = _place("lemmas", _LEMMAS_MARK, source, commands, theorem)
    return tuple(sorted([helpers, lemmas, *holes], key=lambda hole: hole.start))


def _hole(source: str, owner: Command, stream: list[Token], at: int) -> Hole:
    token, before = stream[at], stream[at - 1]
    body = body_start(source, stream)
    if at <= body:
        raise InputError(f"The statement of {owner.name or 'a declaration'} has a hole. Only bodies and proofs may.")
    own_line = lexer.starts_line(source, token.start)
    tactic = token.text == "admit" or _expects_tactic(source, stream[body:at], own_line)
    last = at + 1 == len(stream) or stream[at + 1].text in _AFTER_A_BODY
    whole = last and [other.text for other in stream[body:at]] in ([":="], [":=", "by"])
    is_code = owner.keyword in lexer.DEFINITIONS and (whole or not tactic)
    kind: Kind = "code" if token.text == "{{code}}" or (is_code and token.text != "{{proof}}") else "proof"
    if tactic:
        nested = not own_line and before.text not in _BEFORE_A_BLOCK
    else:
        ends_line = last or lexer.starts_line(source, stream[at + 1].start)
        nested = not (whole or token.text in PLACEHOLDERS or (last and before.text in (":=", "=>") and ends_line))
    return Hole(kind, token.start, token.end, owner.name, tactic, nested)


def body_start(source: str, stream: list[Token]) -> int:
    """The index of the `:=`, `|` or `where` that ends a declaration's signature."""
    depth = bindings = 0
    matching = False
    for index, token in enumerate(stream):
        depth += (token.text in lexer.OPENERS) - (token.text in lexer.CLOSERS)
        if depth > 0:
            continue
        matching = matching or token.text == "match"
        if token.text in ("let", "have", "letI", "haveI"):
            bindings += 1
        elif token.text == ":=" and bindings:
            bindings -= 1
        elif token.text in (":=", "where") or (token.text == "|" and not matching and _is_arm(source, token)):
            return index
    return len(stream)


def _is_arm(source: str, bar: Token) -> bool:
    """Tell an alternative of a definition by cases from the bar of an absolute value."""
    return source[bar.end : bar.end + 1] == " " and source[bar.start - 1].isspace()


def _expects_tactic(source: str, body: list[Token], own_line: bool) -> bool:
    in_tactics = [False]
    for token in body:
        if token.text in lexer.OPENERS:
            in_tactics.append(False)
        elif token.text in lexer.CLOSERS and len(in_tactics) > 1:
            in_tactics.pop()
        elif token.text in _OPENS_TACTICS:
            in_tactics[-1] = True
    last = body[-1]
    if not in_tactics[-1] or last.text in _BEFORE_A_TERM:
        return False
    if last.text == "=>":
        line = source[last.start - lexer.column(source, last.start) : last.start]
        return "fun" not in lexer.words(line) and "λ" not in line
    return own_line or last.text in _BEFORE_A_TACTIC


def _place(kind: Kind, mark: re.Pattern[str], source: str, commands: list[Command], owner: Command) -> Hole:
    """The section that the task sets aside before `owner`, or else the line where `owner` starts."""
    if found := mark.search(source, 0, owner.start):
        return Hole(kind, found.start(), found.start())
    start = owner.start
    for command in reversed([command for command in commands if command.start < owner.start]):
        if command.keyword == "mutual":
            start = command.start
        if command.keyword in ("mutual", "end"):
            break
    start -= lexer.column(source, start)
    while start and source[(above := source.rfind("\n", 0, start - 1) + 1) : start].startswith("-- "):
        start = above
    return Hole(kind, start, start, marked=False)
