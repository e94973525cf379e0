"""What a spreadsheet's cell shows. One who types 150%, 2:03 or 3/4 leaves 1.5, a time or a date, and a format."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from openpyxl.utils.escape import unescape

from pyemot.batch.table import Rounded

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].|\[[^\]]*\]|([$€£¥₹])')
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(value: object, pattern: str) -> object:
    """A number stays one where its format adds nothing to it and hides none of it."""
    match value:
        case None:
            return ""
        case str():
            return unescape(value).replace("\r\n", "\n")
        case datetime.time():
            return _duration(3600 * value.hour + 60 * value.minute + value.second, pattern)
        case datetime.timedelta():
            return _duration(round(value.total_seconds()), pattern)
        case datetime.date():
            return str(value).removesuffix(" 00:00:00")
        case int() | float() if not isinstance(value, bool) and abs(value) < 1e300:
            return _number(value, pattern.partition(";")[0])
    return value


def _duration(seconds: int, pattern: str) -> str:
    pattern = pattern.lower()
    hours, minutes, rest = seconds // 3600, seconds // 60 % 60, f":{seconds % 60:02}" * ("s" in pattern)
    if "am/pm" in pattern:
        return f"{hours % 12 or 12}:{minutes:02}{rest} {'am' if hours % 24 < 12 else 'pm'}"
    if "h" not in pattern:
        return f"{seconds // 60}{rest}"
    return f"{hours:0{1 + ('hh' in pattern)}}:{minutes:02}{rest}"


def _number(value: float, pattern: str) -> object:
    digits = _LITERAL.sub("", pattern)
    if part := re.search(r"/(\?+|\d+)", digits):
        size = abs(Fraction(value).limit_denominator(int(part[1].replace("?", "9")) or 1))
        whole, rest = divmod(size, 1) if re.search(r"[#0] +[?#]", digits) else (0, size)
        return "-" * (value < 0) + (" ".join(str(each) for each in (whole, rest) if each) or "0")
    if not re.search("[0#]", digits):
        return value
    places = len(found[1]) if (found := re.search(r"\.([0#?]+)", digits)) else 0
    if "e" in digits.lower():
        return f"{value:.{places}e}"
    thousands = len(digits) - len(digits.rstrip(","))
    exact = Decimal(f"{value:.15g}") * (100 if "%" in digits else 1) / 1000**thousands
    number = _WIDE.quantize(exact, Decimal(10) ** -places)
    marks = "%" if "%" in digits else "".join(mark for literal in _LITERAL.findall(pattern) for mark in literal).strip()
    if number == exact:
        return _marked(number, marks) if marks or thousands else value
    text = Rounded(_marked(number, marks))
    text.stored = _marked(exact.normalize(), marks)
    return text


def _marked(number: Decimal, marks: str) -> str:
    if marks in ("", "%"):
        return f"{number:f}{marks}"
    return f"{'-' * (number < 0)}{marks}{abs(number):f}" if marks in "$€£¥₹" else f"{number:f} {marks}"
