"""Tells a mathematical question from other text by its English words."""

import re

from pyemot.wordmath.numerals import UNIT_WORD

_WORK = re.compile(
    r"\b(sum|product|difference|quotient|remainder|prime|factor|divis|divid|multipl|subtract|plus|minus|square|cube"
    r"|root|percent|fraction|average|probabilit|integer|digit|even|odd|angle|area|perimeter|volume|equation|ratio\b"
    r"|calculat|comput(e|ing)\b|solve|evaluate|convert|round|fibonacci|sqrt|simplif|expand|reciprocal|factorial"
    r"|binary|hexadecimal|octal|decimal|numeral|logarithm|chance|odds|(half|third|quarter) of|(twice|double) an? )"
)
# Where no number vouches for the question, only whole words count: "summer" holds no sum.
_TERM = re.compile(
    r"\b(sum|product|quotient|remainder|prime|factor(?:ial|i[sz]e)?|divisor|divisible|multiple|squared?|cubed?|root"
    r"|fraction|probability|chance|odds|integer|digit|even|odd|angle|area|perimeter|circumference|radius|diameter"
    r"|volume|diagonal|vert(?:ex|ice)|edge|face|side|symmetry|degree|radian|(?:tri|rect)angle|circle|sphere|rhombus"
    r"|parallelogram|trapez\w+|(?:quadri|equi)lateral|(?:[a-z]+a|poly)gon|[a-z]+hedron|prism|pyramid|hypotenuse"
    r"|derivative|integral|sine?|cos(?:ine)?|tan(?:gent)?|log(?:arithm)?|ln|pi|π|reciprocal|fibonacci|simplify|expand"
    r"|differentiate|integrate|solve|roman|numeral|binary|decimal|coin|die|dice|deck|card|arrange(?:d|ment)?"
    r"|permutation|anagram|letter|(?:perfect|whole|natural|triangular|composite|negative|positive) number"
    r"|x(?= ?[-+*/^=])|(?<=[-+*/^=] )[a-z])s?\b"
)
_ASKS = re.compile(
    r"\?|\b(what|how|which)\b|(^|[.,] |please )(find|calculate|compute|give|work out|simplify|expand|solve|write"
    r"|factori[sz]e|differentiate|integrate|evaluate|convert|determine)\b"
)
_ASKS_FOR_PROSE = re.compile(r"\b(why|who|explain|describe|poem|story|essay|history|how (do|can|to|should))\b")
_MEASURE = re.compile(
    r"\bhow (many|much|long|far|old|tall|fast|big|high|wide|deep|heavy|often|likely)\b"
    r"|\b(what|which) (time|number|day|date|weekday)\b|\bwhat is the (date|time)\b|\b(total|cost|price|number)\b"
)


def is_mathematical(text: str, quantities: int) -> bool:
    """The fewer numbers a text has, the more its words must show that it asks for a calculation."""
    text = text.lower()
    terms, units = set(_TERM.findall(text)), re.findall(rf"\b{UNIT_WORD}", text)
    if quantities:
        signs = re.search(r"\d[!²³]|[√=^]|\d[a-z] ?[-+]|\d ?°", text)
        cues = _WORK.search(text) or _MEASURE.search(text) or signs
        amount = re.search(rf"[$€£¥₹]\d|\d ?(?:%|{UNIT_WORD})", text) and not _ASKS_FOR_PROSE.search(text)
        return bool(quantities >= 2 or cues or len(units) >= 2 or ((terms or amount) and _ASKS.search(text)))
    if not _ASKS.search(text) or _ASKS_FOR_PROSE.search(text):
        return False
    measures = _MEASURE.search(text) or re.search(r"\b(small|larg|least|great)(est)?\b|\blargest", text)
    in_a_unit = re.search(rf"\bhow (many|long|much)\b.*\b(an?|per) (\w+ )?({UNIT_WORD}|decade|century|fortnight)", text)
    return len(terms) >= 2 or bool(measures and (terms or _WORK.search(text) or len(units) >= 2 or in_a_unit))
