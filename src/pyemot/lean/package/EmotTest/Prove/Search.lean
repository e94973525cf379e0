import EmotTest.Harness
/- Rules are found by their attribute, the cheapest path is taken, and what is written stands without the package. -/
open Lean Emot Prove
set_option hygiene false

@[emot_rule] def viaLibrary : Rule where
  name := "via-library"
  stages := [.stated]
  cost := 10
  priority := 0
  moves _ := return closers #[← `(tactic| exact nil_by_length)]

@[emot_rule] def dearer : Rule where
  name := "dearer"
  stages := [.stated]
  cost := 11
  priority := 5
  moves _ := return closers #[← `(tactic| simp)]

@[emot_rule] def broken : Rule where
  name := "broken"
  stages := [.stated]
  priority := 1
  moves _ := throwError "a rule's error costs only that rule"

/-- Leads nowhere, and leaves no other rule a chance. -/
@[emot_rule] def trap : Rule where
  name := "trap"
  stages := [.stated]
  priority := 9
  moves view := if view.target.and?.isSome then pure #[({ commits := true } : Move).into .stuck] else pure #[]

/--
info: theorem nil_by_length {α} {l : List α} : l = [] ↔ l.length = 0 := by simp
exact nil_by_length
-/
#guard_msgs in
example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by search_proves?

example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by
  search_fails "broken"
  simp

example : True ∧ True := by
  search_fails
  search_proves "dearer"

theorem nil_by_length {α} {l : List α} : l = [] ↔ l.length = 0 := by simp

/-- info: exact nil_by_length -/
#guard_msgs in
example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by search_proves?
