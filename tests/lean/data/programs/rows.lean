def rows (cans : Nat) : Nat :=
  sorry
theorem rows_spec (cans : Nat) : rows cans * (rows cans + 1) / 2 ≤ cans ∧ cans < (rows cans + 1) * (rows cans + 2) / 2 := by
  sorry
#guard rows (10 ^ 30) > 0
