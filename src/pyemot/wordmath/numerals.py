"""Reads numbers as people write them, and writes exact values back."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PARTS = "third fourth fifth sixth seventh eighth ninth tenth"
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CARDINALS = {word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
NUMBER_WORDS = (
    CARDINALS
    | SCALES
    | {word + plural: value for value, word in enumerate(_PARTS.split(), 3) for plural in ("", "s")}
    | {"half": 2, "twice": 2, "double": 2, "doubled": 2, "doubles": 2, "pair": 2, "pairs": 2, "thrice": 3}
    | {"triple": 3, "tripled": 3, "triples": 3, "quarter": 4, "quarters": 4, "dozen": 12, "dozens": 12}
)
UNIT_WORD = (
    r"(?:(?:milli)?second|minute|hour|day|week|month|year|inch|f[oe]+t|yard|mile|\w*met(?:er|re)|\w*gram|ounce|pound"
    r"|tonne|\w*lit(?:er|re)|gallon|quart|pint|cup|cent|dollar|euro|degree|\w*byte|km|[cm]m|kg|ml)(?:e?s)?\b"
)

_END = r"(?!\d)"
_INDIAN = r"\d{1,2}(?:,\d\d)+,\d{3}"
_ENGLISH = re.compile(
    rf"(?:{_INDIAN}|\d{{1,3}}(?:[,\u00a0\u202f\u2009]\d{{3}})+){_END}(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.])\.\d+"
)
# Elsewhere a dot or a space may group thousands, and a comma may be the decimal mark.
_OTHER = re.compile(
    rf"(?P<grouped>{_INDIAN}|(?!0)\d{{1,3}}(?P<mark>[,. \u00a0\u202f\u2009])\d{{3}}(?:(?P=mark)\d{{3}})*){_END}"
    r"(?:[.,](?P<decimals>\d+))?|(?P<whole>\d+)(?:[.,](?P<part>\d+))?(?P<myriad>[万亿億]?)"
)
_MYRIADS = {"": 1, "万": 10**4, "亿": 10**8, "億": 10**8}
LONGEST_NUMBER = 4000  # digits; Python refuses to convert much longer ones


@dataclass(frozen=True)
class Numeral:
    """A number in digits, without its sign, and where it stands."""

    value: Fraction
    text: str
    start: int
    end: int


def numerals(text: str, *, english: bool = True) -> list[Numeral]:
    """Digits of any script. In English `1,250` is grouped and `1.250` is a decimal; elsewhere both are grouped."""
    found = []
    for match in (_ENGLISH if english else _OTHER).finditer(ascii_digits(text)):
        if len(match[0]) > LONGEST_NUMBER:
            continue
        if english:
            value = Fraction(re.sub(r"[^\d.]", "", match[0]))
        else:
            whole = re.sub(r"\D", "", match["grouped"] or match["whole"])
            value = Fraction(f"{whole}.{match['decimals'] or match['part'] or 0}") * _MYRIADS[match["myriad"] or ""]
        found.append(Numeral(value, text[match.start() : match.end()], *match.span()))
    return found


def ascii_digits(text: str) -> str:
    return re.sub(r"[^\D0-9]", lambda digit: str(unicodedata.decimal(digit[0])), text)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def spelled(text: str) -> list[Fraction]:
    """The numbers that English words stand for: `three`, `twenty-five`, `twice`, `a dozen`."""
    values: list[int] = []
    previous = ""
    for word in words(text):
        if previous in _TENS.split() and CARDINALS.get(word, 10) < 10:
            values[-1] += CARDINALS[word]
        elif word in NUMBER_WORDS:
            values.append(NUMBER_WORDS[word])
        previous = word
    return [Fraction(value) for value in values]


def write(value: Fraction) -> str:
    """Every digit of an integer or a terminating decimal; otherwise a fraction in lowest terms."""
    if value.denominator == 1:
        return str(value.numerator)
    places = value.denominator.bit_length()
    scaled = abs(value) * 10**places
    if scaled.denominator != 1 or places > 200:
        return str(value)
    whole, part = divmod(scaled.numerator, 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{str(part).rjust(places, '0').rstrip('0')}"
