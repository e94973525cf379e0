import Emot.Proof.Loops.Recursion
import Emot.Proof.Moves
import EmotTest.Harness
/- Tail recursion gets its invariant from the same inference as a `for` loop. -/

def seek (a : Array Int) (wanted : Int) (n : Nat) : Nat :=
  if n < a.size then if a[n]! = wanted then n else seek a wanted (n + 1) else n

example (a : Array Int) (wanted : Int) : seek a wanted 0 ≤ a.size ∧ ∀ i < seek a wanted 0, a[i]! ≠ wanted := by
  search_proves
