/-- The cube root, rounded down. -/
def cubeRoot (n : Nat) : { r : Nat // r * r * r ≤ n ∧ n < (r + 1) * (r + 1) * (r + 1) } :=
  sorry

#guard (cubeRoot (10 ^ 60)).val = 10 ^ 20
