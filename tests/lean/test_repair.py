"""`emot prove --repair`, with the real search."""

import pytest

from pyemot.__main__ import main
from pyemot.budget import Budget
from pyemot.lean.solve.prover import Prover
from pyemot.lean.tasks import inplace
from pyemot.lean.tasks.choosing import choose
from pyemot.lean.tasks.formats import parse_task
from pyemot.trace import Trace

BROKEN = """inductive Shape | dot | line (n : Nat) | box (w h : Nat)
@[irreducible] def size : Shape → Nat
  | .dot => 1
  | .line n => n + 1
  | .box w h => w + h + 1
theorem size_of_dot : size .dot = 1 := by simp [size]

theorem renamed : 1 = size .dot :=
  (size_dot).symm -- stays

theorem case_added (s : Shape) : 0 < size s := by
  cases s with
  | dot => simp [size] -- stays
  | gone => simp
  | line n =>
    simp [size]

theorem by_cases : ∀ n : Nat, n ≤ 2 * n
  | 0 => Nat.le_refl _
  | n + 1 => by rfl

theorem tactic_gone (a b : Nat) (h : a ≤ b) : a < b + 1 := by
  have kept : a ≤ b := h
  no_such_tactic kept

theorem now_false (n : Nat) : size (.line n) = n := by
  simp [size]   -- byte for byte
"""


@pytest.fixture(scope="module")
def repair():
    with Prover() as prover:
        yield lambda task: prover.prove(task, Budget(240), Trace())


def test_steps_are_kept_and_a_false_theorem_stays_as_it_was(task_file, repair, compiles):
    task = task_file(BROKEN, repair=True)
    result = repair(task)
    statuses = {goal["name"]: goal["status"] for goal in result.goals}
    mended = dict.fromkeys(["renamed", "case_added", "by_cases", "tactic_gone"], "verified")
    assert statuses == mended | {"now_false": "refuted"}
    written = inplace.write(task, result.edits).read_text(encoding="utf-8")
    assert written == result.partial_text
    assert written.endswith(BROKEN[BROKEN.index("theorem now_false") :])
    assert compiles(written.partition("theorem now_false")[0])
    removed = [line[1:].strip() for line in result.diff.splitlines()[2:] if line.startswith("-")]
    assert removed == ["(size_dot).symm -- stays", "| gone => simp", "| n + 1 => by rfl", "no_such_tactic kept"]
    assert "  (size_of_dot).symm -- stays\n" in written


def test_cases_that_changed_places_exchange_their_names_and_spare_steps_go(task_file, repair):
    text = """
        def half (n : Nat) : Nat := if 2 ≤ n then half (n - 2) + 1 else 0
        theorem half_le (n : Nat) : half n ≤ n := by
          fun_induction half n with
          | case1 n h =>
            exact Nat.zero_le n
          | case2 n h ih =>
            exact Nat.le_trans (Nat.succ_le_succ ih) (by omega)
        theorem gone (o : Option Nat) (h : o.map half = none) : o = none := by
          exact Option.map_eq_none.mp h
        theorem twice (o p : Option Nat) : (o.map half = none ↔ o = none) ∧ (p.map half = none ↔ p = none) := by
          exact ⟨Option.map_eq_none, Option.map_eq_none⟩
        theorem done_early (n : Nat) : n + 0 = n := by
          simp
          have spare : n = n := rfl
          exact spare
    """
    diff = repair(task_file(text, repair=True)).diff.splitlines()[2:]
    added = [line[1:].strip() for line in diff if line.startswith("+")]
    assert added[:3] == ["| case2 n h =>", "| case1 n h ih =>", "exact Option.map_eq_none_iff.mp h"]
    assert added[3:] == ["exact ⟨Option.map_eq_none_iff, Option.map_eq_none_iff⟩"]


def test_names_follow_the_fields_of_their_constructor(task_file, repair):
    text = """
        inductive Even : Nat → Prop
          | zero : Even 0
          | next {n} : 0 ≤ n → Even n → Even (n + 2)
        theorem halves (h : Even n) : ∃ k, n = 2 * k := by
          induction h with
          | zero => exact ⟨0, rfl⟩
          | next _ ih =>
            obtain ⟨k, rfl⟩ := ih
            exact ⟨k + 1, rfl⟩
        inductive Entry | mk (note : String) (size : Nat)
        theorem sized (e : Entry) : ∃ note size, e = .mk note size := by
          cases e with
          | mk size note => exact ⟨note, size, rfl⟩
    """
    diff = repair(task_file(text, repair=True)).diff.splitlines()[2:]
    added = [line[1:].strip() for line in diff if line.startswith("+")]
    assert added == ["| next _ _ ih =>", "| mk note size => exact ⟨note, size, rfl⟩"]


def test_one_theorem_of_a_text_can_be_chosen(repair):
    result = repair(choose(parse_task(BROKEN, repair=True), ["renamed"]))
    assert [(goal["name"], goal["status"]) for goal in result.goals] == [("renamed", "verified")]
    assert "no_such_tactic" in result.partial_text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("def f : Nat := true\n", "Line 1 fails, and is not in a theorem's proof"),
        ("theorem t : 1 = true := rfl\n", "Line 1 fails, and is not in a theorem's proof"),
        ('#eval IO.println "x"\ntheorem t : 1 = 1 := by fail\n', "A task sent as text may not do that"),
    ],
)
def test_only_proofs_are_repaired(text, reason, repair):
    result = repair(parse_task(text, repair=True))
    assert (result.status, reason in result.reason) == ("invalid", True)


def test_a_project_is_repaired_in_import_order(tmp_path, capsys):
    files = {
        "lakefile.toml": 'name = "p"\n[[lean_lib]]\nname = "P"\n',
        "P/A.lean": "def double (n : Nat) := 2 * n\ntheorem double_eq (n : Nat) : double n = n + n := rfl\n",
        "P.lean": "import P.A\nexample : double 2 = 4 := by\n  rw [double_eq]\n  omega\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    command = ["prove", str(tmp_path), "--repair", "--no-model", "--no-memory", "--in-place", "--budget", "240"]
    assert main(command) == 0
    assert "\n-  omega\n" in capsys.readouterr().out
    assert main(command) == 0
    assert "nothing left to prove" in capsys.readouterr().err
