def steps (n k : Nat) : Nat := sorry
theorem steps_zero (k : Nat) : steps 0 k = k := by sorry
theorem steps_even (n k : Nat) (h : k % 2 = 0) : steps (n + 1) k = steps n (k / 2) := by sorry
theorem steps_odd (n k : Nat) (h : k % 2 ≠ 0) : steps (n + 1) k = steps n (3 * k + 1) := by sorry
