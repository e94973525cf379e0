from fractions import Fraction

import pytest

from pyemot.errors import InputError
from pyemot.wordmath.distil import distil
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


def test_distilling_gives_the_quantities_and_the_goal():
    problem = distil("Mr. Oak has twenty-five pens. He buys 12 more. Has he more than a dozen? Say why.")
    assert (problem.quantities, problem.goal) == ([12, 25, 12], "Has he more than a dozen? Say why.")
    assert spelled("twice two thirds") == [2, 2, 3]


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Which is odd? (A) 8 (B) 15", {"A": "8", "B": "15"}),
        ("Which is red?\nOptions:\nA. a plum\nB. a lime", {"A": "a plum", "B": "a lime"}),
        ("Which is odd? $\\textbf{(A)}\\ 8 \\qquad \\textbf{(B)}\\ 15$", {"A": "8", "B": "15"}),
        ("A tank holds 9. (A) What is a third? (B) What is left?", {}),
        ("Find P(A) if P(B) is 0.2.", {}),
    ],
)
def test_options(question, options):
    assert dict(distil(question).options) == options


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("1 + " * 2000, "too long")])
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        distil(text)
