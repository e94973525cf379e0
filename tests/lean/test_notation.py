"""Mathlib's symbols for numbers, in a task that has no Mathlib."""

import pytest

from pyemot.lean.tasks.formats import parse_task


def test_the_reason_names_the_symbol(judge):
    result = judge(parse_task("theorem t (n : ℕ) (h : 0 ≤ n) : n / 2 * 2 = n := by sorry"), proof="omega")
    assert result.status == "invalid" and "Write `Nat`" in result.reason.partition("\n")[0]


@pytest.mark.parametrize(("opening", "notes"), [("", 1), ('notation "ℤ" => Int\n', 0)])
def test_a_task_that_compiles_with_it_as_a_variable_has_a_note(judge, task_file, opening, notes):
    result = judge(task_file(f"{opening}theorem t (n : ℤ) : n = n := by sorry\n"), proof="rfl")
    assert (result.status, sum("Write `Int`" in note for note in result.notes)) == ("verified", notes)
