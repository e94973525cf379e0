import Emot.Prove.Rules
import EmotTest.Harness
/- Tail recursion gets its invariant from the same inference as a `for` loop. -/

def seek (a : Array Int) (wanted : Int) (n : Nat) : Nat :=
  if n < a.size then if a[n]! = wanted then n else seek a wanted (n + 1) else n

example (a : Array Int) (wanted : Int) : seek a wanted 0 ≤ a.size ∧ ∀ i < seek a wanted 0, a[i]! ≠ wanted := by
  search_proves

/-- How many elements of a sorted array are at most `limit`. -/
def boundary (a : Array Nat) (limit lo hi : Nat) : Nat :=
  if lo < hi then
    if a[(lo + hi) / 2]! ≤ limit then boundary a limit ((lo + hi) / 2 + 1) hi else boundary a limit lo ((lo + hi) / 2)
  else lo

example (a : Array Nat) (limit : Nat) (sorted : ∀ i j, i < j → j < a.size → a[i]! ≤ a[j]!) :
    ∀ i < boundary a limit 0 a.size, a[i]! ≤ limit := by
  search_proves

def odds (n : Nat) : Nat := if n = 0 then 0 else odds (n - 1) + (2 * n - 1)

example (n : Nat) : odds n = n * n := by search_proves

def rising (a : Array Int) (i : Nat) : Bool :=
  if i + 1 < a.size then if a[i]! ≤ a[i + 1]! then rising a (i + 1) else false else true

example (a : Array Int) (h : rising a 0 = true) : ∀ k, k + 1 < a.size → a[k]! ≤ a[k + 1]! := by search_proves

/-- What is left of a budget after the first costs that fit. -/
def spend (costs : Array Nat) (i left : Nat) : Nat :=
  if i < costs.size then spend costs (i + 1) (if costs[i]! ≤ left then left - costs[i]! else left) else left

example (costs : Array Nat) (budget : Nat) :
    spend costs 0 budget = costs.foldl (fun left c => if c ≤ left then left - c else left) budget := by
  search_proves

def totalBelow (a : Array Nat) (n : Nat) : Nat := if n = 0 then 0 else totalBelow a (n - 1) + a[n - 1]!

example (a : Array Nat) : totalBelow a a.size = a.toList.sum := by search_proves

def runOut (a : Array Nat) (i : Nat) : Nat := if i < a.size then runOut a (i + 1) else i

example (a : Array Nat) (wanted : Int) (b : Array Int) : runOut a 0 = a.size ∧ seek b wanted 0 ≤ b.size := by
  search_proves

def oblongs (k sum : Nat) : Nat := if k = 0 then sum else oblongs (k - 1) (sum + k * (k - 1))

example (n : Nat) : oblongs n 0 = (n - 1) * n * (n + 1) / 3 := by search_proves
