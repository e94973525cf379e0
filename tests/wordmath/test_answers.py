import random
from fractions import Fraction

import pytest

from pyemot.errors import InputError
from pyemot.wordmath.answers import Answer, find_answer, read_answer
from pyemot.wordmath.arithmetic import recompute
from pyemot.wordmath.distil import NotAWordProblem, distil
from pyemot.wordmath.numerals import numerals, spelled, write


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("The answer is $29.00.", "29"),
        ("So 3 * 4 = 12.\n#### 1,200", "1200"),
        ("Therefore, the answer is **60,000 bolts**.", "60000"),
        ("**Answer:** 17", "17"),
        ("**Final Answer**: -$5.50", "-5.5"),
        ("Final answer:\n\n\\[ \\boxed{1{,}250} \\]", "1250"),
        ("The final answer is $\\boxed{\\frac{3}{4}}$", "0.75"),
        ("The answer is \\(\\boxed{-\\frac{1}{3}}\\).", "-1/3"),
        ("The answer is 2 1/2 cups.", "2.5"),
        ("The answer is 1.5 million.", "1500000"),
        ("The answer is 25%.", "25"),
        ("The answer is 12 m².", "12"),
        ("The answer is seven.", "7"),
        ("The answer is twenty-five apples.", "25"),
        ("The answer is 6 * 7 = 42.", "42"),
        ("The answer is 42 (6 rows of 7).", "42"),
        ("The answer is x = −3.", "-3"),
        ("The answer is ৪২", "42"),
        ("The answer is 5. Wait, I forgot the tax.\nFinal answer: 6", "6"),
        ("Answer: He has 3 + 4 = 7 pens.\nThen 7 * 2 = 14 pens.", "14"),
        ("She pays 3 * 4 = 12 dollars.\nSo she has $8 left.", "8"),
        ("So the cost is $36 for the 3 tickets.", "36"),
        ("#### 1. Find the cost\n3 * 4 = 12\n#### 2. Add the tip\nIt comes to 12 + 2 = 14", "14"),
        ("42", "42"),
        ("The answer is 9.\n```python\nprint(3)\n```", "9"),
        ("The answer is 123456789012345678901234567890.", "123456789012345678901234567890"),
    ],
)
def test_the_stated_value_is_found(reply, expected):
    assert find_answer(reply).value == Fraction(expected)


@pytest.mark.parametrize(
    "run_on",
    [
        "\n\nQuestion: A hen lays 3 eggs a day. How many in 4 days?\nThe answer is 12.",
        "\nQ: What is 3 * 4?\nA: 12\n#### 12",
        "\n\n**Problem 2:** A hen lays 3 eggs.\nAnswer: 12",
        "\n\nA hen lays 3 eggs a day. How many does it lay in 4 days?\n3 * 4 = 12\nThe answer is 12.",
        " Question: A hen lays 3 eggs a day. How many in 4 days? The answer is 12.",
    ],
)
def test_a_question_that_the_model_asks_itself_is_ignored(run_on):
    assert find_answer(f"2 + 5 = 7.\nThe answer is 7.{run_on}").value == 7


def test_a_restated_question_is_not_a_new_one():
    assert find_answer("Question: What is 2 + 5?\nThe answer is 7.").value == 7


@pytest.mark.parametrize(
    "reply",
    ["", "I cannot tell from what is given.", "The answer is 1/0.", "With 3 of 5 gone, the answer is unknown."],
)
def test_no_answer_is_made_up(reply):
    assert find_answer(reply) is None


@pytest.mark.parametrize(
    ("one", "other", "form", "same"),
    [
        ("$29.00", "29", "number", True),
        ("33.33", "100/3", "number", True),
        ("33.3", "100/3", "number", False),
        ("33", "100/3", "number", False),
        ("0.00", "0.004", "number", False),
        ("12.34", "12.35", "number", False),
        ("12.50", "12.504", "number", True),
        ("-5", "5", "number", False),
        ("2\\sqrt{3}", "2", "number", False),
        ("4π", "4", "number", False),
        ("3 or 4", "3", "number", False),
        ("3 hours 20 minutes", "3", "number", False),
        ("3 and 4", "3, 4", "number", True),
        ("4:30 p.m.", "04:30 PM", "time", True),
        ("4:30 pm", "4:30 am", "time", False),
        ("2:3", "2", "ratio", False),
        ("Yes, it does", "True", "choice", True),
        ("the blue team", "Blue team", "choice", True),
        ("Team A", "Team B", "choice", False),
    ],
)
def test_answers_are_compared_by_value(one, other, form, same):
    assert read_answer(one, form).matches(read_answer(other, form)) is same


def test_any_value_survives_writing_and_reading():
    rng = random.Random(1)
    for _ in range(500):
        value = Fraction(rng.randint(-(10 ** rng.randint(1, 30)), 10**6), rng.choice([1, 1, 3, 7, 8, 100, 625]))
        assert find_answer(f"The answer is {write(value)}.").value == value
        assert numerals(f"about {abs(value.numerator):,} of them")[0].value == abs(value.numerator)


def test_no_text_breaks_the_readers():
    rng = random.Random(2)
    pieces = ["answer is", "####", "\\boxed{", "}", "\\frac{1}{0}", "1", "0", "٣", "²", "e9", "\n", "Q:", "?", "what"]
    pieces += [*" ,./-*=():$%", " x ", "million", "9" * 4500]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        answer = find_answer(text, rng.choice(["number", "choice", "time"]))
        assert answer is None or answer.matches(answer)
        assert recompute(text, Answer.of(Fraction(1)), []) != Answer.of(Fraction(1))


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Ein Auto kostet 12.500 Euro und ein Reifen 80,50 Euro. Wie viel kosten beide?", ["12500", "80.5"]),
        ("Un vélo coûte 1 250 € et un casque 39,9 €. Combien coûtent les deux ?", ["1250", "39.9"]),
        ("Стол стоит 12\u00a0000 рублей, а стул 900. Сколько стоят оба?", ["12000", "900"]),
        ("একটি বইয়ের দাম ১,২৫০ টাকা। ৪টির দাম কত?", ["1250", "4"]),
        ("车价是3万元，税是2,500元。一共多少元？", ["30000", "2500"]),
        ("หนังสือราคา ๒๕ บาท ซื้อ ๔ เล่ม ราคาเท่าไร", ["25", "4"]),
        ("A bolt weighs 1.250 kg and a crate 1,250 kg. What is the sum?", ["1.25", "1250"]),
        ("What is the total of 1,00,000 rupees and .5 of that?", ["100000", "0.5"]),
    ],
)
def test_digits_and_separators_of_any_language(question, values):
    assert [numeral.value for numeral in distil(question).written] == [Fraction(value) for value in values]


def test_distilling_gives_quantities_constraints_goal_and_form():
    problem = distil("Mr. Oak has twenty-five pens. He buys 12 more. Who has more, he or a man with a dozen?")
    assert problem.quantities == [12, 25, 12]
    assert problem.constraints == ("Mr. Oak has twenty-five pens.", "He buys 12 more.")
    assert (problem.goal[:12], problem.form) == ("Who has more", "choice")
    assert spelled("twice two thirds") == [2, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "What is the capital of France?",
        "hello",
        "Who won the cup in 1998?",
        "Write a poem about the sea",
        "???",
        "How many moons does Mars have?",
        "Thanks a lot, see everyone again tomorrow",
        "Explain photosynthesis to a child using simple words",
    ],
)
def test_other_questions_are_refused(text):
    with pytest.raises(NotAWordProblem):
        distil(text)


@pytest.mark.parametrize(
    "text", ["2+2", "Is 91 prime?", "How many seconds are in a week?", "What is 20!?", "What is half of nine?"]
)
def test_short_mathematics_is_taken(text):
    assert distil(text).goal == text


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("1 + " * 2000, "too long")])
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        distil(text)


@pytest.mark.parametrize(
    ("reasoning", "expected"),
    [
        ("It is 17 * 23 = 381.\nThen 381 + 9 = 390.\nThe answer is 390.", 400),
        ("Cost: 12 boxes x $1,250 = $14,000.\nThe answer is 14,000.", 15000),
        ("20% * 85 = 16\nThe answer is 16.", 17),
        ("6 / 1/2 = 3\nThe answer is 3.", 12),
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
        ("There are 4 sets (30 / 10 = 4 sets).\nThe answer is 4.", 3),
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
    mended = recompute(reasoning, find_answer(reasoning), [])
    assert (mended and mended.value) == expected
