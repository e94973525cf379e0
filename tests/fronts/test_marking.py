"""`--expect`, and an answer's unit, on each front."""

import asyncio
import csv
import datetime
import json
import os
import sqlite3
import sys
from contextlib import closing

import openai
import openpyxl
import pytest
from fronts.helpers import serving
from mcp import Client, StdioServerParameters
from scripted import prompt_of
from wordscript import in_turn

from pyemot import Engine, InputError
from pyemot.batch.reading import Source
from pyemot.server.triage import is_word_problem
from pyemot.wordmath.marking import mark

PENS = "A pen costs $1.25. What do 2 come to?"
PUZZLE = "Make 24 from 3, 3, 8 and 8"


@pytest.fixture
def model(endpoint):
    return endpoint(in_turn(["1.25 * 2 = 2.5\nThe answer is $2.50."], ["print(1.25 * 2)"]))


def flags(model):
    return ["--base-url", model.url, "--model", "m"]


@pytest.mark.parametrize(
    ("expected", "answer", "unit", "status", "given"),
    [
        ("250 cents", "2.50", "$", "agreed", "probably right"),
        ("2½", "2.50", "$", "replayed", "probably right"),
        ("1.25 * 2 = 2.5\n#### 2.5", "2.50", "$", "refined", "probably right"),
        ("$3", "2.50", "$", "agreed", "probably wrong"),
        ("2.5 cents", "2.50", "$", "agreed", "probably wrong"),
        ("2.5", "2.50", "$", "unchecked", "undecided"),
        ("3", "2.50", "$", "unchecked", "undecided"),
        ("3", "", "", "failed", "undecided"),
        ("no idea", "2.50", "$", "agreed", "undecided"),
        ("2.5 or 3", "2.50", "$", "agreed", "undecided"),
        ("3.3", "10/3", "", "agreed", "undecided"),
        ("90 minutes", "1.5", "", "agreed", "undecided"),
        ("36%", "36", "", "agreed", "undecided"),
        ("60.000", "60000", "", "agreed", "undecided"),
        ("2,5", "2.50", "$", "agreed", "undecided"),
        ("07/04/2027", "2027-04-07", "", "agreed", "undecided"),
        ("5 biros", "5", "pens", "agreed", "undecided"),
        ("Feb 29, 2024", "2024-02-29", "", "agreed", "probably right"),
        ("x > -3", "x < -3", "", "agreed", "probably wrong"),
    ],
)
def test_a_mark_is_no_firmer_than_the_status(expected, answer, unit, status, given):
    assert mark(expected, PENS, answer, unit, status).mark == given


@pytest.mark.parametrize(
    ("question", "expected", "given"),
    [
        (PUZZLE, "8 ÷ (3 − 8/3) = 24", "right"),
        (PUZZLE, "8 * 3", "wrong"),
        (PUZZLE, "24", "wrong"),
        (PUZZLE, "impossible", "wrong"),
        (PUZZLE, "eight over a third", "undecided"),
        ("Make 24 from 1, 1, 1 and 1", "No solution", "right"),
    ],
)
def test_an_answer_to_a_puzzle_is_checked_by_itself(question, expected, given):
    with Engine("no-such-file.gguf") as engine:
        assert engine.solve(question, expect=expected).mark == given


def test_the_library_keeps_the_given_answer_from_the_model(model):
    with Engine("m", base_url=model.url) as engine:
        assert "mark" not in engine.solve(PENS).record()
        solution = engine.solve(PENS, expect=7731)
        with pytest.raises(InputError, match="empty"):
            engine.solve(PENS, expect=" ")
    assert (solution.expected, solution.mark, solution.status) == ("7731", "probably wrong", "agreed")
    assert not any("7731" in prompt_of(body) for body in model.requests)


def test_the_terminal(run, model):
    lines = run("solve", PENS, "--expect", "250 cents", *flags(model)).stdout.splitlines()
    assert lines[:2] == ["Mark:   250 cents is probably right. It matches the agreed answer, $2.50.", "Answer: $2.50"]


def test_a_batch_and_marking_it_later_from_results_without_units(run, model, tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(f"question,Answer,mark\n{PENS},2.5,A\n{PENS},$3,B\n{PENS},,C\nHello,4,D\n", encoding="utf-8")
    command = ["solve", "--file", source, "--out", out, "--jobs", 1, *flags(model)]

    def rows():
        return list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines(keepends=True)))

    refused = run(*command, "--expect", "key")
    assert (refused.returncode, "'Answer'" in refused.stderr, model.requests) == (2, True, [])
    run(*command)
    assert [rows()[0][name] for name in ("answer", "value", "unit", "mark")] == ["2.50", "2.5", "$", "A"]

    with closing(sqlite3.connect(f"{out}.resume")) as journal, journal:
        journal.execute("UPDATE results SET record = json_remove(record, '$.unit')")
    asked = len(model.requests)
    assert "1 probably right, 1 probably wrong" in run(*command, "--expect", "answer").stderr
    assert [row["mark"] for row in rows()] == ["probably right", "probably wrong", "", "undecided"]
    assert (rows()[0]["input_mark"], len(model.requests)) == ("A", asked)


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (1.5, "0%", "150%"),
        (0.125, "0.0%", "12.5%"),
        (datetime.time(2, 3), "h:mm", "2:03"),
        (datetime.time(13, 5), "h:mm AM/PM", "1:05 pm"),
        (datetime.timedelta(hours=26, minutes=3), "[h]:mm", "26:03"),
        (2.75, "# ?/?", "2 3/4"),
        (2.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$2.50"),
        (2.5, "#,##0.00\\ [$€-407]", "€2.50"),
        (12, '0" kg"', "12 kg"),
        (10 / 3, "0.00", "3.33"),
        (1250, "#,##0", 1250),
        (1500000, '#,##0,"k"', "1500 k"),
        (0.1, "General", 0.1),
    ],
)
def test_a_cell_is_read_as_it_is_shown(tmp_path, value, pattern, text):
    book = openpyxl.Workbook()
    book.active.append(["question", "pupil"])
    book.active.append([PENS, value])
    book.active["B2"].number_format = pattern
    book.save(tmp_path / "book.xlsx")
    assert [row.cells["pupil"] for row in Source(tmp_path / "book.xlsx").rows()] == [text]


def test_digits_that_a_format_hides_decide_no_mark(run, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["question", "pupil", "key"])
    rows = [
        (2.5, "General", 2.5, "0"),
        (0.134, "0%", 0.126, "0%"),
        (10 / 3, "0.00", 10 / 3, "0.00"),
        (9, "0", 2.5, "0"),
    ]
    for number, (pupil, own, key, keys) in enumerate(rows, 2):
        book.active.append([PENS, pupil, key])
        book.active[f"B{number}"].number_format, book.active[f"C{number}"].number_format = own, keys
    book.save(tmp_path / "book.xlsx")
    lines = run("solve", "--file", tmp_path / "book.xlsx", "--expect", "pupil", "--key", "key", "--json").stdout
    assert [json.loads(line)["mark"] for line in lines.splitlines()] == ["undecided", "undecided", "right", "wrong"]


def test_where_a_comma_may_be_the_decimal_mark_neither_reading_is_assumed(run, model, tmp_path):
    (tmp_path / "in.csv").write_text(f"question;pupil\n{PENS};2.500\n{PENS};2,500\n{PENS};2.5\n{PENS};7.000\n")
    lines = run("solve", "--file", tmp_path / "in.csv", "--expect", "pupil", "--json", *flags(model)).stdout
    marks = [json.loads(line)["mark"] for line in lines.splitlines()]
    assert marks == ["undecided", "undecided", "probably right", "probably wrong"]


def test_the_server(model):
    with serving(*flags(model)) as server, openai.OpenAI(base_url=f"{server.url}/v1", api_key="none") as client:
        record = client.post("/solve", body={"question": PENS, "expect": 2.5}, cast_to=object)
        reply = client.chat.completions.create(model="emot", messages=[{"role": "user", "content": PENS}])
    assert (record["answer"], record["unit"], record["mark"]) == ("2.50", "$", "probably right")
    assert reply.choices[0].message.content.startswith("The answer is $2.50.")


def test_mcp(model):
    async def main():
        arguments = ["-m", "pyemot", "mcp", *flags(model)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            return (await client.call_tool("solve", {"question": PENS, "expect": "$3"})).structured_content

    record = asyncio.run(main())
    assert (record["unit"], record["mark"]) == ("$", "probably wrong")


@pytest.mark.parametrize(
    ("message", "first", "later"),
    [
        ("What is the sum of the interior angles of a hexagon?", True, True),
        ("What is the area of that triangle?", True, False),
        ("List the primes between 10 and 20.", True, True),
        ("Explain the angles of a hexagon.", False, False),
    ],
)
def test_questions_with_few_numbers_in_a_chat(message, first, later):
    assert [is_word_problem(message, has_history=history) for history in (False, True)] == [first, later]
