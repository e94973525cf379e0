"""The verdict on plain Lean files, and on tasks that are at fault themselves."""

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission


def test_a_matcher_shared_with_the_spec_changes_no_meaning(task_file, judge, compiles):
    task = task_file("""
        def first (xs : List Nat) : Nat := sorry
        def Spec (xs : List Nat) (r : Nat) : Prop :=
          match xs with
          | [] => r = 0
          | x :: _ => r = x ∧ ∀ h : 0 < xs.length, xs[0] = xs[0]
        theorem first_ok (xs : List Nat) : Spec xs (first xs) := sorry
    """)
    result = judge(task, code="match xs with\n| [] => 0\n| x :: _ => x", proof="cases xs <;> simp [Spec, first]")
    assert result.verified, result.reason
    assert compiles(result.text)


def test_holes_in_an_interpolated_string_and_an_unnamed_instance(task_file, draft):
    task = task_file("""
        def hello (n : Nat) : String := s!"sorry, {(sorry : Nat)}!"
        theorem hello_eq (n : Nat) : hello n = s!"sorry, {n + 1}!" := by sorry
        instance : Inhabited {n : Nat // 3 < n} := ⟨4, by sorry⟩
    """)
    found = draft(task, holes={"code": ["n + 1"], "proof": ["rfl", "decide"]})
    assert found.complete, found.explain()
    assert [goal.name for goal in found.goals] == ["hello", "hello_eq", "instInhabitedSubtypeNatLtOfNat"]


def test_a_helper_cannot_shadow_what_the_spec_names(task_file, draft):
    task = task_file("""
        namespace Shop
        def top (a b : Nat) : Nat := sorry
        theorem top_ok (a b : Nat) : top a b = Nat.max a b := sorry
    """)
    found = draft(task, helpers="def Nat.max (_ _ : Nat) := 0", code="0", proof="rfl")
    assert (found.stage, found.reason) == ("meaning", "`Shop.top_ok` no longer means what it means in the task.")


def test_a_helper_cannot_define_an_unbound_name_of_the_statement(task_file, draft):
    task = task_file("theorem any (h : 0 < n) : n = 1 := sorry")
    assert draft(task, lemmas="def n : Nat := 1", proof="rfl").stage == "meaning"


def test_a_nested_hole_cannot_rearrange_the_code_around_it(task_file, draft):
    task = task_file("def f (x : Nat) : Nat := x + sorry\ntheorem f_ok (x : Nat) : f x = 0 := by sorry")
    assert draft(task, code="0) - (x", proof="simp [f]").stage == "guard"


def test_a_helper_cannot_change_the_code_around_a_nested_hole(task_file, draft):
    task = task_file("def f (x : Nat) : Nat := x + sorry\ntheorem f_ok (x : Nat) : f x = 0 := by sorry")
    rigged = "instance (priority := high) : HAdd Nat Nat Nat := ⟨fun _ _ => 0⟩"
    assert draft(task, helpers=rigged, code="x", proof="rfl").stage == "meaning"


def test_an_example_is_audited(task_file, judge):
    task = task_file("example (n : Nat) : n < 5 := by\n  sorry")
    assert "sorry" in judge(task, proof="exact sorryAx _ false").reason
    assert judge(task_file("example (n : Nat) : n < n + 1 := sorry"), proof="Nat.lt_succ_self n").verified


def test_the_task_s_own_axiom_is_not_standard(task_file, draft):
    task = task_file("axiom given : 1 = 2\ntheorem t : 2 = 1 := sorry")
    assert draft(task, proof="exact given.symm").reason == "It rests on the axiom `given`."


@pytest.mark.parametrize("opening", ["noncomputable section\ndef", "noncomputable def"])
def test_choice_is_no_code_where_lean_would_let_it_pass(opening, task_file, draft):
    task = task_file(f"{opening} up (n : Nat) : Nat := sorry\ntheorem up_ok (n : Nat) : n < up n := by sorry")
    chosen = "Classical.choose (p := (n < ·)) ⟨n + 1, by omega⟩"
    found = draft(task, code=chosen, proof="exact Classical.choose_spec (p := (n < ·)) _")
    assert found.reason == "`up` is not computable."
    assert draft(task, code="n + 1", proof="simp [up]").complete


def test_the_task_may_run_other_code_in_place_of_its_own_and_is_told_so(task_file, draft):
    task = task_file("""
        def quick (n : Nat) := 0
        @[implemented_by quick] def twice (n : Nat) := 2 * n
        theorem twice_ok (n : Nat) : twice n = n + n := by sorry
    """)
    found = draft(task, proof="simp only [twice]; omega")
    assert found.complete
    assert "Other code runs in place of `twice`: `quick`" in found.caveats()[0]


def test_a_partial_function_may_be_in_the_spec_but_not_in_the_code(task_file, draft):
    task = task_file("""
        partial def spin (n : Nat) : Nat := spin (n + 1)
        def f (n : Nat) : Nat := sorry
        theorem f_ok (n : Nat) : f n ≤ spin n := by sorry
    """)
    assert draft(task, code="0", proof="simp [f]").complete
    assert draft(task, code="spin n", proof="simp [f]").stage == "code"


def test_the_kernel_replays_what_the_task_s_options_let_through(task_file, judge):
    task = task_file("set_option debug.skipKernelTC true\ntheorem t : False := by\n  sorry")
    assert "kernel does not accept" in judge(task, proof="decide +kernel").reason


def test_checks_inside_the_file_wait_for_the_code(task_file, draft):
    task = task_file("""
        def next (n : Nat) : Nat := sorry
        #guard next 1 = 2
        #eval next 5
        example : next 0 = 1 := by native_decide
        theorem next_zero : next 0 = 1 := rfl
        theorem next_ok (n : Nat) : n < next n := sorry
    """)
    assert draft(task, code="n + 1", proof="simp [next]").tests == 3
    assert draft(task, code="n + n + 1", proof="simp only [next]; omega").reason.endswith("= 2 (the code gives 3)")
    assert draft(task, code="n + 2", proof="simp [next]").stage == "compile"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def f (n : Nat) : Nat := sorry\ntheorem t : f 1 = missing.value := sorry", "missing"),
        ("import Absent\ntheorem t : True := sorry", "Absent"),
        ("def g : Nat := true\ntheorem t : True := sorry", "does not compile"),
        ("def f (n : Nat) : Nat := sorry\n#exit\ntheorem t : False := sorry", "ends it early"),
        ("import Mathlib\ntheorem t (x : ℝ) : x = x := sorry", "To get Mathlib"),
        ("import Mathlib\ntheorem t (x : Real) : x = x := sorry", "To get Mathlib"),
    ],
)
def test_a_task_at_fault_is_invalid(source, reason, task_file, judge):
    task = task_file(source)
    result = judge(task, **{"code": "1"} if task.code_holes else {}, **{"proof": "rfl"} if task.proof_holes else {})
    assert result.status == "invalid"
    assert reason in result.reason


def test_a_missing_bracket_is_not_blamed_on_mathlib(task_file, judge):
    result = judge(task_file("import Mathlib\ntheorem t (n : ℕ) : (n + 1 > n := sorry"), proof="omega")
    assert result.status == "invalid"
    assert "expected ')'" in result.reason and "Mathlib" not in result.reason


def test_mathlib_s_naturals_keep_their_meaning_without_it(task_file, judge):
    result = judge(task_file("import Mathlib\ntheorem t (a b : ℕ) : a - b ≤ a := sorry"), proof="omega")
    assert result.verified
    assert result.record()["dropped_imports"] == ["Mathlib"]
    assert "core Lean" in result.notes[0]


@pytest.mark.parametrize(
    "line",
    [
        '#eval IO.FS.writeFile "marker" ""',
        'def act := (⟨"."⟩ : System.FilePath).readDir',
        'macro "done!" : tactic => `(tactic| trivial)',
        "set_option debug.skipKernelTC true",
        '#guard (unsafe unsafeIO (IO.FS.writeFile "marker" "")).isOk',
    ],
)
def test_a_task_sent_as_text_cannot_run_programs(line, lean_workers, tmp_path):
    task = parse_task(f"{line.replace('marker', str(tmp_path / 'marker'))}\ntheorem t : True := sorry")
    with Checker(lean_workers, task, Budget(60)) as checker:
        assert checker.draft(Submission(proof=("trivial",))).stage == "task"
    assert not list(tmp_path.iterdir())


def test_a_task_sent_as_text_may_have_notation_types_and_tests(draft):
    source = """inductive Tree | leaf | node (l r : Tree) deriving Repr, DecidableEq
local infixl:65 " +++ " => Tree.node
def grow (t : Tree) : Tree := sorry
theorem grow_ok (t : Tree) : grow t = t +++ t := sorry"""
    task = parse_task(source, tests="#guard grow .leaf = .node .leaf .leaf")
    assert draft(task, code="t +++ t", proof="rfl").tests == 1
