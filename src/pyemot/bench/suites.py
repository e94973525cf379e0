"""Reads the word-problem suites, samples them, and scores an answer against its label."""

import csv
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

from pyemot.bench.sources import locate
from pyemot.errors import InputError
from pyemot.jsonl import read_objects
from pyemot.wordmath.answers import read_answer
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.puzzles import Puzzle

LANGUAGES = ("en", "bn", "de", "es", "fr", "ja", "ru", "sw", "te", "th", "zh")
_TEST_RANKS = range(901, 1001)
_TOLERANCE = Fraction(1, 10**6)  # relative; GSM-Hard's labels were computed in floats


@dataclass(frozen=True)
class Teaching:
    """A house rule; or with a question and its answer, the reason for a correction."""

    text: str
    question: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Item:
    """Items of different groups, which are MGSM's languages, never share a memory.

    `teaching` is given to the memory before the item is asked.
    """

    id: str
    question: str
    label: str
    group: str = ""
    kind: str = ""
    teaching: Teaching | None = None


def _gsm8k(path: Path) -> Iterator[Item]:
    for number, row in read_objects(path):
        yield Item(str(number), row["question"], row["answer"].rpartition("####")[2].strip())


def _gsm_hard(path: Path) -> Iterator[Item]:
    for number, row in read_objects(path):
        yield Item(str(number), row["input"], str(row["target"]))


def _svamp(path: Path) -> Iterator[Item]:
    for row in json.loads(path.read_bytes()):
        yield Item(row["ID"], f"{row['Body'].rstrip('. ')}. {row['Question']}", str(row["Answer"]))


def _asdiv(path: Path) -> Iterator[Item]:
    for problem in ElementTree.parse(path).iter("Problem"):
        body, question, answer = (problem.findtext(tag, "").strip() for tag in ("Body", "Question", "Answer"))
        label = re.sub(r" \([^()]*\)", "", answer).replace("-(", "-").rstrip(")")
        yield Item(problem.attrib["ID"], f"{body} {question}", label)


def _mgsm(path: Path) -> Iterator[Item]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(filter(str.strip, file), 1):
            question, label = line.rstrip().rsplit("\t", 1)
            yield Item(str(number), question, label)


def _game24(path: Path) -> Iterator[Item]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            numbers = ", ".join(row["Puzzles"].split())
            yield Item(row["Rank"], f"Use {numbers} exactly once each, with + - * /, to make 24.", row["Puzzles"])


_SUITES: dict[str, tuple[str, Callable[[Path], Iterator[Item]]]] = {
    "gsm8k": ("{split}.jsonl", _gsm8k),
    "gsm-hard": ("gsmhardv2.jsonl", _gsm_hard),
    "svamp": ("SVAMP.json", _svamp),
    "asdiv": ("ASDiv.xml", _asdiv),
    "mgsm": ("mgsm_{language}.tsv", _mgsm),
    "game24": ("24.csv", _game24),
}


def sample(
    suite: str, data: Path | None, count: int, seed: int, split: str = "test", languages: Sequence[str] = LANGUAGES
) -> list[Item]:
    """A seeded sample, which a larger count only extends. Every language gets the same questions."""
    if split != "test" and suite != "gsm8k":
        raise InputError(f"Only gsm8k and lessons have a {split} split.")
    filename, read = _SUITES[suite]
    chosen = []
    for language in languages if suite == "mgsm" else [""]:
        path = locate(suite, filename.format(split=split, language=language), data)
        try:
            items = [item for item in read(path) if suite != "game24" or int(item.id) in _TEST_RANKS]
        except (KeyError, TypeError, AttributeError, ValueError, ElementTree.ParseError) as error:
            raise InputError(f"{path} is not in the format of {suite}: {error}") from error
        if not items:
            raise InputError(f"{path} holds no problems for {suite}.")
        random.Random(seed).shuffle(items)
        chosen += [replace(item, id=f"{language}-{item.id}".lstrip("-"), group=language) for item in items[:count]]
    return chosen


def is_right(suite: str, item: Item, answer: str) -> bool:
    """Numbers are compared by value, and a label that was rounded takes any answer that rounds to it."""
    if suite == "game24":
        return not Puzzle(tuple(map(int, item.label.split())), 24).fault(answer)
    asked = Problem(item.question, form="choice" if item.label[:1].isalpha() else "number")
    label, given = read_answer(item.label, asked), read_answer(answer, asked)
    if label is None or given is None:
        return False
    if label.value is not None and given.value is not None and label.value.denominator > 1:
        return abs(label.value - given.value) <= _TOLERANCE * abs(label.value) or label.matches(given)
    if label.value is not None and given.value is not None:  # a float holds 15 digits of a whole label
        return abs(label.value - given.value) <= abs(label.value) / 10**14
    return label.matches(given)
