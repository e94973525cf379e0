"""Finds the answer in a model's reply."""

import re

from pyemot.wordmath.answers.compare import agree
from pyemot.wordmath.answers.reading import ANY, read_answer
from pyemot.wordmath.answers.showing import Answer
from pyemot.wordmath.answers.spelling import plain, unbold
from pyemot.wordmath.answers.values import Number
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import words

_MARKER = re.compile(
    r"^#### *(?=[-$\d])(?!\d+[.)] )|\banswer(?: is:?|s are:?|s?\s*[:=])|\\boxed(?=\{)", re.IGNORECASE | re.MULTILINE
)
_NEW_QUESTION = re.compile(
    r"(?:^|(?<=\. ))[^\w\n]{0,8}(?:(?:new |next )?(?:question|problem)|q|human|user) ?\d*\W{0,2}:", re.I | re.M
)
_ASKS = re.compile(r"^(?=.*\d).*\b(?:how (?:many|much)|what)\b.*\?", re.IGNORECASE | re.MULTILINE)
_CODE_BLOCK = re.compile(r"```(?:python3?|py)\b.*?```", re.DOTALL | re.IGNORECASE)
_SENTENCE_END = re.compile(
    r"(?<![ap]\.m)(?<!\bRs)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bsq)(?<!approx)(?<!^[A-J])\. (?!\d\d?(?:,|\.|$))"
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\(?[a-d]\)|\d[.)]) +")
_LABELLED = re.compile(r"([^\W\d][\w' ]{0,40}?) ?[:=] ?[^:=]+")
_TAGGED = re.compile(r"<answer>\s*((?:(?!<answer>).)*?)\s*</answer>", re.DOTALL)
_SECOND_THOUGHT = re.compile(
    r"\b(?:wait|actually|oops|correction) ?[,.!:—]|\bI (?:misread|forgot|made an? (?:mistake|error))"
    r"|\b(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct))",
    re.IGNORECASE,
)
_LONGEST_LINE = 1000
_MOST_MARKERS = 20


def own_part(reply: str) -> str:
    """A reply without the questions that the model went on to ask itself."""
    first = _MARKER.search(reply)
    for heading in _NEW_QUESTION.finditer(reply):
        if re.search(r"\d", reply[: heading.start()]) and (first is None or heading.start() > first.start()):
            reply = reply[: heading.start()]
            break
    if first and (line_end := reply.find("\n", first.end())) >= 0 and (asked := _ASKS.search(reply, line_end)):
        reply = reply[: asked.start()]
    return reply.strip()


def conclusion(reply: str) -> str | None:
    """What a piece of reasoning last marks as its answer."""
    text = _prose(reply)
    for marker in reversed(markers := list(_MARKER.finditer(text))[-_MOST_MARKERS:]):
        rest = text[marker.end() :].strip()
        stated = _boxed(text, marker) if marker[0] == "\\boxed" else _statement(rest)
        # "Answer:" may also head a whole solution, which then ends on its result.
        if marker is markers[-1] and re.search(r"\d.*=", stated.partition("; ")[0]) and "=" in rest[len(stated) :]:
            return None
        if stated:
            return stated
    return None


def find_answer(reply: str, problem: Problem = ANY) -> Answer | None:
    """The answer that a piece of reasoning ends on: the last one marked as such, or else its last result."""
    text, stated = _prose(reply), conclusion(reply)
    if stated is None:
        return _last_result(text, problem)
    answer = read_answer(stated, problem)
    if answer and (doubt := _SECOND_THOUGHT.search(text, list(_MARKER.finditer(text))[-1].end())):
        return answer if agree(_last_result(text[doubt.end() :], problem), answer, problem) else None
    return answer


def _prose(reply: str) -> str:
    return own_part(unbold(_TAGGED.sub(r"\nAnswer: \1\n", _CODE_BLOCK.sub("", reply))))


def _statement(rest: str) -> str:
    """The sentence after a marker, or the list or the displayed formula that stands below it."""
    if display := re.match(r"(?:\$\$|\\\[)(.*?)(?:\$\$|\\\])", rest, re.DOTALL):
        return display[1].strip()
    lines = rest.partition("\n\n")[0].splitlines()
    if len(lines) > 1 and all(_BULLET.match(line) or _LABELLED.fullmatch(line) for line in lines):
        return "; ".join(_BULLET.sub("", line).rstrip(".,;") for line in lines)
    return _SENTENCE_END.split(lines[0])[0] if lines else ""


def _boxed(text: str, marker: re.Match[str]) -> str:
    """All the boxes of the marker's line. A single one takes the few words after it, which hold its unit."""
    start = text.rfind("\n", 0, marker.start()) + 1
    line = text[start:].partition("\n")[0]
    boxes = [(_braced(line[box.end() :]), box.end()) for box in re.finditer(r"\\boxed(?=\{)", line)]
    if len(boxes) > 1:
        return "; ".join(dict.fromkeys(content for content, _ in boxes))
    content, at = boxes[0]
    after = re.fullmatch(r"(?:\$|\\\))?(\\?%| [a-zA-Z°/ ]{1,30})?[$. ]*", line[at + len(content) + 2 :])
    price = re.search(r"(-?)\\(\$) ?$", line[: at - len(marker[0])])
    return f"{''.join(price.groups()) if price else ''}{content}{after[1] or '' if after else ''}"


def _last_result(text: str, problem: Problem) -> Answer | None:
    """With no marker: the labelled lines that it ends on, or the end of the last sentence that has a number."""
    lines = [
        _BULLET.sub("", line) for line in text.splitlines() if re.search(r"\d", line) and len(line) <= _LONGEST_LINE
    ]
    if not lines:
        return read_answer(text, problem) if len(text.split()) <= 3 else None
    if len(parts := asked_parts(lines, problem)) > 1:
        return read_answer(", ".join(parts), problem)
    sentences = re.split(r"(?<=[a-z\d][.!]) ", plain(lines[-1]))
    sentence = next((part for part in reversed(sentences) if re.search(r"\d", part)), "")
    tail = re.sub(r"(?i)^(?:so|thus|therefore|hence|then),? ", "", re.split(r"(?<![<>])[=≈]", sentence)[-1].strip())
    answer = read_answer(tail, problem)
    return answer if answer and (isinstance(answer.meaning, Number) or len(tail.split()) <= 3) else None


def asked_parts(lines: list[str], problem: Problem) -> list[str]:
    """The last lines, as far as each is labelled with something that the goal names: `Chickens: 23`, `Rabbits: 12`."""
    asked, parts = {word.removesuffix("s") for word in words(problem.goal)}, list[str]()
    for line in reversed(lines):
        found = _LABELLED.fullmatch(line := line.rstrip(".,; "))
        if not found or not {word.removesuffix("s") for word in words(found[1])} <= asked - {"total"}:
            break
        parts.insert(0, line)
    return parts


def _braced(text: str) -> str:
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return text[1:position]
    return ""
