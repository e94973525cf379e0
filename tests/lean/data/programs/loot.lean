def loot : List Nat → Nat
  | [] => 0
  | [x] => x
  | x :: y :: rest => max (x + loot rest) (loot (y :: rest))
def bestLoot (xs : List Nat) : Nat :=
  sorry
theorem bestLoot_eq (xs : List Nat) : bestLoot xs = loot xs := by
  sorry
#guard bestLoot (List.range 5000) > 0
