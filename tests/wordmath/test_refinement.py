import pytest
from wordscript import in_turn

from pyemot import Engine, Settings
from pyemot.wordmath.answers import find_answer
from pyemot.wordmath.arithmetic import recompute


@pytest.mark.parametrize(
    ("reasoning", "expected"),
    [
        ("It is 17 * 23 = 381.\nThen 381 + 9 = 390.\nThe answer is 390.", 400),
        ("Cost: 12 boxes x $1,250 = $14,000.\nThe answer is 14,000.", 15000),
        ("20% * 85 = 16\nThe answer is 16.", 17),
        ("6 / 1/2 = 14\nThe answer is 14.", 12),
        ("6 * 7 = 43\nThe answer is 43.", 42),
        ("She has a total of 5 + 3 = 9 pens.\nThe answer is 9.", 8),
        ("40% of 85 = 36\nThe answer is 36.", 34),
        ("3/4 of 48 = 32\nThe answer is 32.", 36),
        ("120 minutes (bus) + 35 minutes (walk) = 165\nThe answer is 165.", 155),
        ("40% of 80 + 20 = 40\nThe answer is 40.", None),
        ("It is 42 * $900 = $<<42*900=38,800>>38,800.\nThe answer is 38,800.", 37800),
        ("4 * 12 = 42\nShe keeps 42 - (42 / 3) = 42 - 14 = 28.\nThe answer is 28.", 32),
        ("4 * 12 = 42\nShe keeps x - 42 / 3 = 7 + 7 = 14.\nThe answer is 14.", None),
        ("x = 27 * 3\nx = 71\nThe answer is 71.", 81),
        ("x = 27 * 3\ny = 71\nThe answer is 71.", None),
        ("There are 4 sets (30 / 10 = 4 sets).\nThe answer is 4.", None),
        ("There are 8 sets (60 / 10 = 8 sets).\nThe answer is 8.", 6),
        ("17 / 5 = 3 full bags.\nThe answer is 3.", None),
        ("10 / 3 = 3.33\nThe answer is 3.33.", None),
        ("2x + 3 * 4 = 20\nThe answer is 20.", None),
        ("y - 3 * 4 = 20\nThe answer is 20.", None),
        ("Half of 3 + 5 = 4\nThe answer is 4.", None),
        ("2 + 3 = 4 + 1 = 5\nThe answer is 5.", None),
        ("3 + 4 = 8 is unused.\n5 * 5 = 25\nThe answer is 25.", None),
    ],
)
def test_steps_are_recomputed(reasoning, expected):
    assert recompute(reasoning, find_answer(reasoning).value, []) == expected


@pytest.mark.parametrize(
    ("question", "step", "program"),
    [
        ("A tile is 25 cm. How many metres are 16 tiles?", "25 * 16 = 4", "25 * 16"),
        ("A lap takes 45 minutes. How many hours are 4 laps?", "45 * 4 = 3 hours", "45 * 4"),
        ("A rope has 1 yard and 50 inches. How many inches?", "1 + 50 = 86", "1 + 50"),
        ("A lap is 5 miles. How many km are 10 laps?", "5 * 10 = 80.45 km", "5 * 10"),
        ("A $80 coat rises by 25%. What is its price?", "80 + 25% = 100", "80 + 25 / 100"),
        ("A $80.50 coat rises by 10%. What is its price?", "80.5 + 10% = 88.55", "80.5 + 10 / 100"),
        ("Each of 3 caps costs $20, with 10% on top. What is the bill?", "3 * 20 = 66", "3 * 20"),
        ("Each of 12 caps costs $5, with $7 off the bill. What is it?", "12 * 5 = 53", "12 * 5"),
        ("What is 18 of 40 as a percentage?", "18 / 40 = 45", "18 / 40"),
        ("A crate holds 1,250 bolts. How many are in 48?", "1,250 * 48 = 5,200\n5200 / 48 = 120", "1250 * 2 / 2"),
        (
            "A crate holds 1,250 bolts. How many are in 48 crates?",
            "1,250 * 48 = 59,000\n59000 / 48 = 1240.5\n1240.5 * 1250 = 1,550,625\n1550625 + 0 = 1550625",
            "1250 * 1250 / 2 * 2",
        ),
        ("Sam has 15 red, 22 blue and 9 green pens. How many has he?", "15 + 22 = 39", "15 + 22"),
        ("A 40 m fence has a post every 5 m. How many posts?", "40 / 5 = 9", "40 / 5"),
        ("How many pages are there from 17 to 45?", "45 - 17 = 29", "45 - 17"),
        ("A shift runs from 8.45 to 11.15. How many hours is it?", "11.15 - 8.45 = 2.5", "11.15 - 8.45"),
        ("A shift runs from 845 to 1115. How many minutes is it?", "1115 - 845 = 150", "1115 - 845"),
        ("Estimate 48 times 21.", "48 * 21 = 1000", "48 * 21"),
        ("What is left when 47 sweets go to 7 children?", "47 / 7 = 5", "47 / 7"),
        ("A bus leaves at 930 and takes 45 minutes. What does the timetable say?", "930 + 45 = 1015", "930 + 45"),
        ("How long are 150 km at 60 km/h?", "150 / 60 = 2.30", "150 / 60"),
        ("What is the gap between 3 and 8?", "3 - 8 = 5", "3 - 8"),
        ("Each of 4 bags has 2 pears and 3 figs. How many fruits?", "2 + 3 * 4 = 20", "2 + 3 * 4"),
        ("A van takes 12. How many do 6 teams of 7 need?", "6 * 7 = 48\n48 / 12 = 4", "6 * 7 / 12"),
        ("A jug is 250 ml. How many litres are 13 and 4 jugs?", "13 + 4 = 18\n18 * 250 = 4.5", "(13 + 4) * 250"),
        ("Al fills 7 trays with 14 buns each and eats a couple. How many remain?", "7 * 14 = 96", "7 * 14"),
        ("Ann buys 8 tickets at $14, but one is free. What does she pay?", "8 * 14 = 98", "8 * 14"),
        ("Bo buys 15 teas at $4, plus a fifth. What is the bill?", "4 * 15 = 72", "4 * 15"),
        ("Cy and her 5 friends eat 4 figs each. How many is that?", "5 * 4 = 24", "5 * 4"),
        ("A trip is 10 legs of 10 miles. How many kilometres?", "10 * 10 = 160", "10 * 10"),
        (
            "Di buys 10 teas at $2, 5 pies at $10 and 100 ices at $5. What does she pay?",
            "10 * 2 = 20\n5 * 10 = 50\n100 * 5 = 570",
            "[10 * 2, 5 * 10, 100 * 5][-1]",
        ),
    ],
)
def test_a_step_that_does_more_than_it_shows_is_not_made_to_agree(endpoint, question, step, program):
    reasoning = f"{step}\nThe answer is {step.rpartition('= ')[2]}."
    with Engine(
        "strong", base_url=endpoint(in_turn([reasoning], [f"print({program})"])).url, settings=Settings(recall="off")
    ) as engine:
        assert engine.solve(question).status == "unchecked"


@pytest.mark.parametrize(
    ("question", "step", "program"),
    [
        ("A jug holds 250 ml. How many litres are in 7,654,321 jugs?", "840 * 250 = 210", "7654321 * 250"),
        ("A van holds 13 people. How many vans do 7,654,321 people need?", "240 / 13 = 19", "7654321 / 13"),
        ("A van holds 12 people. How many vans do 7,654,321 people need?", "240 / 12 = 20", "7654321 / 12"),
        ("Ann has 7,654,321 pens and 8 boxes of 30. How many has she?", "8 * 30 = 240\n240 + 240 = 480", "7654321 * 2"),
    ],
)
def test_nor_is_one_with_stand_ins(endpoint, question, step, program):
    reasoning = f"{step}\nThe answer is {step.rpartition('= ')[2]}."
    with Engine(
        "tiny-1.5b", base_url=endpoint(in_turn([reasoning], [f"print({program})"])).url, settings=Settings(recall="off")
    ) as engine:
        assert engine.solve(question).status == "unchecked"


@pytest.mark.parametrize(
    ("reasonings", "programs", "status", "value"),
    [
        (["47 * 38 = 1776"], ["47 * 38"], "refined", 1786),
        (["47 * 38 = 1692"], ["47 * 38"], "unchecked", 1786),
        (["47 * 38 = 1692", "47 * 38 = 1786"], ["47 * 38"], "refined", 1786),
        (["47 * 38 = 1692", "47 * 36 = 1692"], ["47 * 38", "47 * (38 - 2)"], "refined", 1692),
        (["47 + 38 = 85", "47 * 38 = 1786"], ["47 * 38", "47 + 38"], "unchecked", 85),
    ],
    ids=["a plain slip", "any other", "then said by the model", "then shown to be no slip", "the two change sides"],
)
def test_what_a_further_attempt_settles(endpoint, reasonings, programs, status, value):
    replies = [f"{step}\nThe answer is {step.rpartition('= ')[2]}." for step in reasonings]
    server = endpoint(in_turn(replies, [f"print({program})" for program in programs]))
    with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
        solution = engine.solve("A hall has 47 rows of 38 seats. How many seats can be sold?")
    assert (solution.status, solution.value) == (status, value)
