module
import Emot.Tactic
/- `emot?` in a file with the `module` header, which sees only what its imports expose. -/

def double : List Nat → List Nat
  | [] => []
  | x :: xs => x :: x :: double xs

#guard_msgs (drop info) in
theorem length_double (xs : List Nat) : (double xs).length = 2 * xs.length := by emot?

/-- error: The statement is false for xs = [0], where the code gives [0, 0]. -/
#guard_msgs in
example (xs : List Nat) : (double xs).length = xs.length := by emot?

#guard_msgs (drop info) in
public theorem prefix_refl (xs ys : List Nat) (h : xs <+: ys) (h' : ys.length ≤ xs.length) : xs = ys := by emot?

def total (xs : List Nat) : Nat := Id.run do
  let mut sum := 0
  for x in xs do sum := sum + x
  return sum

#guard_msgs (drop info) in
example (xs : List Nat) : total xs = xs.sum := by emot?
