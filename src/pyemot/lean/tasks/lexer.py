"""Just enough of Lean's lexical structure to find holes and declarations.

Nothing here is trusted: the verdict reads every text again with Lean's own parser.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_PART = r"(?:«[^»\n]{0,200}»|(?![λΠΣ])[^\W\d][\w'!?]*)"
_TOKEN = re.compile(
    rf"""(?P<comment>--[^\n]*|/-)
      |(?P<string>r(?P<hashes>\#{{0,9}})".*?(?:"(?P=hashes)|\Z)|"(?:\\.|[^"\\])*"?|(?<![\])])'(?:\\[^'\n]{{1,9}}|\\'|[^'\\\n])')
      |(?P<word>\#?{_PART}(?:\.{_PART})*)
      |(?P<symbol>\{{\{{(?:code|proof)\}}\}}|\d+|:=|=>|<;>|@\[|\S)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile("/-|-/")
_INTERPOLATORS = frozenset({"s!", "m!", "f!", "println!"})
_UP_TO_A_TERM = re.compile(r'(?:\\.|[^"\\{])*["{]?', re.DOTALL)

OPENERS = frozenset({"(", "[", "{", "⟨", "@[", "⦃"})
CLOSERS = frozenset({")", "]", "}", "⟩", "⦄"})
THEOREMS = frozenset({"theorem", "lemma", "example"})
DEFINITIONS = frozenset({"def", "abbrev", "instance", "opaque"})
DECLARATIONS = THEOREMS | DEFINITIONS | {"inductive", "structure", "class", "axiom"}
_MODIFIERS = frozenset(
    {"private", "protected", "public", "noncomputable", "partial", "unsafe", "nonrec", "local", "scoped"}
)
_OTHERS = frozenset(
    {"import", "namespace", "section", "end", "mutual", "variable", "universe", "attribute", "notation", "macro"}
    | {"macro_rules", "syntax", "elab", "infix", "infixl", "infixr", "#guard", "#eval", "#check", "#print", "#exit"}
    | {"#guard_msgs"}
)
_PREFIXES = frozenset({"open", "set_option"})
_LONG = 1000
_LONGEST_LEAD = 60
"""Tokens that may stand before a declaration's keyword."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Command:
    """A top-level command. `start` includes its docstring, attributes and modifiers."""

    keyword: str
    name: str
    start: int
    end: int
    keyword_at: int


_recent: deque[tuple[str, tuple[Command, ...]]] = deque(maxlen=4)


def scan(text: str, position: int = 0) -> Iterator[Token]:
    """Every token, comments included. In `s!"a{x}b"` the braces and `x` are tokens between two strings."""
    last = ""
    in_string: list[bool] = []  # For each open brace.
    while found := _TOKEN.search(text, position):
        start, position = found.span()
        if found[0] == "/-":
            position = _comment_end(text, position)
        if found[0] == "{":
            in_string.append(False)
        opens = last in _INTERPOLATORS and found[0].startswith('"')
        if not opens:
            yield Token(found.lastgroup or "symbol", text[start:position], start, position)
        if opens or (found[0] == "}" and in_string and in_string.pop()):
            piece = _UP_TO_A_TERM.match(text, start + 1)
            assert piece
            start, position, has_term = start + (not opens), piece.end(), piece[0].endswith("{")
            if start < position - has_term:
                yield Token("string", text[start : position - has_term], start, position - has_term)
            if has_term:
                in_string.append(True)
                yield Token("symbol", "{", position - 1, position)
        last = found[0]


def _comment_end(text: str, position: int) -> int:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(text, position):
        depth += 1 if edge[0] == "/-" else -1
        if depth == 0:
            return edge.end()
    return len(text)


def tokens(text: str) -> list[Token]:
    """Every token but the comments."""
    return [token for token in scan(text) if token.kind != "comment"]


def words(text: str) -> set[str]:
    """The identifiers and keywords of a text, and each part of the dotted ones."""
    return set(_words(text))


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    found = {token.text for token in scan(text) if token.kind == "word"}
    return frozenset(found | {part for word in found for part in word.split(".")})


def is_atom(text: str) -> bool:
    """Whether a text is one name or number, or stands in one pair of parentheses."""
    found = list(scan(text))
    if len(found) == 1:
        return found[0].kind == "word" or text.isdigit()
    depths = list(accumulate((token.text in OPENERS) - (token.text in CLOSERS) for token in found))
    return text.startswith("(") and found[-1].text == ")" and depths[-1] == 0 and 0 not in depths[:-1]


def column(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1


def starts_line(text: str, position: int) -> bool:
    while position and text[position - 1] in " \t":
        position -= 1
    return position == 0 or text[position - 1] == "\n"


@lru_cache(maxsize=256)
def commands(text: str) -> tuple[Command, ...]:
    """The commands of a text. Whatever precedes the first one belongs to none.

    The versions of a file mostly begin alike, so a long one is read only from where it leaves a recent one.
    """
    if len(text) < _LONG:
        return _commands_from(text, 0)
    known = max((_shared(text, *each) for each in list(_recent)), key=len, default=())
    found = (*known[:-1], *_commands_from(text, known[-1].start if known else 0))
    _recent.append((text, found))
    return found


def _shared(text: str, other: str, its_own: tuple[Command, ...]) -> tuple[Command, ...]:
    """Those of another text's commands that end, with the whole of the next, before the two differ."""
    count = bisect_left(its_own, True, key=lambda command: not text.startswith(other[: command.end]))
    return its_own[: max(0, count - 1)]


def _commands_from(text: str, position: int) -> tuple[Command, ...]:
    stream = [token for token in scan(text, position) if token.kind != "comment" or token.text.startswith("/--")]
    heads: list[tuple[str, str, int, int]] = []
    for index, token in enumerate(stream):
        if token.text not in DECLARATIONS and token.text not in _OTHERS and token.text not in _PREFIXES:
            continue
        first = _lead(stream, index)
        start, following = stream[first].start, stream[index + 1 : index + 2]
        name = following[0].text if following and following[0].kind == "word" and token.text != "example" else ""
        if token.text in _PREFIXES:
            if text[start - 1 : start] in ("", "\n") and not _is_local(text, stream, index):
                heads.append((token.text, name, start, token.start))
        elif starts_line(text, start):
            heads.append((token.text, name, start, token.start))
    ends = [head[2] for head in heads[1:]] + [len(text)]
    return tuple(
        Command(keyword, name, start, end, at) for (keyword, name, start, at), end in zip(heads, ends, strict=False)
    )


def _is_local(text: str, stream: list[Token], index: int) -> bool:
    """Whether the `open` or `set_option` at `index` applies only to what follows an `in`."""
    line = text[stream[index].start : stream[index].start + 500].partition("\n")[0]
    return "in" in words(line)


def _lead(stream: list[Token], index: int) -> int:
    """The index of the first docstring, attribute, modifier or `… in` that belongs to the keyword at `index`."""
    earliest = max(0, index - _LONGEST_LEAD)
    while index > earliest:
        before = stream[index - 1]
        if before.text in _MODIFIERS or before.kind == "comment":
            index -= 1
        elif before.text == "]" and (opener := _attribute_start(stream, index - 1)) is not None:
            index = opener
        elif before.text == "in" and (prefixes := [i for i in range(index)[-12:] if stream[i].text in _PREFIXES]):
            index = prefixes[-1]
        else:
            break
    return index


def _attribute_start(stream: list[Token], closer: int) -> int | None:
    depth = 0
    for index in range(closer, max(-1, closer - _LONGEST_LEAD), -1):
        depth += (stream[index].text in CLOSERS) - (stream[index].text in OPENERS)
        if depth == 0:
            return index if stream[index].text == "@[" else None
    return None


def split_commands(text: str) -> tuple[str, str]:
    """A term or tactic block, and the commands that follow it."""
    first = next((command.start for command in commands(text) if command.keyword not in _PREFIXES), len(text))
    first -= column(text, first) if first < len(text) else 0
    return text[:first].rstrip(), text[first:].rstrip()


def shift(text: str, by: int) -> str:
    """Move every line after the first right, or left if `by` is negative. Lines inside a string stay."""
    strings = (token for token in scan(text) if token.kind == "string")
    quoted = {string.start + found.start() for string in strings for found in re.finditer("\n", string.text)}

    def moved(line: re.Match[str]) -> str:
        if line.start() in quoted:
            return line[0]
        return "\n" + " " * (len(line[1]) + by)

    return re.sub(r"\n( *)(?=\S)", moved, text)


def rename(text: str, names: Mapping[str, str]) -> str:
    """Replace identifiers, also where they start a dotted name. Fields, strings and comments stay."""
    pieces, position = [], 0
    for token in scan(text):
        is_field = text[token.start - 1 : token.start] == "." and text[token.start - 2 : token.start] != ".."
        if token.kind == "word" and not is_field:
            head = token.text
            while head and head not in names:
                head = head.rpartition(".")[0]
            if head:
                pieces += [text[position : token.start], names[head]]
                position = token.start + len(head)
    return "".join(pieces) + text[position:]
