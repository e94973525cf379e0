"""Changes that keep a failing step: another name, another order of cases or of their variables, a case more or less."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from pyemot.lean.runtime.verdict import Checker, Message, Verdict
from pyemot.lean.solve.steps.edits import GAP, UNKNOWN, block_end, helped, tried
from pyemot.lean.tasks.inplace import Edit

Near = Callable[[str], Iterable[str]]
"""The names that may stand for one that is unknown."""
_MOST_SWAPS = 3
_MOST_REBINDINGS = 16
_LONGEST_STEP = 1000
_BRANCH = re.compile(r"(?m)^( *)(?:[·.]|\| (\S+)) ")
_BINDING = re.compile(r"(?m)^( *)(?:\| \S+|case \S+|next) ([\w' ]+?) =>")
_IN_A_LIST = re.compile(r"\b(?:simp\w*|grind)(?: only)? \[(?:[^\[\]]*,)?\Z")
_GONE = re.compile(UNKNOWN.pattern + r"|environment does not contain [`']([^`\s]+)[`']")
_PROJECTIONS = re.compile(r"(?:\.(?:mpr?|symm|left|right|\d))+\Z")
"""Lean reports `Gone.name.mp` as one unknown name."""
_DEPRECATED = re.compile(r"has been deprecated.*?[Uu]se [`']([^`\s]+)[`'] instead", re.DOTALL)
_MISSING_CASE = re.compile(r"[Aa]lternative [`'](\S+)[`'] has not been provided")
_UNFINISHED = re.compile(r"`grind` failed|omega could not|timeout|unsolved goals|no progress|not been provided")
"""Errors that no wrong name causes, and for which trying other names would be slow."""
_SPARE_CASE = re.compile(r"(?i)invalid alternative name|unused alternative")


def mended(checker: Checker, draft: Verdict, error: Message, near: Near, swaps: set[tuple[str, ...]]) -> Verdict | None:
    """`swaps` gathers the branches and the variables that were tried in each other's place."""
    if renamed := _renamed(checker, draft, error, near):
        return renamed
    if rebound := _rebound(checker, draft, error, swaps):
        return rebound
    edit = _lenient(draft.layout.text, error) or _cases(draft, error)
    return (tried(checker, draft, edit) if edit else None) or _swapped(checker, draft, swaps)


def _renamed(checker: Checker, draft: Verdict, error: Message, near: Near) -> Verdict | None:
    """The draft with another name for one that is gone or deprecated, if the step then works."""
    written, gone = draft.layout.text[error.start : error.end], _GONE.search(error.text)
    name, written = gone and _PROJECTIONS.sub("", gone[1] or gone[2]), _PROJECTIONS.sub("", written)
    for other in _DEPRECATED.findall(error.text) or (near(name) if name else ()):
        stem = written.rpartition(".")[0]
        short = f"{stem}{'.' * bool(stem)}{other.rpartition('.')[2]}"
        for new in dict.fromkeys([short, other]):
            after = tried(checker, draft, _all_in_line(draft.layout.text, error.start, written, new))
            if after and all(each.line != error.line for each in after.errors):
                return after if len(after.errors) < len(draft.errors) or after.errors[0].line > error.line else None
    return None


def _all_in_line(text: str, start: int, old: str, new: str) -> Edit:
    """Replace the name at `start`, and wherever else it stands in the rest of that line."""
    rest = text[start:].partition("\n")[0]
    places = [found.span() for found in re.finditer(rf"(?<![\w.']){re.escape(old)}(?![\w'])", rest)] or [(0, len(old))]
    between = [rest[a:b] for (_, a), (b, _) in pairwise(places)]
    return start, start + places[-1][1], new.join(["", *between, ""])


def _lenient(text: str, error: Message) -> Edit | None:
    """An unknown name leaves a list, or a link of a chain may fail."""
    before, after, failing = text[: error.start].rstrip(), text[error.end :].lstrip(" "), text[error.start : error.end]
    if UNKNOWN.match(error.text) and _IN_A_LIST.search(before[-_LONGEST_STEP:]) and after.startswith((",", "]")):
        end = len(text) - len(after.removeprefix(",").lstrip())
        return (len(before) - 1, error.end, "") if before.endswith(",") else (error.start, end, "")
    if before.endswith("<;>") and after.startswith(("<;>", "\n")) and "\n" not in failing:
        return error.start, error.end, f"(try {failing})"
    return None


def _cases(draft: Verdict, error: Message) -> Edit | None:
    """Give a `cases` or an `induction` the alternative that it lacks, or take out one that it no longer has."""
    text = draft.layout.text
    steps = [step for block in draft.blocks for step in block if step[0] <= error.start < step[1]]
    start, end = min(steps, key=lambda step: step[1] - step[0], default=(0, 0))
    bars = list(re.finditer(r"\n *(?=\|)", text[start:end]))
    bars = [found for found in bars if found[0] == bars[0][0]]
    if bars and (missing := _MISSING_CASE.search(error.text)):
        return end, end, f"{bars[0][0]}| {missing[1]} => {GAP}"
    edges = [start + found.start() for found in bars] + [end]
    own = [(a, b, "") for a, b in pairwise(edges) if a <= error.start < b]
    return own[0] if own and _SPARE_CASE.search(error.text) else None


def _swapped(checker: Checker, draft: Verdict, swaps: set[tuple[str, ...]]) -> Verdict | None:
    """The draft with two failing branches exchanged, if one then works, as after a definition's cases changed places.

    Branches that have names exchange only those.
    """
    text, failing = draft.layout.text, _failing_branches(draft)
    pairs = (pair for pair in combinations(failing, 2) if pair[0].kind == pair[1].kind)
    for first, second in islice(pairs, _MOST_SWAPS):
        (a, b), (c, d) = first.movable, second.movable
        if (pair := (first.opening, second.opening)) not in swaps:
            swaps.add(pair)
            after = tried(checker, draft, (a, d, text[c:d] + text[b:c] + text[a:b]))
            alike = [[each for each in _failing_branches(v) if each.kind == first.kind] for v in (draft, after) if v]
            if after and len(alike[1]) < len(alike[0]) and len(after.errors) < len(draft.errors):
                return after
    return None


def _rebound(checker: Checker, draft: Verdict, error: Message, swaps: set[tuple[str, ...]]) -> Verdict | None:
    """The draft with other places for the names that a failing branch binds, if all of that branch then works.

    That is what it needs once its constructor's fields have changed places, or one has come or gone.
    """
    if _UNFINISHED.search(error.text.partition("\n")[0]):
        return None
    text = draft.layout.text
    branches = [(found, block_end(text, found.end(), len(found[1]))) for found in _BINDING.finditer(text, 0, error.end)]
    for found, end in reversed([(found, end) for found, end in branches if found.start() <= error.start <= end]):
        if (branch := (text[found.start() : end],)) in swaps:
            continue
        swaps.add(branch)
        lines = range(text.count("\n", 0, found.start()), text.count("\n", 0, end) + 1)
        for names in islice(_rebindings(found[2].split()), _MOST_REBINDINGS):
            after = helped(checker, draft, (*found.span(2), " ".join(names)))
            if after and all(after.layout.text.count("\n", 0, each.start) not in lines for each in after.errors):
                return after
    return None


def _rebindings(names: list[str]) -> Iterator[list[str]]:
    for index in range(len(names)):
        yield [*names[:index], "_", *names[index:]]
    for first, second in combinations(range(len(names)), 2):
        if names[first] != names[second]:
            yield [{first: names[second], second: names[first]}.get(index, name) for index, name in enumerate(names)]
    yield from ([*names[:index], *names[index + 1 :]] for index in range(len(names)))


class _Branch(NamedTuple):
    kind: tuple[int, bool]
    """Its margin, and whether it has a name."""
    opening: str
    movable: tuple[int, int]


def _failing_branches(draft: Verdict) -> list[_Branch]:
    text, found = draft.layout.text, []
    for start in _BRANCH.finditer(text, min(span.start for span in draft.layout.spans if span.start < span.end)):
        end = block_end(text, start.end(), len(start[1]))
        if any(start.start() <= error.start <= end for error in draft.errors):
            opening = text[start.start() : end].partition("\n")[0]
            found.append(
                _Branch((len(start[1]), bool(start[2])), opening, start.span(2) if start[2] else (start.end(), end))
            )
    return found
