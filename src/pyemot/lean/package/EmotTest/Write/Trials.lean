import Emot.Write.Trial
/- Candidates are judged on users' types, and one that runs long is dropped. -/
open Lean Meta Elab Emot

inductive Chain (α : Type) | nil | cons (head : α) (tail : Chain α)
def Chain.toList {α} : Chain α → List α
  | nil => []
  | cons x xs => x :: xs.toList
def Chain.count {α} : Chain α → Nat
  | nil => 0
  | cons _ xs => xs.count + 1
def slow : Nat → Nat → Nat
  | 0, n => n
  | k + 1, n => slow k (slow k n)
def measured {α : Type} [DecidableEq α] (c : Chain α) : Nat := c.count
theorem measured_spec {α : Type} [DecidableEq α] (c : Chain α) : measured c = c.toList.length := by
  induction c <;> simp_all [measured, Chain.count, Chain.toList]

/-- info: [c.count] -/
#guard_msgs in
run_elab SearchM.startWith {} <| withProblem ``measured #[``measured_spec] fun p _ => do
  let count ← mkAppM ``Chain.count #[p.inputs.back!]
  let candidates := #[mkNatLit 0, ← mkAppM ``slow #[mkNatLit 80, count], ← mkAdd count count, count]
  logInfo m!"{← (← Trial.new (← Testing.Tester.new) p).survivors candidates 3}"
