import random
from fractions import Fraction

import pytest

from pyemot.wordmath.answers import agree, find_answer
from pyemot.wordmath.answers.reading import ANY
from pyemot.wordmath.distil import distil
from pyemot.wordmath.numerals import numerals, write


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
        ("#### 1. Find the cost\n3 * 4 = 12\n#### 2. Add the tip\nIt comes to 12 + 2 = 14", "14"),
        ("42", "42"),
        ("<answer>6 * 7 = 42\nThe answer is 42.</answer>", "42"),
        ("First 6 * 8 = 48.\n<answer> 42 </answer>", "42"),
        ("The answer is 42. Wait, let me check: 6 * 7 = 42.", "42"),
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


def test_a_number_that_only_repeats_the_questions_is_passed_over():
    problem = distil("A ticket is $12. What do 3 cost?")
    assert find_answer("So the cost is $36 for the 3 tickets.", problem).value == 36


def test_a_restated_question_is_not_a_new_one():
    assert find_answer("Question: What is 2 + 5?\nThe answer is 7.").value == 7


@pytest.mark.parametrize(
    "reply",
    [
        *("", "I cannot tell from what is given.", "The answer is 1/0.", "With 3 of 5 gone, the answer is unknown."),
        *("The answer is 96. Wait, I misread. It should be 108.", "The answer is 96.\n\nNo, that is wrong."),
    ],
)
def test_no_answer_is_made_up(reply):
    assert find_answer(reply) is None


def test_any_value_survives_writing_and_reading():
    rng = random.Random(1)
    for _ in range(500):
        value = Fraction(rng.randint(-(10 ** rng.randint(1, 30)), 10**6), rng.choice([1, 1, 3, 7, 8, 100, 625]))
        assert find_answer(f"The answer is {write(value)}.").value == value
        assert numerals(f"about {abs(value.numerator):,} of them")[0].value == abs(value.numerator)


def test_no_text_breaks_the_readers():
    rng = random.Random(2)
    pieces = ["answer is", "####", "\\boxed{", "}", "\\frac{1}{0}", "1", "0", "٣", "²", "e9", "\n", "Q:", "?", "what"]
    pieces += [*" ,./-*=():$%", " x ", "million", "9" * 4500, "9" * 900, "12", "30", " hours", " km", " and ", " loss"]
    pieces += [*"[]{<>^!√±x'°", "\\sqrt{", " pm", "May ", "yes", " to ", " per ", "two ", " R ", "①", "½"]
    for _ in range(1000):
        text = rng.choice(["", "The answer is "]) + "".join(rng.choices(pieces, k=rng.randint(1, 12)))
        answer = find_answer(text)
        assert answer is None or agree(answer, answer, ANY), text
