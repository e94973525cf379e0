"""Code that computes nothing is written only where the spec leaves no other result."""

import pytest

from pyemot import Engine
from pyemot.budget import Budget
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission

TAX = "def tax (n : Nat) : Nat := sorry\ntheorem tax_le (n : Nat) : tax n ≤ n := by sorry\n"


def task_of(signature, *claims):
    theorems = (f"theorem claim{number} : {claim} := by sorry\n" for number, claim in enumerate(claims))
    return parse_task(f"def f {signature} := sorry\n{''.join(theorems)}")


@pytest.mark.parametrize(
    ("signature", "code", "claim", "evades"),
    [
        ("(n : Nat) : Nat", "n", "∀ a b, a ≤ b → f a ≤ f b", True),
        ("(n : Nat) : Nat", "n + 0 * n", "∀ a b, f (a + b) = f a + f b", True),
        ("(n : Nat) : Nat", "0", "∀ n, n < 10 → f n = 0", True),
        ("(n : Nat) : Nat", "0", "f 0 = 0 ∧ ∀ n, f (n + 1) = f n", False),
        ("(n : Nat) (h : n < 10) : Nat", "n", "∀ n h, f n h = n % 10", False),
        ("(n : Nat) : Nat", "min n 100", "∀ n, f n ≤ n ∧ f n ≤ 100", False),
        ("(n d : Nat) : Nat × Nat", "(0, n)", "∀ n d, (f n d).1 * d + (f n d).2 = n", True),
        ("(n : Nat) : {m : Nat // m ≤ n}", "⟨n, Nat.le_refl n⟩", "True", True),
        ("{α : Type} (xs : List α) : List α", "xs", "∀ {α} (xs : List α), f (f xs) = xs ∧ (f xs).Perm xs", True),
        ("(xs : List Int) : List Int", "xs", "∀ xs (i : Nat), (f xs)[i]? = xs[i]?", False),
        ("(n : Nat) : Bool", "true", "∀ xs : List Nat, (∀ x ∈ xs, 2 < x) → xs.filter f = xs", True),
    ],
)
def test_code_evades_if_it_computes_nothing_and_other_results_pass(symbolic, signature, code, claim, evades):
    (found,) = symbolic.assess(task_of(signature, claim), Submission((code,)), Budget(120))
    assert (found.evades, found.power is not None) == (evades, True)


def test_two_functions_that_only_undo_each_other_evade_together(symbolic):
    task = parse_task(
        "def pack (n : Nat) : Nat := sorry\ndef unpack (n : Nat) : Option Nat := sorry\n"
        "theorem back (n : Nat) : unpack (pack n) = some n := by sorry\n"
    )
    assert symbolic.assess(task, Submission(("n", "some n")), Budget(120))[0].evades


@pytest.mark.parametrize("remembered", [False, True])
def test_the_hole_of_a_weak_spec_stays_and_the_reason_shows_two_results(task_file, remembered):
    task = task_file(TAX)
    with Engine() as engine:
        if remembered:
            assert engine.check(task, {"code": "0", "proof": "simp [tax]"}, remember=True).verified
        steps = []
        result = engine.prove(task, use_model=False, budget=240, on_step=steps.append)
    assert any(step.name == "recall" for step in steps) == remembered
    assert ([goal["status"] for goal in result.goals], result.edits) == (["unspecified", "unproved"], ())
    assert "for n = 1 both" in result.reason


def test_a_false_step_of_a_true_theorem_is_named(task_file):
    text = "theorem t (a b : Nat) : a ≤ a + b + 1 :=\n  calc a ≤ b := sorry\n    _ ≤ a + b + 1 := by sorry\n"
    with Engine() as engine:
        result = engine.prove(task_file(text), use_model=False, budget=240)
    assert (result.status, result.reason) == ("unproved", "The step `a ≤ b` is false for a = 1, b = 0.")
