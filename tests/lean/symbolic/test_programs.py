"""Programs with recursion or helpers, how they grow, and what their specs leave open."""

from pathlib import Path

import pytest

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.assessment import Assessment, growth, is_faster
from pyemot.lean.tasks.formats import load_task
from pyemot.lean.tasks.task import Submission

PROGRAMS = Path(__file__).parents[1] / "data/programs"


@pytest.mark.parametrize(
    ("name", "fragment"),
    [
        ("negate", ".either a.negate b.negate"),
        ("counter", "rest.next"),
        ("relabel", "(f v)"),
        ("clamp", "if h1 : "),
        ("mirror", "v[n - 1 - i.val]"),
        ("strip_prefix", "s.toList.drop"),
        ("unique", "xs.eraseDups"),
        ("decode", "| [1, value] =>"),
        ("padding", "16 - len % 16"),
        ("seats", ".ok ⟨free - wanted"),
        ("shared_start", "shared rest rest1"),
        ("lookup", "if x < k then l.contains x else"),
        ("by_equations", "| n + 1, k => if k % 2 = 0 then"),
        ("by_examples", "| Switch.off, Switch.off => .off"),
    ],
)
def test_a_users_type_or_a_spec_in_a_type_gets_a_readable_program(solved, name, fragment):
    assert fragment in solved(load_task(PROGRAMS / f"{name}.lean")).submission.code[0]


@pytest.mark.parametrize(
    ("name", "most"),
    [("stairs", 1), ("loot", 1), ("remaining", 1), ("peaks", 1), ("all_different", 1), ("rows", 0)],
)
def test_a_slow_spec_gets_a_fast_program(solved, symbolic, name, most):
    task = load_task(PROGRAMS / f"{name}.lean")
    (measured,) = symbolic.assess(task, solved(task).submission, Budget(60))
    assert (measured.power, measured.weakness) == (most, None)


def test_calls_that_repeat_in_two_lists_are_tabulated(solved):
    assert solved(load_task(PROGRAMS / "common.lean")).submission.code == ("commonByTable a b",)


@pytest.mark.parametrize(
    ("spec", "always"),
    [("r.Pairwise (· ≤ ·)", "[]"), ("r.Perm xs", "xs"), ("r.Pairwise (· ≤ ·) ∧ r.length = xs.length", None)],
)
def test_a_weak_spec_is_shown_with_a_second_result(symbolic, specified, spec, always):
    task = specified("(xs : List Nat)", "List Nat", spec)
    (measured,) = symbolic.assess(task, Submission(("xs.mergeSort",)), Budget(60))
    weak = measured.weakness
    assert (weak["always"], list(weak["inputs"])) == (always, ["xs"])
    assert weak["other"] != weak["result"]
    assert f"{weak['other']} meets the spec too" in measured.notes()[0]


@pytest.mark.parametrize(
    ("new", "faster"), [((5, 9), True), ((9, 95), False), ((9, 100, 900), True), ((1,), False), ((), False)]
)
def test_faster_means_larger_inputs_or_clearly_fewer_steps(new, faster):
    assert is_faster([Assessment("f", steps=new)], [Assessment("f", steps=(10, 100))]) == faster


def test_growth_is_that_of_the_worst_function_and_unknown_if_one_was_not_measured():
    assert growth([Assessment("f", 1), Assessment("g", 7)]) == "worse than cubic"
    assert growth([Assessment("f", 1), Assessment("g")]) == ""
