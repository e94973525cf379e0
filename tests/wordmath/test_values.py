"""Programs that hand back values, against reasoning as a strong model writes it."""

import pytest
from wordscript import in_turn

from pyemot import Engine, Settings

SYMPY = "from sympy import *\nx, y = symbols('x y', real=True)\n"
CONE = "A cone has radius 6 cm and height 8 cm. Find its volume in terms of π."
CHOICE = "What is 25% of 60? (A) 8 (B) 12 (C) 15 (D) 18"
SWAP = "Ana has a fig and Bo a plum. They swap. Ana now has the\nOptions:\n(A) fig\n(B) plum"
SWAPPING = (
    "held = {'Ana': 'fig', 'Bo': 'plum'}\nheld['Ana'], held['Bo'] = held['Bo'], held['Ana']\nanswer = held['Ana']"
)
PLOT = "A plot is 12 m by 7 m. What is its area?"


@pytest.fixture
def solve(endpoint):
    def run(question, said, program):
        server = endpoint(in_turn([f"The answer is {said}."], [program]))
        with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
            return engine.solve(question)

    return run


@pytest.mark.parametrize(
    ("question", "said", "program", "shown"),
    [
        (CONE, r"$96\pi \text{ cm}^3$", SYMPY + "answer = pi * 6**2 * 8 / 3\nunit = 'cm^3'", "96π cm³"),
        (CONE, "96π cm³ (≈ 301.59 cm³)", "import math\nprint(math.pi * 6**2 * 8 / 3)", "96π cm³"),
        (CONE, "96π cm²", SYMPY + "answer = pi * 6**2 * 8 / 3\nunit = 'cm^3'", None),
        (
            "Solve x^2 - 6x + 2 = 0 in surds.",
            r"$x = 3 \pm \sqrt{7}$",
            SYMPY + "answer = solve(x**2 - 6*x + 2)",
            "x = 3 ± √7",
        ),
        ("Solve x^2 - 6x + 2 = 0 in surds.", "3 + √7", SYMPY + "answer = solve(x**2 - 6*x + 2)", None),
        (
            "Solve x + y = 9 and x - y = 5.",
            "x = 7, y = 2",
            SYMPY + "answer = solve([x + y - 9, x - y - 5])",
            "x = 7, y = 2",
        ),
        ("Write 17/5 as a mixed number.", "3.4", "answer = 17 / 5\nform = 'mixed'", "3 2/5"),
        (
            "What is 300 * 500000 in the usual way?",
            "150000000",
            "answer = 300 * 500000\nform = 'scientific'",
            "1.5 × 10^8",
        ),
        ("Find 9 * 11.003 to 3 significant figures.", "99.0", "answer = 9 * 11.003\nform = '3 figures'", "99.0"),
        ("Find 10 / 3 to one decimal place.", "3.3", "answer = 10 / 3\nform = '1 places'", "3.3"),
        ("Find 10 / 3 to one decimal place.", "3.4", "answer = 10 / 3\nform = '1 places'", None),
        ("Factorise 2x^2 + 5x - 3.", "(2x - 1)(x + 3)", SYMPY + "answer = factor(2*x**2 + 5*x - 3)", "(2x - 1)(x + 3)"),
        ("Factorise 2x^2 + 5x - 3.", "2x^2 + 5x - 3", SYMPY + "answer = factor(2*x**2 + 5*x - 3)", None),
        ("Factorise 2x^2 + 5x - 3.", "(2x - 1)(x + 3)", SYMPY + "answer = (2*x - 1) * (x + 3)", None),
        ("Differentiate x cos x.", r"$\cos x - x \sin x$", SYMPY + "answer = diff(x * cos(x))", "cos x - x sin x"),
        ("Differentiate y = 2x^3.", "dy/dx = 6x²", SYMPY + "answer = diff(2 * x**3)", "6x^2"),
        ("Integrate 6x^2.", "2x^3 + C", SYMPY + "answer = integrate(6 * x**2) + Symbol('C')", "2x^3 + C"),
        ("Integrate 6x^2.", "2x^3 + C", SYMPY + "answer = integrate(6 * x**2)", "2x^3 + C"),
        (
            "Find (1 + 2i) / (3 - i).",
            r"\frac{1}{10} + \frac{7}{10}i",
            SYMPY + "answer = (1 + 2*I) / (3 - I)",
            "1/10 + 7/10 i",
        ),
        (
            "Find the height of an equilateral triangle of side 5.",
            r"\frac{5\sqrt{3}}{2}",
            SYMPY + "answer = 5 * sin(pi / 3)",
            "5√3/2",
        ),
        (
            "Solve x^2 - x - 6 >= 0.",
            r"(-\infty, -2] \cup [3, \infty)",
            SYMPY + "answer = solve(x**2 - x - 6 >= 0)",
            "(-∞, -2] ∪ [3, ∞)",
        ),
        ("Solve x^2 - x - 6 < 0.", "-2 < x < 3", SYMPY + "answer = solveset(x**2 - x - 6 < 0, x, Reals)", "-2 < x < 3"),
        ("Solve x^2 - x - 6 < 0.", "-2 ≤ x ≤ 3", SYMPY + "answer = solveset(x**2 - x - 6 < 0, x, Reals)", None),
        (
            "Invert the matrix with rows (3, 5) and (2, 4).",
            r"$\begin{pmatrix} 2 & -\frac{5}{2} \\ -1 & \frac{3}{2} \end{pmatrix}$",
            SYMPY + "answer = Matrix([[3, 5], [2, 4]]).inv()",
            "[[2, -5/2], [-1, 3/2]]",
        ),
        ("Which n divide 4?", r"\{4, 1, 2\}", "answer = {n for n in range(1, 5) if 4 % n == 0}", "{4, 1, 2}"),
        ("Share £40 as 3:5.", "£15 and £25", "answer = (40 * 3 / 8, 40 * 5 / 8)\nunit = '£'", "£15 and £25"),
        ("Share £40 as 3:5.", "£25 and £15", "answer = (40 * 3 / 8, 40 * 5 / 8)\nunit = '£'", None),
        (
            "A & Co owes £5 and £9, B owes £8. Who owes most, and how much?",
            "A & Co, £14",
            "answer = max([('A & Co', 5 + 9), ('B', 8)], key=lambda p: p[1])",
            "A & Co, £14",
        ),
        (
            "What date is 9 days after 25 March 2027?",
            "Saturday 3 April 2027",
            "from datetime import *\nanswer = date(2027, 3, 25) + timedelta(9)",
            "2027-04-03",
        ),
        *((CHOICE, said, "answer = 60 * 25 / 100", "(C) 15") for said in ("(C)", "15", "(C) 15", "C")),
        *((CHOICE, said, "answer = 60 * 25 / 100", None) for said in ("(B)", "(C) 12")),
        (SWAP, "(B) plum", SWAPPING, "(B) plum"),
        (SWAP, "(B) plum", "answer = 'B'", None),
        ("not ( True and not False ) is", "False", "answer = not (True and not False)", "False"),
        ("Sort these words: pear fig", "fig pear", "answer = sorted(['pear', 'fig'])", "fig pear"),
        (
            "Sort these words: pear fig",
            "fig",
            "for word in sorted(['pear', 'fig'], reverse=True):\n    print(word)",
            None,
        ),
        (PLOT, "84 m²", "print(12 * 7)", "84 m²"),
        *((PLOT, said, "print(12 * 7)", "84") for said in ("84 cm²", "84 m", "84 kg")),
        ("What is 15% of 240?", "36%", "print(240 * 15 / 100)", None),
        ("Of 600 bulbs, 3 are dead. What percentage is that?", "50%", "print(3 / 600 * 100)", None),
        ("Of 600 bulbs, 3 are dead. What percentage is that?", "0.5%", "print(3 / 600 * 100)", "0.5%"),
        ("What is 25 / 2, to the nearest whole number?", "13", "print(round(25 / 2))", "13"),
        ("What is 25 / 2 with banker's rounding?", "13", "print(round(25 / 2))", None),
    ],
)
def test_what_is_agreed_and_how_it_is_shown(solve, question, said, program, shown):
    solution = solve(question, said, program)
    assert (solution.shown if solution.status == "agreed" else None) == shown, solution.check


@pytest.mark.parametrize(
    ("question", "said", "program", "status", "remark"),
    [
        ("Solve 2x + 3 = 11.", "x = 4", "answer = (11 - 3) / 2", "agreed", "Put back into 2x + 3 = 11, it holds"),
        ("Solve 2x + 3 = 11.", "x = 7", "answer = (11 + 3) / 2", "unchecked", "it does not hold"),
        (
            "If x + y = 9 and x - y = 5, find x and y.",
            "x = 7, y = 2",
            "answer = (9 + 5) / 2, (9 - 5) / 2",
            "agreed",
            "holds",
        ),
        ("If 2x + 3 = 11, what is 5x?", "20", "answer = 5 * (11 - 3) / 2", "agreed", "program agree."),
        ("Twice a number is 18. What is it?", "9", "answer = 18 / 2\nassert 2 * answer == 18", "agreed", "conditions"),
    ],
)
def test_an_answer_is_put_back_into_its_equations(solve, question, said, program, status, remark):
    solution = solve(question, said, program)
    assert (solution.status, remark in solution.check) == (status, True), solution.check
