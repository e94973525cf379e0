import Pantry.Stock

/-- How many boxes of six are needed for so many items. -/
def boxes (items : Nat) : Nat := items / 6

theorem boxes_hold_all (shelves : List Nat) : total shelves ≤ 6 * boxes (total shelves) := by
  sorry

/-- How many items to order. -/
def shortfall (wanted held : Nat) : Nat := sorry

theorem shortfall_spec (wanted held : Nat) : held + shortfall wanted held = max wanted held := by
  sorry
