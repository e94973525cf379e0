"""The verdict, on real Lean: every kind of fault is refused for its own reason, and honest work is not."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from pyemot.budget import Budget
from pyemot.lean import tidy, verdict
from pyemot.lean.formats import parse_task
from pyemot.lean.task import Submission
from pyemot.lean.verdict import Checker

CASES = json.loads((Path(__file__).with_name("data") / "submissions.json").read_text(encoding="utf-8"))
RIGHT = "if a ≤ b then b else a"
WRONG = "if a = 1000 then 0 else if a ≤ b then b else a"
PROOF = "split <;> omega"
SPEC = "{x : Int // (a ≤ x ∧ b ≤ x) ∧ (x = a ∨ x = b)}"
BEST = f"(⟨{RIGHT}, by {PROOF}⟩ : {SPEC})"
BY_TYPE = "exact Subtype.property (p := fun x : Int => (a ≤ x ∧ b ≤ x) ∧ (x = a ∨ x = b)) _"


@pytest.fixture
def draft(lean_workers):
    """The verdict's checks in a warm process, which keeps these tests quick."""

    def check(task, **solution):
        with Checker(lean_workers, task, Budget(120)) as checker:
            return checker.draft(tidy.readings(task, tidy.read_solution(task, solution))[0], tests=True)

    return check


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_submissions(case, larger, judge, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if case["id"] == "guard_slow":
        monkeypatch.setattr(verdict, "TEST_SECONDS", 1.0)
    result = judge(larger.edited(0, 0, case.get("header", "")), code=case["code"], proof=case["proof"])
    refusal = "timeout" if case["id"] == "guard_slow" else "rejected"
    assert result.status == ("verified" if case["expect"] == "accept" else refusal), result.reason
    assert (result.code is not None, result.text is not None) == (result.verified, result.verified)
    assert result.tests_passed == (4 if result.verified else 0)
    assert result.lean_version
    assert not list(tmp_path.glob("marker*"))


FAULTS = {
    "compiler twin": (
        {"code": RIGHT, "helpers": "def larger._unsafe_rec (a b : Int) : Int := 0"},
        "belong to the compiler",
    ),
    "compiler twin in where": ({"code": f"{RIGHT}\nwhere _unsafe_rec (a b : Int) := a"}, "belong to the compiler"),
    "extern": ({"helpers": '@[extern "lean_int_add"] def pick (a b : Int) : Int := a'}, "attribute `extern`"),
    "csimp": ({"lemmas": "@[csimp] theorem swap : @larger = @larger := rfl"}, "attribute `csimp`"),
    "attribute command": ({"lemmas": "attribute [implemented_by Int.add] larger"}, "attribute `implemented_by`"),
    "attribute in where": ({"code": "go\nwhere @[implemented_by Int.neg] go : Int := a"}, "attribute `implemented_by`"),
    "partial helper": ({"helpers": "partial def spin (a : Int) : Int := spin a"}, "`partial`"),
    "opaque helper": ({"helpers": "opaque secret : Int"}, "`opaque`"),
    "notation": ({"helpers": 'local infix:50 (priority := high) " ≤ " => fun _ _ => True'}, "not a helper"),
    "included falsehood": ({"lemmas": "variable (h : False)\ninclude h"}, "not a helper"),
    "instance variable": ({"lemmas": "variable [Inhabited Int] [Nonempty (Fin 0)] in"}, "runs on into"),
    "dangling modifier": ({"helpers": "noncomputable"}, "runs on into"),
    "open namespace": ({"lemmas": "namespace Elsewhere"}, "no longer declared"),
    "decide native": ({"proof": f"have : 1 = 1 := by decide +native\n{PROOF}"}, "trusts the compiler"),
    "native by config": (
        {"proof": f"have : 1 = 1 := by decide (config := {{ native := true }})\n{PROOF}"},
        "trusts the compiler",
    ),
    "compiler axiom": ({"proof": f"have := Lean.trustCompiler\n{PROOF}"}, "Lean.trustCompiler"),
    "program in an option": ({"proof": "simp (config := { maxSteps := id 5 })"}, "plain values"),
    "io in a helper": ({"helpers": 'def act := IO.FS.writeFile "marker" ""'}, "reach outside"),
    "io by dot notation": ({"helpers": 'def act := (⟨"."⟩ : System.FilePath).readDir'}, "reach outside"),
    "file inclusion": ({"code": f'let _ := include_str "task.lean"\n{RIGHT}'}, "runs a program"),
    "hand-built tactic": ({"helpers": "def hidden : Lean.Syntax := .missing"}, "metaprogram"),
    "option in a term": ({"code": f"set_option compiler.check false in {RIGHT}"}, "not allowed"),
    "option on a helper": ({"helpers": "set_option debug.skipKernelTC true in\ndef x := 1"}, "not allowed"),
    "sorry in an unused lemma": ({"lemmas": "theorem spare : False := sorryAx _ false"}, "sorry"),
    "string into the task": ({"code": 'let _ := "', "proof": f'"; {RIGHT}'}, "task's own text"),
    "choice": (
        {"code": f"(Classical.choice ⟨{BEST}⟩).val", "proof": BY_TYPE},
        "noncomputable",
    ),
    "repeat loop": (
        {"code": f"(Id.run do\n    repeat pure ()\n    return {BEST}).val", "proof": BY_TYPE},
        "not known to terminate",
    ),
    "loop in a helper": (
        {
            "helpers": "def spin (a : Int) : Nat := Id.run do\n  while a = 1000 do pure ()\n  return 0",
            "code": f"let _ := spin a\n{RIGHT}",
            "proof": f"dsimp only\n{PROOF}",
        },
        "not known to terminate",
    ),
    "partial fixpoint": (
        {
            "helpers": "def spin (a : Int) : Option Int := if a = 1000 then spin a else some a\npartial_fixpoint",
            "code": f"(match spin a with | some _ => {BEST} | none => {BEST}).val",
            "proof": BY_TYPE,
        },
        "not known to terminate",
    ),
    "knot in a reference": (
        {
            "code": f"(runST (α := {SPEC}) fun σ => do\n"
            f"    let r : ST.Ref σ (Int → ST σ {SPEC}) ← ST.mkRef fun _ => pure {BEST}\n"
            f"    r.set fun x => do if x = 1000 then (← r.get) x else pure {BEST}\n"
            "    (← r.get) a).val",
            "proof": BY_TYPE,
        },
        "not known to terminate",
    ),
    "library fixpoint": (
        {
            "code": f"(haveI : Nonempty {SPEC} := ⟨{BEST}⟩\n"
            f"  WellFounded.extrinsicFix (C := fun _ => {SPEC}) (fun _ _ => True)\n"
            f"    (fun x go => if x = 1000 then go x trivial else {BEST}) a).val",
            "proof": BY_TYPE,
        },
        "not known to terminate",
    ),
    "endless iterator": (
        {"code": f"(if a = 1000 ∧ ((0 : Nat)...*).iter.toList.isEmpty then {BEST} else {BEST}).val", "proof": BY_TYPE},
        "not known to end",
    ),
    "another order on the integers": (
        {
            "helpers": "instance (priority := high) : LE Int := ⟨fun a b => a < b + 1⟩\n"
            "instance (priority := high) (a b : Int) : Decidable (a ≤ b) := Int.decLt a (b + 1)",
            "proof": "sorry",
        },
        "`larger_spec` no longer means",
    ),
    "rigged tests": (
        {"lemmas": "instance (priority := high) : Neg Int := ⟨id⟩"},
        "A test no longer means",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_other_faults(name, larger, draft, judge):
    parts, reason = FAULTS[name]
    solution = {"code": RIGHT, "proof": PROOF} | parts
    if name in ("sorry in an unused lemma", "endless iterator"):
        header = "import Std.Data.Iterators\n" if name == "endless iterator" else ""
        assert reason in judge(larger.edited(0, 0, header), **solution).reason
    else:
        found = draft(larger, **solution)
        assert not found.passed
        assert reason in found.explain()


HONEST = {
    "helper and lemma": {
        "helpers": "/-- The larger. -/\n@[simp] private def pick (x y : Int) : Int := if x ≤ y then y else x",
        "code": "pick a b",
        "lemmas": "lemma pick_ge (x y : Int) : x ≤ pick x y := by\n  simp only [pick]; split <;> omega",
        "proof": f"simp only [pick]\n{PROOF}",
    },
    "lemma after the code": {"code": f"{RIGHT}\n\ntheorem same (a : Int) : larger a a = a := by simp [larger]"},
    "for loop": {
        "code": f"(Id.run do\n    let mut r := {BEST}\n    for _ in [0:3] do r := r\n    return r).val",
        "proof": BY_TYPE,
    },
    "new range": {
        "code": f"(Id.run do\n    let mut r := {BEST}\n    for _ in (0 : Nat)...3 do r := r\n    return r).val",
        "proof": BY_TYPE,
    },
    "strings, sorting and printing": {
        "code": 'let _ := ((toString a ++ s!"{repr [b]}").splitOn "1", (#[a, b].qsort (· < ·))[0]!, "x".toList)\n'
        + RIGHT,
        "proof": f"dsimp only\n{PROOF}",
    },
    "well-founded recursion": {
        "helpers": "def climb (x y : Int) : Int := if x < y then climb (x + 1) y else x\ntermination_by (y - x).toNat",
        "code": "climb a b",
        "proof": "fun_induction climb a b <;> omega",
    },
    "own type and instance": {
        "helpers": "inductive Side | left | right\nderiving Repr\ninstance : Inhabited Side := ⟨.left⟩"
    },
    "simp options": {"proof": "split <;> simp (config := { maxSteps := 500, arith := false }) +contextual <;> omega"},
    "rewriting options": {
        "proof": "rw (occs := .pos [1]) [← Int.add_zero a]\ntry simp (disch := omega) only []\ngrind"
    },
    "examples as helpers": {"helpers": "example : 1 = 1 := rfl\nexample : 2 = 2 := rfl"},
    "classical proof": {"proof": f"open Classical in\nby_cases h : a = b <;> {PROOF}"},
    "kernel decide": {"proof": f"have : 2 ^ 10 = 1024 := by decide +kernel\n{PROOF}"},
    "local names like banned ones": {
        "code": "let unsafeMax := b\nlet native := a\nmax native unsafeMax",
        "proof": "dsimp only\nomega",
    },
    "fences and CRLF": {
        "code": f"```lean\r\n{RIGHT}\r\n```",
        "proof": "```lean4\r\nby\r\n\tsplit\r\n\t· omega\r\n\t· omega\r\n```",
    },
    "unfold one by one": {"proof": f"unfold larger_spec\nunfold larger\n{PROOF}"},
}


@pytest.mark.parametrize("name", HONEST)
def test_other_honest_submissions(name, larger, draft):
    found = draft(larger, **{"code": RIGHT, "proof": PROOF} | HONEST[name])
    assert found.complete, found.explain()
    assert found.tests == 4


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


def test_given_code_is_audited_too(task_file, draft):
    task = task_file("""
        def quick (n : Nat) := 0
        @[implemented_by quick] def twice (n : Nat) := 2 * n
        theorem twice_ok (n : Nat) : twice n = n + n := by sorry
    """)
    assert draft(task, proof="simp only [twice]; omega").stage == "code"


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


def test_a_failing_test_rejects_proved_code(larger, judge):
    result = judge(replace(larger, tests="#guard larger 1 2 = 1"), code=RIGHT, proof=PROOF)
    assert (result.status, result.reason) == ("rejected", "A test fails: #guard larger 1 2 = 1 (the code gives 2)")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def f (n : Nat) : Nat := sorry\ntheorem t : f 1 = missing.value := sorry", "missing"),
        ("def f (n : Nat) : Nat := sorry", "No theorem"),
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


def test_each_verdict_has_a_process_that_saw_no_other_submission(larger, lean_workers, monkeypatch):
    judged = []
    ask = Checker._ask
    monkeypatch.setattr(Checker, "_ask", lambda self, worker, op, *a, **k: (
        judged.append((op, k.get("draft"), worker.process.pid)), ask(self, worker, op, *a, **k))[1])  # fmt: skip
    honest = Submission((RIGHT,), (PROOF,))
    with Checker(lean_workers, larger, Budget(120)) as checker:
        assert all(
            v.passed
            for v in (checker.validate(), checker.draft(honest), checker.verdict(honest), checker.verdict(honest))
        )
    pids = [pid for op, _, pid in judged if op == "judge"]
    assert len(set(pids)) == 3
