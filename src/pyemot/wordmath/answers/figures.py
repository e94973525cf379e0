"""Reads the number that a text starts with, in any spelling: `1,250`, `2 1/4`, `1.5M`, `3 out of 8`."""

import re
from dataclasses import replace
from fractions import Fraction

from pyemot.wordmath.answers.values import Number
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import CARDINALS, LONGEST_NUMBER, NUMBER_WORDS, SCALES, numerals, write

_SCALES = SCALES | {"dozen": 12, "lakh": 10**5, "crore": 10**7, "bn": 10**9, "万": 10**4, "亿": 10**8, "億": 10**8}
_SCALES |= dict.fromkeys(("grand", "tausend", "mille", "тысяч", "тысячи", "千"), 10**3)
_SCALES |= dict.fromkeys(("millionen", "millones", "millón", "milhões", "milioni", "миллиона", "млн"), 10**6)
_PART = r"(half|halve|third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth)s?\b"
_CARDINAL = rf"(?:{'|'.join(sorted(CARDINALS, key=len, reverse=True))})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
_IN_WORDS = re.compile(
    rf"\b(?:{_CARDINAL}|a(?= {_SCALE}))(?:[ -]{_CARDINAL}| {_SCALE}(?: and(?= {_CARDINAL}))?)*", re.I
)
_ENGLISH = re.compile(
    r"(?:[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d{0,2}(?P<mark>[, '_])\d{3}(?:(?P=mark)\d{3})*(?!/)|\d+|(?=\.\d))"
    r"(?:\.(?P<decimals>\d+))?(?!\d|[.,]\d)"
)
_FLOAT_DIGITS = 15


def in_digits(text: str) -> str:
    """`one hundred and five apples` becomes `105 apples`. Beside digits, a number in words is left alone."""
    if re.search(r"\d", text):
        return text
    text = re.sub(r"^(?:a half|half(?: an?\b)?)(?! of)", "1/2", text, flags=re.IGNORECASE)
    text = re.sub(rf"^an? (?={_PART}|dozen\b)", "one ", text, flags=re.IGNORECASE)
    return _IN_WORDS.sub(lambda run: _spelt(run[0].lower()), text)


def leading(text: str, problem: Problem) -> tuple[Number, str] | None:
    """The number without its sign, and the text after it."""
    if not (found := _digits(text, problem)):
        return None
    number, rest = found
    value = number.value
    if part := re.match(r"(?:(?: and | |-)(\d{1,9}))? ?/ ?(\d+)(?![.,]?\d)", rest):
        if not int(part[2]) or (part[1] and (number.places or int(part[1]) >= int(part[2]))):
            return None
        if part[1]:
            share = _fraction(Fraction(part[1]), part[2])
            number = replace(share, text=f"{value} {share.text}", value=value + share.value, form="mixed")
        else:
            number = _fraction(value, part[2])
    elif part := re.match(r" out of ([1-9]\d*)(?![.,]?\d)| in ([1-9]\d*)(?: chance)?$", rest):
        if re.search(r"\bhow m(any|uch)\b", problem.goal, re.IGNORECASE):
            return number, ""  # a count, out of its total
        number = _fraction(value, part[1] or part[2])
    elif part := re.match(r"[eE]([-+]?\d{1,3})\b| ?\* ?10 ?\^ ?\(?([-+]?\d{1,3})\b\)?", rest):
        power = int(part[1] or part[2])
        number = replace(number, text=f"{number.text} × 10^{power}", value=value * Fraction(10) ** power)
        number = replace(number, form="scientific", places=number.places - power, reducible=not 1 <= value < 10)
    elif part := re.match(rf" and (?:a|one) {_PART}", rest):
        number = Number("", value + Fraction(1, NUMBER_WORDS.get(part[1], 2)))
    elif (part := re.match(rf"[ -]{_PART}", rest)) and not re.search(rf"\b{part[1]}(s|[ -]grade)", problem.question):
        number = Number("", value / NUMBER_WORDS.get(part[1], 2))
    else:
        part = None
    return _scaled(number, rest[part.end() :] if part else rest, problem)


def _fraction(above: Fraction, below: str) -> Number:
    text, value = f"{write(above)}/{below}", above / int(below)
    return Number(text, value, "fraction", reducible=text != str(value))


def _digits(text: str, problem: Problem) -> tuple[Number, str] | None:
    """English first, since models and programs write so in any language."""
    if len(text) > LONGEST_NUMBER:
        return None
    if repeating := re.match(r"(\d{1,30})\.(\d{0,30})\\(?:overline|bar)\{(\d{1,30})\}", text):
        whole, fixed, period = repeating.groups()
        tail = Fraction(int(period), 10 ** len(period) - 1)
        return Number("", (int(whole + fixed) + tail) / 10 ** len(fixed)), text[repeating.end() :]
    grouped = not problem.english and re.match(r"[1-9]\d{0,2}\.\d\d0(?!\d)", text)  # 25.000
    if not grouped and (found := _ENGLISH.match(text)) and found[0]:
        digits, places = re.sub(r"[^\d.]", "", found[0]), len(found["decimals"] or "")
        inexact = places > 0 and len(digits.replace(".", "").lstrip("0")) >= _FLOAT_DIGITS
        return Number(digits, Fraction(digits), places=places, inexact=inexact), text[found.end() :]
    foreign = not problem.english or re.fullmatch(r"[\d.]+,\d\d? ?€|0,\d{3,}", text)
    if foreign and text[:1].isdecimal() and (first := numerals(re.sub("[万亿億]", " ", text), english=False)):
        decimals = re.search(r",(\d+)$", first[0].text)
        places = len(decimals[1]) if decimals and first[0].value.denominator > 1 else 0
        return Number(write(first[0].value), first[0].value, places=places), text[first[0].end :]
    return None


def _scaled(number: Number, rest: str, problem: Problem) -> tuple[Number, str]:
    """A scale that the question counts in ("how many dozen") stays, as the unit."""
    if (letter := re.match(r"[kKM]\b", rest)) and not (letter[0] == "K" and "kelvin" in problem.question.lower()):
        return Number("", number.value * (10**6 if letter[0] == "M" else 10**3)), rest[1:]
    word = re.match(rf" ?({'|'.join(_SCALES)})(?:s?\b|(?<![a-z]))", rest, re.IGNORECASE | re.ASCII)
    if word and not re.search(rf"\b(many|in) (more |fewer )?{word[1]}", problem.goal, re.IGNORECASE):
        return _scaled(Number("", number.value * _SCALES[word[1].lower()]), rest[word.end() :], problem)
    return number, rest


def _spelt(run: str) -> str:
    """Words that make no single number, such as `two three`, stay words."""
    total = group = 0
    for word in re.findall(r"[a-z]+", run.replace(" and", "")):
        if word == "hundred":
            group *= SCALES[word]
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif group % (10 if CARDINALS.get(word, 1) < 10 else 100) or group % 100 == 10:
            return run
        else:
            group += CARDINALS.get(word, 1)
    return str(total + group)
