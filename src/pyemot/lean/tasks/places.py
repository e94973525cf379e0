"""Where things stand in a Lean text: the declaration around a position, and the room that a hole has."""

from bisect import bisect_right
from itertools import takewhile

from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.lexer import Command

_SCOPES = ("namespace", "section", "end", "open", "variable")
_BULLETS = ("·", ". ")
_BEFORE_A_TERM = ("(", "⟨", ",", ":=", "=>")
_TAKE_A_LIST = frozenset({"exists", "use", "cases", "rcases", "obtain", "induction", "generalize"})


def line_of(source: str, position: int) -> int:
    return source.count("\n", 0, position) + 1


def owner(source: str, position: int) -> Command:
    """The command that holds a position. Whatever precedes the first one counts as a command with no keyword."""
    commands = lexer.commands(source)
    before = bisect_right(commands, position, key=lambda command: command.start)
    return commands[before - 1] if before else Command("", "", 0, commands[0].start if commands else len(source), 0)


def tokens_between(source: str, start: int, end: int) -> list[lexer.Token]:
    """`start` must be where a token or a command starts."""
    return [token for token in takewhile(lambda t: t.start < end, lexer.scan(source, start)) if token.kind != "comment"]


def open_scopes(source: str, position: int) -> list[str]:
    """The name of each scope that is open at a position, outermost first. A namespace's starts with a dot."""
    scopes: list[str] = []
    for command in lexer.commands(source):
        if command.start < position and command.keyword in ("namespace", "section", "mutual", "end"):
            line = source[command.keyword_at : command.end].partition("\n")[0]
            parts = (command.name if command.name in line.split() else "").split(".")
            if command.keyword == "end":
                del scopes[-len(parts) :]
            else:
                scopes += [f".{part}" if command.keyword == "namespace" else part for part in parts]
    return scopes


def namespace(source: str, position: int) -> str:
    """What Lean puts before the name of a declaration at a position, with its last dot."""
    return "".join(f"{scope[1:]}." for scope in open_scopes(source, position) if scope.startswith("."))


def extent(source: str, position: int) -> tuple[int, int]:
    """Where the command at a position starts and ends, or the `mutual` block that it is in."""
    commands, own = lexer.commands(source), owner(source, position)
    edges = [command for command in commands if command.keyword in ("mutual", "end")]
    before = [edge for edge in edges if edge.start < own.start]
    if before and before[-1].keyword == "mutual":
        return before[-1].start, next((edge.end for edge in edges if edge.start > own.start), len(source))
    return own.start, own.end


def above(source: str, position: int) -> int:
    """Where a new command goes to precede the one at a position, with its comments, attributes and `… in`."""
    start = _with_comments(source, extent(source, position)[0])
    earlier = tokens_between(source, owner(source, start - 1).start, start)
    if not earlier or earlier[-1].text != "in":
        return start
    start = earlier[-1].start - lexer.column(source, earlier[-1].start)
    prefix = [command for command in lexer.commands(source) if command.keyword_at == start]
    return _with_comments(source, prefix[0].start if prefix else start)


def _with_comments(source: str, start: int) -> int:
    start -= lexer.column(source, start)
    while start and source[(line := source.rfind("\n", 0, start - 1) + 1) : start].startswith("-- "):
        start = line
    return start


def scope(source: str, position: int) -> int:
    """A number that two positions share only if names mean the same at both."""
    return sum(command.keyword in _SCOPES and command.start < position for command in lexer.commands(source))


def ends_block(source: str, start: int, end: int) -> bool:
    """Whether a hole may go on over further lines that are indented only a little more than its own."""
    line = source[start - lexer.column(source, start) : start]
    words = [token.text for token in lexer.tokens(line)]
    depth = sum((word in lexer.OPENERS) - (word in lexer.CLOSERS) for word in words)
    if depth > 0 or line.lstrip().startswith(_BULLETS) or "calc" in words or ("=>" in words and ":=" in words):
        return False
    following = _next_token(source, end)
    if following is None:
        return True
    indent = len(line) - len(line.lstrip())
    return lexer.starts_line(source, following.start) and lexer.column(source, following.start) <= indent


def is_delimited(source: str, start: int, end: int) -> bool:
    """Whether a term in a hole needs no parentheses of its own."""
    following = _next_token(source, end)
    is_closed = (following is not None and following.text in lexer.CLOSERS) or ends_block(source, start, end)
    return is_closed and source[start - lexer.column(source, start) : start].rstrip().endswith(_BEFORE_A_TERM)


def would_run_on(source: str, end: int, tactics: str) -> bool:
    """Whether tactics in a hole could take what follows it on its line for a part of their own."""
    following = _next_token(source, end)
    if following is None or following.text in lexer.CLOSERS or lexer.starts_line(source, following.start):
        return False
    words = {token.text for token in lexer.tokens(tactics)}
    return "\n" in tactics or bool(words & (_TAKE_A_LIST if following.text == "," else {"<;>", "|", "by"}))


def _next_token(source: str, position: int) -> lexer.Token | None:
    return next((token for token in lexer.scan(source, position) if token.kind != "comment"), None)
