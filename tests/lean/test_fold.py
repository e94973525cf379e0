"""In an exercise, helpers and lemmas end up inside the holes."""

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.tasks import fold
from pyemot.lean.tasks.task import Submission

PLAIN = """def double (n : Nat) : Nat := sorry

def IsDouble (n r : Nat) : Prop := r = n + n

theorem double_ok (n : Nat) : IsDouble n (double n) := sorry
"""
STEP = "/-- By twos. -/\n@[simp] def step : Nat → Nat\n  | 0 => 0\n  | k + 1 => step k + 2"
SOLUTIONS = {
    "lemma after the code": Submission(
        ("step n",),
        ("exact step_eq n",),
        STEP,
        "theorem step_eq (k : Nat) : step k = k + k := by\n  induction k <;> simp [*] <;> omega",
    ),
    "lemma about the spec": Submission(
        ("step n",),
        ("exact step_ok n",),
        STEP,
        "theorem step_ok (k : Nat) : IsDouble k (step k) := by\n  induction k <;> simp_all [IsDouble] <;> omega",
    ),
    "recursive lemma": Submission(
        ("step n",),
        ("exact step_ok n",),
        STEP,
        "theorem step_ok : ∀ k, IsDouble k (step k)\n  | 0 => rfl\n"
        "  | k + 1 => by have := step_ok k; simp only [IsDouble, step] at *; omega",
    ),
    "code with its own where": Submission(
        ("same (sum n)\nwhere\n  same (k : Nat) := k",), ("rfl",), "def sum (k : Nat) :=\nk + k"
    ),
}


@pytest.mark.parametrize("name", SOLUTIONS)
@pytest.mark.parametrize("place", ["lab", "vericoding"])
def test_a_solution_is_folded_into_the_holes(name, place, task_file, lean_workers):
    lab = PLAIN.replace("sorry", "{{code}}", 1).replace("sorry", "{{proof}}")
    task = task_file(lab if place == "lab" else f"-- <vc-helpers>\n-- </vc-helpers>\n{PLAIN}")
    with Checker(lean_workers, task, Budget(120)) as checker:
        passing = next(way for way in fold.foldings(task, SOLUTIONS[name]) if checker.draft(way).complete)
    assert fold.is_contained(task, passing)
