from fractions import Fraction

import pytest

from pyemot.errors import InputError
from pyemot.wordmath.distil import NotAWordProblem, distil
from pyemot.wordmath.numerals import spelled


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
        "Area and perimeter",
        "What is the best summer product?",
        "Who is the prime minister of the Arctic Circle?",
        "Why is the angle of a triangle called an angle?",
        "How many moons does Mars have?",
        "Thanks a lot, see everyone again tomorrow",
        "Explain photosynthesis to a child using simple words",
    ],
)
def test_other_questions_are_refused(text):
    with pytest.raises(NotAWordProblem):
        distil(text)


@pytest.mark.parametrize(
    "text",
    [
        "2+2",
        "Is 91 prime?",
        "How many seconds are in a week?",
        "What is 20!?",
        "What is half of nine?",
        "What is the sum of the interior angles of a hexagon?",
        "How many diagonals does an octagon have?",
        "How many edges has a cube?",
        "What is the probability of drawing an ace from a deck of cards?",
        "What is the derivative of sin x?",
        "Simplify x + x.",
        "In how many ways can the letters of BANANA be arranged?",
        "How many weeks are in a decade?",
        "What is 5 miles in km?",
        "What date is 45 days after New Year?",
        "What is 255 in binary?",
        "Find the smallest prime.",
        "Which is the smallest perfect number?",
        "What is half of a score?",
        "What is the monthly pay on $52,000 a year?",
        "What is XIV in roman numerals as a decimal?",
    ],
)
def test_short_mathematics_is_taken(text):
    assert distil(text).goal == text


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("1 + " * 2000, "too long")])
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        distil(text)


@pytest.mark.parametrize(
    ("question", "moment"),
    [
        ("A coach leaves at 9:47 am and drives for 2 hours. What time does it arrive?", "clock"),
        ("A cake goes in at noon for 50 minutes. When is it ready?", "clock"),
        ("A loan begins on March 3 and runs for 6 weeks. When will it end?", "date"),
        ("A ship sails at 9 pm on Monday for 50 hours. When will it arrive?", ""),
        ("A shift runs from 9:00 to 17:30. How long is it?", ""),
    ],
)
def test_a_time_is_asked_for_as_a_clock_time_or_a_date_where_the_question_shows_which(question, moment):
    assert distil(question).moment == moment
