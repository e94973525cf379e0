import Emot.Editor.Suggest
import Emot.Library.Lemmas
import Emot.Prove.Rules
/- `emot?` suggests a proof that stands alone, or says why there is none. -/
open Lean Elab Emot Prove
set_option maxHeartbeats 20000

def repeated : List Nat → List Nat
  | [] => []
  | x :: xs => x :: x :: repeated xs

/--
info: Try this:
  [apply] induction l <;> grind [repeated]
-/
#guard_msgs in
theorem length_repeated (l : List Nat) : (repeated l).length = 2 * l.length := by emot?

#guard_msgs (drop info) in
theorem with_a_lemma (l : List Nat) (n : Nat) (h : ∀ i, i < n → i ∈ l) : n ≤ l.length := by emot?

#guard_msgs (drop info) in
theorem sorted_alike (l : List Int) : (l.mergeSort (· ≤ ·)).Pairwise (· ≤ ·) := by emot?

/-- error: The statement is false for a = 0, b = 1. -/
#guard_msgs in
example (a b : Nat) : a - b + b = a := by emot?

/-- error: `emot?` proves propositions, and this goal asks for data. -/
#guard_msgs in
example : Nat := by emot?

opaque unknown : Nat → Nat

/--
error: No proof was found.
Left to prove:
case right
n : Nat
⊢ unknown n = unknown (n + 1)
-/
#guard_msgs in
example : ∀ n, n ≤ n + unknown n ∧ unknown n = unknown (n + 1) := by emot?

-- A theorem whose proof has failed is no premise, even where no test can refute it.
#guard_msgs (drop error) in
theorem unknown_step (n : Nat) : unknown n = unknown (n + 1) := by emot?

/--
error: No proof was found.
Left to prove:
⊢ unknown 1 = unknown 2
-/
#guard_msgs in
example : unknown 1 = unknown 2 := by emot?

#guard laidOut "a\nb" "  · " "" == "a\n    b"
#guard laidOut "a\nb" "  have : p := by " "" == "\n    a\n    b"
#guard laidOut "a\nb" "  ⟨by " ", h⟩" == "(a\n       b)"

/-- Spends its budget on tactics that fail, after it has been interrupted if the search can be. -/
@[emot_rule] def endless : Rule where
  name := "endless"
  stages := [.stated]
  priority := 1000
  moves view := do
    if let some token := (← readThe Core.Context).cancelTk? then
      if (← readThe Context).config.milliseconds.isSome then token.set
    while !(← outOfTime) do discard (Step.run? view.goal #[← `(tactic| first | omega | simp_all; done)] 1000)
    return #[]

/--
error: No proof was found within `maxHeartbeats`.
Left to prove:
n : Nat
⊢ unknown n = unknown (n + 1)
-/
#guard_msgs in
set_option maxHeartbeats 500 in
example (n : Nat) : unknown n = unknown (n + 1) := by emot?

run_elab do
  let hopeless : SearchM SearchResult := do searchProof (← Meta.mkFreshExprMVar (mkConst ``False)).mvarId!
  let search : CoreM SearchResult := (SearchM.startWith { milliseconds := some 600000 } hopeless).run'.run'
  let context := { ← readThe Core.Context with cancelTk? := some (← IO.CancelToken.new) }
  let ending ← (search.run' context (← getThe Core.State)).toBaseIO
  let .error error := ending | throwError "the search went on"
  guard error.isInterrupt
