"""Recognises a puzzle only when every word of the question belongs to a known phrase, in a known arrangement."""

import re

from pyemot.errors import InputError
from pyemot.wordmath.numerals import CARDINALS
from pyemot.wordmath.puzzles.phrases import ENTRY, OPERATOR_NAMES, PHRASES, PUNCTUATION
from pyemot.wordmath.puzzles.puzzle import Puzzle

MOST_NUMBERS = 6
Phrase = tuple[str, re.Match[str]]

_TYPOGRAPHY = str.maketrans("’“”−–—", '\'""---', "`")
# The kinds of phrase: the Game's name, a Target to make or a Labelled one, the Numbers or a Reference to them, a word
# for Using them, an Expression, "each number once" (1) or a bare "once" (o), the operators that are Allowed, Permitted
# or Banned, and all of them (a).
_ONE_LIST = re.compile(r"[^N]*N[^N]*")
_SAYS_IT_IS_A_PUZZLE = re.compile(r"[G1oa]|E.*U|U.*E")
_ASKS_TO_BUILD = re.compile(r"UN|NU|L|^NT$|^TN$")
_ONCE_MAY_MEAN_OPERATORS = re.compile(r"[APa][TL]?o")


def recognise(question: str) -> Puzzle | None:
    """None for anything but a plain statement of a `Puzzle`. Raises `InputError` if it has too many numbers."""
    text = " ".join(question.lower().translate(_TYPOGRAPHY).split())
    phrases = _phrases(text)
    kinds = "".join(kind for kind, _ in phrases)
    if not _ONE_LIST.fullmatch(kinds) or _ONCE_MAY_MEAN_OPERATORS.search(kinds):
        return None

    (listed,) = _stated(phrases, "N", "numbers")
    numbers, operators = _numbers(listed), _operators(phrases)
    targets = set(map(_value, _stated(phrases, "TL", "target") or _stated(phrases, "G", "target")))
    counts = set(map(_value, _stated(phrases, "NR1", "count") + _stated(phrases, "1", "recount")))
    if len(numbers) < 2 or len(targets) != 1 or not operators or counts - {len(numbers)}:
        return None
    if not (_SAYS_IT_IS_A_PUZZLE.search(kinds) or _builds(kinds, text, len(numbers))):
        return None
    if len(numbers) > MOST_NUMBERS:
        raise InputError(f"The puzzle has {len(numbers)} numbers; the search takes at most {MOST_NUMBERS}.")
    return Puzzle(numbers, targets.pop(), operators)


def _phrases(text: str) -> list[Phrase]:
    """The text as a run of known phrases, the longest at each place; empty if anything is left over."""
    found, place = [], 0
    while (gap := PUNCTUATION.match(text, place)) and gap.end() < len(text):
        matches = [(kind, match) for kind, pattern in PHRASES if (match := pattern.match(text, gap.end()))]
        if not matches:
            return []
        found.append(max(matches, key=lambda phrase: phrase[1].end()))
        place = found[-1][1].end()
    return [phrase for phrase in found if phrase[0] != "-"]


def _builds(kinds: str, text: str, count: int) -> bool:
    """Without a word about the game, "2, 3 and 4 make 9" may be a claim about a sum, and two numbers are just a sum."""
    bare = re.sub("[APB]", "", kinds)
    if bare in ("NT", "TN"):
        return count > 2 and bool(re.match(r"can |(?:make|get|reach) \d+:", text) or re.search(r"[:.] make \d", text))
    return count > 2 and bool(_ASKS_TO_BUILD.search(bare))


def _stated(phrases: list[Phrase], kinds: str, part: str) -> list[str]:
    return [text for kind, match in phrases if kind in kinds and (text := match.groupdict().get(part))]


def _value(number: str) -> int:
    return (
        int(number.replace(",", ""))
        if number[0].isdigit()
        else sum(map(CARDINALS.__getitem__, re.split("[- ]", number)))
    )


def _numbers(listed: str) -> tuple[int, ...]:
    """Empty where a comma may group thousands, or a space may join two words into one number."""
    if (re.search(r"\d,\d{3}\b", listed) and " " in listed) or ("," not in listed and re.search(r"ty \w", listed)):
        return ()
    entries = re.findall(ENTRY, listed)
    return tuple(_value(many or one) for times, many, one in entries for _ in range(CARDINALS.get(times, 1)))


def _operators(phrases: list[Phrase]) -> str:
    """The operators that the wording allows; empty where it is unclear."""
    allowed = set(OPERATOR_NAMES)
    for kind, match in phrases:
        named = _named(match["operators"]) if kind in "AP" else set()
        if not named or len(named) == len(OPERATOR_NAMES):
            continue
        # "Division is allowed" forbids nothing, and "add 2, 3 and 4" or "with a subtraction" is no list of operators.
        limits = re.search("only|just", match[0]) or (
            kind == "A" and len(named) > 1 and re.search("us|with|op", match[0])
        )
        if not limits or allowed not in (named, set(OPERATOR_NAMES)):
            return ""
        allowed = named
    allowed -= _named(" ".join(_stated(phrases, "B", "banned")))
    return "".join(symbol for symbol in OPERATOR_NAMES if symbol in allowed)


def _named(text: str) -> set[str]:
    return {symbol for symbol, name in OPERATOR_NAMES.items() if re.search(rf"(?<![a-z])(?:{name})", text)}
