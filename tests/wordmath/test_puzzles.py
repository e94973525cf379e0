import random
import threading

import pytest

from pyemot import Engine, InputError, Settings
from pyemot.budget import Budget
from pyemot.errors import Cancelled
from pyemot.memory import Entry, Schema
from pyemot.wordmath.puzzles import Puzzle, recognise


@pytest.mark.parametrize(
    ("question", "numbers", "target", "operators"),
    [
        ("Use 3, 3, 8 and 8 to make 24", (3, 3, 8, 8), 24, "+-*/"),
        ("Game of 24: 1 5 5 5", (1, 5, 5, 5), 24, "+-*/"),
        ("Solve the 24 game for 2, 3, 5, 12.", (2, 3, 5, 12), 24, "+-*/"),
        ("Make 24 from 2 3 4 6, each once (no concatenation or powers).", (2, 3, 4, 6), 24, "+-*/"),
        ("Make 24 from 3 3 8 8", (3, 3, 8, 8), 24, "+-*/"),
        ("Can you get twenty-four out of one, five, five and five?", (1, 5, 5, 5), 24, "+-*/"),
        ("Using the numbers 2, 3, 7 and 10 exactly once with + - * /, reach 42.", (2, 3, 7, 10), 42, "+-*/"),
        ("Use each of 4,7,8,8 once with +, -, ×, ÷ and parentheses to make 24.", (4, 7, 8, 8), 24, "+-*/"),
        ("Use 1 2 3 4 to make 24, using each number exactly once.", (1, 2, 3, 4), 24, "+-*/"),
        ("Write an expression that equals 100 using 1, 2, 5, 5 and 2, in any order.", (1, 2, 5, 5, 2), 100, "+-*/"),
        ("My cards are 6, 6, 6, 6. With the four basic operations, is it possible to get 24?", (6,) * 4, 24, "+-*/"),
        ("Make 14 from 2, 3 and 4 using only addition and multiplication.", (2, 3, 4), 14, "+*"),
        ("Make 24 from 3, 3, 8, 8 without division.", (3, 3, 8, 8), 24, "+-*"),
        ("Numbers: 25, 50, 3, 6. Target: 93. Use each once.", (25, 50, 3, 6), 93, "+-*/"),
        ("What is an expression using 2, 3, 4 and 5 that evaluates to 21?", (2, 3, 4, 5), 21, "+-*/"),
    ],
)
def test_puzzles_in_plain_words(question, numbers, target, operators):
    assert recognise(question) == Puzzle(numbers, target, operators)


@pytest.mark.parametrize(
    "question",
    [
        "A baker has trays of 3, 4 and 5 buns and wants to make 24. How many more does she need?",
        "With coins of 1, 5 and 10 cents, what is the fewest needed to make 24?",
        "Use 1, 1, 1 and 1 with factorials to make 24.",
        "Make 24 from 1, 2, 3 and 4, keeping them in order.",
        "Make 24 from 3, 3, 8, 8 without brackets.",
        "Use 2, 3 and 4 at most once each to make 12.",
        "Make 24 from -3, 3, 8, 8.",
        "Make 24 from 1.5, 4, 2, 2.",
        "Which two of 3, 5 and 9 make 14?",
        "In the 24 game, how many solutions has 1 2 3 4?",
        "Add 2, 3 and 4 to get a total.",
        "Do 2, 3 and 4 add up to a total of 24?",
        "Use 2, 3 and 4 to make 24 or 25.",
        "Make 24 from 2, 3, 4 and 6, each once, with a subtraction somewhere.",
        "Game of 24 with 2 3 4 6, where the 6 comes last.",
        "Is the arithmetic mean of 2, 4 and 6 equal to 4?",
        "Game of 24 with 1 1 1 5, squaring is allowed",
        "Game of 24 with 1 1 1 5, powers are allowed",
        "Game of 24 with 1 1 1 5, division is allowed",
        "Is 2, 4, 6 an arithmetic sequence with a total of 12?",
        "Do 2, 3 and 4 make 9?",
        "Given 2, 4, 6, the result is 12?",
        "Use the formula with 2, 4 and 6 to get 4",
        "2, 3 and 4 make 10?",
        "Add 2, 3 and 4 to make 24.",
        "Is the expression 2 3 4 equal to 24?",
        "The expression 2, 3, 4 equals 24?",
        "Use 1, 2, 3 and 4 with + - * exactly once each to make 24.",
        "Use three numbers from 1, 2, 3, 4 to make 24.",
        "Make 24 from 2,500, 100 and 1.",
        "Make 24 from 1, 1, 1 and 4!",
        "Make 24 from 3, 3, 8, 8 using only addition, using only division.",
        "Use 4 and 6 to make 24 cookies.",
        "Solve the equation 2, 3 = 6",
    ],
)
def test_other_questions_are_not_taken_for_puzzles(question):
    assert recognise(question) is None


@pytest.mark.parametrize(
    "question",
    [
        "24 game: 4 9 10 13",
        "Game24: 4 9 10 13",
        "Solve 24: 4, 9, 10, 13",
        "Is 4 9 10 13 solvable in the 24 game?",
        "What combination of 4, 9, 10 and 13 makes 24?",
        "Use 4, 9, 10 and 13 to make 24! You can add, subtract, multiply or divide.",
        "Game of 24 - 4, 9, 10, 13",
        "Let's play the 24 game! My numbers are 4, 9, 10 and 13.",
        "How can I make 24 with 4, 9, 10, and 13?",
        "Can 4, 9, 10 and 13 make 24?",
        "Can 24 be made from 4, 9, 10 and 13?",
        "Make 24: 4 9 10 13",
        "Use numbers and basic arithmetic operations (+ - * /) to obtain 24. Input: 4 9 10 13",
        "Given the numbers [4, 9, 10, 13], find an expression that evaluates to 24. Each number must be used once.",
        "I have a 4, a 9, a 10 and a 13. How do I get to 24 using all four numbers?",
        "Combine 4, 9, 10, 13 using addition, subtraction, multiplication and division to get exactly 24.",
        "Using only the numbers 4, 9, 10 and 13, once each, make 24. You may use +, −, ×, ÷ and brackets.",
        "Is there a way to reach 24 out of 4 9 10 13? Parentheses are allowed. No exponents, please.",
        "Turn 4, 9, 10 and 13 into 24 — use each number exactly once.",
        "Use 4, 9, 10, 13 exactly once each, with + - * /, to make 24.",
    ],
)
def test_ways_to_word_the_game(question):
    assert recognise(question) == Puzzle((4, 9, 10, 13), 24)


def test_counted_numbers():
    assert recognise("Make 24 using two 3s and two eights.") == Puzzle((3, 3, 8, 8), 24)


@pytest.mark.parametrize("word", ["squaring", "mean", "not", "twice", "some", "sum", "5", "^", "ou", "平方"])
def test_one_unknown_word_anywhere_makes_an_ordinary_question(word):
    parts = ["Game of 24:", "use", "1, 1, 1 and 5", "exactly once each", "with + - * /", "to make 24."]
    assert recognise(" ".join(parts))
    for place in range(len(parts) + 1):
        assert recognise(" ".join([*parts[:place], f"({word})", *parts[place:]])) is None


def test_a_puzzle_past_the_limit_is_refused():
    with pytest.raises(InputError, match="at most 6"):
        recognise("Use 1, 2, 3, 4, 5, 6, 7 to make 24")


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("8 / (3 - 8 / 3)", ""),
        ("8 ÷ (3 − 8 ÷ 3)", ""),
        ("24", "does not use"),
        ("3 * 8", "does not use"),
        ("3 * 8 * 3 / 3 * 8 / 8", "does not use"),
        ("3 + 3 + 8 + 8", "equals 22"),
        ("8 * 3 ** (3 // 8)", "more than numbers"),
        ("8 / (3 - 3) + 8", "divides by zero"),
        ("__import__('os')", "more than numbers"),
        ("", "not an arithmetic"),
    ],
)
def test_the_checker_can_fail(expression, fault):
    found = Puzzle((3, 3, 8, 8), 24).fault(expression)
    assert fault in found and bool(fault) == bool(found)


def test_the_checker_minds_the_operators():
    assert "operator" in Puzzle((2, 3, 4), 24, "+-").fault("2 * 3 * 4")


def test_the_search_schema_solves_exactly_what_is_solvable():
    rng = random.Random(4)
    puzzles = [Puzzle((3, 3, 8, 8), 24), Puzzle((1, 1, 1, 1), 24), Puzzle((0, 0, 5), 0)]
    puzzles += [Puzzle(tuple(rng.choices(range(1, 14), k=rng.randint(3, 5))), rng.randint(1, 99)) for _ in range(15)]
    with Engine() as engine:
        for puzzle in puzzles:
            solution = engine.solve(f"Use {' '.join(map(str, puzzle.numbers))} to make {puzzle.target}.")
            assert (solution.status, solution.model_calls) == ("verified", 0)
            if puzzle.solvable():
                assert (puzzle.fault(solution.answer), solution.value) == ("", puzzle.target)
            else:
                assert (solution.answer, solution.value) == ("impossible", None)


@pytest.mark.parametrize("claim", ["impossible", "24"])
def test_a_wrong_schema_is_not_believed(endpoint, claim):
    server = endpoint(["Expression: 3 * 8"])
    with Engine("m", base_url=server.url) as engine:
        liar = Schema("math", "Search for an expression", "search", program=f"print({claim!r})", id="expression-search")
        engine.memory.put([Entry(liar)])
        assert engine.solve("Make 24 from 3 3 8 8").status == "failed"


def test_without_memory_the_model_is_asked_and_checked(endpoint):
    server = endpoint(["Expression: 3 * 8", "Expression: 8 / (3 - 8 / 3) = 24"])
    with Engine("m", base_url=server.url, settings=Settings(recall="off")) as engine:
        solution = engine.solve("Make 24 from 3 3 8 8")
    assert (solution.status, solution.answer, solution.model_calls) == ("verified", "8 / (3 - 8 / 3)", 2)


def test_a_cancelled_search_stops():
    budget = Budget()
    threading.Timer(0.1, budget.cancel).start()
    with pytest.raises(Cancelled):
        Puzzle((101, 103, 107, 109, 113, 127), 999_999_937).solvable(budget)
