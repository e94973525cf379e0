def blockPadding (len : Nat) : { pad : Nat // pad < 16 ∧ (len + pad) % 16 = 0 } := sorry

theorem blockPadding_aligned (len : Nat) (h : len % 16 = 0) : (blockPadding len).val = 0 := by
  sorry
