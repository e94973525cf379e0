def allDifferentSpec : List Nat → Bool
  | [] => true
  | x :: xs => !xs.contains x && allDifferentSpec xs
def allDifferent (xs : List Nat) : Bool :=
  sorry
theorem allDifferent_eq (xs : List Nat) : allDifferent xs = allDifferentSpec xs := by
  sorry
#guard allDifferent (List.range 100000)
