/-- How many pages `items` need at ten a page. This code is wrong, and `emot prove` says where. -/
def pages (items : Nat) : Nat := items / 10

theorem pages_hold_everything (items : Nat) : items ≤ 10 * pages items := by
  sorry
