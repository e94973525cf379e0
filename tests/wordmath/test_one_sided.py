"""What only one side says, a unit or the way that a half is rounded, is never reported as checked on its word."""

import pytest
from wordscript import in_turn

from pyemot import Engine, Settings
from pyemot.wordmath.answers import find_answer, read_output
from pyemot.wordmath.distil import distil

PLOT = "A plot is 12 m by 7 m. What is its area?"
DRIVE = "A car goes 150 miles in 2.5 hours. What is its speed?"
PENS = "Each of 12 boxes has 8 pens. How many pens are there?"


@pytest.fixture
def solve(endpoint):
    def run(question, reasoning, *programs, **options):
        server = endpoint(in_turn([f"The answer is {reasoning}."], list(programs)))
        with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
            return engine.solve(question, **options)

    return run


@pytest.mark.parametrize(
    ("question", "bare", "borne_out", "doubted"),
    [
        (PLOT, "84", ["84 m²"], ["84 cm²", "84 m", "84 m³", "84 kg", "84 plots"]),
        (DRIVE, "60", ["60 mph", "60 miles per hour"], ["60 km/h", "60 miles", "60 miles per minute"]),
        (PENS, "96", ["96 pens"], ["96 boxes", "96 kg", "$96", "96%"]),
        ("A rope is 250 cm. How long are 12 ropes?", "3000", ["3000 cm"], ["3000 m", "3000 cm²"]),
        ("A lap takes 90 seconds. How long do 4 take?", "360", ["360 seconds"], ["360 minutes"]),
        ("A walk takes 2 hours and a ride 30 minutes. How long is that?", "150", [], ["150 hours"]),
        ("A walk takes 2 hours and a ride 30 minutes. How many minutes is that?", "150", ["150 minutes"], []),
        ("A pen is 45 cents. What do 8 come to?", "360", ["360 cents"], ["$360"]),
        ("A pen is £3. What do 8 come to?", "24", ["£24"], ["$24"]),
        ("Ann has 9 figs and eats 2. How many are left?", "7", ["7 figs"], ["7 plums"]),
        ("Split £84 in the ratio 3:4. What are the shares?", "36, 48", ["£36, £48"], ["$36, $48"]),
    ],
)
def test_a_unit_from_one_side_is_shown_only_if_the_question_bears_it_out(question, bare, borne_out, doubted):
    problem = distil(question)
    for text, shown in [*zip(borne_out, borne_out, strict=True), *((text, bare) for text in doubted)]:
        for said, printed in ((text, bare), (bare, text)):
            answer = read_output(printed, problem).confirmed_by(find_answer(f"Answer: {said}", problem), problem)
            assert str(answer) == shown


def test_a_doubted_unit_is_named_and_one_from_both_sides_is_kept(solve):
    question = "A lap takes 90 seconds. How long do 4 laps take?"
    one, both = (solve(question, "6 minutes", f"print(90 * 4 / 60, {unit!r})") for unit in ("", "minutes"))
    assert (one.status, one.answer, one.unit, both.unit) == ("agreed", "6", "", "minutes")
    assert "(minutes), and that is not confirmed" in one.check


@pytest.mark.parametrize("program", ["round(25 / 2)", "f'{25 / 2:.0f}'", "round(250 // 2, -1) // 10 + 25 * 0"])
def test_a_half_rounded_to_even_confirms_nothing(solve, program):
    solution = solve("What is 25 / 2, to the nearest whole number?", "12", f"print({program})")
    assert solution.status == "unchecked" and "exact half" in solution.check


@pytest.mark.parametrize(
    ("said", "program", "status"),
    [("50%", "3 / 600 * 100", "unchecked"), ("0.5%", "100 * 3 / 600", "agreed"), ("0.5%", "3 / 600", "agreed")],
)
def test_a_small_percentage_is_not_taken_for_a_share(solve, said, program, status):
    solution = solve("Of 600 bulbs, 3 are dead. What percentage is that?", said, f"print({program})")
    assert (solution.status, solution.shown) == (status, said)


def test_such_a_program_is_repaired(solve):
    programs = "print(round(25 / 2))", "import math\nprint(math.floor(25 / 2 + 0.5))"
    solution = solve("What is 25 / 2, to the nearest whole number?", "13", *programs)
    assert (solution.status, solution.value) == ("agreed", 13)


def test_unless_the_question_asks_for_that_rule(solve):
    question = "What is 25 / 2 with banker's rounding?"
    assert [solve(question, said, "print(round(25 / 2))").status for said in ("12", "13")] == ["agreed", "unchecked"]


@pytest.mark.parametrize(
    ("question", "answer", "given", "mark"),
    [
        ("Expand (x + 3)(x - 5).", "x^2 - 2x - 15", "(x+3)(x-5)", "undecided"),
        ("Expand (x + 3)(x - 5).", "x^2 - 2x - 15", "-15 - 2x + x²", "probably right"),
        ("What is the chance of a 5 or a 3 on a die?", "1/3", "33%", "undecided"),
        ("What is the chance of a 5 or a 3 on a die?", "1/3", "34%", "probably wrong"),
    ],
)
def test_a_mark_is_no_firmer_than_the_comparison(solve, question, answer, given, mark):
    solution = solve(
        question, answer, "print(2 / (5 + 1))" if answer == "1/3" else "print(f'x^2 - {5 - 3}x - 15')", expect=given
    )
    assert solution.record()["mark"] == mark
