"""Helpers and lemmas end up inside the holes, and the user's file changes nowhere else."""

import pytest

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.tasks import fold, inplace
from pyemot.lean.tasks.formats import load_task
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
@pytest.mark.parametrize("place", ["", "-- <vc-helpers>\n-- </vc-helpers>\n"])
def test_a_solution_is_folded_into_the_holes(name, place, task_file, lean_workers):
    task = task_file(place + PLAIN)
    with Checker(lean_workers, task, Budget(120)) as checker:
        passing = next(way for way in fold.foldings(task, SOLUTIONS[name]) if checker.draft(way).complete)
    assert fold.is_contained(task, passing)


def test_in_place_keeps_every_other_byte(tmp_path, compiles):
    path = tmp_path / "double.lean"
    before = "\ufeff-- é sorry\r\n" + PLAIN.replace("\n", "\r\n")
    path.write_bytes(before.encode())
    path.chmod(0o640)
    inplace.write(load_task(path), Submission(("n + n",), ("unfold double\nrfl",)))
    expected = before.replace(":= sorry", ":= n + n", 1).replace(":= sorry", ":= by\r\n  unfold double\r\n  rfl")
    assert path.read_bytes() == expected.encode()
    assert path.stat().st_mode & 0o777 == 0o640
    assert compiles(path.read_text(encoding="utf-8-sig"))


def test_in_place_leaves_a_file_alone_that_changed_or_would_change_elsewhere(task_file):
    task = task_file(PLAIN)
    with pytest.raises(InputError, match="outside its holes"):
        inplace.write(task, SOLUTIONS["recursive lemma"])
    task.path.write_text(PLAIN + "-- a new thought\n")
    with pytest.raises(InputError, match="was changed"):
        inplace.write(task, Submission(("n + n",), ("rfl",)))
    assert task.path.read_text().endswith("thought\n")
