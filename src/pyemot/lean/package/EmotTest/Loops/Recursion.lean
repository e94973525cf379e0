import Emot.Proof.Loops.Recursion
import Emot.Proof.Moves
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
