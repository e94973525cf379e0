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

-- The invariant has clauses under two conditions, which only counterexamples to induction suggest.
namespace Peterson
inductive Pc | idle | asked | waiting | inside
structure S where
  (a b : Pc)
  (wantA wantB turn : Bool)
inductive Step : S → S → Prop
  | askA {s} : s.a = .idle → Step s { s with a := .asked, wantA := true }
  | yieldA {s} : s.a = .asked → Step s { s with a := .waiting, turn := true }
  | enterA {s} : s.a = .waiting → s.wantB = false ∨ s.turn = false → Step s { s with a := .inside }
  | leaveA {s} : s.a = .inside → Step s { s with a := .idle, wantA := false }
  | askB {s} : s.b = .idle → Step s { s with b := .asked, wantB := true }
  | yieldB {s} : s.b = .asked → Step s { s with b := .waiting, turn := false }
  | enterB {s} : s.b = .waiting → s.wantA = false ∨ s.turn = true → Step s { s with b := .inside }
  | leaveB {s} : s.b = .inside → Step s { s with b := .idle, wantB := false }
inductive Reach : S → Prop
  | init : Reach ⟨.idle, .idle, false, false, false⟩
  | step {s t} : Reach s → Step s t → Reach t
example {s} (h : Reach s) : s.a = .inside → s.b ≠ .inside := by search_proves
end Peterson

structure Tank where
  (top bottom : Bool)
  level : Nat
inductive Action | openTop | openBottom | shut | fill | drain
def Tank.step (depth : Nat) (s : Tank) : Action → Option Tank
  | .openTop => if s.level = depth then some { s with top := true } else none
  | .openBottom => if s.level = 0 then some { s with bottom := true } else none
  | .shut => some { s with top := false, bottom := false }
  | .fill => if !s.top && !s.bottom && s.level < depth then some { s with level := s.level + 1 } else none
  | .drain => if !s.top && !s.bottom then some { s with level := s.level - 1 } else none
inductive Tank.Reached (depth : Nat) : Tank → Prop
  | init : Reached depth ⟨false, false, 0⟩
  | step {s t} (a : Action) : Reached depth s → s.step depth a = some t → Reached depth t
example {depth s} (deep : 0 < depth) (h : Tank.Reached depth s) : ¬(s.top = true ∧ s.bottom = true) := by search_proves
example : ∃ s, Tank.Reached 3 s ∧ s.top = true := by search_proves

-- Its proof needs that a door which is not shut is ajar.
inductive Door | shut | ajar deriving DecidableEq
structure Airlock where
  (inner outer : Door)
  pressure : Nat
def Airlock.step (s : Airlock) : Action → Airlock
  | .openTop => if s.pressure = 5 then { s with inner := .ajar } else s
  | .openBottom => if s.pressure = 0 then { s with outer := .ajar } else s
  | .shut => { s with inner := .shut, outer := .shut }
  | .fill => if s.outer = .shut then { s with pressure := min 5 (s.pressure + 1) } else s
  | .drain => if s.inner = .shut then { s with pressure := s.pressure - 1 } else s
inductive Airlock.Reached : Airlock → Prop
  | start : Reached ⟨.shut, .shut, 5⟩
  | next {s} (a : Action) : Reached s → Reached (s.step a)
example {s} (h : Airlock.Reached s) : s.inner = .shut ∨ s.outer = .shut := by search_proves

inductive Light | red | green
structure Crossing where
  (north east : Light)
  busy : Bool
def Crossing.step (c : Crossing) : Option Bool → Crossing
  | some true => if c.busy then c else { c with north := .green, busy := true }
  | some false => if c.busy then c else { c with east := .green, busy := true }
  | none => ⟨.red, .red, false⟩
def Crossing.after (events : List (Option Bool)) : Crossing := events.foldl step ⟨.red, .red, false⟩
example (events) : ¬((Crossing.after events).north = .green ∧ (Crossing.after events).east = .green) := by search_proves

-- Its proof needs what the option holds.
structure Mailbox where
  sent : Nat
  pending : Option Nat
  last : Nat
inductive Mailbox.Reached : Mailbox → Prop
  | start : Reached ⟨0, none, 0⟩
  | send {s} : Reached s → Reached { s with sent := s.sent + 1, pending := some (s.sent + 1) }
  | take {s n} : Reached s → s.pending = some n → Reached { s with pending := none, last := n }
example {s} (h : Mailbox.Reached s) : s.last ≤ s.sent := by search_proves
