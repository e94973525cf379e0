def above (n : Nat) : Nat :=
  sorry

def above_spec (n result : Nat) : Prop := n < result

theorem above_spec_satisfied (n : Nat) : above_spec n (above n) := by
  unfold above above_spec
  sorry
