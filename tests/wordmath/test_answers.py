"""Which answers are the same, and how each is shown."""

import random
from datetime import date, timedelta
from fractions import Fraction
from itertools import combinations

import pytest

from pyemot.wordmath.answers import Likeness, agree, confirmed, find_answer, handed_back, likeness, read_answer
from pyemot.wordmath.distil import distil
from pyemot.wordmath.numerals import write
from pyemot.wordmath.sandbox.runner import Run

GIVEN = "There are 901 and 902 cats and dogs. "
ANYTHING = "What is the result?"


def agreed(reasoning, output, goal=ANYTHING):
    """What is reported when the reasoning ends so and the program prints that."""
    problem = distil(GIVEN + goal)
    said, printed = find_answer(f"The answer is {reasoning}.", problem), handed_back(Run(output), problem)
    assert said and printed
    assert agree(said, printed, problem) == agree(printed, said, problem)
    return confirmed(printed, said, problem)[0] if agree(said, printed, problem) else None


def same(one, other, problem):
    return likeness(one.meaning, other.meaning, problem) <= Likeness.FINER


# The spellings of a row are one value. No two rows are.
SPELLINGS = [
    ["9/4", "2¼", "2 1/4", "2-1/4", "2.25", "2.250", "$\\frac94$", "\\dfrac{9}{4}", "2\\frac{1}{4}", "nine quarters"],
    ["-9/4", "−2.25", "–2¼", "$-\\frac{9}{4}$", "\\frac{-9}{4}", "minus 2.25", "negative 2 1/4"],
    ["2.5", "two and a half", "2 and 1/2", "5 halves", "x = 2.5", "≈ 2.5", "Total: 2.5", "10 / 4 = 2.5"],
    ["2", "two", "2.0", "2nd", "√4", "[2]"],
    ["1500000", "1.5 million", "1.5M", "1,500,000", "1 500 000", "15 lakh", "1.5e6", "1.5 × 10⁶", "150万"],
    ["105", "one hundred and five", "**105**"],
    ["24", "two dozen", "4!", "2^3 * 3", "twenty-four"],
    ["5√2", "5\\sqrt{2}", "sqrt(50)", "7.0710678118654755"],
    ["4π", "4\\pi", "4*pi", "12.566370614359172"],
    ["2024-02-29", "February 29, 2024", "29th of February 2024", "2/29/2024", "29/02/2024", "Thursday, Feb 29, 2024"],
    ["2024-02-28", "28.02.2024", "2024-02-28 00:00:00"],
    ["2024-02-28 14:00:00", "February 28, 2024 at 2 pm"],
    ["2023-02-28"],
    ["Friday, February 29, 2024"],
    ["Monday", "Mon", "on Monday"],
    ["Tuesday"],
    ["Monday at 3 pm", "Monday 15:00"],
    ["1:35 pm", "13:35", "1:35 P.M.", "01:35PM", "1.35 pm"],
    ["1:35 am", "01:35"],
    ["noon", "12:00", "12 pm"],
    ["midnight", "00:00", "12:00 am"],
    ["x < -3", "-3 > x", "x<-3.0", "(-∞, -3)", "x \\in (-\\infty, -3)"],
    ["x <= -3", "x ≤ −3", "$x \\leq -3$", "(-inf, -3]"],
    ["x > -3"],
    ["y < -3 or y > 3", "y > 3 or y < -3"],
    ["2 < x <= 5", "(2, 5]", "5 ≥ x > 2", "x > 2 and x ≤ 5"],
    ["2 <= x < 5"],
    ["12-20", "12 to 20", "between 12 and 20", "12–20", "from 12 to 20"],
    ["at least 2"],
    ["more than 2"],
    ["(4, 7)", "(4,7)", "4, 7", "[4, 7]", "x = 4, y = 7", "4 and 7", "(4.0, 7.0)"],
    ["(7, 4)"],
    ["(4, 7, 1)", "4 7 1"],
    ["(100,200)", "(100, 200)"],
    ["100,200"],
    ["±7", "7 or -7", "x = -7 or x = 7", "{7, -7}", "\\pm 7"],
    ["9 remainder 2", "9 R 2", "9r2", "quotient 9, remainder 2", "9 with a remainder of 2"],
    ["9 R 3"],
    ["3x - 12", "3(x - 4)", "-12 + 3*x", "y = 3x - 12"],
    ["3x + 12"],
    ["3y - 12"],
    ["2x"],
    ["x^2 - 1", "(x-1)(x+1)", "x² − 1", "x**2 - 1", "x^{2} - 1"],
    ["\\frac{x+1}{2}", "(x + 1)/2", "0.5x + 0.5"],
    ["|x|", "sqrt(x^2)"],
    ["x"],
    ["2x + 3y = 2", "2x+3y=2"],
    ["2x - 3y = 2"],
    ["2:3", "2 : 3"],
    ["3:2"],
    ["yes", "True", "Yes, it does"],
    ["no", "False", "No."],
    ["not 2"],
    ["2 squared"],
    ["2 or 3"],
    ["2 + 3i"],
    ["2 - 3i"],
    ["Plan A", "plan a"],
    ["Plan B"],
    ["Spring 2024"],
    ["Autumn 2024"],
    ["1/3", "one third", "0.\\overline{3}"],
]
QUANTITIES = [
    ["5 m", "5 metres", "500 cm", "5m", "0.005 km", "5 \\text{ m}", "5 meters long"],
    ["5 cm", "50 mm"],
    ["5 m²", "5 square meters", "5 m^2", "5 sq m", "50000 cm^2"],
    ["5 m³", "5000 litres"],
    ["5 m/s", "18 km/h", "5 meters per second", "18 kilometres an hour"],
    ["5 mph", "5 miles per hour"],
    ["5 miles"],
    ["60 square feet", "60 ft²"],
    ["6 kWh", "6 kilowatt-hours"],
    ["6 kW"],
    ["$15 CAD"],
    ["$15 USD"],
    ["$1.5m", "$1,500,000", "1.5 million dollars"],
    ["5 km north"],
    ["5 km south"],
    ["5 kg", "5000 g", "5 kilograms"],
    ["5 hours", "300 minutes", "5h", "4 hours and 60 minutes"],
    ["2h35", "2 hours 35 minutes", "155 min"],
    ["5 minutes"],
    ["18 months", "1.5 years", "1 year and 6 months"],
    ["5'9\"", "5 feet 9 inches", "69 inches", "5 ft 9 in", "5.75 ft"],
    ["$5", "5 dollars", "500 cents", "USD 5.00", "\\$5", "5$", "$5 in total"],
    ["5 cents", "$0.05", "5¢"],
    ["€5", "5 euros", "5,00 €"],
    ["a loss of $5", "$5 loss", "Loss: $5", "-$5", "$-5", "$5 (loss)", "He makes a loss of 5 dollars"],
    ["5%", "5 percent", "5\\%", "a 5% increase"],
    ["a 5% decrease", "down 5%", "-5%"],
    ["5 °C", "41°F", "5 degrees Celsius", "5^\\circ C"],
    ["5 °F"],
    ["5 degrees below zero", "-5°"],
    ["5 boxes", "5 box", "five boxes", "5 boxes left", "There are 5 boxes in the van"],
    ["5 red apples"],
    ["5 green apples"],
    ["5 cats and 2 dogs", "Dogs: 2, Cats: 5", "{'cats': 5, 'dogs': 2}"],
    ["2 cats and 5 dogs", "5 dogs and 2 cats"],
    ["5 cats and 2 hens"],
]


@pytest.mark.parametrize("table", [SPELLINGS, QUANTITIES])
def test_spellings_agree_exactly_where_their_values_do(table):
    problem = distil(GIVEN + ANYTHING)
    read = [(row, text, find_answer(f"The answer is {text}.", problem)) for row, t in enumerate(table) for text in t]
    assert [text for _, text, answer in read if not answer] == []
    wrong = [(a[1], b[1]) for a, b in combinations(read, 2) if same(a[2], b[2], problem) != (a[0] == b[0])]
    assert not wrong, str(wrong)


@pytest.mark.parametrize(
    ("goal", "reasoning", "output", "shown"),
    [
        ("How many eggs?", "18 eggs", "18", "18 eggs"),
        ("How many eggs?", "18", "Eggs left: 18", "18"),
        ("How many eggs?", "18, because 9 * 2 = 18", "18.0", "18"),
        ("How many eggs?", "$\\boxed{18}$ eggs", "18", "18 eggs"),
        ("How many eggs?", "18 out of 20", "18", "18"),
        ("How many more eggs?", "18 more eggs", "18", "18 eggs"),
        ("How many dozen?", "5 dozen", "5", "5 dozen"),
        ("How many quarters?", "5 quarters", "5", "5 quarters"),
        ("How many eggs?", "5 dozen", "5", None),
        ("How many eggs?", "at least 5", "5", None),
        ("It was $901. How much is it?", "$18", "18", "$18"),
        ("It was $901. How much is it?", "$3.50", "3.5", "$3.50"),
        ("It was $901. How much is it?", "$33.67", "101/3", "$33.67"),
        ("It was $901. How much is it?", "$0.004 per sheet", "0.004", "$0.004 per sheet"),
        ("It was $901. How much is it?", "$1.20", "120", None),
        ("He had $901. How much did he lose?", "a loss of $50", "50", "$50"),
        ("What is the profit or loss?", "a loss of $50", "50", None),
        ("What is the profit or loss?", "a loss of $50", "-50", "a loss of $50"),
        ("What is the profit?", "a loss of $50", "50", None),
        ("How many hours?", "90 minutes", "1.5", "1.5 hours"),
        ("How many hours?", "90 minutes", "90", None),
        ("How many hours?", "90", "90 minutes", None),
        ("How long is it?", "2 hours 30 minutes", "150", "2 hours 30 minutes"),
        ("How long is it?", "2 hours 30 minutes", "2", None),
        ("What percent is it?", "25%", "0.25", "25%"),
        ("What percent is it?", "25%", "25", "25%"),
        ("What percent is it?", "0.25%", "0.25", None),
        ("What percent is it?", "2500%", "25", None),
        ("What fraction is it?", "3 out of 8", "0.375", "3/8"),
        ("What is it to 2 significant figures?", "0.033", "1/30", "0.033"),
        ("What is it to the nearest tenth?", "3.4", "10/3", None),
        ("What is it?", "3.3", "10/3", None),
        ("What is it?", "33", "100/3", None),
        ("What is it?", "33.33", "100/3", "33.33"),
        ("What is it?", "0.00", "0.004", None),
        ("What is it?", "12.34", "12.35", None),
        ("What is it?", "2", "2.0000000000000004", "2"),
        ("If x + y is that, what is y?", "x = 5", "y = 5", None),
        ("What is the ratio?", "2:3", "4:6", "2:3"),
        ("What is the score?", "2:3", "4:6", None),
        ("What time is it?", "3 pm", "3", None),
        ("What are the roots?", "3 and 2", "2\n3", "3 and 2"),
        ("What are the roots?", "3", "2\n3", None),
        ("What is their order?", "3, 2", "[2, 3]", None),
        ("List the primes.", "101,103,107", "101,103,107", "101,103,107"),
        ("How many cats and dogs?", "12", "Cats: 23\nDogs: 12", None),
        ("Is it enough, and how much is left?", "Yes, $4 is left", "True", None),
        ("Is it enough?", "Yes, $4 is left", "Yes, $5 left", None),
        ("Who has more?", "the blue team", "Blue team", "the blue team"),
        ("Who has more?", "Tom has 5", "Ann has 5", None),
        ("What is it in binary?", "1010", "0b1010", "1010"),
        ("What is it in hexadecimal?", "1B", "0x1b", "1B"),
        ("What is its prime factorisation?", "2³ × 3", "2 * 2 * 2 * 3", "2^3 × 3"),
        ("What is its prime factorisation?", "4 * 6", "2^3 * 3", None),
        ("How much does each get?", "$24 for Ann and $901 for Bob", "24", None),
        ("Ann and Bob play. What is the result?", "Bob wins by 2", "Ann wins by 2", None),
        ("Ann and Bob eat. How much is owed?", "Ann owes Bob $2", "Bob owes Ann $2", None),
        ("Who has more? By how many?", "Bob has 2 more", "2", None),
        ("Is 91 prime?", "91 is not prime", "91 is prime", None),
        ("Solve for x, y.", "y = 2", "x = 3\ny = 2", None),
        ("Solve for x, y.", "(x, y) = (3, -2)", "3 -2", "(3, -2)"),
        ("Write 14 in roman numerals.", "XIV", "XIV", "XIV"),
        ("What are the odds?", "3 to 1", "3:1", "3 to 1"),
        ("Wie viel Euro ist das und die, wie viele ist ein?", "25.000 Euro", "25000", "€25000"),
        ("Solve |x - 2| <= 5.", "(-3, 7)", "[-3, 7]", None),
        ("How many hens and how many cows?", "23 cows and 7 hens", "(23, 7)", None),
        ("How many hens and how many cows?", "7 cows and 23 hens", "(23, 7)", "7 cows and 23 hens"),
        ("Solve for x, y.", "y = 4, x = 7", "(4, 7)", None),
        ("Write it as a product of primes.", "2^3 × 3", "2 * 2 * 2 * 3", "2^3 × 3"),
        ("Write it as a product of primes.", "4 × 6", "2 * 2 * 2 * 3", None),
        ("Find the line.", "y = 3x + 2", "3*x + 2", "y = 3x + 2"),
        ("Which is cheaper, shop A or shop B?", "Shop B", "B", "Shop B"),
        ("Which is cheaper, shop A or shop B?", "Shop A", "B", None),
        ("Which is cheaper, shop B or plan B?", "Shop B", "Plan B", None),
        ("How much is it?", "0.35 m3", "350 litres", "350 litres"),
        ("Simplify it.", "5m", "5", None),
        ("What is it in terms of π?", "4π", "12.566370614359172", "4π"),
        ("Five pens cost £3.25. What does one cost?", "65p", "0.65", "65p"),
        ("Five pens cost $3.25. How many cents is one?", "65 cents", "0.65", None),
        ("What time does it arrive?", "12:42 pm on the next day", "12:42 PM", None),
        ("Solve x^2 - 11x + 28 = 0.", "x ∈ {4, 7}", "[7, 4]", "{4, 7}"),
        ("Solve x + y = 10 and x - y = 4.", "3, 7", "7, 3", None),
        ("What day will it be?", "It will be a Friday", "Friday", "It will be a Friday"),
        ("Who is older, Ann or Bob?", "Bob is older", "Bob", "Bob is older"),
        ("Who is older, Ann or Bob?", "Bob is younger", "Bob", None),
    ],
)
def test_the_question_settles_what_a_spelling_leaves_open(goal, reasoning, output, shown):
    answer = agreed(reasoning, output, goal)
    assert (answer and str(answer)) == shown


def number(rng):
    value = Fraction(rng.randint(-30, 30), rng.choice([1, 1, 2, 4, 5])) * rng.choice([1, 1, 10, 1000, 10**6])
    sign, size = "-" * (value < 0), abs(value)
    whole, part = divmod(size, 1)
    spellings = [write(size), str(size), f"\\frac{{{size.numerator}}}{{{size.denominator}}}", f"{float(size):,.2f}"]
    spellings += [f"{write(size / 1000)} thousand", f"{float(size):e}", f"{whole} {part}" if part else f"{whole:,}"]
    return value, rng.choice(["-", "−", "–"]) * len(sign) + rng.choice(spellings)


def measure(rng):
    kinds = {"m": 1, "cm": Fraction(1, 100), "km": 1000}, {"hours": 60, "min": 1}, {"dollars": 100, "cents": 1}
    units, size = rng.choice(kinds), rng.choice([1, 5, 60, 100, 300, 5000])
    unit = rng.choice(list(units))
    return (min(units), size * units[unit]), f"{size} {unit}"


def day(rng):
    value = date(rng.choice([2023, 2024]), rng.randint(1, 3), 1) + timedelta(rng.randint(0, 3))
    return value, value.strftime(rng.choice(["%Y-%m-%d", "%B %d, %Y", "%d %b %Y", "%m/%d/%Y", "%A, %d.%m.%Y"]))


def time_of_day(rng):
    hour, minute = rng.choice([0, 1, 12, 13]), rng.choice([0, 5, 35])
    half = f"{hour % 12 or 12}:{minute:02} {'ap'[hour // 12]}"
    return f"{hour}h{minute}", rng.choice([f"{hour}:{minute:02}", f"{half}m", f"{half}.m.".upper()])


def bound(rng):
    sign, limit = rng.choice(["<", ">", "<=", ">="]), rng.randint(-2, 2)
    mirrored = sign.translate(str.maketrans("<>", "><"))
    return (sign, limit), rng.choice([f"x {sign} {limit}", f"{limit}.0{mirrored}x"])


def line(rng):
    a, b = rng.choice([-2, 2, 3]), rng.randint(-2, 2)
    return ("line", a, b), rng.choice([f"{a}x{a * b:+}", f"{a}(x {b:+})", f"{a * b} + {a}*x"])


def point(rng):
    a, b = rng.randint(-1, 2), rng.randint(-1, 2)
    return ("point", a, b), rng.choice([f"({a}, {b})", f"({a}.0,{b})", f"x = {a}, y = {b}", f"[{a}, {b}]"])


@pytest.mark.parametrize("seed", range(1))
def test_two_different_values_never_agree_and_equal_ones_always_do(seed):
    rng, problem = random.Random(seed), distil(GIVEN + ANYTHING)
    for kinds in ([number, day, bound, line, point], [measure, day, time_of_day, bound, line, point]):
        drawn = [rng.choice(kinds)(rng) for _ in range(150)]
        read = [(value, text, read_answer(text, problem)) for value, text in drawn]
        pairs = list(combinations(read, 2))
        assert [(a[1], b[1]) for a, b in pairs if same(a[2], b[2], problem) != (a[0] == b[0])] == []
        assert sum(a[0] == b[0] and a[1] != b[1] for a, b in pairs) > 20


@pytest.mark.parametrize(
    "text",
    ["9^9^9^9", "1e999999999", "5 m^99999999999", "(" * 400 + "1" + ")" * 400],
)
def test_a_huge_formula_is_not_worked_out(text):
    answer = read_answer(text)
    assert answer is None or answer.value is None


def test_a_formula_runs_no_code(tmp_path):
    assert read_answer(f"open('{tmp_path}/f1', 'w')").value is None
    assert not list(tmp_path.iterdir())
