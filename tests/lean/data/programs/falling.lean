def falling (xs : List Nat) : Nat :=
  sorry
theorem falling_spec (xs : List Nat) :
    (∃ s : List Nat, s.Sublist xs ∧ s.Pairwise (· ≥ ·) ∧ s.length = falling xs) ∧
      ∀ s : List Nat, s.Sublist xs → s.Pairwise (· ≥ ·) → s.length ≤ falling xs := by
  sorry
