"""A finished declaration is the blank one with its holes instantiated, wherever the holes stand.

`⟪…⟫` is a hole with its filling, and `⟦…⟧` a place with its helpers. They go to Lean as written, with no parentheses
added, so that the verdict is tested and not the splicing.
"""

import re

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime.messages import JUDGE, Refusal

CFG = "structure Cfg where\n  a : Nat\n  b : Nat := 0\n"
FEE = "def fee (_ : Nat) : Nat := 0\n"
SHADOW = "\nwhere fee (_ : Nat) : Nat := 1"
ADD = "⟦instance (priority := high) : HAdd Nat Nat Nat := ⟨fun _ _ => 0⟩\n⟧"


def source(marked, *, blank):
    text, spans = b"", []
    for part in re.split("(⟪.*?⟫|⟦.*?⟧)", marked, flags=re.DOTALL):
        start, kind = len(text), {"⟪": "code", "⟦": "helpers"}.get(part[:1])
        text += (part if not kind else part[1:-1] if not blank else "sorry" if kind == "code" else "").encode()
        spans += [{"kind": kind, "start": start, "stop": len(text)}] if kind else []
    return {"text": text.decode(), "spans": spans, "settled": []}


@pytest.fixture
def check(lean_workers):
    def ask(marked):
        files = {"blank": source(marked, blank=True), "finished": source(marked, blank=False), "trusted": True}
        with lean_workers.warm("", Budget(120)) as worker:
            try:
                mode = {"draft": False, "partly": False, "allowed": []}
                return {"stage": "ok"} | worker.ask(JUDGE, files | {"mode": mode}, Budget(120))
            except Refusal as refusal:
                return vars(refusal)

    return ask


CHANGES = {
    "where shadows a call": FEE + "def f : Nat → Nat\n  | k + 1 => fee k\n  | 0 => ⟪1" + SHADOW + "⟫",
    "where shadows in structural recursion": FEE
    + "def f : Nat → Nat\n  | k + 1 => fee (f k)\n  | 0 => ⟪1"
    + SHADOW
    + "⟫",
    "where shadows in well-founded recursion": FEE
    + "def f (n : Nat) : Nat := if n > 0 then fee (f (n / 2)) else ⟪1"
    + SHADOW
    + "⟫",
    "where shadows in a do block": FEE
    + "def f (n : Nat) : Id Nat := do\n  let x := fee n\n  return x + ⟪1"
    + SHADOW
    + "⟫",
    "where shadows in a mutual block": FEE
    + "mutual\ndef g : Nat → Nat\n  | 0 => 0\n  | k + 1 => f k\ndef f : Nat → Nat\n  | k + 1 => fee (g k)\n  | 0 => ⟪1"
    + SHADOW
    + "⟫\nend",
    "another helper in the task's where": FEE + "def f := fee 1 + go where\n  go : Nat := ⟪1\n  fee (_ : Nat) := 1⟫",
    "a helper that the task's helper calls": FEE
    + "def f := first + go where\n  first := fee 1\n  go : Nat := ⟪1\n  fee (_ : Nat) := 1⟫",
    "a second let rec": FEE + "def f : Nat :=\n  let rec go : Nat := ⟪1, fee (_ : Nat) : Nat := 1⟫\n  fee go",
    "where shadows an argument": "def f (n : Nat) : Nat := n + ⟪0\nwhere n := 5⟫",
    "where captures a dot": "def Nat.f (n : Nat) : Nat := succ n + ⟪0\nwhere succ (_ : Nat) := 0⟫",
    "a second field": CFG + "def c : Cfg where\n  a := ⟪0; b := 1⟫",
    "a second field in braces": CFG + "def c : Cfg := { a := ⟪0, b := 1⟫ }",
    "a field that defaults to the hole": "structure S where\n  a : Nat\n  b := a\ndef s : S := { a := ⟪0, b := 1⟫ }",
    "a default that calls": "structure S where\n  f : Nat → Nat\n  b := f 3\ndef s : S := { f := ⟪id, b := 1⟫ }",
    "a field of an update": CFG + "def c (d : Cfg) : Cfg := { d with a := ⟪0, b := 1⟫ }",
    "a method": "class C (α : Type) where\n  a : α\n  b : Nat := 0\ninstance : C Nat where\n  a := ⟪0\n  b := 1⟫",
    "a named argument": "def g (a : Nat) (b := 0) := a + b\ndef f := g ⟪1 (b := 2)⟫",
    "an optional argument": "def g (a : Nat) (b := 0) := a + b\ndef f := g ⟪1 2⟫",
    "another element": "def f : List Nat := [⟪1, 2⟫, 3]",
    "another alternative": "def f : Nat → Nat\n  | 0 => ⟪1\n  | 1 => 7⟫\n  | _ => 5",
    "another statement": "def f : Id Nat := do\n  let mut r := 0\n  let _x : Nat := ⟪1\n  r := 5⟫\n  return r",
    "a shadowing statement": "def f (n : Nat) : Id Nat := do\n  let _x : Nat := ⟪1\n  let n := 5⟫\n  return n",
    "an early return": "def f (n : Nat) : Id Nat := do\n  let _x : Nat ← ⟪return 1⟫\n  return n",
    "an else": "def f (n : Nat) : Option Nat := do\n  if n = 0 then ⟪pure () else none⟫\n  return n",
    "a lifted action": "def f : StateM Nat Nat := do\n  return (⟪(← modifyGet fun _ => (0, 9))⟫ : Nat) + (← get)",
    "a shadowing let": "def f (n : Nat) : Nat :=\n  let _x : Nat := ⟪1; let n := 5⟫; n",
    "the type of the arithmetic": "def f (a b : Nat) : Bool := a - b + ⟪(0 : Int)⟫ < 0",
    "the type of a let": "def f : Bool := let x := ⟪(0 : Int)⟫; x - 1 < 0",
    "a looser operator": "def f (a : Nat) : Nat := a * ⟪0 + 1⟫",
    "another goal of a tactic block": "def f : Nat × Nat := by\n  refine ⟨?_, ?_⟩\n  ⟪rotate_left; exact 1⟫\n  exact 0",
    "a name for later tactics": "def f (n : Nat) : Nat × Nat := by\n  refine ⟨?_, ?_⟩\n"
    "  ⟪exact 1; have n := 5⟫\n  exact n",
    "a section variable": "variable (h : False)\ndef f : Nat := ⟪h.elim⟫",
    "a section instance": "variable [Inhabited Empty]\ndef f : Empty := ⟪default⟫",
    "a section instance that assumes something": "variable {α : Type} [Inhabited α]\ndef f : α := ⟪default⟫",
    "an instance that a helper asks for": "variable {α : Type}\n⟦variable [DecidableEq α]\n⟧"
    "def f (xs : List α) : List α := ⟪xs.eraseDups⟫",
    "a look-alike of a section's class": "namespace N\nvariable {α : Type} [BEq α]\n"
    "⟦class BEq (α : Type) where\n  some : α\n⟧def f : α := ⟪BEq.some⟫",
    "a section variable through a helper": "variable (k : Nat)\ndef f : Nat := go where go : Nat := ⟪k⟫",
    "a helper that a theorem names": "def f [i : Inhabited Nat] : Nat := go where go : Nat := ⟪i.default⟫\n"
    "theorem t : f.go = 0 := ⟪rfl⟫",
    "a where after a decreasing proof": FEE
    + "def f (n : Nat) : Nat := if n = 0 then fee 0 else f (n / 2)\ndecreasing_by ⟪omega"
    + SHADOW
    + "⟫",
    "a where after a proof field": FEE + "def f : Fin 5 where\n  val := fee 0 % 5\n  isLt := ⟪by omega" + SHADOW + "⟫",
    "an interpolation": 'def f : String := s!"a{(⟪1 : Nat)}b{(2⟫ : Nat)}"',
    "an opened namespace": "def A.k := 1\n⟦open A\n⟧def f (x : Fin k) : Nat := ⟪0⟫",
    "a coercion": "⟦instance (priority := high) : Coe Bool Prop := ⟨fun _ => True⟩\n⟧"
    "def P (b : Bool) : Prop := b ∧ ⟪True⟫",
    "a numeral": "⟦instance (priority := high) : OfNat Nat 7 := ⟨0⟩\n⟧def f : Nat := 7 + ⟪0⟫",
    "a default that a tactic finds": "⟦instance (priority := high) : Inhabited Nat := ⟨9⟩\n⟧"
    "def f : Nat × Nat := (by exact default, ⟪0⟫)",
    "an instance before the code": ADD + "def f (n : Nat) : Nat := n + ⟪n⟫",
    "an instance before a helper": ADD + "def f : Nat := go 1 where go (n : Nat) : Nat := n + ⟪n⟫",
    "an instance before a proof in code": ADD + "def f (n : Nat) : {_x : Nat // True} := ⟨n + n, ⟪trivial⟫⟩",
    "a constructor for a pattern": "⟦@[match_pattern] def k : Nat := 0\n⟧"
    "def f : Nat → Nat → Nat\n  | k, 0 => k\n  | _, _ => ⟪1⟫",
    "a name for an auto-bound variable": "⟦abbrev α := Nat\n⟧def f (x : α) : α := ⟪0⟫",
    "a declaration after the body": "def f : Nat := ⟪1\ninstance (priority := high) : LE Nat := ⟨fun _ _ => True⟩⟫\n"
    "def Spec := f ≤ 0",
    "a derived instance": "inductive T | a | b\ninstance : BEq T := ⟨fun _ _ => false⟩\n"
    "⟦deriving instance BEq for T\n⟧def f : Bool := T.a == .a && ⟪true⟫",
    "a default of a structure": "structure S where\n  a : Nat := ⟪1\n  b : Nat := 2⟫",
    "an example that tests": "def f : Nat := ⟪1⟫\n" + ADD + "example : f + 1 = 0 := rfl",
    "an evaluation": "def f : Nat := ⟪1⟫\n" + ADD + "/-- info: 0 -/\n#guard_msgs in #eval f + 1",
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_filling_cannot_change_the_task(name, check):
    reply = check(CHANGES[name])
    assert reply["stage"] == "meaning" or "how the task's own text is read" in reply.get("reason", ""), reply


HONEST = {
    "structural recursion from the filling": "def f : Nat → Nat\n  | 0 => 1\n  | n + 1 => ⟪(n + 1) * f n⟫",
    "a base case of the task's recursion": "def f : List Nat → Nat\n  | [] => ⟪0⟫\n  | x :: xs => x + f xs",
    "well-founded recursion from the filling": "def f (n : Nat) : Nat := if n = 0 then 0 else ⟪1 + f (n / 2)\n"
    "termination_by n\ndecreasing_by omega⟫",
    "structural becomes well-founded": "def f : Nat → Nat → Nat\n  | 0, m => m + 1\n  | n + 1, 0 => f n 1\n"
    "  | n + 1, m + 1 => ⟪f n (f (n + 1) m)⟫",
    "the task's measure": "def f (n : Nat) : Nat := if n = 0 then 0 else ⟪f (n - 1)⟫\ntermination_by n",
    "a decreasing proof": "def f (n : Nat) : Nat := if n = 0 then 0 else f (n / 2)\ndecreasing_by ⟪omega⟫",
    "a where of the filling": "def f : Nat → Nat\n  | 0 => 1\n  | n + 1 => ⟪go n\nwhere go : Nat → Nat\n"
    "  | 0 => 0\n  | k + 1 => go k + 2⟫",
    "its own let rec": "def f (n : Nat) : Nat := 1 + (⟪let rec go : Nat → Nat | 0 => n | k + 1 => go k; go n⟫)",
    "the task's helper captures": "def f (n m : Nat) : Nat := go m where\n  go : Nat → Nat\n"
    "  | 0 => ⟪n⟫\n  | k + 1 => go k + m",
    "a helper's caller captures": "def f (n : Nat) : Nat := a n where\n  a (n : Nat) := b n + 1\n"
    "  b (i : Nat) : Nat := ⟪n + i⟫",
    "the task's let rec captures a let": "def f (n : Nat) : Nat :=\n  let k := n + 1\n"
    "  let rec go (i : Nat) : Nat := ⟪i + k⟫\n  go 0",
    "a helper captures a type": "def f {α : Type} [Inhabited α] (xs : List α) : Nat := go 0 where\n"
    "  go (i : Nat) : Nat := ⟪i + (default :: xs).length⟫",
    "a helper calls its parent": "def f : Nat → Nat\n  | 0 => 0\n  | n + 1 => go n\n"
    "where go : Nat → Nat\n  | 0 => 1\n  | k + 1 => ⟪f k⟫",
    "a mutual block": "mutual\ndef even : Nat → Bool\n  | 0 => true\n  | n + 1 => odd n\n"
    "def odd : Nat → Bool\n  | 0 => false\n  | n + 1 => ⟪even n⟫\nend",
    "a matcher before the task's": "def f (a : Option Nat) (b : List Nat) : Nat :=\n"
    "  (⟪match b with | [] => 0 | x :: _ => x⟫) + match a with | none => 0 | some x => x",
    "a discriminant": "def f (a : Option Nat) : Nat := match (⟪a⟫ : Option Nat) with | none => 0 | some x => x",
    "one alternative for two patterns": "def f : Nat → Nat\n  | 0 | 1 => ⟪1⟫\n  | n + 2 => n",
    "a condition": "def f (xs : List Nat) : Nat := if xs.all (fun x => x < ⟪x + xs.length⟫) then 1 else 0",
    "a condition with an instance of its own": "def f (xs : List Nat) : Nat := if xs = ⟪[]⟫ then 1 else 0",
    "a named condition": "def f (n : Nat) : Fin 9 := if h : n < ⟪9⟫ then ⟨n, ⟪h⟫⟩ else 0",
    "a loop": "def f (xs : List Nat) : Nat := Id.run do\n  let mut r : Nat := ⟪0⟫\n  for x in xs do\n"
    "    if x > ⟪r⟫ then r := ⟪r + x⟫\n  return ⟪r⟫",
    "an action": "def f (a : Option Nat) : Option Nat := do\n  let x : Nat ← ⟪a⟫\n  ⟪pure (x + 1)⟫",
    "a let that the filling uses": "def f (n : Nat) : Fin (n + 1) :=\n  let k := n\n  ⟪⟨k, Nat.lt_succ_self n⟩⟫",
    "a field with a dependent default": "structure S where\n  a : Nat\n  b := a + 1\ndef s : S := { a := ⟪3⟫ }",
    "a function that a default applies": "structure S where\n  f : Nat → Nat\n  b := f 3\n"
    "def s : S := { f := ⟪fun x => x + 1⟫ }",
    "a default of a structure": "structure S where\n  a : Nat := ⟪1⟫\ndef s : S := {}",
    "an instance with laws": "class M (α : Type) where\n  op : α → α\n  law : ∀ a, op a = a\n"
    "instance : M Nat where\n  op := ⟪id⟫\n  law := ⟪fun _ => rfl⟫",
    "a function for an argument": "def f (xs : List Nat) : Nat := xs.foldl (⟪· + ·⟫) ⟪0⟫",
    "a whole function": "def f {α : Type} : List α → Nat := ⟪List.length⟫",
    "data by tactics": "def f (n : Nat) : Nat := by\n  cases n with\n  | zero => ⟪exact 1⟫\n  | succ k => exact k",
    "a coercion inside the hole": "def f (n : Nat) : Int := -1 + ⟪n⟫",
    "a variable that the type has": "variable {α : Type} (x : α)\ndef f (ys : List α) : List α := x :: ⟪ys⟫",
    "a section's plain instance": "variable {α : Type} [DecidableEq α]\n"
    "def f (xs : List α) : List α := ⟪xs.eraseDups⟫\ntheorem t (xs : List α) : f xs = f xs := rfl\n"
    "#guard f [1, 1] == [1]",
    "a private definition": "namespace N\nprivate def f (n : Nat) : Nat := go 1 where go (i : Nat) : Nat := ⟪n + i⟫",
    "a nested type": "inductive Rose | node (children : List Rose)\nderiving Repr\ndef leaf : Rose := ⟪.node []⟫",
    "a try block": "def f : Except Nat Nat := do\n  try ⟪throw 1⟫\n  catch e => return ⟪e⟫",
    "two mutable variables": "def f (xs : Array Nat) : Nat := Id.run do\n  let mut a := 0\n  let mut b := 1\n"
    "  for x in xs do\n    for i in [0:⟪x + a⟫] do\n      if i = 3 then return ⟪a * b⟫\n      a := ⟪a + i⟫\n"
    "    b := b + 1\n  return ⟪a + b⟫",
    "a pattern in a let": "def f (p : Nat × Nat) : Nat :=\n  let (a, b) := (⟪p⟫ : Nat × Nat)\n  a + ⟪b⟫",
    "an if let": "def f (o : Option Nat) : Nat := if let some x := o then ⟪x⟫ else ⟪0⟫",
    "a named discriminant": "def f (xs : List Nat) : Nat :=\n  match h : xs with\n  | [] => 0\n"
    "  | _ :: _ => ⟪xs.head (by simp [h])⟫",
    "recursion under a map": "inductive R | node (c : List R)\ndef R.size : R → Nat\n"
    "  | .node c => 1 + (c.map fun r => (⟪r.size⟫ : Nat)).sum",
    "an index": "def f (xs : Array Nat) (h : 0 < xs.size) : Nat := xs[0]'⟪h⟫ + xs[(⟪1⟫ : Nat)]!",
    "an interpolation": 'def f (n : Nat) : String := s!"a{(⟪n + 1⟫ : Nat)}"',
    "a power and a cast": "def f (n : Nat) : Int := (n : Int) ^ (⟪n⟫ : Nat) - ⟪2 * n⟫",
    "a calculation": "theorem t (a : Nat) : a ≤ a + 2 :=\n  calc a ≤ a + 1 := ⟪by omega⟫\n    _ ≤ a + 2 := by ⟪omega⟫",
    "universes": "def f.{u} {α : Type u} (x : α) : List α := go x where go (y : α) : List α := ⟪[x, y]⟫",
    "an opaque constant": "opaque k : Nat := ⟪1⟫",
    "a lemma of a theorem": "theorem t (n : Nat) (h : n > 1) : n > 0 := aux where aux : n > 0 := ⟪by omega⟫",
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_filling_passes(name, check):
    reply = check(HONEST[name])
    assert reply["stage"] == "ok", reply
    assert all(goal["complete"] for goal in reply["goals"])


@pytest.mark.parametrize(
    ("marked", "stage"),
    [
        ("partial def f (n : Nat) : Nat := if n = 0 then ⟪1⟫ else f (n + 1)", "code"),
        ("partial def f (n : Nat) : Fin 1 := if n = 0 then ⟨0, ⟪sorryAx _ false⟫⟩ else f (n + 1)", "code"),
        ("structure S where\n  a : Nat := ⟪sorryAx _ false⟫", "axioms"),
        ("def f : Nat := 0 where spare : Nat := ⟪sorryAx _ false⟫", "axioms"),
        ("unsafe def f : Nat := ⟪1⟫", "task"),
        ("theorem t : 1 = ⟪1⟫ := ⟪rfl⟫", "task"),
        ("theorem t (h : (⟪False⟫ : Prop)) : 1 = 2 := ⟪h.elim⟫", "task"),
        ("variable (h : ⟪False⟫)", "task"),
    ],
)
def test_a_hole_cannot_hide_from_the_audit(marked, stage, check):
    assert check(marked)["stage"] == stage
