import EmotTest.Harness
/- Whatever the rules write, what is not needed goes, and branches that read the same are written once. -/
open Lean Elab Emot Prove

def double : List Nat → List Nat
  | [] => []
  | x :: xs => x :: x :: double xs

/-- The script that takes the steps in order, each on the first goal that is open. -/
partial def follow (goal : MVarId) : StateT (List String) SearchM Script := do
  let some tactics ← parseBlock (← modifyGet fun steps => (steps.head!, steps.tail)) | throwError "a step cannot be read"
  let some step ← Step.run? goal tactics 9000 | throwError "{tactics} fails"
  return ⟨step, ← step.branches.mapM (follow ·.goal)⟩

def shown (shorten : Bool) (statement : String) (steps : List String) : TermElabM Unit := do
  let goal ← Meta.mkFreshExprMVar (← Term.withSynthesize (Term.elabType (← parse `term statement)))
  SearchM.startWith {} do
    let proof : Proof := { script := ← (follow goal.mvarId!).run' steps }
    let proof ← if shorten then proof.shortened else pure proof
    guard (← proof.checks goal.mvarId!)
    logInfo (← proof.script.text 96)

/-- info: decide -/
#guard_msgs in
run_elab shown true "double [1] = [1, 1]" ["have := Nat.le_refl 1", "decide +kernel"]

/-- info: omega -/
#guard_msgs in
run_elab shown true "∀ a b : Nat, (a < b ↔ a + 1 ≤ b)" ["intro a b", "constructor", "have := a.le_refl\nomega", "omega"]

/--
info: intro l
induction l <;> grind [double]
-/
#guard_msgs in
run_elab shown true "∀ l, (double l).length = 2 * l.length" [
  "intro l", "induction l", "simp_all [double.eq_1, Nat.gcd_comm]", "simp [double.eq_2]", "grind [Nat.lcm_comm]"]

inductive Light | red | amber | green | off (reason : Nat)

-- Only the names that a branch uses are given, and the commonest branch serves for any other constructor.
/--
info: intro l
cases l with
| off n => exact .inr ⟨n, rfl⟩
| _ => simp
-/
#guard_msgs in
run_elab shown false "∀ l : Light, (∀ n, l ≠ .off n) ∨ ∃ n, l = .off n" [
  "intro l", "cases l", "simp", "simp", "simp", "exact .inr ⟨n, rfl⟩"]

-- Hidden variables are named from the first that is used.
/--
info: intros
rename_i m _
exact Nat.le_refl m
-/
#guard_msgs in
run_elab shown false "∀ a b c : Nat, b ≤ b" ["intros", "exact Nat.le_refl m"]
