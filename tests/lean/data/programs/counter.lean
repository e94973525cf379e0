inductive Bin where
  | zero
  | bit (low : Bool) (rest : Bin)
def Bin.value : Bin → Nat
  | .zero => 0
  | .bit b r => (if b then 1 else 0) + 2 * r.value
def Bin.next (b : Bin) : Bin :=
  sorry
theorem Bin.value_next (b : Bin) : b.next.value = b.value + 1 := by
  sorry
