import Emot.Prove.Rules
import EmotTest.Harness
/- The rules that follow a goal's shape, one at a time. -/
open Lean Emot

example (n : Nat) : ∃ k, n = 2 * k ∨ n = 2 * k + 1 := by search_proves

example (n : Nat) : ∃ q r, n = 7 * q + r ∧ r < 7 := by search_proves

example (xs : List Nat) (x : Nat) : ∃ ys : List Nat, ys.reverse = x :: xs := by search_proves

example (a b : Int) (h : a < 0) (k : 0 < b) : a * b < 0 := by search_proves

example (l : List Nat) (n : Nat) (h : ∀ i, i < n → i ∈ l) : n ≤ l.length := by search_proves

example (l m : List String) (h : l.Nodup) (k : ∀ x ∈ l, x ∈ m) : l.length ≤ m.length := by search_proves

example (l : List Int) (h : l.length = 3) : l.countP (· < 0) + l.count 5 < 4 := by search_proves

example (a : Array Nat) (i : Nat) (h : i < a.size) : (a.eraseIdx! i).size < a.size := by search_proves

example (l : List Nat) : (l.filter (· < 3) ++ l.filter (3 ≤ ·)).Perm l := by search_proves

example (l : List Nat) (m : Nat) (h : l.max? = some m) : ∀ i, i < l.length → l[i]! ≤ m := by search_proves

/-- The pigeons of a range, and one more. -/
example (seats : List Nat) (taken : ∀ i, i < seats.length → i ∈ seats) : seats.length ∉ seats := by search_proves

example (mask flags : UInt32) : (flags &&& mask) ||| (flags &&& ~~~mask) = flags := by search_proves

example (marks : List Nat) : marks.foldl (fun n m => if m < 50 then n + 1 else n) 0 ≤ marks.length := by search_proves

example (ids : List Nat) : (ids.foldl (fun met x => if x ∈ met then met else met ++ [x]) []).Nodup := by search_proves

example (n : Nat) (h : 4 ≤ n) : 3 * n < 2 ^ n := by search_proves "shape"

inductive Quad : Nat → Prop
  | zero : Quad 0
  | more {n} : Quad n → Quad (n + 4)

example (n : Nat) (h : n % 4 = 0) : Quad n := by search_proves "equations"

def spaced : List Char → List Char
  | [] => []
  | c :: cs => (if c = '\t' then ' ' else c) :: spaced cs

example (s : String) : '\t' ∉ spaced s.toList := by search_proves "equations"

def withdraw (balance amount : Nat) : Except String Nat := do
  if balance < amount then throw "short"
  return balance - amount

example (balance amount left : Nat) (h : withdraw balance amount = .ok left) : left + amount = balance := by
  search_proves "equations"

example (n : Nat) : n * (n + 3) / 2 * 2 = n * n + 3 * n := by search_proves "shape"

-- A quotient is compared with another multiple of its divisor.
example (total size i j : Nat) (hj : j < size) (hi : total = i * size + j) : total / size = i := by search_proves

example (x : UInt32) : (x >>> 16).toUInt16.toUInt32 <<< 16 ||| x.toUInt16.toUInt32 = x := by search_proves "shape"

example (a n : Nat) (h : 1 < n) : a % n ≠ (a + 1) % n := by search_proves "shape"

example (n i : Nat) (h : i < n) : ((i + n - 1) % n + 1) % n = i := by search_proves "shape"

example (w a b c d : Nat) (hb : b < w) (hd : d < w) (h : a * w + b = c * w + d) : a = c := by search_proves "shape"

example (high low : UInt8) (h : low < 8) : (high <<< 3 ||| low) &&& 7 = low := by search_proves "shape"

example (day : Fin 7) (rest : List UInt8) : (UInt8.ofNat (48 + day) :: rest).head?.map (·.toNat % 16) = some day.val := by
  search_proves "every-value"

inductive Stack (α : Type) | one (a : α) | on (top bottom : Stack α)

def Stack.items : Stack α → List α
  | one a => [a]
  | on s t => s.items ++ t.items

def Stack.flip : Stack α → Stack α
  | one a => one a
  | on s t => on t.flip s.flip

-- The call is written as a field, and the elements have no test of equality.
example (s : Stack α) : s.flip.items.Perm s.items := by search_proves "equations"
