"""Distils a question into its quantities, its goal and any options that it offers."""

import re
from dataclasses import dataclass
from fractions import Fraction

from pyemot.errors import InputError
from pyemot.wordmath.numerals import Numeral, numerals, spelled, words, write

LONGEST_QUESTION = 4000  # characters

_ENGLISH = frozenset(words("the is are of and what who how why many much you does did if for with each it"))
# Common words of other languages that are written in Latin letters.
_FOREIGN = frozenset(
    words(
        "der die das und ist wie viele viel ein eine el los las que un una es cuantos de le les et est combien une "
        "na ya wa kwa ni je ngapi gani il di che quanti um uma quantos het een hoeveel"
    )
)
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<=[.!?।])\s+|(?<=[。？！])(?=.)")
_OPTION = re.compile(
    r"(?:\$?\\text(?:bf)? ?\{ ?|(?<!\S))(?:\(([A-Z])\)|([A-Z])\)|^([A-Z])[.:](?= ))(?:[\\ ]*\})?", re.M | re.I
)


@dataclass(frozen=True)
class Problem:
    """`written` are the numbers in digits, in order, and `spelled` those in English words.

    `goal` runs from the sentence that asks to the end. `options` are a multiple choice's letters and texts.
    """

    question: str
    written: tuple[Numeral, ...] = ()
    spelled: tuple[Fraction, ...] = ()
    goal: str = ""
    options: tuple[tuple[str, str], ...] = ()
    english: bool = True

    @property
    def quantities(self) -> list[Fraction]:
        return [*(numeral.value for numeral in self.written), *self.spelled]

    @property
    def readings(self) -> list[str]:
        """How to read digits and separators that a model trained on English could misread."""
        foreign = [] if self.english else [n for n in self.written if n.text != write(n.value)]
        return list(dict.fromkeys(f"{numeral.text} means {write(numeral.value)}" for numeral in foreign))

    @property
    def gist(self) -> str:
        """The question without its digits, which say nothing about the method: what schemas are recalled by."""
        return re.sub(r"\d[\d,.]*\d|\d", "n", self.question) if self.goal else self.question


def distil(question: str) -> Problem:
    """Raises `InputError` for a text that is too short or too long."""
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"The question is too long: {len(question):,} characters, over {LONGEST_QUESTION:,}.")
    question = question.encode(errors="replace").decode().strip()
    if not question:
        raise InputError("The question is empty.")
    if re.fullmatch(r"[\s.,!?]*(?:[A-Za-z]{2,}\b[\s.,!?]*){0,2}", question):
        raise InputError("This does not look like a word problem: it has at most two words, and no number or sign.")
    stem, options = _options(question)
    english, sentences = _is_english(question), _SENTENCE_END.split(stem.strip())
    asking = next((at for at, sentence in enumerate(sentences) if sentence.endswith(("?", "？"))), -1)
    written, in_words = tuple(numerals(stem, english=english)), tuple(spelled(stem)) if english else ()
    return Problem(question, written, in_words, " ".join(sentences[asking:]), options, english)


def _options(question: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    """The question without its options, and those. They are lettered from A, and stand last.

    Small letters more often number a question's parts, so those must be three or more, after the question mark.
    """
    marks = list(_OPTION.finditer(question))
    is_small = len(marks) > 2 and "".join(mark[0] for mark in marks).islower()
    if not (is_small and question[: marks[0].start()].rstrip().endswith("?")):
        marks = [mark for mark in marks if (mark[1] or mark[2] or mark[3]).isupper()]
    letters = "".join(mark[1] or mark[2] or mark[3] for mark in marks).upper()
    first = letters.rfind("A")
    if first < 0 or len(letters) - first < 2 or not "ABCDEFGHIJKLMNOPQRSTUVWXYZ".startswith(letters[first:]):
        return question, ()
    ends = [*(mark.start() for mark in marks[first + 1 :]), len(question)]
    texts = [
        question[mark.end() : end].strip().partition("\n")[0] for mark, end in zip(marks[first:], ends, strict=True)
    ]
    if any(text.endswith("?") for text in texts[:-1]) or not marks[first].start():  # the parts of a question
        return question, ()
    cleaned = (re.sub(r"\\q?quad|^\\ |,? or$|[,;?]$|(?<=\d)\$$", "", text).strip() for text in texts)
    return question[: marks[first].start()].strip().removesuffix("Options:"), tuple(
        zip(letters[first:], cleaned, strict=True)
    )


def _is_english(text: str) -> bool:
    """A text with no sign of another language, such as a bare sum, is read as English."""
    found = words(re.sub(r"\\[a-z]+", " ", text))
    foreign = sum(word in _FOREIGN or (not word.isascii() and len(word) > 2) for word in found)
    return foreign <= sum(word in _ENGLISH for word in found) and not re.search(r"[\u0900-\u0e7f\u3040-\u9fff]", text)
