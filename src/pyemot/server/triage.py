"""Tells the word problems in a chat from its other messages, many of which hold numbers too."""

import re
from collections.abc import Sequence

from pyemot.errors import InputError
from pyemot.server.topics import is_mathematical
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.followups import follow_up
from pyemot.wordmath.numerals import UNIT_WORD, numerals, spelled, words
from pyemot.wordmath.puzzles import recognise

_FOLLOWS_ON = re.compile(
    r"^\W*(and|but|so|now|then|also|ok|okay|no|actually|wait|sorry|what (if|about)|how about)\b"
    r"|\b(instead|again|previous|earlier|above|as before|same (problem|question|thing|but)"
    r"|(that|this|the|your|last) (answer|result|problem|question)|(of|to|by|from) (that|it|those)\W*($|and|then))\b"
)
_ASKS_FOR_TEXT = re.compile(
    r"^\W*((and|but|so|now|then|also|ok|okay|thanks|just|please|(can|could|would) you)\W+)*"
    r"(write|rewrite|draft|compose|generate|create|translate|summari[sz]e|explain|describe|compare|list|name|suggest"
    r"|recommend|review|fix|why|tell me (about|a)|give me \w+ \w+s"
    r"|(say|put|repeat|tell) (that|it|this) (again|in|into|to|for|like|more))\b"
)
# The numbers in these are about the reply, and not about the problem.
_SHAPES_THE_REPLY = re.compile(
    r"\b(in|under|at most) \S+ (\w+ )?(words?|sentences?|lines?|paragraphs?|bullets?|bullet points?)\b"
    r"|\b(to|like) an? \S+[ -]years?[ -]old\b"
)
_CALCULATES = re.compile(
    r"\bhow (many|much|long|far|old)\b|\d\s*[+*/×÷^=]\s*\d|\b(sum|product|total|difference)\b"
    r"|^\W*(list|name|write) (all |the |every )*(\w+ ){0,2}(primes?|factors|divisors|multiples|roots)\b"
    r"|^\W*write \S*\d\S* (as|in) "
)
# With hardly a number, a question stands alone if it is about any thing of a kind, and points back at nothing.
_GENERAL = re.compile(r"\b(of|in|does|has|from|with) an? \w+")
_POINTS_BACK = re.compile(r"\b(it|its|that|this|these|those|they|them|their|he|she|his|her|such|same|now|then)\b")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_IN_A_UNIT = re.compile(rf"\bin {UNIT_WORD}")
_SETS_A_SCENE = re.compile(r"\W*(an?|there (is|are|were|was)) ")
_COMMON = frozenset(
    words(
        "what many much have does will would could should each every there than with from were been into more less "
        "also about when which total number answer find calculate times plus minus"
    )
)
_SHORTEST_TOPIC = 4  # letters


def thread(messages: Sequence[str]) -> list[str]:
    """Of a user's messages, the last word problem and its follow-ups. It is empty if the last message is neither."""
    questions: list[str] = []
    topics: set[str] = set()
    for number, message in enumerate(messages):
        text = message.lower().strip()
        opening = re.split(r"[.?!]\s", text)[0]
        # In doubt a message leans on others: they do less harm in view than out of it.
        leans = bool(_topics(opening) & topics or (questions and _POINTS_BACK.search(opening)))
        is_whole = is_word_problem(message, has_history=number > 0)
        if is_whole and (not leans or _SETS_A_SCENE.match(text) or recognise(message)):
            questions, topics = [message], set()
        elif questions and _follows_up(message, leans=leans) and _can_be_joined(questions, message):
            questions = [*questions, message]
        else:
            questions = []
        topics |= _topics(text) if questions or numerals(text) else set()
    return questions


def _follows_up(message: str, *, leans: bool) -> bool:
    text = _SHAPES_THE_REPLY.sub("", message.lower())
    if is_word_problem(message, has_history=False):
        return True
    numbers = [numeral for numeral in numerals(text) if not _YEAR.fullmatch(numeral.text)] or spelled(text)
    calculates = numbers or _CALCULATES.search(text) or _IN_A_UNIT.search(text)
    wants_text = _ASKS_FOR_TEXT.match(text) and not (_IN_A_UNIT.search(text) and "why" not in words(text))
    return bool(calculates and (leans or _FOLLOWS_ON.search(text)) and not wants_text)


def _topics(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text) if len(word) >= _SHORTEST_TOPIC and word not in _COMMON}


def _can_be_joined(questions: Sequence[str], message: str) -> bool:
    try:
        follow_up(questions, message)
    except InputError:
        return False
    return "```" not in message


def is_word_problem(message: str, *, has_history: bool) -> bool:
    """In a conversation it must stand by itself: half a problem, solved alone, would be wrong and yet agreed."""
    try:
        problem = distil(message)
        puzzle = recognise(problem.question)
    except InputError:
        return False
    text = problem.question.lower()
    if puzzle:
        return True
    if "```" in text or _is_about_something_else(problem, text):
        return False
    complete = len(problem.quantities) >= 2 or (
        not problem.quantities and _GENERAL.search(text) and not _POINTS_BACK.search(text)
    )
    return not has_history or bool(complete and not _FOLLOWS_ON.search(text))


def _is_about_something_else(problem: Problem, text: str) -> bool:
    if not problem.english:
        return not problem.written
    if not is_mathematical(text, len(problem.quantities)):
        return not problem.options
    only_years = bool(problem.written) and not problem.spelled and all(_YEAR.fullmatch(n.text) for n in problem.written)
    return bool(only_years or _ASKS_FOR_TEXT.match(text)) and not _CALCULATES.search(text)
