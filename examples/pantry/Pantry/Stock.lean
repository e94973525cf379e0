/-- How many items stand on all the shelves. -/
def total : List Nat → Nat
  | [] => 0
  | shelf :: rest => shelf + total rest

theorem total_append (left right : List Nat) : total (left ++ right) = total left + total right := by
  sorry

theorem total_reverse (shelves : List Nat) : total shelves.reverse = total shelves := by
  sorry
