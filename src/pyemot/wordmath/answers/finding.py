"""Finds the answer in a model's reply, and in what a program printed."""

import re
from dataclasses import replace

from pyemot.wordmath.answers.answer import Answer
from pyemot.wordmath.answers.forms.parts import Parts
from pyemot.wordmath.answers.forms.wording import Text
from pyemot.wordmath.answers.reading import ANY, read_answer
from pyemot.wordmath.answers.spelling import plain, unbold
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
    r"(?<![ap]\.m)(?<!\bRs)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bsq)(?<!approx)\. (?!\d\d?(?:,|\.|$))"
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
_MOST_LINES = 200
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


def find_answer(reply: str, problem: Problem = ANY) -> Answer | None:
    """The answer that a piece of reasoning ends on: the last one marked as such, or else its last result."""
    text = own_part(unbold(_TAGGED.sub(r"\nAnswer: \1\n", _CODE_BLOCK.sub("", reply))))
    markers = list(_MARKER.finditer(text))
    for marker in reversed(markers[-_MOST_MARKERS:]):
        rest = text[marker.end() :].strip()
        stated = _boxed(text, marker) if marker[0] == "\\boxed" else _statement(rest, problem)
        # "Answer:" may also head a whole solution, which then ends on its result.
        if marker is markers[-1] and re.search(r"\d.*=", stated.partition("; ")[0]) and "=" in rest[len(stated) :]:
            break
        if answer := read_answer(stated, problem):
            return answer if _stands(answer, rest, problem) else None
        if marker is markers[0] and (not re.search(r"\d", rest) or re.search(r"\d", stated)):
            return None  # it says that it has none, or says more than can be read
    return _last_result(text, problem)


def read_output(output: str, problem: Problem = ANY) -> Answer | None:
    """A program's last line, or all its lines where each is a part of the answer."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    last = read_answer(lines[-1], problem) if lines else None
    if last is None or not 1 < len(lines) <= _MOST_LINES or isinstance(last.meaning, Parts):
        return last
    if labelled := _labelled_parts(lines, problem):
        return labelled
    whole = read_answer("; ".join(lines), problem)
    if whole and isinstance(whole.meaning, Parts):
        return whole if problem.form == "several" else replace(last, longer=whole)
    return last


def _stands(answer: Answer, rest: str, problem: Problem) -> bool:
    """After second thoughts, a marked answer counts only if the reply comes back to it."""
    if not (doubt := _SECOND_THOUGHT.search(rest)):
        return True
    last = _last_result(rest[doubt.end() :], problem)
    return bool(last and last.matches(answer))


def _statement(rest: str, problem: Problem) -> str:
    """The sentence after a marker, or the list that stands below it."""
    lines = rest.partition("\n\n")[0].splitlines()
    listed = all(_BULLET.match(line) or _LABELLED.fullmatch(line) for line in lines)
    if len(lines) > 1 and listed and (problem.form == "several" or _labelled_parts(lines, problem)):
        return "; ".join(_BULLET.sub("", line).rstrip(".,;") for line in lines)
    lines = [line for line in lines if line.strip() not in ("\\[", "$$")]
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


def _labelled_parts(lines: list[str], problem: Problem) -> Answer | None:
    """The last lines, where each gives one of the things that the question names: `Chickens: 23`, `Rabbits: 12`."""
    asked = {word.removesuffix("s") for word in words(problem.asking)}
    parts: dict[str, str] = {}
    for line in reversed(lines):
        found = _LABELLED.fullmatch(line := _BULLET.sub("", line).rstrip(".,; "))
        label = found[1].lower() if found else ""
        if not found or label in parts or re.search(r"total|answer|result|sum|together|difference", label):
            break
        if problem.form != "several" and not {word.removesuffix("s") for word in words(label)} <= asked:
            break
        parts[label] = line
    several = problem.form == "several" or " and " in problem.asking
    return read_answer(", ".join(reversed(parts.values())), problem) if several and len(parts) > 1 else None


def _last_result(text: str, problem: Problem) -> Answer | None:
    """With no marker, the end of the last sentence that has a number."""
    lines = [line for line in text.splitlines() if re.search(r"\d", line) and len(line) <= _LONGEST_LINE]
    if not lines:
        return read_answer(text, problem) if len(text.split()) <= 3 else None
    if labelled := _labelled_parts(lines, problem):
        return labelled
    sentences = re.split(r"(?<=[a-z\d][.!]) ", plain(_BULLET.sub("", lines[-1])))
    sentence = next((part for part in reversed(sentences) if re.search(r"\d", part)), "")
    sentence = re.sub(r"^(?:so|thus|therefore|hence|then|finally),? ", "", sentence, flags=re.IGNORECASE)
    tail = re.split(r"(?<![<>])[=≈]|\b(?:is|are|be|was|were|equals)\b(?=\D{0,20}\d)", sentence)[-1]
    tries = [sentence, tail] if problem.form not in ("number", "duration") or tail == sentence else [tail]
    tries.append(
        re.sub(r"(?<=[\w%]) (?:for|in|on|after|from|with|at|of|by|to(?= \D)|when|if) (?:[^\d,]* )?[$\d].*", "", tail)
    )
    answers = filter(None, (read_answer(each, problem) for each in tries))
    return next((answer for answer in answers if not _is_prose(answer)), None)


def _is_prose(answer: Answer) -> bool:
    items = answer.meaning.items if isinstance(answer.meaning, Parts) else (answer.meaning,)
    return any(isinstance(item, Text) for item in items)


def _braced(text: str) -> str:
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return text[1:position]
    return ""
