"""Each family, on specs written for these tests."""

import random

import pytest

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks.formats import parse_task

FAMILIES = [
    ("equation", "(price paid : Int)", "Int", "price + r = paid", "True"),
    ("equation", "(n : Nat)", "String", '(n ≥ 90 → r = "hot") ∧ (n < 90 → r = "fine")', "True"),
    ("choice", "(a b : Nat)", "Nat", "a ≤ r + 1 ∧ b ≤ r + 1 ∧ (r = a - 1 ∨ r = b - 1)", "True"),
    ("choice", "(n k : Nat)", "Nat", "n ≤ k * r ∧ ∀ m, n ≤ k * m → r ≤ m", "0 < k"),
    ("witness", "(n : Nat)", "Nat", "r % 8 = 0 ∧ n ≤ r ∧ r < n + 8", "True"),
    ("equation", "(day : Nat)", "Nat", "r < 7 ∧ (day + r) % 7 = 3", "True"),
    ("witness", "(l : List Nat)", "List Nat", "r.length = max 4 l.length ∧ ∃ p, r = p ++ l ∧ ∀ x ∈ p, x = 0", "True"),
    ("decision", "(a : Array Int)", "Bool", "r ↔ ∃ i j, i < j ∧ j < a.size ∧ a[i]! = -a[j]!", "True"),
    (
        "pointwise",
        "(a : Array Int)",
        "Array Int",
        "r.size = a.size - 1 ∧ ∀ i < r.size, a[i]! + r[i]! = a[i+1]!",
        "True",
    ),
    ("tuple", "(minutes : Nat)", "Nat × Nat", "r.1 = minutes / 60 ∧ r.1 * 60 + r.2 = minutes", "True"),
    ("sort", "(l : List Nat)", "List Nat", "r.Perm l ∧ r.Pairwise (· ≥ ·)", "True"),
    ("filter", "(a b : List Nat)", "List Nat", "r.Nodup ∧ ∀ x, x ∈ r ↔ x ∈ a ∧ x ∉ b", "True"),
    ("best", "(l : List Int) (t : Int)", "Int", "r ∈ l ∧ ∀ x ∈ l, (r - t).natAbs ≤ (x - t).natAbs", "l ≠ []"),
    (
        "last",
        "(a : Array Nat)",
        "Option Nat",
        "match r with\n  | none => ∀ i < a.size, a[i]! ≤ 3\n"
        "  | some k => k < a.size ∧ a[k]! > 3 ∧ ∀ i, k < i → i < a.size → a[i]! ≤ 3",
        "True",
    ),
    ("enumerate", "(l : List Nat) (n : Nat)", "List Nat", "r.head? = some n ∧ r.tail = l", "True"),
]


@pytest.mark.parametrize(("family", "binders", "type_", "spec", "given"), FAMILIES, ids=[row[0] for row in FAMILIES])
def test_a_family_gives_code_and_a_proof_that_stand_alone(solved, specified, family, binders, type_, spec, given):
    found = solved(specified(binders, type_, spec, given))
    assert found.schemas[0] == family
    assert len(found.submission.proof[0].splitlines()) <= 30


WORDINGS = [
    ["{r} ≤ {a}.size", "¬ {a}.size < {r}", "{a}.size ≥ {r}"],
    ["({r} < {a}.size → {t} < {a}[{r}]!)", "({r} ≥ {a}.size ∨ {a}[{r}]! > {t})"],
    [
        "(∀ j, j < {r} → {a}[j]! ≤ {t})",
        "(List.range {r}).all (fun j => {t} ≥ {a}[j]!)",
        "(let fits := fun j : Nat => {a}[j]! ≤ {t}; ∀ j < {r}, fits j)",
    ],
]


@pytest.mark.parametrize("seed", range(4))
def test_a_renamed_reordered_and_reworded_spec_gets_the_same_program(solved, specified, symbolic, compiles, seed):
    rng = random.Random(seed)
    name, a, t, r = rng.sample(["scan", "xs", "limit", "answer", "i", "h", "data", "k", "données"], 4)
    clauses = [rng.choice(wordings).format(a=a, t=t, r=r) for wordings in WORDINGS]
    binders = [f"({a} : Array Int)", f"({t} : Int)"]
    rng.shuffle(clauses)
    rng.shuffle(binders)
    task = specified(" ".join(binders), "Nat", " ∧ ".join(clauses), name=f"{name}Of", result=r)
    found = solved(task)
    assert found.schemas[0] == "first"
    call = f"{name}Of ({a} := #[1, 5, 2, 9]) ({t} := 4)"
    assert compiles(f"{task.render(found.submission)}\n#guard {call} == 1\n")


def test_a_recursive_helper_below_the_function_is_copied(solved):
    task = parse_task(
        "def weigh (l : List Nat) : Nat := sorry\n"
        "def weight : List Nat → Nat\n  | [] => 0\n  | x :: xs => x + 2 * weight xs\n"
        "theorem weigh_ok (l : List Nat) : weigh l = weight l + 1 := by\n  sorry\n"
    )
    found = solved(task)
    assert "weightImpl" in found.submission.helpers


@pytest.mark.parametrize(
    ("claim", "slow"),
    [("∀ i < a.size, a[i]! ≤ a[0]!", False), ("∀ i < a.size, ∀ j < i, a[j]! ≤ a[i]!", True)],
)
def test_only_nested_passes_measure_slow(solved, specified, symbolic, claim, slow):
    task = specified("(a : Array Int)", "Bool", f"r ↔ {claim}")
    (measured,) = symbolic.assess(task, solved(task).submission, Budget(60))
    assert (measured.power, measured.slow) == (1 + slow, slow)


def test_each_function_of_a_file_is_settled_in_turn(solved):
    task = parse_task(
        "def twice (n : Nat) : Nat := sorry\ndef odd (n : Nat) : Nat := sorry\n"
        "theorem twice_ok (n : Nat) : twice n = n + n := sorry\n"
        "theorem odd_ok (n : Nat) : odd n = twice n + 1 := sorry\n"
    )
    found = solved(task)
    assert found.submission.code == ("n + n", "n + n + 1")


def test_an_impossible_spec_gives_nothing(symbolic, specified):
    assert list(symbolic.synthesize(specified("(n : Nat)", "Nat", "r < n ∧ n < r"), Budget(120))) == []


def test_a_lean_that_cannot_compile_the_search_still_reads_plain_equations(lean_workers, solved, specified):
    search = Symbolic(lean_workers)
    search.host.ready = lambda budget: False
    task = specified("(n : Int)", "Bool", "n % 7 = 0 ↔ result", result="result")
    assert solved(task, search).submission.code == ("decide (n % 7 = 0)",)
