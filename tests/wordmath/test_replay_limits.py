"""Replay stays inside what was confirmed."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from wordscript import fenced, question_of, wants_program

from pyemot import Engine
from pyemot.wordmath.numerals import numerals

PLAN = "A plan costs ${} and includes {} minutes. Each extra minute costs ${}. What is the bill for {} minutes?"
PENS = "Tom has {} pens and his sister has {} times as many. How many pens does she have?"


def model(program, stated="{}"):
    """Fills the question's numbers into a program, and reasons its way to what that gives."""

    def script(body):
        code = program.format(*(numeral.text for numeral in numerals(question_of(body))))
        if wants_program(body):
            return fenced(f"print({code})")
        return f"The answer is {stated.format(eval(code))}."

    return script


@pytest.mark.parametrize(
    ("question", "program", "confirmed", "inside", "outside"),
    [
        (
            PLAN,
            "{0} + ({3} - {1}) * {2}",
            [(401, 183, 4, 201), (307, 179, 3, 196)],
            (500, 120, 5, 130),
            (400, 180, 4, 170),
        ),
        (
            PLAN,
            "{0} + ({3} - {1}) * {2}",
            [(401, 183, 4, 201), (307, 179, 3, 196)],
            (500, 120, 5, 130),
            (400, 180, 4, 180),
        ),
        *(
            (
                "A ${} fee covers {} km and each further km costs ${}. What do {} trips of {} km cost?",
                program,
                [(900, 200, 3, 7, 40), (800, 150, 4, 9, 30)],
                (700, 100, 5, 8, 20),
                (700, 300, 5, 8, 20),
            )
            for program in (
                "{0} + ({3} * {4} - {1}) * {2}",
                "{0} + {3} * {4} * {2} - {1} * {2}",
            )
        ),
        ("A bus has {} seats. How many buses do {} guests need?", "{1} / {0}", [(8, 96), (7, 98)], (9, 135), (9, 140)),
        (
            "A tank holds {} litres. It has {} and gains {}. How many litres has it now?",
            "{1} + {2} + {0} * 0",
            [(500, 130, 17), (600, 140, 19)],
            (300, 210, 23),
            (300, 290, 23),
        ),
        (
            "A shop gives ${} off an order over ${}. What do {} lamps at ${} cost?",
            "{2} * {3} - {0} + 0 * {1}",
            [(15, 200, 7, 45), (18, 250, 8, 55)],
            (16, 300, 9, 65),
            (16, 400, 6, 35),
        ),
        ("Eggs go {} to a box. Of {} eggs, how many are left?", "{1} - {0}", [(18, 25), (16, 27)], (14, 23), (14, 47)),
        ("A floor is {} by {}. How wide is the largest tile?", "{} - {}", [(21, 14), (33, 22)], (39, 26), (35, 20)),
        (
            "Parking costs ${} for each hour begun. What do {} hours cost?",
            "{0} * {1}",
            [(14, 3), (16, 5)],
            (18, 7),
            (18, 2.5),
        ),
    ],
)
def test_only_a_confirmed_course_is_replayed(endpoint, question, program, confirmed, inside, outside):
    with Engine("m", base_url=endpoint(model(program)).url) as engine:
        assert [engine.solve(question.format(*numbers)).status for numbers in confirmed] == ["agreed"] * 2
        replayed = engine.solve(question.format(*inside))
        assert (replayed.status, replayed.value) == ("replayed", eval(program.format(*inside)))
        assert engine.solve(question.format(*outside)).status == "agreed"
        assert engine.solve(question.format(*outside)).status == "replayed"


@pytest.mark.parametrize(
    ("question", "stated", "answer", "unit"),
    [
        ("A bill of ${} is split among {} people. What does each pay?", "${:.2f}", "12.86", "$"),
        ("A cyclist covers {} km in {} hours. What is the speed?", "{} km/h", "90/7", "km/h"),
    ],
)
def test_a_replayed_answer_keeps_its_unit_and_rounding(endpoint, question, stated, answer, unit):
    with Engine("m", base_url=endpoint(model("{0} / {1}", stated)).url) as engine:
        assert [engine.solve(question.format(*numbers)).status for numbers in [(100, 3), (50, 9)]] == ["agreed"] * 2
        replayed = engine.solve(question.format(90, 7))
    assert (replayed.status, replayed.answer, replayed.unit) == ("replayed", answer, unit)


def test_a_root_is_never_replayed(endpoint):
    with Engine("m", base_url=endpoint(model("int({} ** 0.5)")).url) as engine:
        assert {engine.solve(f"What is the square root of {n}?").status for n in (49, 144, 50, 81)} == {"agreed"}


def test_nor_is_a_clock(endpoint):
    question = "It is {} o'clock. What hour does it show {} hours on?"
    with Engine("m", base_url=endpoint(model("{} + {}")).url) as engine:
        assert {engine.solve(question.format(*pair)).status for pair in [(3, 5), (4, 7), (8, 9)]} == {"agreed"}


def test_a_sum_that_was_right_by_luck_is_not_replayed(endpoint):
    question = "What is the greatest common divisor of {} and {}?"
    with Engine("m", base_url=endpoint(model("{1} - {0}")).url) as engine:
        assert [engine.solve(question.format(*pair)).status for pair in [(28, 42), (45, 60), (35, 91)]] == [
            "agreed"
        ] * 3


def test_another_role_is_another_question_and_refutes_nothing(endpoint):
    def script(body):
        return model("{0} * {1}" if "does she" in question_of(body) else "{0} + {1}")(body)

    with Engine("m", base_url=endpoint(script).url) as engine:
        assert [engine.solve(PENS.format(*numbers)).status for numbers in [(13, 3), (15, 4)]] == ["agreed"] * 2
        his = engine.solve(PENS.format(15, 5).replace("does she", "does he"))
        hers = engine.solve(PENS.format(15, 5))
    assert (his.status, his.value, hers.status, hers.value) == ("agreed", 20, "replayed", 75)


@pytest.fixture
def old_memory(tmp_path):
    """The two programs that version 0.1 stored after two instances each of `PLAN` and `PENS`."""
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript(Path(__file__).with_name("replays-0.1.sql").read_text(encoding="utf-8"))
    return tmp_path / "old.db"


def test_an_old_program_is_replayed_only_where_its_instances_were(endpoint, old_memory):
    with Engine("m", base_url=endpoint(model("{0} + max(0, {3} - {1}) * {2}")).url, memory=old_memory) as engine:
        above, below = engine.solve(PLAN.format(400, 190, 2, 200)), engine.solve(PLAN.format(400, 180, 4, 170))
    assert (above.status, above.value, below.status, below.value) == ("replayed", 420, "agreed", 400)


def test_an_old_program_earns_its_roles(endpoint, old_memory):
    with Engine("m", base_url=endpoint(model("{0} * {1}")).url, memory=old_memory) as engine:
        assert [engine.solve(PENS.format(*pair)).status for pair in [(17, 5), (19, 4), (23, 6)]] == [
            "agreed",
            "agreed",
            "replayed",
        ]
        assert engine.solve(PENS.format(17, 5).replace("does she", "does he")).status != "replayed"
