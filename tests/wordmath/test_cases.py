"""Model-written, model-labelled cases, each through the whole loop."""

import json
from pathlib import Path

import pytest
from wordscript import wants_program

from pyemot import Engine, Settings

CASES = [json.loads(line) for line in (Path(__file__).parent / "data/answers.jsonl").read_text("utf-8").splitlines()]
PROGRAM_IS_OFF = {"ceil", "floor", "clock", "unit", "cent"}
# The record's answer and unit, where they are not just the case's own spelling.
REPORTED = {
    "hm": ("2 hours and 30 minutes", ""),
    "twolines": ("x = 18, y = 12", ""),
    "twolabel": ("Chickens: 23, Rabbits: 12", ""),
    "range": ("12-20 days", ""),
    "range2": ("18 to 30 days", ""),
    "pctfrac": ("25", "%"),
    "lakh": ("3000000", ""),
    "de": ("3.75", "€"),
    "de2": ("3.45", "€"),
    "sqrt": ("7.071068", ""),
    "list": ("2, 3", ""),
    "expr": ("7n - 2", ""),
    "round2": ("33.67", "$"),
    "loan": ("1647.01", "$"),
    "hex2": ("0xFF", ""),
    "sentence": ("84", "bolts"),
    "sentence2": ("180", "km"),
    "sci": ("150000000000", "m"),
    "pct": ("45", "%"),
    "harmony": ("840", "jars"),
    "mixed_glyph": ("2.25", "cups"),
    "minus_endash": ("-7", "°C"),
    "decimal_module": ("64.77", "$"),
    "same_span": ("1.5", "hours"),
    "no_digits": ("720", "degrees"),
}


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_label_and_the_whole_answer(endpoint, case):
    server = endpoint(lambda body: case["program" if wants_program(body) else "reasoning"])
    with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
        solution = engine.solve(case["question"])
    if case["right"] == "the two differ":
        assert solution.status == "unchecked"
    elif case["id"] in PROGRAM_IS_OFF:
        assert (solution.status, solution.answer) == ("unchecked", case["right"])
    else:
        answer, unit = REPORTED.get(case["id"], (case["right"], ""))
        assert (solution.status, solution.answer, solution.record()["unit"]) == ("agreed", answer, unit)
        assert (solution.value is not None) == answer.lstrip("-").replace(".", "").replace("/", "", 1).isdigit()
