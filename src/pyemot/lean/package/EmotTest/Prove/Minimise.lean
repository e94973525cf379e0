import EmotTest.Harness
/- Whatever a strategy writes, what is not needed goes. -/
open Lean Elab Emot

def double : List Nat → List Nat
  | [] => []
  | x :: xs => x :: x :: double xs

def shortened (statement : String) (proof : Proof) : TermElabM Unit := do
  let goal ← Meta.mkFreshExprMVar (← Term.withSynthesize (Term.elabType (← parse `term statement)))
  let proof ← SearchM.startWith {} (minimise goal.mvarId! proof)
  logInfo (lines ((proof.lemmas.map (·.text)).push proof.text))

/-- info: decide -/
#guard_msgs in
run_elab shortened "double [1] = [1, 1]" { text := "have := Nat.le_refl 1\ndecide +kernel" }

/--
info: intro a b
constructor <;> omega
-/
#guard_msgs in
run_elab shortened "∀ a b : Nat, (a < b ↔ a + 1 ≤ b)" {
  text := "intro a b\nconstructor\n· have := a.le_refl\n  omega\n· omega" }

/--
info: theorem used (l : List Nat) : (double l).length = 2 * l.length := by
  induction l with
  | nil => simp [double]
  | cons x l ih => grind [double]
simp [used]
-/
#guard_msgs in
run_elab shortened "∀ l, (double l).length % 2 = 0" {
  text := "simp_all [idle, used]"
  lemmas := #[
    { name := "idle", statement := "double [] = []", proof := "rfl" },
    { name := "used", binders := "(l : List Nat)", statement := "(double l).length = 2 * l.length"
      proof := "induction l with\n| nil => simp_all [double, idle]\n| cons x l ih =>\n  skip\n  grind [double]" }] }

#guard Steps.withFewerLemmas "exact f [a, b]; simp [c] at h" == ["exact f [a, b]; simp at h"]
