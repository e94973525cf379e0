import random
from types import SimpleNamespace

import pytest
from wordscript import in_turn, multiplier, question_of, wants_program

from pyemot import Engine
from pyemot.wordmath.distil import distil
from pyemot.wordmath.standins import stand_ins

BOLTS = "A crate holds 7,654,321 bolts. How many are in 13 crates?"


def chosen(question):
    return stand_ins(SimpleNamespace(problem=distil(question), small=True, brief=""))


@pytest.mark.parametrize(("model", "shown"), [("tiny-1.5b", "240"), ("strong", "7,654,321")])
def test_only_a_small_models_reasoning_sees_the_stand_in(endpoint, model, shown):
    server = endpoint(multiplier)
    with Engine(model, base_url=server.url) as engine:
        solution = engine.solve(BOLTS)
    assert (solution.value, solution.status) == (7654321 * 13, "agreed")
    assert {wants_program(body): question_of(body) for body in server.requests} == {
        True: BOLTS,
        False: BOLTS.replace("7,654,321", shown),
    }


def test_reasoning_on_stand_ins_says_so_and_is_no_example(endpoint):
    with Engine("tiny-1.5b", base_url=endpoint(multiplier).url) as engine:
        assert "240 stands in for 7654321" in engine.solve(BOLTS).reasoning
        assert not [entry for entry in engine.memory.entries() if "240 * 13" in entry.schema.solution]


@pytest.mark.parametrize(
    ("reasoning", "value"),
    [
        ("So 240 * 13 = 3100.\nThen 3100 + 5 = 3105.\nThe answer is 3105.", 7654321 * 13 + 5),
        ("Thirteen lots of 240 make 3120.\nThe answer is 3120.", None),
        ("Thirteen lots of 240 make 3120.\nThen 3120 + 5 = 3126.\nThe answer is 3126.", None),
        ("So 240 * 13 = 3120.\nThe answer is 13.", None),
        ("That makes 3120.\nThe answer is 3120.", None),
    ],
)
def test_an_answer_to_the_eased_question_is_never_reported(endpoint, reasoning, value):
    with Engine("tiny-1.5b", base_url=endpoint(in_turn([reasoning], ["oops("])).url) as engine:
        solution = engine.solve(BOLTS)
    assert (solution.value, solution.status) == (value, "unchecked" if value else "failed")


def test_a_model_that_balks_gets_a_tiny_stand_in(endpoint):
    replies = ["That is not possible.", "So 50 - 8 = 42.\nThen 42 + 6 = 48.\nThe answer is 48."]
    server = endpoint(in_turn(replies, ["print(50 - 7654321 + 6)"]))
    with Engine("tiny-1.5b", base_url=server.url) as engine:
        solution = engine.solve("An account holds $50, pays out $7,654,321 and gets $6. How much does it hold?")
    assert (solution.value, solution.status) == (56 - 7654321, "refined")
    asked = [question_of(body) for body in server.requests if not wants_program(body)]
    assert ["pays out $240 " in asked[0], "pays out $8 " in asked[1]] == [True, True]


def test_an_unwieldy_number_may_be_beside_the_point(endpoint):
    script = in_turn(["There are 13 * 4 = 52 wheels.\nThe answer is 52."], ["print(13 * 4)"])
    with Engine("tiny-1.5b", base_url=endpoint(script).url) as engine:
        solution = engine.solve("Each of 13 vans has 4 wheels and cost $45,678. How many wheels are there?")
    assert (solution.value, solution.status) == (52, "agreed")


@pytest.mark.parametrize(
    "question",
    [
        "A town has 1,250,000 people and 4 parks. How many people is that for each park?",
        "What is the remainder when 7654321 is divided by 13?",
        "What is the sum of the digits of 7654321 and 12?",
        "A shop sold 9,000 pens and then 12,345 more. How many did it sell?",
    ],
)
def test_where_no_stand_in_is_used(question):
    assert chosen(question) == {}


def test_stand_ins_keep_the_order_of_all_the_numbers():
    rng, eased = random.Random(0), 0
    for _ in range(300):
        numbers = sorted({rng.randrange(1, 10 ** rng.randrange(1, 9)) for _ in range(4)})
        easy = chosen(f"What is the sum of {' and '.join(map(str, numbers))}?")
        after = [easy.get(number, number) for number in numbers]
        assert after == sorted(set(after))
        eased += bool(easy)
    assert eased > 100
