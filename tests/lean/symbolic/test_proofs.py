"""Proof search for given code, and what the memory keeps."""

from dataclasses import replace

import pytest

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import Symbolic, library, proofs, schemas
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson, Memory

LOOP = """
def walk (a : Array Nat) (i seen : Nat) : Nat :=
  if i < a.size then walk a (i + 1) (if seen < a[i]! then a[i]! else seen) else seen
"""
ACCUMULATOR = """
def onto : List Nat → Nat → Nat
  | [], acc => acc
  | x :: xs, acc => onto xs (acc + x)
"""
INSERTION = """
def place (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if y ≤ x then x :: y :: ys else y :: place x ys
def rank : List Nat → List Nat
  | [] => []
  | x :: xs => place x (rank xs)
"""


@pytest.mark.parametrize(
    ("rule", "before", "binders", "type_", "code", "spec"),
    [
        ("invariant", LOOP, "(a : Array Nat)", "Nat", "walk a 0 0", "∀ k, k < a.size → a[k]! ≤ r"),
        ("conjecture", ACCUMULATOR, "(l : List Nat)", "Nat", "onto l 0", "r = l.sum"),
        ("conjecture", INSERTION, "(l : List Nat)", "List Nat", "rank l", "r.Pairwise (· ≥ ·) ∧ r.Perm l"),
    ],
    ids=["loop", "accumulator", "insertion"],
)
def test_recursive_code_gets_the_lemmas_it_needs(
    symbolic, specified, compiles, rule, before, binders, type_, code, spec
):
    task = specified(binders, type_, spec, code=code, before=before)
    found = symbolic.prove(task, Submission(), Budget(240))
    assert found.proved and rule in found.schemas
    assert compiles(task.render(found.submission))


def test_only_the_gaps_that_hold_are_closed(symbolic):
    task = parse_task("theorem both (n : Nat) : n < n + 1 ∧ n < 5 := by\n  sorry\n")
    closed = symbolic.fill_gaps(task, Submission(proof=("constructor\n· sorry\n· sorry",)), Budget(60))
    assert closed.proof == ("constructor\n· simp\n· sorry",)


def test_a_proof_is_reused_under_other_names_and_orders_the_next_search(symbolic, lean, specified, solved, tmp_path):
    memory = Memory(tmp_path / "memory.db")
    search = Symbolic(symbolic.host.workers, memory)
    first = solved(specified("(l : List Nat)", "Nat", "r ∈ l ∧ ∀ x ∈ l, r ≤ x", "l ≠ []"), search)
    assert schemas.Recalled(memory).families() == schemas.Recalled(None).families()
    memory.apply(search.lesson(first))
    assert schemas.Recalled(memory).families()[len(schemas.READINGS)] == "best"
    second = solved(specified("(ys : List Nat)", "Nat", "r ∈ ys ∧ ∀ y ∈ ys, r ≤ y", "ys ≠ []", name="low"), search)
    assert second.schemas == ("best", "script")
    assert second.tried < first.tried
    memory.close()


def test_a_stored_script_that_would_run_a_program_is_not_run(lean, symbolic, specified, solved, tmp_path):
    task, marker = specified("(a b : Nat)", "Nat", "r ≥ a ∧ r ≥ b"), tmp_path / "ran"
    (stored,) = (schema for schema in solved(task).learned if schema.kind == "script")
    writing = f'run_tac IO.FS.writeFile "{marker}" "ran"\n{stored.program}'
    memory = Memory(tmp_path / "memory.db")
    memory.apply(Lesson("lean", learned=[replace(stored, program=writing)]))
    search = Symbolic(symbolic.host.workers, memory)
    assert "script" not in solved(task, search).schemas and not marker.exists()
    memory.close()


def test_every_lemma_of_the_library_compiles_with_no_import(compiles):
    assert compiles("\n\n".join(library.lemmas().values()))


def test_a_proof_carries_the_lemmas_it_names_and_theirs():
    carried = library.with_library("", "exact all_by_index")
    assert [text.split()[1] for text in carried.split("\n\n")] == ["mem_by_index", "all_by_index"]
    assert library.without_library(carried) == ""


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("intro x\nsorry", "intro x\na\nb"),
        ("· sorry", "· (a\n   b)"),
        ("have : p := sorry", "have : p := (by a\n                b)"),
        ("-- sorry\nsorry", "-- sorry\na\nb"),
    ],
)
def test_a_block_fits_the_place_of_its_sorry(text, filled):
    assert proofs.fill(text, ["a\nb"]) == filled
