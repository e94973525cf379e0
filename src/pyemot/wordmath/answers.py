"""Finds the answer in a reply, and says whether two answers are the same."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from pyemot.wordmath.distil import Form
from pyemot.wordmath.numerals import CARDINALS, SCALES, ascii_digits, numerals, spelled, words, write

_MARKER = re.compile(
    r"(?:^#### *(?=[-$\d])(?!\d+[.)] )|\banswer(?: is:?|\s*[:=])|\\boxed(?=\{))", re.IGNORECASE | re.MULTILINE
)
_NEW_QUESTION = re.compile(
    r"(?:^|(?<=\. ))[^\w\n]{0,8}(?:(?:new |next )?(?:question|problem)|q|human|user) ?\d*\W{0,2}:", re.I | re.M
)
_ASKS = re.compile(r"^(?=.*\d).*\b(?:how (?:many|much)|what)\b.*\?", re.IGNORECASE | re.MULTILINE)
_CODE_BLOCK = re.compile(r"```(?:python3?|py)\b.*?```", re.DOTALL | re.IGNORECASE)
_CLOCK_OR_RATIO = re.compile(r"(?<!\d)\d+(?: ?: ?\d+)+(?: ?[ap]\.?m\b\.?)?", re.IGNORECASE)
_SYMBOLIC = re.compile(r"\\(?:sqrt|pi)|[√π^²³]|\bsqrt\b|\d ?\*\* ?\d|\d[a-z]? ?[+*×] ?\d|\d[xy]\b")
_SEVERAL = re.compile(r"\d[^\d,;(]{0,20}(?:[,;] | and | or )\D{0,12}\d|^\d+ ?[a-z]+ \d+ ?[a-z]+$")
_LONGEST_TEXT = 200


@dataclass(frozen=True)
class Answer:
    """`value` is None for a name, a time, a ratio or several numbers. `places` are the decimals that were shown."""

    text: str
    value: Fraction | None = None
    places: int = field(default=0, compare=False)

    @classmethod
    def of(cls, value: Fraction, places: int = 0) -> "Answer":
        return cls(write(value), value, places)

    def matches(self, other: "Answer") -> bool:
        """Equal in value or in wording, or one is the other rounded to two or more decimals."""
        if self.value is None or other.value is None:
            return _wording(self.text) == _wording(other.text)
        gap = abs(self.value - other.value)
        rounded = any(
            one.places >= 2 and gap <= Fraction(1, 2 * 10**one.places) and 50 * gap < abs(self.value)
            for one in (self, other)
        )
        return gap == 0 or rounded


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


def find_answer(reply: str, form: Form = "number") -> Answer | None:
    """The answer that a piece of reasoning ends on: the last one marked as such, or else its last result."""
    text = own_part(_unbold(_CODE_BLOCK.sub("", reply)))
    markers = list(_MARKER.finditer(text))
    for marker in reversed(markers):
        rest = text[marker.end() :].strip()
        stated = _braced(rest) if marker[0] == "\\boxed" else re.split(r"\n|(?<![ap]\.m)\. ", rest)[0]
        # "Answer:" may also head a whole solution, which then ends on its result.
        if marker is markers[-1] and "=" in stated and "=" in rest[len(stated) :]:
            break
        if answer := read_answer(stated, form):
            return answer
        if marker is markers[0] and not re.search(r"\d", rest):
            return None  # it says that it has none
    return _last_result(text, form)


def read_answer(stated: str, form: Form = "number") -> Answer | None:
    """Read a short statement of an answer, such as `$1,250.00`, `x = -3/4`, `12 apples` or `4:30 pm`."""
    text = _plain(stated)
    several = _SEVERAL.search(text)
    if not several:
        text = re.split(r"[=≈]", re.sub(r"(?<=\w) \(.*", "", text))[-1].strip()
    if clock := _CLOCK_OR_RATIO.search(text):
        return Answer(clock[0].replace(" :", ":").replace(": ", ":"))
    named = form == "choice" and text[:1].isalpha() and text.lower() not in CARDINALS
    if not (named or several or _SYMBOLIC.search(text)):
        if number := _first_number(text):
            return number
        if len(values := spelled(text)) == 1 and words(text)[0] in CARDINALS:
            return Answer.of(values[0])
        if form == "number":
            return None
    if verdict := re.match(r"(yes|true)\b|(no|false)(?:$|[,.])", text, re.IGNORECASE):
        return Answer("yes" if verdict[1] else "no")
    return Answer(text) if text and len(text) <= _LONGEST_TEXT else None


def _last_result(text: str, form: Form) -> Answer | None:
    lines = [line for line in map(_plain, text.splitlines()) if re.search(r"\d", line)]
    if not lines:
        return read_answer(text, form) if len(text.split()) <= 3 else None
    sentence = [part for part in re.split(r"(?<=[a-z\d][.!]) ", lines[-1]) if re.search(r"\d", part)][-1]
    if clocks := _CLOCK_OR_RATIO.findall(sentence) if form in ("time", "ratio") else []:
        return Answer(clocks[-1])
    tail = re.split(r"[=≈]|\b(?:is|are|be|was|were|equals)\b(?=\D{0,20}\d)", sentence)
    if len(tail) > 1:
        return _first_number(tail[-1])
    last = list(re.finditer(r"-?\$?\d(?:[\d,./]| (?=\d+/))*", sentence))[-1]
    return _first_number(sentence[last.start() :])


def _first_number(text: str) -> Answer | None:
    if not (found := numerals(text)):
        return None
    first = found[0]
    value, rest = first.value, text[first.end :]
    places = len(first.text.partition(".")[2])
    if part := re.match(r"(?: (\d{1,9}))? ?/ ?(\d{1,4000})(?![\d.]\d)", rest):
        if not int(part[2]):
            return None
        value, places = value + Fraction(int(part[1]), int(part[2])) if part[1] else value / int(part[2]), 0
    elif power := re.match(r"[eE]([-+]?\d{1,3})\b", rest):
        value, places = value * Fraction(10) ** int(power[1]), 0
    elif (scale := re.match(r" ([a-z]+)\b", rest)) and scale[1] in SCALES:
        value, places = value * SCALES[scale[1]], 0
    negative = re.search(r"(?:(?<![\w)])-|\bnegative )[$€£]?$", text[: first.start])
    return Answer.of(-value if negative else value, places)


def _plain(text: str) -> str:
    """Without Markdown and LaTeX."""
    text = ascii_digits(text).replace("−", "-").replace("{,}", ",")
    text = re.sub(r"(\d?) ?\\[dt]?frac\{(-?\d+)\}\{(\d+)\}", r"\1 \2/\3", text)
    text = re.sub(r"\\(?:text\w*|math\w+|boxed)\{([^{}]*)\}", r"\1", text).replace("\\times", "*")
    text = re.sub(r"\\[,!()\[\]]|\\(?=[$% ])|`|\^\{?\\circ\}?|(?<=[a-z]{2})(?:\^\{?[23]\}?|[²³])", "", text)
    text = re.sub(r"(?<= m)(?:\^\{?[23]\}?|[²³])", "", text)
    return re.sub(r"^\$? ?- ", "-", text.strip(" \t*_:")).strip("$ ").removesuffix(".").strip("$ ")


def _unbold(text: str) -> str:
    return re.sub(r"(?<!\d)(?<!\d )\*\*|\*\*(?! ?\d)", "", text)


def _braced(text: str) -> str:
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return text[1:position]
    return ""


def _wording(text: str) -> list[str]:
    text = re.sub(r"\b([ap])\.m\b", r"\1m", text.lower())
    tokens = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d]+|[/^√*+]", text)
    return [re.sub(r"^0(?=\d)", "", token) for token in tokens if token not in ("the", "and")]
