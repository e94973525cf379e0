import Emot.Prove.Rules
import EmotTest.Harness
/- Claims about state machines that are not inductive as they stand. -/

inductive Place | idle | waiting | inside
structure Shared where
  a : Place
  b : Place
  lock : Bool
inductive Turn : Shared → Shared → Prop
  | askA {s} : s.a = .idle → Turn s { s with a := .waiting }
  | askB {s} : s.b = .idle → Turn s { s with b := .waiting }
  | enterA {s} : s.a = .waiting → s.lock = false → Turn s { s with a := .inside, lock := true }
  | enterB {s} : s.b = .waiting → s.lock = false → Turn s { s with b := .inside, lock := true }
  | leaveA {s} : s.a = .inside → Turn s { s with a := .idle, lock := false }
  | leaveB {s} : s.b = .inside → Turn s { s with b := .idle, lock := false }
inductive Turns : Shared → Shared → Prop
  | none (s) : Turns s s
  | more {a b c} : Turn a b → Turns b c → Turns a c
example {s} (h : Turns ⟨.idle, .idle, false⟩ s) : ¬(s.a = .inside ∧ s.b = .inside) := by search_proves

structure Pool where
  free : Nat
  lent : List Nat
  next : Nat
inductive Used (size : Nat) : Pool → Prop
  | new : Used size ⟨size, [], 0⟩
  | take {s} : Used size s → 0 < s.free → Used size ⟨s.free - 1, s.next :: s.lent, s.next + 1⟩
  | give {s} (n) : Used size s → n ∈ s.lent → Used size { s with free := s.free + 1, lent := s.lent.erase n }
example {n s} (h : Used n s) : s.free ≤ n := by search_proves

structure Till where
  cash : Nat
  sold : Nat
  refunded : Nat
def Till.step (t : Till) : Bool → Till
  | true => { t with cash := t.cash + 1, sold := t.sold + 1 }
  | false => if t.cash = 0 then t else { t with cash := t.cash - 1, refunded := t.refunded + 1 }
example (events : List Bool) : (events.foldl Till.step ⟨0, 0, 0⟩).refunded ≤ (events.foldl Till.step ⟨0, 0, 0⟩).sold := by
  search_proves
