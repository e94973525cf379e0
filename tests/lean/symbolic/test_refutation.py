"""Counterexamples to theorems, and their confirmation by a Lean that has nothing of ours."""

import pytest

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.refutation import refute, refute_theorem
from pyemot.lean.tasks.task import Submission

TREE = """\
namespace Shop
inductive Tree where
  | leaf
  | node (l : Tree) (k : Nat) (r : Tree)
namespace Tree
def insert (x : Nat) : Tree → Tree
  | leaf => node leaf x leaf
  | node l k r => if x < k then node (l.insert x) k r else if k < x then node l k (r.insert x) else node l k r
def size : Tree → Nat
  | leaf => 0
  | node l _ r => l.size + 1 + r.size
theorem size_insert (t : Tree) (x : Nat) : (t.insert x).size = t.size + 1 := by
  sorry
theorem size_small (t : Tree) : t.size < 14 := by
  sorry
end Tree
end Shop
"""


def test_wrong_code_is_refuted_by_a_proof_that_plain_lean_accepts(symbolic, specified, lean):
    task = specified("(l : List Int)", "Int", "∀ x ∈ l, r ≤ x", given="l ≠ []", code="l.headD 0")
    found = refute(symbolic.host, task, Submission(), Budget(120))
    assert found.confirmed
    assert (found.inputs, found.output) in [({"l": "[0, -1]"}, "0"), ({"l": "[1, 0]"}, "1")]
    assert lean.run(["--stdin"], Budget(120), stdin=f"{task.render()}\n{found.lean}")[0] == 0


def test_right_code_is_not_refuted(symbolic, specified):
    task = specified("(a b : Int)", "Int", "a ≤ r ∧ b ≤ r", code="max a b")
    assert refute(symbolic.host, task, Submission(), Budget(120)) is None


def test_a_test_that_only_samples_a_quantifier_confirms_nothing(symbolic, specified):
    task = specified("(n : Nat)", "Nat", "∃ k : Nat, r < k", code="n + 100")
    found = refute(symbolic.host, task, Submission(), Budget(120))
    assert (found.confirmed, found.sampled) == (False, True)


def test_code_that_never_returns_is_not_refuted(symbolic, specified):
    spin = "partial def spin (n : Nat) : Nat := spin (n % 7)"
    task = specified("(n : Nat)", "Nat", "r = 0", code="spin n", before=spin)
    assert refute(symbolic.host, task, Submission(), Budget(120)) is None


def test_values_are_the_theorems_own_and_written_as_in_its_namespace(symbolic):
    found = refute_theorem(symbolic.host, TREE, "Shop.Tree.size_insert", Budget(120))
    assert found.confirmed
    assert (found.theorem, found.inputs) == ("Shop.Tree.size_insert", {"t": "node leaf 0 leaf", "x": "0"})


def test_a_thorough_search_reaches_large_values(symbolic):
    found = refute_theorem(symbolic.host, TREE, "Shop.Tree.size_small", Budget(120), thorough=True)
    assert found.confirmed
    assert found.inputs["t"].count("node") == 14


@pytest.mark.parametrize(
    "text",
    [
        "theorem claim.{u} {α : Type u} (xs : List α) : xs.reverse = xs := sorry",
        "private theorem claim (a b : Nat) : a - b + b = a := sorry",
        "theorem spec_fails_here : True := trivial\ntheorem claim (n : Nat) : n < 3 := sorry",
        "section\nvariable (n : Nat) (h : 2 < n)\ninclude h\ntheorem claim : n = 3 := sorry",
        "module\npublic theorem claim (n : Nat) : n * n = n := sorry",
    ],
)
def test_theorems_as_people_declare_them_are_refuted(symbolic, text):
    assert refute_theorem(symbolic.host, text, "claim", Budget(120)).confirmed


def test_a_claim_about_reachable_states_is_refuted_by_its_shortest_run(symbolic):
    text = """structure Tank where
  level : Nat
  open_ : Bool
inductive Step : Tank → Tank → Prop
  | unlock {s} : Step s { s with open_ := true }
  | fill {s} (n) : s.open_ → n ≤ 2 → Step s { s with level := s.level + n }
inductive Reachable : Tank → Prop
  | empty : Reachable ⟨0, false⟩
  | step {s t} : Reachable s → Step s t → Reachable t
theorem claim {s} (h : Reachable s) : s.level < 4 := sorry"""
    found = refute_theorem(symbolic.host, text, "claim", Budget(120))
    assert found.confirmed
    assert found.reason("It").splitlines()[1:] == [
        "1. empty: level = 0, open_ = false",
        "2. unlock: open_ = true",
        "3. fill 2: level = 2",
        "4. fill 2: level = 4",
    ]


def test_nothing_is_confirmed_from_an_open_theorem(symbolic):
    text = "@[simp] theorem wrong (n k : Nat) : n + 100 < k ↔ False := sorry\n"
    text += "theorem claim (n : Nat) : ∃ k, n + 100 < k := sorry"
    assert not refute_theorem(symbolic.host, text, "claim", Budget(120)).confirmed
