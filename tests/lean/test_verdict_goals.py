"""What the verdict says of each hole and each declaration."""

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.tasks.task import Submission

F = "def f (n : Nat) : Nat := sorry\n"
G = "def g (n : Nat) : Nat := sorry\n"
P = "def p (n : Nat) : Bool := sorry\n"
SPEC = "def Spec (n : Nat) : Prop := sorry\n"
PAIR = "structure Pair where\n  a : Nat\n  b : Nat\n"
SMALL = "structure Small where\n  n : Nat\n  ok : n < 9\n"


@pytest.fixture
def checker(lean_workers, task_file):
    made = []

    def make(text, **options):
        made.append(Checker(lean_workers, task_file(text), Budget(120), **options))
        return made[-1]

    yield make
    for one in made:
        one.close()


@pytest.fixture
def standings(checker):
    """From a draft, which shares the verdict's reckoning and needs no new process."""

    def find(text, **parts):
        found = checker(text).draft(Submission(**parts))
        assert found.passed, found.explain()
        return {goal.name: goal for goal in found.goals}

    return find


UNSPECIFIED = {
    "no theorem mentions it": (F + "theorem t (a : Nat) : a = a := sorry", "f"),
    "only a hypothesis": (F + "theorem t (n : Nat) (h : f n = 1) : n > 0 := sorry", "f"),
    "only an abbreviated hypothesis": (F + "def C := ∀ n, f n = 1 → n > 0\ntheorem t : C := sorry", "f"),
    "only a test": (F + "#guard f 1 = 2", "f"),
    "a theorem that holds of anything": (F + "theorem t (n : Nat) : f n + 0 = f n := rfl", "f"),
    "reflexivity": (F + "theorem t (n : Nat) : f n = f n := sorry", "f"),
    "a spec that ignores it": (F + "def Ok (n _r : Nat) := n ≥ 0\ntheorem t (n : Nat) : Ok n (f n) := sorry", "f"),
    "only a proof in the statement": (F + "theorem t (h : f 0 < 2) : (Fin.mk 0 (by omega) : Fin 2) = 0 := sorry", "f"),
    "the spec's own predicate": (SPEC + F + "theorem t (n : Nat) : Spec (f n) := sorry", "Spec f"),
    "a predicate that is kept": (SPEC + "theorem t (n : Nat) (h : Spec n) : Spec (n + 2) := sorry", "Spec"),
    "a predicate in another": (SPEC + "def All := ∀ n, Spec n ∧ n ≥ 0\ntheorem t : All := sorry", "Spec"),
    "a part of the spec": (F + "def Ok (r : Nat) := r ≤ sorry\ntheorem t (n : Nat) : Ok (f n) := sorry", "f Ok"),
    "a check that is only sound": (P + "theorem t (n : Nat) : p n = true → n > 3 := sorry", "p"),
    "a check that is only complete": (P + "theorem t (n : Nat) : p (2 * n) := sorry", "p"),
    "another field": (PAIR + "def c : Pair := { a := sorry, b := sorry }\ntheorem t : c.a = 1 := sorry", "c"),
    "another case": ("def g : Nat → Nat\n  | 0 => 1\n  | _ + 1 => sorry\ntheorem t : g 0 = 1 := sorry", "g"),
    "an unused helper": ("def g : Nat := 1 where go : Nat := sorry\ntheorem t : g = 1 := sorry", "g"),
    "an order that only has to hold": (
        "instance le : LE Unit := ⟨sorry⟩\ntheorem t (a : Unit) : a ≤ a := sorry",
        "le",
    ),
    "two holes that agree": (F + G + "theorem t (n : Nat) : f n = g n := sorry", "f g"),
    "two predicates that agree": (P + SPEC + "theorem t (n : Nat) : p n = true ↔ Spec n := sorry", "p Spec"),
    "a type": ("def T : Type := sorry\ntheorem t (a b : T) : a = b := sorry", "T"),
    "a bound of the library": ("def g (n : Nat) : Fin (n + 1) := sorry", "g"),
    "an optional subtype": ("def g (n : Nat) : Option {m // m > n} := sorry", "g"),
    "a subtype as an argument": ("def g (n : {m : Nat // m > 0}) : Nat := sorry", "g"),
    "an invariant that ignores the arguments": (SMALL + "def Small.next (s : Small) : Small := sorry", "Small.next"),
    "a length that any function keeps": (F + "theorem t (xs : List Nat) : (xs.map f).length = xs.length := sorry", "f"),
    "a length that any filling keeps": (
        "def g (xs : List Nat) : List Nat := xs.map fun x => sorry\n"
        "theorem t (xs : List Nat) : (g xs).length = xs.length := sorry",
        "g",
    ),
    "a length that a recursion keeps": (
        "def g : List Nat → List Nat\n  | [] => []\n  | x :: r => sorry :: g r\n"
        "theorem t (xs : List Nat) : (g xs).length = xs.length := sorry",
        "g",
    ),
    "a law of filters": (F + "theorem t (xs : List Nat) : (xs.filter (f · > 3)).length ≤ xs.length := sorry", "f"),
    "being a function": (F + "theorem t (a b : Nat) (h : a = b) : f a = f b := sorry", "f"),
    "a spec that always holds": (F + "def Ok (r : Nat) := r ≥ 0\ntheorem t (n : Nat) : Ok (f n) := sorry", "f"),
    "a clause that always holds": (F + G + "theorem t (n : Nat) : f n % 2 < 2 ∧ g n > n := sorry", "f"),
    "by being constant": (F + "theorem t (a b : Nat) : f a = f b := sorry", ""),
    "by being constant under a binder": (
        "def g (xs : List Nat) : List Nat := xs.map fun x => let y := x + 1; sorry\ntheorem t : g [1] = g [2] := sorry",
        "",
    ),
    "by a grind lemma": (F + "@[grind =] theorem t (n : Nat) : f n = n + 1 := sorry", ""),
    "by a simp lemma": (
        "def g : Nat → Nat\n  | 0 => sorry\n  | n + 1 => g n\n@[simp] theorem t (n : Nat) : g n = 1 := sorry",
        "",
    ),
    "directly": (F + "theorem t (n : Nat) : f n > n := sorry", ""),
    "by an example": (F + "example : f 1 = 2 := sorry", ""),
    "by a proof that the task gives": (F + "theorem t : f 1 = 2 := rfl", ""),
    "through a function": (F + "def g (n : Nat) := f (f n)\ntheorem t (n : Nat) : g n = n + 2 := sorry", ""),
    "through recursion": (F + "def g : Nat → Nat\n  | 0 => f 0\n  | n + 1 => g n\ntheorem t : g 5 = 1 := sorry", ""),
    "through a predicate": (F + "def C := ∀ n, f n = n\ntheorem t : C := sorry", ""),
    "through a structure of laws": (F + "structure L : Prop where\n  one : f 1 = 1\ntheorem t : L := sorry", ""),
    "through a named result": (F + "theorem t (n r : Nat) (h : r = f n) : r > n := sorry", ""),
    "through a let": (F + "theorem t (n : Nat) : let r := f n; r > n := sorry", ""),
    "through an instance": ("instance : Add Bool := ⟨sorry⟩\ntheorem t : true + true = false := sorry", ""),
    "a predicate both ways": (SPEC + "theorem t (n : Nat) : Spec n ↔ n > 3 := sorry", ""),
    "a check that is sound and complete": (
        P + "theorem t (n : Nat) : p n → n > 3 := sorry\ntheorem u (n : Nat) : p n = false → n ≤ 3 := sorry",
        "",
    ),
    "an order both ways": ("instance : LE Unit := ⟨sorry⟩\ntheorem t (a : Unit) : a ≤ a ↔ 1 = 2 := sorry", ""),
    "through another hole": (F + G + "theorem t (n : Nat) : f n = g n := sorry\ntheorem u : g 1 = 2 := sorry", ""),
    "by a round trip": (F + G + "theorem t (n : Nat) : g (f n) = n := sorry", ""),
    "by a subtype": ("def g (n : Nat) : {m // m > n} := sorry", ""),
    "by the proof beside it": ("def g (n : Nat) : {m // m > n} := let m : Nat := sorry; ⟨m, sorry⟩", ""),
    "by a decision": ("instance (n : Nat) : Decidable (∃ k, n = 2 * k) := sorry", ""),
    "by laws": (
        "class M where\n  op : Nat → Nat\n  law : op 1 = 2\ninstance : M where\n  op := sorry\n  law := sorry",
        "",
    ),
    "a witness in a proof": ("theorem t : ∃ n : Nat, n > 3 := ⟨sorry, sorry⟩", ""),
}


@pytest.mark.parametrize("name", UNSPECIFIED)
def test_which_holes_are_unspecified(name, standings):
    text, expected = UNSPECIFIED[name]
    assert [name for name, goal in standings(text).items() if not goal.specified] == expected.split()


def test_the_outline_of_a_blank_task(checker):
    found = checker("""
        namespace Shop
        /-- Twice. -/
        private def twice (n : Nat) : Nat := sorry
        def four (n : Nat) := twice (twice n)
        def big (n : Nat) : {m // m ≥ n} := ⟨four n, sorry⟩
        #guard twice 2 = 4
        theorem four_eq (n : Nat) : four n = 4 * n := sorry
        example {elem : Type} (xs : List elem) (ys : List Itme) (z₁ : α) : xs = xs := sorry
    """)
    outline = found.validate().outline
    assert [(d.name, d.line, d.mentions, d.uses) for d in outline.declarations] == [
        ("Shop.twice", 3, (), ()),
        ("Shop.big", 5, (), ("Shop.twice",)),
        ("Shop.four_eq", 7, ("Shop.twice",), ("Shop.twice",)),
        ("example@8", 8, (), ()),
    ]
    holes = [hole for declaration in outline.declarations for hole in declaration.holes]
    assert [hole.is_proof for hole in holes] == [False, True, True, True]
    assert holes[0].specified_by == ("Shop.big", "Shop.four_eq")
    assert {found.task.source[found.task.holes[hole.index].start :][:5] for hole in holes} == {"sorry"}
    assert [(name.name, name.line) for name in outline.auto_bound] == [("Itme", 8)]
    assert [found.task.render()[start:end] for start, end in outline.tests] == ["#guard twice 2 = 4"]


CHAIN = (
    F
    + """#guard f 1 = 2
/-- info: 3 -/
#guard_msgs in #eval f 2
example : f 0 = 1 := by decide
#guard 1 + 1 = 2
theorem given : f 3 = 4 := rfl
theorem grows (n : Nat) : f n > n := sorry
theorem positive (n : Nat) : f n > 0 := sorry
theorem apart (n : Nat) : n + 0 = n := sorry
"""
)
BY_GROWS = "exact Nat.zero_lt_of_lt (grows n)"


def test_a_partial_verdict_goes_by_declaration(checker):
    def partial(*code, proof):
        found = checker(CHAIN).verdict(Submission(code, proof), partial=True)
        assert found.passed, found.explain()
        return [(goal.status, *goal.needs) for goal in found.goals], found.tests, found.complete

    assert partial(proof=("", BY_GROWS, "rfl")) == (
        [("open", "given", "grows"), ("open", "f"), ("blocked", "f", "grows"), ("verified",)],
        1,
        False,
    )
    assert partial("n + 1", proof=("", BY_GROWS)) == (
        [("blocked", "grows"), ("open",), ("blocked", "grows"), ("open",)],
        4,
        False,
    )
    assert partial("n + 1", proof=("simp [f]", BY_GROWS, "rfl")) == ([("verified",)] * 4, 4, True)


@pytest.mark.parametrize(
    "parts",
    [{"proof": ("have : 1 = 2 := sorry\nomega",)}, {"lemmas": "theorem spare : False := sorryAx _ false"}],
)
def test_a_partial_verdict_allows_only_whole_holes(parts, checker):
    found = checker("theorem t : 1 = 2 := sorry").verdict(Submission(**parts), partial=True)
    assert "leaves a gap" in found.reason


def test_a_hidden_gap_is_not_verified(standings):
    assert standings("theorem t : 1 = 2 := sorry", proof=("exact sorryAx _ false",))["t"].status == "open"


def test_code_waits_for_every_theorem_about_it(standings):
    text = """
        def g (n : Nat) : {m // m > n} := sorry
        theorem t (n : Nat) (h : (g n).val = 5) : n = 4 := sorry
    """
    assert standings(text, code=("⟨n + 2, by omega⟩",))["g"].needs == ("t",)


def test_a_guard_runs_while_only_proofs_are_open(checker):
    found = checker("def g (n : Nat) : {m // m > n} := sorry\n#guard (g 1).val = 2")
    assert found.draft(Submission(("⟨n + 2, sorry⟩",)), tests=True).stage == "tests"


def test_junk_verifies_neither_itself_nor_a_theorem_about_it(checker):
    found = checker(SPEC + "theorem t : Spec 1 := sorry").verdict(Submission(("True",), ("trivial",)))
    assert (found.stage, found.reason) == ("unspecified", "No theorem or type says what `Spec` must do.")
    assert [goal.status for goal in found.goals] == ["unspecified", "blocked"]


PEOPLE = """axiom Person : Type
axiom Tall : Person → Prop
axiom everyone : ∀ p, Tall p
axiom nobody : Empty
theorem about_nobody : nobody = nobody := sorry
theorem tall (p : Person) (h : ∀ q, Tall q) : Tall p := sorry
"""


@pytest.mark.parametrize(("proof", "refused"), [("exact everyone p", "everyone"), ("exact nobody.elim", "nobody")])
def test_an_axiom_is_allowed_only_where_the_statement_needs_it(proof, refused, checker, standings):
    tall = standings(PEOPLE, proof=("rfl", "exact h p"))["tall"]
    assert (tall.status, tall.axioms) == ("verified", ("Person", "Tall"))
    assert checker(PEOPLE).draft(Submission(proof=("rfl", proof))).reason == f"It rests on the axiom `{refused}`."


def test_hidden_tests_are_not_run(checker):
    text = F + "#guard f 1 = 5\ntheorem t (n : Nat) : f n > n := sorry"
    submission = Submission(("n + 1",), ("simp [f]",))
    assert checker(text).draft(submission, tests=True).stage == "tests"
    hidden = checker(text, tests=False).draft(submission, tests=True)
    assert (hidden.stage, hidden.tests) == ("ok", 0)


def test_a_module_is_judged_with_the_library_s_code_in_view(checker):
    module = checker("""
        module
        public section
        @[expose] def up (n : Nat) : {m // m > n} := sorry
        private theorem swap (a b : Nat) : a + b = b + a := sorry
        private def one := 1
        example : one = 1 := rfl
    """)
    found = module.verdict(Submission(("⟨n + [1].length, by simp⟩",), ("omega",)))
    assert [(goal.name, goal.status) for goal in found.goals] == [("up", "verified"), ("swap", "verified")], (
        found.reason
    )
    spinning = "⟨n + 1 + (Lean.Syntax.missing.find? fun _ => true).toList.length, by omega⟩"
    assert "not known to terminate" in module.draft(Submission((spinning,), ("omega",))).reason
