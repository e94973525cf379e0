theorem grows (n : Nat) : n < n + 1 := by
  simp
