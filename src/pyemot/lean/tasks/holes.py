"""Finds the holes of a Lean text: `sorry`, `admit`, and the lab's `{{code}}` and `{{proof}}`."""

import re
from collections.abc import Sequence

from pyemot.errors import InputError
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.lexer import Command, Token
from pyemot.lean.tasks.task import Hole, Kind

MOST_HOLES = 1000
PLACEHOLDERS = frozenset({"{{code}}", "{{proof}}"})
_HOLES = PLACEHOLDERS | {"sorry", "admit"}
_RULES = frozenset({"macro", "macro_rules", "notation", "elab", "syntax"})
_OPENS_TACTICS = frozenset({"by", "decreasing_by"})
_BEFORE_A_BLOCK = _OPENS_TACTICS | {"·", ".", "=>"}
_BEFORE_A_TACTIC = _BEFORE_A_BLOCK | {";", "<;>", "all_goals", "any_goals", "try", "repeat", "first", "|"}
_BEFORE_A_TERM = frozenset({":=", "exact", "from", ",", "⟨", "apply", "refine"})
_AFTER_A_BODY = frozenset({"termination_by", "decreasing_by", "where"})
_HELPERS_MARK = re.compile(r"^[ \t]*-- (?:</vc-helpers>|!benchmark @end code_aux)", re.MULTILINE)
_LEMMAS_MARK = re.compile(r"^[ \t]*-- !benchmark @end proof_aux", re.MULTILINE)


def has_holes(source: str) -> bool:
    return bool(_hole_tokens(source))


def positions(source: str) -> list[int]:
    """Where the holes are, even in a text that is no task."""
    return [token.start for token in _hole_tokens(source)]


def find_holes(source: str) -> tuple[Hole, ...]:
    """The holes in file order, with one place for helpers and one for lemmas."""
    found = _hole_tokens(source)
    if len(found) > MOST_HOLES:
        raise InputError(f"There are more than {MOST_HOLES:,} holes. Split the file.")
    holes: list[Hole] = []
    for token in found:
        owner, line = places.owner(source, token.start), places.line_of(source, token.start)
        if owner.keyword.startswith("#") and places.line_of(source, owner.keyword_at) == line:
            raise InputError(f"The {token.text} on line {line} is not inside a definition or a theorem.")
        inside = places.tokens_between(source, min(owner.keyword_at, token.start), owner.end)
        holes.append(_hole(source, owner, inside, inside.index(token)))
    if not holes:
        raise InputError("There is nothing to fill: no sorry, {{code}} or {{proof}} stands outside the comments.")
    return with_places(source, holes)


def with_places(source: str, gaps: Sequence[Hole]) -> tuple[Hole, ...]:
    """The gaps, with a place for helpers before the first, and one for lemmas before the first theorem."""
    owners = [places.owner(source, gap.start) for gap in gaps]
    theorem = next((owner for owner in owners if owner.keyword in lexer.THEOREMS), owners[0])
    helpers = _place("helpers", _HELPERS_MARK, source, owners[0])
    lemmas = _place("lemmas", _LEMMAS_MARK, source, theorem)
    return tuple(sorted([helpers, lemmas, *gaps], key=lambda hole: hole.start))


def is_whole_body(source: str, hole: Hole) -> bool:
    stream = lexer.tokens(source[places.owner(source, hole.start).keyword_at : hole.start])
    words = [token.text for token in stream]
    return (
        not hole.nested
        and words.count(":=") == 1
        and words[words.index(":=") :] in ([":="], [":=", "by"])
        and "where" not in words
    )


def _hole_tokens(source: str) -> list[Token]:
    """A `sorry` that a macro or a notation expands to is no hole."""
    found = [token for token in lexer.tokens(source) if token.text in _HOLES]
    rules = [command for command in lexer.commands(source) if command.keyword in _RULES] if found else []
    return [token for token in found if not any(rule.start <= token.start < rule.end for rule in rules)]


def _hole(source: str, owner: Command, stream: list[Token], at: int) -> Hole:
    token, before = stream[at], stream[at - 1]
    body = body_start(source, stream)
    if body == len(stream) or owner.keyword not in lexer.THEOREMS | lexer.DEFINITIONS:
        # As a rule this is a typo, which Lean can explain and we cannot.
        return Hole("proof", token.start, token.end, owner.name, nested=True)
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


def _place(kind: Kind, mark: re.Pattern[str], source: str, owner: Command) -> Hole:
    """The section that the task sets aside before `owner`, or else the line where `owner` starts."""
    if found := mark.search(source, 0, owner.start):
        return Hole(kind, found.start(), found.start())
    start = places.above(source, owner.start)
    return Hole(kind, start, start, marked=False)
