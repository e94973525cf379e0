"""Proof search for given code, and what the memory keeps."""

from dataclasses import replace

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime import build
from pyemot.lean.solve.symbolic import Symbolic, proofs, schemas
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
        ("equations", ACCUMULATOR, "(l : List Nat)", "Nat", "onto l 0", "r = l.sum"),
        ("generalise", INSERTION, "(l : List Nat)", "List Nat", "rank l", "r.Pairwise (· ≥ ·) ∧ r.Perm l"),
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
    assert closed.proof == ("constructor\n· omega\n· sorry",)


def test_to_avoid_a_later_theorem_does_not_rule_out_the_type_that_it_is_named_after(symbolic):
    task = parse_task(
        "inductive Coin | heads | tails\ntheorem sides (c : Coin) : c = .heads ∨ c = .tails := by\n  sorry\n"
    )
    assert symbolic.prove(task, Submission(), Budget(60), proofs.Request(30, avoid={"Coin.is_heads"})).proved


def test_cases_of_a_derivation_are_written_by_name(symbolic, compiles):
    def task(*rules):
        claim = "theorem gap (h : Near a b) : ∃ k, b = a + k * k := by\n  sorry\n"
        return parse_task("\n  | ".join(["inductive Near : Nat → Nat → Prop", *rules]) + f"\n{claim}")

    square, shift = "square (k) : Near 0 (k * k)", "shift {a b} : Near a b → Near (a + 1) (b + 1)"
    found = symbolic.prove(task(square, shift), Submission(), Budget(60))
    assert found.proved and compiles(task(shift, square).render(found.submission))


def test_a_proof_is_reused_under_other_names_and_orders_the_next_search(symbolic, lean, specified, solved, tmp_path):
    memory = Memory(tmp_path / "memory.db")
    search = Symbolic(symbolic.host.workers, memory)
    first = solved(specified("(l : List Nat)", "Nat", "r ∈ l ∧ ∀ x ∈ l, r ≤ x", "l ≠ []"), search)
    memory.apply(search.lesson(first))
    assert schemas.Recalled(memory).for_synthesis()["order"] == ["best"]
    second = solved(specified("(ys : List Nat)", "Nat", "r ∈ ys ∧ ∀ y ∈ ys, r ≤ y", "ys ≠ []", name="low"), search)
    assert second.schemas == ("best", "script")
    assert second.tried < first.tried
    memory.close()


def test_a_stored_script_that_would_run_a_program_is_not_run(lean, symbolic, specified, solved, tmp_path):
    task, marker = specified("(l : List Nat)", "Nat", "r ∈ l ∧ ∀ x ∈ l, x ≤ r", "l ≠ []"), tmp_path / "ran"
    (stored,) = (schema for schema in solved(task).learned if schema.kind == "script")
    writing = f'run_tac IO.FS.writeFile "{marker}" "ran"\n{stored.program}'
    memory = Memory(tmp_path / "memory.db")
    memory.apply(Lesson("lean", learned=[replace(stored, program=writing)]))
    search = Symbolic(symbolic.host.workers, memory)
    assert "script" not in solved(task, search).schemas and not marker.exists()
    memory.close()


def test_a_lemma_of_one_file_serves_in_another_under_other_names(symbolic, compiles, tmp_path):
    memory = Memory(tmp_path / "memory.db")
    search = Symbolic(symbolic.host.workers, memory)
    claim = "(rank l).Pairwise (· ≥ ·) ∧ (rank l).Perm l"
    first = parse_task(f"{INSERTION}theorem ranked (l : List Nat) : {claim} := sorry")
    memory.apply(search.lesson(search.prove(first, Submission(), Budget(120))))
    second = parse_task(
        INSERTION.replace("rank", "order").replace("place", "put")
        + "theorem joined (l m : List Nat) : (order (l ++ m)).Pairwise (· ≥ ·) := sorry"
    )
    found = search.prove(second, Submission(), Budget(120))
    assert "recalled-lemmas" in found.schemas
    assert compiles(second.render(found.submission))
    memory.close()


def test_a_forgotten_family_is_not_tried(symbolic, specified, solved, tmp_path):
    task = specified("(n : Nat)", "Nat", "r = n + 1")
    memory = Memory(tmp_path / "memory.db")
    search = Symbolic(symbolic.host.workers, memory)
    memory.apply(search.lesson(solved(task, search)))
    memory.forget("search-equation")
    assert solved(task, search).schemas[0] == "choice"
    memory.close()


def test_what_is_left_is_reported_without_the_parts_that_were_proved(symbolic):
    task = parse_task("opaque f : Nat → Nat\ntheorem both : ∀ n, f n < f n + 1 ∧ f n = n := sorry")
    found = symbolic.prove(task, Submission(), Budget(120))
    assert found.exhausted
    assert [goal.splitlines()[-1] for goal in found.open_goals] == ["⊢ f n = n"]


@pytest.mark.parametrize(
    "definition",
    [
        "def digits (base n : Nat) : Nat := if 1 < base ∧ base ≤ n then digits base (n / base) + 1 else 1",
        "def halve (count n : Nat) : Nat := if 0 < n then halve (count + 1) (n / 2) else count",
    ],
)
def test_a_termination_proof_is_found_for_the_measure_that_decreases(symbolic, compiles, definition):
    task = parse_task(f"{definition}\ndecreasing_by sorry\n")
    found = symbolic.prove(task, Submission(), Budget(120))
    assert compiles(task.render(found.submission))


def test_the_copy_of_every_lemma_of_the_library_compiles_with_no_import(symbolic, compiles):
    listing = 'run_meta for l in Emot.library.getState (← Lean.getEnv) do Lean.logInfo s!"theorem {l.name}{l.body}"'
    copies = [message["text"] for message in symbolic.host.messages(listing, Budget(120), 60)]
    sources = (file.read_text(encoding="utf-8") for file in build.PACKAGE.glob("Emot/**/*.lean"))
    assert len(copies) == sum(source.count("\n@[emot_lemma") for source in sources)
    assert compiles("\n\n".join(copies))


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("intro x\nsorry", "intro x\na\nb"),
        ("· sorry", "· a\n  b"),
        ("skip <;> sorry", "skip <;> (a\n          b)"),
        ("have : p := sorry", "have : p := (by a\n                b)"),
        ("-- sorry\nsorry", "-- sorry\na\nb"),
    ],
)
def test_a_block_fits_the_place_of_its_sorry(text, filled):
    assert proofs.fill(text, ["a\nb"]) == filled


def test_the_steps_of_a_verified_proof_serve_a_later_goal_of_that_project_alone(symbolic, tmp_path):
    memory = Memory(tmp_path / "memory.db")
    search = Symbolic(symbolic.host.workers, memory)
    known = "opaque f : Nat → Nat\naxiom f_def (n : Nat) : f n = n + 2\ntheorem some : f 0 = f 0 := rfl\n"
    task, theirs = parse_task(f"{known}theorem big (n : Nat) : 1 < f n := sorry"), "intro k\nrw [f_def k]\nomega"
    memory.apply(Lesson("lean", learned=[schemas.habit(theirs, tmp_path)]))
    assert not search.prove(task, Submission(), Budget(120)).proved
    memory.apply(Lesson("lean", learned=search.habits_in(Submission(proof=(theirs,)))))
    found = search.prove(task, Submission(), Budget(120))
    assert found.proved and "habit" in found.schemas
    memory.apply(search.lesson(found))
    (step,) = (entry for entry in memory.entries("lean") if entry.schema.program == "rw [f_def]")
    memory.apply(search.lesson(found))
    assert memory.get(step.schema.id).activation > step.activation
    memory.close()


def test_a_step_that_only_costs_time_fades_and_is_still_reported_to_search(tmp_path):
    memory, step = Memory(tmp_path / "memory.db"), schemas.habit("simp [f]", None)
    for _ in range(5):
        memory.apply(schemas.lesson_of([], [step], memory))
    assert memory.get(step.id).archived
    (sent,) = schemas.Recalled(memory).for_search()["habits"]
    assert sent["text"] == "simp [f]" and sent["activation"] <= memory.corrosion.threshold
    memory.apply(schemas.lesson_of([step], [step], memory))
    assert not memory.get(step.id).archived
    memory.close()
