"""Reads dates and times of day, with dateutil."""

import re
import warnings
from datetime import datetime

from dateutil import parser

from pyemot.wordmath.answers.values import Moment
from pyemot.wordmath.distil import Problem

_NAMES = parser.parserinfo()
_CLOCK = r"\d:\d\d|\d ?[ap]m\b"
_IN_DIGITS = r"\d{4}-\d\d?-\d\d?|\d\d?([-/.])\d\d?\1(?:\d{4}|\d\d)\b"
_DAY_FIRST = r"\b(?:1[3-9]|[23]\d)[/.]\d\d?[/.]\d|\d\.\d\d?\.\d{4}|DD/MM"

warnings.filterwarnings("ignore", category=parser.UnknownTimezoneWarning)


def moment(text: str, problem: Problem) -> Moment | None:
    """It is parsed against two defaults, and what comes out the same is what the text gave."""
    spelt = re.sub(r"\b(?:noon|midday)\b", "12:00", text.lower()).replace("midnight", "0:00")
    spelt = re.sub(r"^(?:it (?:is|will be) )?(?:an?|the) |(?<=day,) the| o'clock|(?<=\d) 00:00:00$", "", spelt)
    spelt = re.sub(r"\b(\d\d?)\.(\d\d)(?= ?[ap]m)", r"\1:\2", spelt)
    words = re.findall(r"[a-z]+", spelt)
    weekdays = [day for word in words if (day := _NAMES.weekday(word)) is not None]
    months, clock = [word for word in words if _NAMES.month(word)], re.search(_CLOCK, spelt)
    if not (weekdays or months or clock or re.search(_IN_DIGITS, spelt)) or len(spelt) > 60:
        return None
    if len(weekdays) > 1 or len(months) > 1 or len(re.findall(r"\d:\d\d(?::\d\d)?|(?<![:\d])\d+ ?[ap]m", spelt)) > 1:
        return None
    day_first = not problem.english or bool(re.search(_DAY_FIRST, f"{problem.question} {spelt}"))
    try:
        one, other = (
            parser.parse(spelt, default=default, dayfirst=day_first and not re.match(r"\d{4}", spelt), ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 17))
        )
    except (ValueError, ArithmeticError, LookupError, TypeError):
        return None
    fields = {
        name: getattr(one, name) for name in ("year", "month", "day") if getattr(one, name) == getattr(other, name)
    }
    fields |= {"second": 3600 * one.hour + 60 * one.minute + one.second} if clock else {}
    fields |= {"weekday": one.weekday()} if fields.keys() >= {"year", "month", "day"} else {}
    return Moment(text, fields | ({"weekday": weekdays[0]} if weekdays else {}))
