theorem grows (n : Nat) : n < n + 2 := by
  sorry
