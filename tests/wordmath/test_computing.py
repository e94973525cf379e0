"""A program confirms an answer only if it computes it."""

import pytest
from wordscript import in_turn

from pyemot import Engine, Settings

NUMBER = "Three times a number plus 6 is 24. What is the number?"


@pytest.mark.parametrize(
    ("program", "computes"),
    [
        ("def solve():\n    # 3x + 6 = 24\n    return 6\nprint(solve())", False),
        ("def main():\n    print(6)\nif __name__ == '__main__':\n    main()", False),
        ("x = 6\nprint('Check:', 3 * x + 6 == 24)\nprint(x)", False),
        ("x = 6\nassert 3 * x + 6 == 24\nprint(x)", False),
        ("unused = (24 - 6) / 3\nprint(6)", False),
        ("x = 6\nprint(x + 0)", False),
        ("print(24 * 0 + 30 / 5)", False),
        ("print(f'{6:.2f}')", False),
        ("x = 24 / 4\nprint('Check:', 3 * x == 24)\nprint(x)", False),
        ("x = 24 / 4\nprint(x)\nprint('Check:', 3 * x == 24)", False),
        ("answer = 24 / 4\nprint('Check:', 3 * answer == 24)\nunit = ''", False),
        ("print((24 - 6) / 3)\nanswer = 6", False),
        ("rest = 24 - 6\nprint('Rest:', rest)\nanswer = rest / 3", True),
        ("print((24 - 6) / 3)", True),
        ("def solve(total):\n    return (total - 6) / 3\nprint(solve(24))", True),
        ("for x in range(99):\n    if 3 * x + 6 == 24:\n        print(x)", True),
        ("for x in range(99):\n    if 3 * x + 6 == 24:\n        break\nprint(x)", True),
        ("found = []\nfor x in range(99):\n    if 3 * x + 6 == 24:\n        found.append(x)\nprint(found[0])", True),
        ("x = 0\nwhile 3 * x + 6 < 24:\n    x += 1\nprint(x)", True),
    ],
)
def test_a_number(endpoint, program, computes):
    assert status(endpoint, NUMBER, "6", program) == ("agreed" if computes else "unchecked")


@pytest.mark.parametrize(
    ("question", "answer", "program", "computes"),
    [
        ("Is 91 prime?", "no", "n = 91 * 1\nprint('no')", False),
        ("Is 91 prime?", "no", "words = ['yes', 'no']\nprint(words[1])", False),
        ("Find the roots of x^2 - 5x + 6.", "2, 3", "print(sorted([2, 3]))", False),
        ("Put 7 and 3 in order.", "3, 7", "print(sorted([7, 3]))", True),
        ("Is 91 prime?", "no", "print(all(91 % d for d in range(2, 91)))", True),
        (
            "What date is 9 days after 2 May 2025?",
            "2025-05-11",
            "import datetime\nprint(datetime.date(2025, 5, 11))",
            False,
        ),
        ("What is the largest of 12, 31 and 8?", "31", "print(max(12, 31, 8))", True),
        ("What is the largest of 12, 31 and 8?", "31", "a, b, c = 12, 31, 8\nprint(b * 1)", False),
    ],
)
def test_other_answers(endpoint, question, answer, program, computes):
    assert status(endpoint, question, answer, program) == ("agreed" if computes else "unchecked")


def status(endpoint, question, answer, program):
    server = endpoint(in_turn([f"The answer is {answer}."], [program]))
    with Engine("strong", base_url=server.url, settings=Settings(recall="off")) as engine:
        return engine.solve(question).status
