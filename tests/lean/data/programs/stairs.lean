def stairs : Nat → Nat
  | 0 => 1
  | 1 => 1
  | 2 => 2
  | n + 3 => stairs (n + 2) + stairs (n + 1) + stairs n
def climb (n : Nat) : Nat :=
  sorry
theorem climb_eq (n : Nat) : climb n = stairs n := by
  sorry
#guard climb 200 > 0
