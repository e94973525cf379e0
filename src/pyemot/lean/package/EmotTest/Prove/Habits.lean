import Emot.Prove.Rules
import EmotTest.Harness
/- Steps from different proofs of the file serve one goal. No premise can, since axioms are never chosen. -/
open Lean Elab Emot Premise
set_option maxHeartbeats 20000

opaque wrap : Nat → Nat
opaque pack : Nat → Nat
axiom wrap_eq (n : Nat) : pack (n + 1) = wrap n
axiom pack_eq (n : Nat) : pack (n + 1) = n

example (n : Nat) : wrap n = n := by
  search_fails "premises"
  rw [← wrap_eq, pack_eq]

theorem wrap_three : wrap 3 = pack (3 + 1) := by rw [← wrap_eq]
theorem pack_four (h : k = 4) : pack (k + 1) = 4 := by simp only [pack_eq k]; exact h

/--
info: rw [← wrap_eq]
simp only [pack_eq]
-/
#guard_msgs in
example (n : Nat) : wrap n = n := by search_proves? "premises"

/-- info: [rw [← wrap_eq], rw [pack_eq], simp only [wrap, pack], simp [pack_eq], grind [wrap_eq]] -/
#guard_msgs in
run_elab do
  let proof ← parse `tactic "(rw [← wrap_eq n, h, pack_eq] at h; unfold wrap pack; cases h <;> simp [*, ih, pack_eq]; grind [← wrap_eq])"
  let habits ← habitsIn .anonymous proof
  for habit in habits do
    unless (← habitsIn .anonymous (← parse `tactic habit.text)) == #[habit] do throwError "{habit.text} is not read back"
  logInfo m!"{habits.map (·.text)}"
