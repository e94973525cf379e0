import Emot.Prove.Rules
import EmotTest.Harness
/- `for` loops and folds, by their invariants. -/

namespace Ranges
def fib : Nat → Nat | 0 => 0 | 1 => 1 | n+2 => fib (n+1) + fib n
def fast (n : Nat) : Nat := Id.run do
  let mut a := 0
  let mut b := 1
  for _ in [0:n] do
    (a, b) := (b, a + b)
  return a

example (n : Nat) : fast n = fib n := by
  search_proves "loops"
end Ranges

namespace EarlyReturn
def findIx (a : Array Int) (k : Int) : Option Nat := Id.run do
  for i in [0:a.size] do
    if a[i]! == k then return some i
  return none

example (a : Array Int) (k : Int) (i : Nat) (h : findIx a k = some i) :
    i < a.size ∧ a[i]! = k ∧ ∀ j < i, a[j]! ≠ k := by
  search_proves "loops"

example (a : Array Int) (k : Int) : findIx a k = none ↔ k ∉ a := by
  search_proves "loops"
end EarlyReturn

namespace Nested
def total (g : List (List Nat)) : Nat := Id.run do
  let mut s := 0
  for row in g do
    for x in row do s := s + x
  return s

example (g : List (List Nat)) : total g = (g.map List.sum).sum := by
  search_proves "loops"
end Nested

namespace Matches
def cheapest (xs : List Nat) : Option Nat := Id.run do
  let mut best := none
  for x in xs do
    match best with
    | none => best := some x
    | some b => if x < b then best := some x
  return best

example (xs : List Nat) (m : Nat) (h : cheapest xs = some m) :
    m ∈ xs ∧ ∀ y ∈ xs, m ≤ y := by
  search_proves "loops"
end Matches

namespace Updates
def hist (k : Nat) (xs : List Nat) : Array Nat := Id.run do
  let mut h := Array.replicate k 0
  for x in xs do
    if x < k then h := h.set! x (h[x]! + 1)
  return h

example (k : Nat) (xs : List Nat) : ∀ v < k, (hist k xs)[v]! = xs.count v := by
  search_proves "loops"
end Updates

namespace OneAfterAnother
def spread (xs : List Nat) : List Nat := Id.run do
  let mut s := 0
  for x in xs do s := s + x
  let mut out := []
  for x in xs do out := out ++ [s - x]
  return out

example (xs : List Nat) : spread xs = xs.map (xs.sum - ·) := by
  search_proves "loops"
end OneAfterAnother

namespace NewRanges
def power (b n : Nat) : Nat := Id.run do
  let mut r := 1
  for _ in 0...n do r := r * b
  return r

example (b n : Nat) : power b n = b ^ n := by
  search_proves "loops"
end NewRanges

namespace Polymorphic
def rev {α} (xs : List α) : List α := Id.run do
  let mut out := []
  for x in xs do out := x :: out
  return out

example {α} (xs : List α) : rev xs = xs.reverse := by
  search_proves "loops"
end Polymorphic

namespace Folds
def balance (start : Int) (xs : List Int) : Int := xs.foldl (fun b x => if b + x < 0 then b else b + x) start

example (s : Int) (xs : List Int) (h : 0 ≤ s) : 0 ≤ balance s xs := by
  search_proves "loops"

def stats (xs : List Nat) : Nat × Nat := xs.foldl (fun (n, s) x => (n + 1, s + x)) (0, 0)

example (xs : List Nat) : stats xs = (xs.length, xs.sum) := by
  search_proves "loops"
end Folds

/-- One variable of the state sums up another. -/
def fillBatch (sizes : Array Nat) (limit : Nat) : Array Nat := Id.run do
  let mut batch := #[]
  let mut used := 0
  for s in sizes do
    if used + s > limit then break
    batch := batch.push s
    used := used + s
  return batch

example (sizes : Array Nat) (limit : Nat) :
    (fillBatch sizes limit).toList.sum ≤ limit := by
  search_proves
