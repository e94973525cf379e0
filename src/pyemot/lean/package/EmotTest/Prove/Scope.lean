import Emot.Prove.Rules
import EmotTest.Harness
/- Search uses the project's theorems and the invariants that values carry. -/
open Lean Emot Prove

structure Span where
  start : Nat
  stop : Nat
  ordered : start ≤ stop

structure Selection where
  span : Span
  cursor : { n : Nat // n ≤ span.start }

/--
info: have := s.ordered
omega
-/
#guard_msgs in
example (s : Span) (n : Nat) : s.start - n ≤ s.stop := by search_proves?

example (s : Selection) : s.cursor.val ≤ s.span.stop := by search_proves

example : ∀ s : Span, s.start < s.stop + 1 := by search_proves "shape"

opaque weight : Nat → Nat
opaque height : Nat → Nat
axiom weight_facts (n : Nat) : n ≤ weight n ∧ height n = 0

private theorem le_weight (n : Nat) : n ≤ weight n := (weight_facts n).1
theorem height_zero (n : Nat) : height n = 0 := (weight_facts n).2

/-- info: grind [le_weight] -/
#guard_msgs in
example (a b : Nat) : a + b ≤ weight a + weight b := by search_proves?

/-- What search finds for a statement, when some theorems are to be avoided. -/
def found (statement : String) (avoid : Array Name) : Elab.TermElabM (Option String) := do
  let goal ← Meta.mkFreshExprMVar (← Elab.Term.withSynthesize (Elab.Term.elabType (← parse `term statement)))
  (← SearchM.startWith { avoid, quick := true } (searchProof goal.mvarId!)).proof.mapM (·.script.text 96)

def twice (n : Nat) := n + n

/-- warning: declaration uses `sorry` -/
#guard_msgs in
@[simp] theorem twice_wrong (n : Nat) : twice n = n := sorry

theorem twice_twice (n : Nat) : twice (twice n) = n := by simp

/-- warning: declaration uses `sorry` -/
#guard_msgs in
@[simp] theorem height_weight (n : Nat) : height (weight n) = weight n := sorry

-- An open theorem is used only where nothing else will do. One that is avoided or that a test refutes never is, nor
-- what rests on it.
run_elab do
  guard (← found "∀ n, height (weight n) ≥ weight n" #[]).isSome
  guard (← found "∀ n, height (weight n) ≥ weight n" #[``height_weight]).isNone
  guard (← found "∀ n, twice (twice n) = n" #[]).isNone
  guard ((← found "∀ n, n ≤ twice n" #[]) == some "simp [twice]")

-- A private definition is the file's own like any other.
private def tally : List Nat → Nat
  | [] => 0
  | _ :: rest => tally rest + 1

example (xs : List Nat) : tally xs ≤ xs.length := by search_proves "one-line"
