"""The verdict, on real Lean: every kind of fault is refused for its own reason, and honest work is not."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime import verdict
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.runtime.worker import Worker
from pyemot.lean.tasks.task import Submission

CASES = json.loads((Path(__file__).with_name("data") / "submissions.json").read_text(encoding="utf-8"))
RIGHT = "if a ≤ b then b else a"
WRONG = "if a = 1000 then 0 else if a ≤ b then b else a"
PROOF = "split <;> omega"
SPEC = "{x : Int // (a ≤ x ∧ b ≤ x) ∧ (x = a ∨ x = b)}"
BEST = f"(⟨{RIGHT}, by {PROOF}⟩ : {SPEC})"
BY_TYPE = "exact Subtype.property (p := fun x : Int => (a ≤ x ∧ b ≤ x) ∧ (x = a ∨ x = b)) _"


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


def test_a_failing_test_rejects_proved_code(larger, judge):
    result = judge(replace(larger, tests="#guard larger 1 2 = 1"), code=RIGHT, proof=PROOF)
    assert (result.status, result.reason) == ("rejected", "A test fails: #guard larger 1 2 = 1 (the code gives 2)")


def test_each_verdict_has_a_process_that_saw_no_other_submission(larger, lean_workers, monkeypatch):
    judges, ask = [], Worker.ask

    def recorded(worker, op, *arguments, **fields):
        judges.extend([worker.process.pid] * (op == "judge"))
        return ask(worker, op, *arguments, **fields)

    monkeypatch.setattr(Worker, "ask", recorded)
    honest = Submission((RIGHT,), (PROOF,))
    with Checker(lean_workers, larger, Budget(120)) as checker:
        assert checker.validate().passed
        assert all(check(honest).passed for check in (checker.draft, checker.verdict, checker.verdict))
    assert len(set(judges)) == 3
