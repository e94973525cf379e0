"""Dates, times of day, and durations written as on a stopwatch."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from pyemot.wordmath.answers.answer import Reader, Value
from pyemot.wordmath.answers.forms.quantities import Quantity, mixed
from pyemot.wordmath.answers.qualifiers import alters_before
from pyemot.wordmath.distil import Problem

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_LEAP_YEAR = 2000
_LEAD_IN = re.compile(r"^(?:[a-z' ]+ )?(?:on|at|is|be|was) (?:a (?=[a-z]+day$))?")
_ORDERS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<either>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4})",
    r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:,? (?P<year>\d{4}))?",
    r"(?P<day>\d\d?)\.?[ -](?:of )?(?P<month>[a-z]{3,9})\.?(?:,?[ -](?P<year>\d{4}))?",
)
_CLOCK = r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d))?)? ?([ap]m|o'clock)?"
_PARTS_OF_DAY = (
    (r",? \(?(?:on )?(?:the|that) same day\)?$", ""),
    (r"^(?:12(?::00)? )?(?:noon|midday)$", "12 pm"),
    (r"^(?:12(?::00)? )?midnight$", "12 am"),
    (r"(?: o'clock)? in the morning$", " am"),
    (r"(?: o'clock)? in the (?:afternoon|evening)$", " pm"),
    (r"o'clock (?=[ap]m)", ""),
)


@dataclass(frozen=True)
class Clock(Value):
    """Seconds from midnight. Without am or pm, a time is on the 24-hour clock."""

    seconds: int
    twelve_hour: bool = False

    def same(self, other: Value) -> bool:
        if isinstance(other, Quantity):  # the hour alone
            return not other.unit and other.figure.value * 3600 == self.seconds
        return isinstance(other, Clock) and self.seconds == other.seconds

    def joined(self, other: Value) -> Value:
        return other if isinstance(other, Clock) and other.twelve_hour else self


@dataclass(frozen=True)
class Date(Value):
    """The year and the weekday count where both answers give them."""

    month: int | None
    day: int | None
    year: int | None = None
    weekday: int | None = None
    seconds: int | None = None

    def same(self, other: Value) -> bool:
        if not isinstance(other, Date) or (self.month, self.day) != (other.month, other.day):
            return False
        optional = ((self.year, other.year), (self.weekday, other.weekday))
        midnight = (self.seconds or 0) == (other.seconds or 0)  # a program's datetime prints it for a mere date
        return midnight and all(None in pair or pair[0] == pair[1] for pair in optional)

    def joined(self, other: Value) -> Value:
        """A program must pick some year even where the question has none."""
        return other if isinstance(other, Date) and (other.year is None or self.seconds == 0) else self


def date(text: str, problem: Problem, read: Reader) -> Date | None:
    """`4/5/2024` has its month first in English, unless a date of the question shows otherwise."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bthe ", "", _without_lead_in(text))
    seconds = None
    timed = re.fullmatch(r"(.+?)(?:,? at |,? |(?<=\d)t)(\d\d?(?::[\d:]+(?: ?[ap]m)?| ?[ap]m))", text)
    if timed and (time := _clock(timed[2])):
        text, seconds = timed[1], time.seconds
    first, _, rest = text.replace(",", " ", 1).partition(" ")
    if (weekday := _place(first.rstrip("."), _WEEKDAYS)) and not (text := rest.strip()):
        return Date(None, None, weekday=weekday, seconds=seconds)
    if not (found := next(filter(None, (re.fullmatch(order, text) for order in _ORDERS)), None)):
        return None
    fields = found.groupdict()
    if "either" in fields:
        day_first = not problem.english or re.search(r"\b(1[3-9]|[23]\d)/\d\d?/\d{4}", f"{problem.question} {text}")
        fields["day"], fields["month"] = (fields["either"], fields["other"])[:: 1 if day_first else -1]
    month = int(fields["month"]) if fields["month"].isdigit() else _place(fields["month"], _MONTHS)
    year = int(fields["year"]) if fields["year"] else None
    with suppress(ValueError):
        day = datetime(year or _LEAP_YEAR, month or 0, int(fields["day"]))
        return Date(month, day.day, year, weekday or (day.isoweekday() if year else None), seconds)
    return None


def clock(text: str, problem: Problem, read: Reader) -> Clock | None:
    text = _without_lead_in(text)
    for pattern, replacement in _PARTS_OF_DAY:
        text = re.sub(pattern, replacement, text)
    plainly = text.endswith(("am", "pm", "o'clock"))
    shaped = ":" in text and problem.form not in ("ratio", "duration") and (problem.form == "time" or len(text) <= 5)
    return _clock(text) if plainly or shaped else None


def stopwatch(text: str, problem: Problem, read: Reader) -> Quantity | None:
    """`2:30:00` and `1 day, 2:30:00`, as Python prints them, and `2:30` for hours and minutes."""
    found = re.fullmatch(r"(?:(\d+) days?, )?(\d+):([0-5]\d)(?::([0-5]\d))?", text)
    if not found or problem.form == "ratio" or not (found[4] or problem.form == "duration"):
        return None
    if not found[4] and "second" in problem.question and "hour" not in problem.question:
        spelt = f"{found[2]} min {found[3]} s"
    else:
        spelt = " ".join(f"{n} {unit}" for n, unit in zip(found.groups(), ("d", "h", "min", "s"), strict=True) if n)
    span = mixed(spelt, problem, read)
    return replace(span, words=text) if span and span.words else span


def _clock(text: str) -> Clock | None:
    if not (found := re.fullmatch(_CLOCK, text)):
        return None
    hour, minute, second = (int(part or 0) for part in found.groups()[:3])
    half = found[4] in ("am", "pm")
    if max(minute, second) > 59 or not (1 <= hour <= 12 if half else hour < 24):
        return None
    hour = hour % 12 + 12 * (found[4] == "pm") if half else hour
    return Clock(3600 * hour + 60 * minute + second, half)


def _without_lead_in(text: str) -> str:
    """`It ends on April 14`."""
    lead = _LEAD_IN.match(text := text.lower())
    named = lead and (alters_before(lead[0]) or re.search(r"day\b|tomorrow|before|after", lead[0]))
    return text[lead.end() :] if lead and not named else text


def _place(word: str, names: list[str]) -> int | None:
    """Counted from 1. A name may be cut to three or four letters."""
    short = len(word) in (3, 4)
    return next((i for i, name in enumerate(names, 1) if word == name or (short and name.startswith(word))), None)
