import EmotTest.Harness
/- Strategies are found by their attribute, and what they write stands without the package. -/
open Emot

@[emot_strategy] def viaLemma : Strategy where
  name := "via-lemma"
  phase := .thorough
  run goal := do
    let l : Lemma := { name := "empty_iff", binders := "(l : List Nat)", statement := "l = [] ↔ l.length = 0"
                       proof := "exact nil_by_length" }
    let text := "exact empty_iff _"
    return if ← l.declare <&&> closes goal text then some { text, lemmas := #[l] } else none

@[emot_strategy] def broken : Strategy where
  name := "broken"
  phase := .thorough
  priority := 1
  run _ := throwError "a strategy's error costs only that strategy"

/--
info: theorem nil_by_length {α} {l : List α} : l = [] ↔ l.length = 0 := by simp
theorem empty_iff (l : List Nat) : l = [] ↔ l.length = 0 := by
  exact nil_by_length
exact empty_iff _
-/
#guard_msgs in
example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by search_proves?

example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by
  search_fails "broken"
  simp

theorem nil_by_length {α} {l : List α} : l = [] ↔ l.length = 0 := by simp

/--
info: theorem empty_iff (l : List Nat) : l = [] ↔ l.length = 0 := by
  exact nil_by_length
exact empty_iff _
-/
#guard_msgs in
example (xs : List Nat) : xs = [] ↔ xs.length = 0 := by search_proves?
