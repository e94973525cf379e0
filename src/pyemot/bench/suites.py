"""Reads the word-problem suites, samples them, and scores an answer against its label."""

import csv
import json
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import batched, chain, islice, zip_longest
from pathlib import Path
from xml.etree import ElementTree

from pyemot.batch.questions import Columns
from pyemot.batch.reading import Source
from pyemot.batch.table import plain
from pyemot.bench.sources import locate, source
from pyemot.errors import InputError
from pyemot.jsonl import read_objects
from pyemot.wordmath.answers import read_answer, with_unit
from pyemot.wordmath.marking import score
from pyemot.wordmath.puzzles import Puzzle

LANGUAGES = ("en", "bn", "de", "es", "fr", "ja", "ru", "sw", "te", "th", "zh")
UNANSWERABLE = "cannot be answered"
PRACTICE = "practice"  # the kind of item that is asked only so that a memory can learn, and is not scored
_HALVED = ("bbh", "math500", "umwp")  # they have no training set, so the first half of each file serves as one
_KEYS = ("key", "answer", "right", "label", "target", "correct answer", "solution")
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

    `teaching` is given to the memory before the item is asked. If it is missed, it is corrected with the `reason`.
    `needs` are the texts that the memory should recall for it.
    """

    id: str
    question: str
    label: str
    group: str = ""
    kind: str = ""
    teaching: tuple[Teaching, ...] = ()
    reason: str = ""
    needs: tuple[str, ...] = ()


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


def _bbh(path: Path) -> Iterator[Item]:
    for number, row in enumerate(json.loads(path.read_bytes())["examples"], 1):
        yield Item(f"{path.stem}-{number}", row["input"], row["target"], kind=path.stem)


def _math500(path: Path) -> Iterator[Item]:
    for row in Source(path, "problem").rows():
        facts = row.cells["extra_info"]
        yield Item(row.cells["id"], row.question, facts["answer"], kind=f"level {facts['level']}")


def _umwp(path: Path) -> Iterator[Item]:
    """Pairs, the one that cannot be answered first, so that the memory cannot lend it its twin's numbers."""
    rows = {row["id"]: row for _, row in read_objects(path)}
    for row in rows.values():
        if not row["answerable"] and (twin := rows.get(row["relevant_ids"][0])):
            yield Item(str(row["id"]), row["question"], UNANSWERABLE, kind="unanswerable")
            yield Item(f"{row['id']}-twin", twin["question"], str(twin["answer"][0]), kind="answerable")


_SUITES: dict[str, tuple[str, Callable[[Path], Iterator[Item]]]] = {
    "gsm8k": ("{split}.jsonl", _gsm8k),
    "gsm-hard": ("gsmhardv2.jsonl", _gsm_hard),
    "svamp": ("SVAMP.json", _svamp),
    "asdiv": ("ASDiv.xml", _asdiv),
    "mgsm": ("mgsm_{language}.tsv", _mgsm),
    "game24": ("24.csv", _game24),
    "bbh": ("", _bbh),
    "math500": ("test_all.json", _math500),
    "umwp": ("StandardDataset.jsonl", _umwp),
}


def sample(
    suite: str,
    data: Path | None,
    count: int,
    seed: int,
    split: str = "test",
    languages: Sequence[str] = LANGUAGES,
    levels: Sequence[str] = (),
) -> list[Item]:
    """A seeded sample, which a larger count only extends.

    The count is for each of MGSM's languages, which get the same questions, and for each of BIG-Bench Hard's tasks.
    UMWP's counts pairs.
    """
    if split != "test" and suite not in ("gsm8k", *_HALVED):
        raise InputError(f"Only gsm8k, lessons, formula, {', '.join(_HALVED)} have a {split} split.")
    pattern, read = _SUITES[suite]
    files = {pattern.format(split=split, language=each): each for each in (languages if suite == "mgsm" else [""])}
    chosen = []
    for filename, language in (dict.fromkeys(source(suite)["files"], "") if suite == "bbh" else files).items():
        path = locate(suite, filename, data)
        try:
            items = [item for item in read(path) if suite != "game24" or int(item.id) in _TEST_RANKS]
        except (KeyError, TypeError, AttributeError, ValueError, ElementTree.ParseError) as error:
            raise InputError(f"{path} is not in the format of {suite}: {error}") from error
        draws = list(batched(items, 2 if suite == "umwp" else 1))
        if suite in _HALVED:
            draws = draws[: len(draws) // 2] if split == "train" else draws[len(draws) // 2 :]
        if not (draws := [draw for draw in draws if not levels or draw[0].kind.removeprefix("level ") in levels]):
            raise InputError(f"{path} holds no such problems for {suite}.")
        random.Random(seed).shuffle(draws)
        drawn = chain.from_iterable(draws[:count])
        chosen.append([replace(item, id=f"{language}-{item.id}".lstrip("-"), group=language) for item in drawn])
    return [item for items in (zip_longest(*chosen) if suite == "bbh" else chosen) for item in items if item]


def from_file(questions: Source, key: str | None, count: int | None) -> list[Item]:
    """The first rows of anyone's file of questions. The answers' column is `key`, or has a usual name."""
    _, names = questions.survey()
    usual = (name for wanted in _KEYS for name in names if plain(name) == wanted)
    if (key := key or next(usual, None)) is None:
        raise InputError(f"{questions.path} has no column of answers. Choose with --key from {', '.join(names)}.")
    columns, items = Columns(names, key=key), []
    for number, row in enumerate(islice(questions.rows(), count), 1):
        if row.fault or not (label := columns.given(row)[1]):
            raise InputError(f"{questions.path}, {row.place}: {row.fault or 'The row has no answer.'}")
        items.append(Item(str(number), row.question, label))
    return items


def is_right(suite: str, item: Item, answer: str, unit: str = "", status: str = "unchecked") -> bool:
    """As `--key` scores it. GSM-Hard's labels were computed in floats, and hold 15 digits at most."""
    if suite == "game24":
        return not Puzzle(tuple(map(int, item.label.split())), 24).fault(answer)
    if not answer and status != "unanswerable":
        return False
    if suite == "gsm-hard" and _is_close(item.label, answer):
        return True
    if suite == "formula" and (given := read_answer(with_unit(answer, unit))) and given.value is not None:
        readings = {given.value, given.value / 100 if given.unit == "%" else given.value}
        return any(abs(value - Fraction(item.label)) <= Fraction(1, 200) for value in readings)  # it has two places
    return score(answer, unit, status, item.label, item.question).mark == "right"


def _is_close(label: str, answer: str) -> bool:
    right, given = (found.value if found else None for found in map(read_answer, (label, answer)))
    if right is None or given is None:
        return False
    return abs(right - given) <= abs(right) * (_TOLERANCE if right.denominator > 1 else Fraction(1, 10**14))
