"""Reads a short statement of an answer, whole."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from pyemot.wordmath.answers import formulas, quantities
from pyemot.wordmath.answers.compare import Likeness, likeness
from pyemot.wordmath.answers.figures import in_digits
from pyemot.wordmath.answers.moments import moment
from pyemot.wordmath.answers.showing import Answer, shown
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.answers.values import Choice, Formula, Number, Parts, Ratio, Region, Text, Value, Verdict
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import LONGEST_NUMBER, numerals, write

ANY = Problem("")
_LONGEST = 1000  # characters, apart from one bare number
_DEEPEST = 4  # lists within lists
_MOST_PARTS = 200
_EXPLANATION = re.compile(r"(?<=\S),? \(?(?:because|since|which (?:is|means)|as (?:shown|calculated))\b(?!.*, is ).*")
_REMARK = re.compile(r"(?<=[\w%)]) \((?=[^()]*(?:[a-z]{2}|[=%≈])|[\d./]+\))([^()]*)\)$")
_HEDGE = re.compile(r"^(?:(?:approximately|approx\.?|about|around|roughly|exactly|equal to) |[≈=] ?)+", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;] ?(?:and|or) |; ?|, |(?<!\d),|,(?!\d{3}(?!\d))| and | or |(?<=\d) (?=[^\W\d]\w* ?=)")
_LABEL = re.compile(r"['\"]?([^\W\d][\w'& ]{0,40}?)['\"]?(?: ?= ?|: ?| (?:is|are|has|have|gets?|pays?|costs?) )(.+)")
_IN_ACCOUNTS = re.compile(r"^\(([$€£¥₹]\d[\d,.]*)\)$")  # where brackets stand for a minus sign
_NOTHING = re.compile(r"^(?:none|unknown|null|nan|undefined|error|as follows|\W*|<\w.*>)$|/ ?0(?![\d.])", re.IGNORECASE)


def read_answer(stated: str, problem: Problem = ANY) -> Answer | None:
    """`$1,250.00`, `x < -3`, `12 apples`, `4:30 pm`, `(C)`."""
    value = read_value(stated, problem)
    return shown(chosen(value, problem), problem) if value else None


def read_value(stated: str, problem: Problem) -> Value | None:
    if len(stated) > (LONGEST_NUMBER if re.fullmatch(r"-?[\d,./]+", stated.strip(" .")) else _LONGEST):
        return None
    text = _IN_ACCOUNTS.sub(r"-\1", _EXPLANATION.sub("", plain(stated)))
    letter = re.fullmatch(r"(?i)(?:(?:option|choice) )?(?:\(([a-z])\)|([a-z])(?:[.):]|$))[ :,-]*(.*)", text)
    is_a_value = text.islower() and any(text == plain(option) for _, option in problem.options)
    if letter and not is_a_value and (choice := _option((letter[1] or letter[2]).upper(), problem)):
        said = _read(letter[3], problem, 0) if letter[3] else None
        rival = chosen(said, problem) if said else choice
        return None if rival != choice and isinstance(rival, Choice | Number) else choice
    return _read(text, problem, 0)


def chosen(value: Value, problem: Problem) -> Value:
    """The option that a value is, where it is just one of them."""
    options = [] if isinstance(value, Choice) else [_option(letter, problem) for letter, _ in problem.options]
    for enough in (Likeness.SAME, Likeness.FINER):
        if len(fitting := [each for each in options if each and likeness(value, each.option, problem) <= enough]) == 1:
            return fitting[0]
    return value


def parts_of(items: Sequence[Value], names: Sequence[str], text: str, problem: Problem, brackets: str = "") -> Parts:
    """Named parts are put in the order in which the question names them, as parts without names would be."""
    names = [" ".join(w.removesuffix("s") or w for w in re.findall(r"[^\W_]+", name.lower())) for name in names]
    distinct = all(names) and len(set(names)) == len(items)
    places = list(range(len(items)))
    for asking in (problem.question, problem.goal) if distinct else ():
        found = [re.search(rf"(?<![a-z]){name}{'(?![a-z])' * (len(name) < 3)}", asking.lower()) for name in names]
        if all(found):
            places = sorted(places, key=[each.start() for each in found if each].__getitem__)
    repeated = bool(names) and all(names) and len(set(names)) == 1 and "=" in text
    free = brackets == "{}" or repeated or " or " in text or "±" in text
    return Parts(text, tuple(items[at] for at in places), tuple(names[at] for at in places if distinct), free, brackets)


def _option(letter: str, problem: Problem) -> Choice | None:
    text = dict(problem.options).get(letter)
    option = text and (_read(plain(text), problem, 0) or Text(text, (text,)))
    return Choice(f"({letter}) {plain(text or '')}", letter, option) if option else None


def _read(text: str, problem: Problem, depth: int) -> Value | None:
    if depth > _DEEPEST or _NOTHING.search(text):
        return None
    if (remark := _REMARK.search(text)) and not re.search(r"(?:sin|cos|tan|ln|log|sqrt)$", text[: remark.start()]):
        value = _read(text[: remark.start()], problem, depth)
        brief = len(remark[1].split()) == 1  # as in 50 (loss)
        return quantities.qualified(value, text, problem) if isinstance(value, Number) and brief else value
    text = re.sub(r"^\[([^,\[\]]+)\]$|^\{([^,{}:]+)\}$|^'([^']*)'$|^\"([^\"]*)\"$", r"\1\2\3\4", _HEDGE.sub("", text))
    text = re.sub(r"^\([a-z](?:, ?[a-z])+\) ?= ?|^[a-z] (?:in|∈) ?(?=[({\[])|^0[xbo](?=[\da-fA-F]+$)", "", text.strip())
    if re.fullmatch(r"(?i)\d*[a-f][\da-f]*", text) and re.search(r"\bbase \d|\bhex(adecimal)?\b", problem.question):
        return Text(text, (text.lower(),))
    spelt = in_digits(text)
    return (
        _verdict(text, problem)
        or _ratio(text, problem)
        or moment(text, problem)
        or quantities.mixed(spelt, problem)
        or _region(text, problem)
        or _several(spelt, problem, depth)
        or _labelled(spelt, problem, depth)
        or _number(spelt, problem)
        or formulas.read(text)
        or quantities.sentence(spelt, problem)
        or _text(text, problem)
    )


def _number(text: str, problem: Problem) -> Number | None:
    number = quantities.amount(text, problem)
    return number and quantities.qualified(number, text, problem)


def _verdict(text: str, problem: Problem) -> Verdict | None:
    found = re.fullmatch(r"((yes|true)|no|false)(?:(?:[,.;:!]| -| \(|(?(2) |(?!)))(.*))?", text, re.IGNORECASE)
    if not found or re.search(r"\b(yes|no|true|false)\b[,.]?(?! \w)|^ ?(and|or) ", found[3] or "", re.IGNORECASE):
        return None
    detail = tuple(n.value for n in numerals(found[3] or "") if n.value not in problem.quantities)
    return Verdict(text if detail else found[1], bool(found[2]), detail)


def _ratio(text: str, problem: Problem) -> Ratio | None:
    """`2:30` is a time, unless the question speaks of a ratio."""
    asked = re.search(r"\b(ratio|odds)\b", problem.question, re.IGNORECASE)
    terms = re.split(r" ?: ?| to " if asked else r" ?: ?", text)
    if len(terms) < 2 or not all(re.fullmatch(r"\d{1,30}(\.\d{1,30})?", term) for term in terms):
        return None
    return Ratio(text, tuple(map(Fraction, terms))) if asked or not moment(text, problem) else None


def _region(text: str, problem: Problem) -> Region | None:
    """`x < -3`, `2 < x <= 5`, `[-2, 1) ∪ [3, ∞)`. A lone `(2, 5)` is left to be a pair."""
    if not re.search(r"[<>∞∪]|\binf\b|^\([^()\[\]]*\]$|^\[[^()\[\]]*\)$", text):
        return None
    intervals = []
    for piece in re.split(
        r" ?∪ ?| U | or |, (?=[^,]*[<>])", re.sub(r"([a-z]) (.*) and \1 (.*)", r"\1 \2 & \1 \3", text)
    ):
        if found := re.fullmatch(r"([(\[])([^,]+),([^,]+)([)\]])", piece.strip()):
            bounds = [(">" if found[1] == "(" else ">=", found[2]), ("<" if found[4] == ")" else "<=", found[3])]
        else:
            bounds = [bound for side in piece.split(" & ") for bound in _bounds(side)]
        ends = {sign[0]: ("=" in sign, _end(end, problem)) for sign, end in bounds}
        (from_it, low), (to_it, high) = ends.get(">", (False, -math.inf)), ends.get("<", (False, math.inf))
        if not bounds or len(ends) < len(bounds) or low is None or high is None:
            return None
        intervals.append((("[" if from_it else "(") + ("]" if to_it else ")"), low, high))
    return Region(text, tuple(sorted(intervals, key=lambda interval: interval[1])))


def _bounds(chain: str) -> list[tuple[str, str]]:
    found = re.fullmatch(r"(?:([^<>]+?) ?([<>]=?) ?)?\b[a-z]\b(?: ?([<>]=?) ?([^<>]+))?", chain.strip())
    sides = [((found[2] or "").translate(str.maketrans("<>", "><")), found[1]), (found[3], found[4])] if found else []
    return [(sign, end) for sign, end in sides if sign]


def _end(text: str, problem: Problem) -> float | None:
    if re.fullmatch(r"[-+]?(?:∞|inf\w*|oo)", text := text.strip()):
        return -math.inf if text[0] == "-" else math.inf
    number = quantities.amount(text, problem) or formulas.read(text)
    return float(number.value) if isinstance(number, Number) and abs(number.value) < 10**300 else None


def _several(text: str, problem: Problem, depth: int) -> Parts | None:
    inner, brackets = text[1:-1], text[:1] + text[-1:]
    if brackets not in ("()", "[]", "{}") or not _split(inner):
        inner, brackets = text, ""
    span = re.fullmatch(r"(?:between (.+) and|(?:from )?(\S*\d\S*) to) (\S*\d.*)|([\d.]+)-([\d.]+(?: \D+)?)", text)
    if rest := re.fullmatch(
        r"(?i)(?:quotient\D{1,4})?(-?\d+),? ?(?:with |and )?(?:a )?(?:remainder|rem|r)(?![a-z])\D{0,4}(\d+)", text
    ):
        pieces = [rest[1], rest[2]]
    elif chain := re.fullmatch(r"[\w. ]+( [<>→] | -> )[\w. ]+(?:\1[\w. ]+)+", text):
        pieces = text.split(chain[1])
    elif span:
        pieces = [piece for piece in span.groups() if piece]
    elif re.fullmatch(r"\d{3}(?:[, ][1-9]\d\d)+", text) and re.match(r"(?i)list|find all|what are", problem.goal):
        pieces = re.split("[, ]", text)
    elif not brackets and "," not in re.sub(r"\d,\d", "", text) and quantities.amount(text, problem):
        return None
    elif re.fullmatch(r"(?:-?[\d.]+(?:/\d+)? )+-?[\d.]+(?:/\d+)?", inner):
        pieces = inner.split()
    else:
        pieces = _split(inner.replace(",", ", ") if brackets and ", " not in inner else inner)
    signs = {piece: "+-" if piece.count("±") == 1 else "±" for piece in pieces}
    pieces = [piece.replace("±", sign).strip() for piece in pieces for sign in signs[piece]]
    if not 1 < len(pieces) <= _MOST_PARTS:
        return None
    items, names = [], []
    for piece in pieces:
        label = _LABEL.fullmatch(piece := re.sub(r"^(\(.*,.*\)) [a-z ]+$", r"\1", piece))
        if not (item := _read(label[2] if label else piece, problem, depth + 1)):
            return None
        items.append(item)
        name = (item.about[0] if item.about else item.unit.base) if isinstance(item, Number) else ""
        names.append(label[1] if label else name)
    wordy = any(isinstance(item, Text) and len(item.tokens) > 4 for item in items)
    return None if wordy and quantities.sentence(text, problem) else parts_of(items, names, text, problem, brackets)


def _labelled(text: str, problem: Problem, depth: int) -> Value | None:
    """What follows `Total:`, `x =` or `6 * 7 =`. An equation stays whole."""
    *before, last = sides = re.split(r"(?<![<>!])=|≈|(?<=[^\W\d]):(?!//)|(?<=\)): ", text)
    if not before:
        return None
    label, value = before[0].strip(), _read(last.strip(), problem, depth + 1)
    if re.fullmatch(r"d(?:\^\d)?[a-z]/d[a-z](?:\^\d)?|[a-zA-Z](?:'+|'*\([a-z]\)|_n|\^\(?-1\)?(?:\(x\))?)", label):
        return value  # dy/dx, f'(x) and the like only name it
    algebraic = re.search(r"[^\W\d]", label) and (len(label) > 1 or not isinstance(value, Number))
    if len(sides) == 2 and algebraic and isinstance(equation := formulas.read(text), Formula):
        return equation
    exact = _read(before[-1].strip(), problem, depth + 1) if "≈" in text else None
    if isinstance(exact, Number) and isinstance(value, Number) and exact.form == "exact":
        value = replace(exact, unit=exact.unit or value.unit)
    if not isinstance(value, Number):
        return value
    return replace(value, about=(label,)) if len(label) == 1 else quantities.qualified(value, text, problem)


def _text(text: str, problem: Problem) -> Text | None:
    """Without what only echoes the question, as in `Bob is older` and `Shop B`."""
    echo = re.search(r"\b(?:who|which(?: \w+)?)( (?:is|was|has|\w+s) [^,:?]+)", problem.goal, re.IGNORECASE)
    core = text.removesuffix(echo[1]) if echo else text
    if (option := re.fullmatch(r"(\w+) ([A-Z])", core)) and {option[1].lower()} == {
        noun.lower() for noun in re.findall(rf"(\w+) {option[2]}\b", problem.question)
    }:
        core = option[2]
    tokens = re.findall(r"\d{1,99}(?:\.\d{1,99})?|[^\W\d]+|[^\w\s\"'.]", re.sub(r"^an? (?=\w\w)", "", core.lower()))
    kept = tuple(write(Fraction(token)) if token[0].isdecimal() else token for token in tokens if token != "the")
    return Text(text, kept) if kept else None


def _split(text: str) -> list[str]:
    """At the separators outside brackets. Nothing if the brackets do not close."""
    pieces, start, depth = [], 0, 0
    for position, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return []
        if not depth and position >= start and (separator := _SEPARATOR.match(text, position)):
            pieces.append(text[start:position])
            start = separator.end()
    return [*pieces, text[start:]]
