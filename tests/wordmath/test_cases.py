"""Model-written, model-labelled cases, each through the whole loop."""

import csv
import json
from pathlib import Path

import pytest
from wordscript import wants_program

from pyemot import Engine, Settings
from pyemot.wordmath.marking import mark_by_key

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


@pytest.mark.parametrize(
    ("question", "key", "marks"),
    [
        ("Simplify √72.", "6√2", {"6 root 2": "right", "3√8": "wrong", "√72": "wrong"}),
        ("Find the side of a square of area 72.", "6√2", {"√72": "undecided", "8.49": "right"}),
        ("Give 5,200 in scientific notation.", "5.2 × 10^3", {"52 × 10^2": "wrong", "5.2e3": "right"}),
        ("Simplify 22/8.", "2 3/4", {"2 6/8": "wrong"}),
        ("How many grams are 1.5 kg?", "1500 g", {"1.5 kg": "wrong", "1500": "right"}),
        ("How many grams are 3 bags of 500 g?", "1500 g", {"1.5 kg": "right"}),
        ("How many grams are 25 bags of 200 g?", "5000 g", {"5 kg": "right"}),
        ("How many minutes are 3 talks of 50 minutes?", "150 minutes", {"2 hours 30 minutes": "right"}),
        ("How many minutes are 2 hours 30 minutes?", "150 minutes", {"2 hours 30 minutes": "wrong"}),
        ("Write 3/5 as a percentage.", "60%", {"0.6": "wrong", "3/5": "wrong", "60": "right"}),
        ("Round 3.198 to 2 decimal places.", "3.20", {"3.2": "undecided", "3.20": "right"}),
        ("Factorise 8x² + 12x.", "4x(2x + 3)", {"2x(4x + 6)": "undecided", "(3 + 2x)4x": "right"}),
        ("Make y the subject of 2y - x = 6.", "y = (x + 6)/2", {"2y = x + 6": "wrong", "y = x/2 + 3": "right"}),
        ("Sales were $90 and costs $1,290. What is the profit?", "-$1,200", {"($1,200)": "right"}),
        ("Put 5, 9 and 2 in order.", "2, 5, 9", {"2 < 5 < 9": "right", "9 > 5 > 2": "wrong"}),
        ("Which is odd? (a) 12 (b) 15 (c) 20", "b", {"15": "right", "(B)": "right", "c": "wrong"}),
        ("For a 3 by 4 card, find (a) area (b) perimeter (c) diagonal", "12, 14, 5", {"b": "undecided"}),
    ],
)
def test_the_keys_value_is_right_only_in_the_form_that_was_asked_for(question, key, marks):
    assert {given: mark_by_key(given, key, question).mark for given in marks} == marks
