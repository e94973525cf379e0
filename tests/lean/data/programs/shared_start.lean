def shared (p q : List String) : List String := sorry

theorem shared_spec (p q r : List String) : r <+: shared p q ↔ r <+: p ∧ r <+: q := by
  sorry
