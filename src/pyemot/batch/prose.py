"""Plain text: a question on each line, or in each paragraph."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, groupby, islice

from pyemot.batch.lines import LONGEST_ROW, TextFile, read_lines
from pyemot.batch.table import HEAD, Row, names_questions
from pyemot.errors import InputError

_MARKER = re.compile(r"(?:Q?\d{1,6}[.):]|\(\d{1,6}\)|[-*•])\s+(?=[^\W\d]|\d+ [^\W\d]|[\"“$])")
_RULE = re.compile(r"[-=_*]{3,}")
_ASKS = ("?", "？")
_ENDS = (".", "!", "。", *_ASKS)

Numbered = tuple[int, str]


def read(document: TextFile) -> Iterator[Row]:
    head = [list(block) for block in _blocks(islice(_numbered(document), HEAD * 5))]
    if _is_in_paragraphs(head[:-1] if len(head) > HEAD // 2 else head):
        firsts, questions = [block[0] for block in head], map(_joined, _blocks(_numbered(document)))
    else:
        firsts, questions = [line for block in head for line in block], _numbered(document)  # type: ignore[assignment]
    is_list = 2 * sum(bool(_MARKER.match(text)) for _, text in firsts) > len(firsts)
    for number, text in questions:
        if text:
            marker = _MARKER.match(text) if is_list else None  # its number would be taken for a quantity
            yield Row(f"line {number}", text[marker.end() :] if marker else text, {})


def _is_in_paragraphs(blocks: list[list[Numbered]]) -> bool:
    """Lines belong together when none but the last of a paragraph asks, and some plainly run on."""
    long = [[text for _, text in block] for block in blocks if len(block) > 1]
    if not long or any(line.endswith(_ASKS) for block in long for line in block[:-1]):
        return False
    if any(_MARKER.match(line) for block in long for line in block[1:]):
        return False
    wrapped = any(not line.endswith(_ENDS) for block in long for line in block[:-1])
    if wrapped:
        return all(block[-1].endswith(_ENDS) for block in long)
    return len(long) > 1 and all(block[-1].endswith(_ASKS) for block in long)


def _numbered(document: TextFile) -> Iterator[Numbered]:
    """The lines below the title, with headings and rules as blank ones."""
    lines = ((number, line.strip()) for number, line in enumerate(read_lines(document), 1))
    texts = ((number, "" if _RULE.fullmatch(text) or names_questions(text) else text) for number, text in lines)
    body = dropwhile(lambda line: not line[1], texts)
    top = list(islice(body, 2))
    return chain(top[1:] if len(top) == 2 and _is_title(top[0][1], top[1][1]) else top, body)


def _is_title(text: str, below: str) -> bool:
    stands_apart = not below or text.startswith("#") or text.endswith(":")
    is_task = re.search(r"\d.*\d|[=^√]|\d[!%]", re.sub(r"\d+", "0", text)) and not text.startswith("#")
    return stands_apart and not (text.endswith(_ENDS) or len(text) > 100 or is_task)


def _blocks(lines: Iterable[Numbered]) -> Iterator[Iterator[Numbered]]:
    return (block for filled, block in groupby(lines, key=lambda line: bool(line[1])) if filled)


def _joined(block: Iterator[Numbered]) -> Numbered:
    number, text = next(block)
    for _, more in block:
        text += f" {more}"
        if len(text) > LONGEST_ROW:
            raise InputError(f"the paragraph at line {number} is over the limit of {LONGEST_ROW:,} characters")
    return number, text
