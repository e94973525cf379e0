"""A `decreasing_by sorry` whose measure Lean cannot guess."""

from pyemot import Engine
from pyemot.lean.tasks import inplace

SOURCE = """\
def climb (x y : Int) : Int := if x < y then climb (x + 1) y else x
decreasing_by sorry

def riffle (xs ys : List Nat) : List Nat := go xs ys
where
  go : List Nat → List Nat → List Nat
    | [], ys => ys
    | x :: xs, ys => x :: go ys xs
  decreasing_by sorry

theorem small (n : Nat) : n ≤ n + 1 := sorry
"""


def test_a_measure_is_written_with_its_proof_and_goals_keep_their_lines(task_file, compiles):
    task = task_file(SOURCE)
    with Engine(memory=False) as engine:
        result = engine.prove(task, use_model=False, budget=120)
    found = [(goal["name"], goal["line"], goal["status"]) for goal in result.goals]
    assert found == [("climb", 1, "verified"), ("riffle", 4, "verified"), ("small", 11, "verified")]
    written = inplace.write(task, result.edits).read_text()
    assert "else x\ntermination_by (y - x).toNat\ndecreasing_by" in written
    assert "\n  termination_by xs xs1 => xs.length + xs1.length\n  decreasing_by" in written
    assert compiles(written)
