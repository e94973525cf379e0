"""Model-written, model-labelled cases, each through the whole loop."""

import csv
import json
from pathlib import Path

import pytest
from wordscript import wants_program

from pyemot import Engine, Settings

DATA = Path(__file__).parent / "data"
CASES, FORMS = (
    [*map(json.loads, (DATA / name).read_text("utf-8").splitlines())] for name in ("answers.jsonl", "forms.jsonl")
)
PROGRAM_IS_OFF = {"ceil", "floor", "clock", "unit", "cent"}
# The whole answer, where it is not just the case's own spelling.
SHOWN = {
    "hm": "2 hours and 30 minutes",
    "twolines": "x = 18, y = 12",
    "twolabel": "Chickens: 23, Rabbits: 12",
    "range": "12-20 days",
    "range2": "18 to 30 days",
    "lakh": "3000000",
    "de": "€3.75",
    "de2": "€3.45",
    "sqrt": "5√2",
    "list": "2, 3",
    "expr": "7n - 2",
    "round2": "$33.67",
    "loan": "$1647.01",
    "hex2": "FF",
    "sentence": "84 bolts",
    "sentence2": "180 km",
    "sci": "150000000000 m",
    "pct": "45%",
    "harmony": "840 jars",
    "mixed_glyph": "2.25 cups",
    "minus_endash": "-7 °C",
    "decimal_module": "$64.77",
    "no_digits": "720 degrees",
}


def solve(endpoint, case):
    server = endpoint(lambda body: case["program" if wants_program(body) else "reasoning"])
    with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
        return engine.solve(case["question"], expect=case.get("expect"))


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_label_and_the_whole_answer(endpoint, case):
    solution = solve(endpoint, case)
    if case["right"] == "the two differ":
        assert solution.status == "unchecked"
    elif case["id"] in PROGRAM_IS_OFF:
        assert (solution.status, solution.answer) == ("unchecked", case["right"])
    else:
        assert (solution.status, solution.shown) == ("agreed", SHOWN.get(case["id"], case["right"])), solution.check


@pytest.mark.parametrize("case", FORMS, ids=[case["id"] for case in FORMS])
def test_the_form_that_was_asked_for(endpoint, case):
    solution = solve(endpoint, case)
    assert solution.status == {"agree": "agreed", "differ": "unchecked"}[case["kind"]], solution.check
    assert all(part in solution.answer for part in case["has"])
    assert solution.mark in case.get("marks", [""])


def test_marks_against_a_key_never_contradict_their_labels():
    with (DATA / "marks.csv").open(encoding="utf-8") as file, Engine("no-such-file.gguf") as engine:
        rows = list(csv.DictReader(file))
        marks = [engine.solve(row["question"], key=row["key"], expect=row["given"]).mark for row in rows]
    others = {row["given"]: mark for row, mark in zip(rows, marks, strict=True) if mark != row["label"]}
    assert others == {"2x^2+3x-1": "undecided", "idk": "undecided"}
