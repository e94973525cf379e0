import Emot.Test.Refute
import Std.Data.ExtHashMap
import Std.Data.HashMap
/- Collections, quotients, monads, instances and runs. -/
open Lean Elab Emot.Testing

/-- Prints the refutation of a statement, or else whether tests could run it. -/
elab "#refute " statement:term : command => Command.liftTermElabM do
  let statement ← instantiateMVars (← Term.withSynthesize (Term.elabType statement))
  let some found ← refute statement | logInfo s!"{(← (← Tester.new).test statement 10) matches .holds (_ + 10)}"
  logInfo found.message

structure Stock where
  counts : Std.HashMap String Nat
/-- info: The statement is false for s = ⟨{("", 1)}⟩, k = "". -/
#guard_msgs in
#refute ∀ (s : Stock) k, s.counts.getD k 0 = 0
/-- info: The statement is false for m = ⟨⟨Quot.mk _ {⟨0, 0⟩}⟩⟩, k = 0. -/
#guard_msgs in
#refute ∀ (m : Std.ExtHashMap Nat Nat) k, (m.erase k).size = m.size

def Bag := Quotient (List.isSetoid Nat)
def Bag.add (b : Bag) (x : Nat) : Bag :=
  b.lift (fun l => Quotient.mk (List.isSetoid Nat) (x :: l)) fun _ _ h => Quotient.sound (.cons x h)
def Bag.size (b : Bag) : Nat := b.lift List.length fun _ _ h => List.Perm.length_eq h
/-- info: true -/
#guard_msgs in
#refute ∀ (b : Bag) x y, (b.add x).add y = (b.add y).add x
/-- info: The statement is false for b = Quot.mk _ [0], where the code gives 2. -/
#guard_msgs in
#refute ∀ b : Bag, (b.add 1).size = 1

def tick : StateT Nat (Except String) Unit := do if (← get) > 3 then throw "full" else modify (· + 1)
/-- info: The statement is false for n = 4. -/
#guard_msgs in
#refute ∀ n, (tick.run n).isOk
/-- info: The statement is false for a = none, b = some 0. -/
#guard_msgs in
#refute ∀ {m : Type → Type} [Monad m] [LawfulMonad m] (a b : m Nat), (do let _ ← a; b) = b
/-- info: The statement is false for x = 128. -/
#guard_msgs in
#refute ∀ x : UInt32, (x >>> 8) <<< 8 ||| x &&& 127 = x

/-- info: The statement is false for inst = ⟨fun _ => fun _ => false⟩, x = 0. -/
#guard_msgs in
#refute ∀ {α : Type} [BEq α] (x : α), [x].contains x
/-- info: true -/
#guard_msgs in
#refute ∀ {α : Type} [BEq α] [LawfulBEq α] (x : α), [x].contains x

/-- Shaped as `Decidable` is from Lean 4.35 on. -/
class Decided (p : Prop) where
  answer : Bool
  reflects : answer = true ↔ p
instance (a b : Nat) : Decided (a ≤ b) := ⟨Nat.ble a b, by simp⟩
def choose (p : Prop) [d : Decided p] (a b : Nat) := match d with | ⟨true, _⟩ => a | ⟨false, _⟩ => b
/-- info: true -/
#guard_msgs in
#refute ∀ a b, choose (a ≤ b) a b = min a b ∧ Decided.answer (a ≤ b) = decide (a ≤ b)

def act (s : Nat) : Option Nat → Option Nat
  | some n => if n < 3 then some (s + n) else none
  | none => some (s - 1)
inductive Reached : Nat → Prop
  | init : Reached 0
  | step {s t} (e) : Reached s → act s e = some t → Reached t
/-- info: The statement is false for s = 4.
1. init: s = 0
2. step (some 2): s = 2
3. step (some 2): s = 4 -/
#guard_msgs in
#refute ∀ s, Reached s → s ≠ 4

def Next (s t : Nat × Nat) : Prop := t = (s.1 + 1, s.2) ∨ s.2 < s.1 ∧ t = (s.1, s.2 + 2)
inductive Star {α} (r : α → α → Prop) (a : α) : α → Prop
  | refl : Star r a a
  | tail {b c} : Star r a b → r b c → Star r a c
/-- info: The statement is false for s = (1, 2).
1. refl: s = (0, 0)
2. tail: s = (1, 0)
3. tail: s = (1, 2) -/
#guard_msgs in
#refute ∀ s, Star Next (0, 0) s → s.2 ≤ s.1
/-- info: true -/
#guard_msgs in
#refute ∀ s, Star Next (0, 0) s → s.2 ≤ s.1 + 1

inductive Steps : Nat × Nat → Nat × Nat → Prop
  | done (s) : Steps s s
  | first {a b c} : Next a b → Steps b c → Steps a c
/-- info: The statement is false for n = 1, s = (1, 2).
1. done: s = (1, 0)
2. first: s = (1, 2) -/
#guard_msgs in
#refute ∀ n s, Steps (n, 0) s → s.2 ≤ s.1
