def remainingSpec : List Nat → List Nat
  | [] => []
  | x :: xs => (x + xs.sum) :: remainingSpec xs
def remaining (xs : List Nat) : List Nat :=
  sorry
theorem remaining_eq (xs : List Nat) : remaining xs = remainingSpec xs := by
  sorry
#guard (remaining (List.range 100000)).length == 100000
