def mirror {α : Type} {n : Nat} (v : Vector α n) : Vector α n :=
  sorry
theorem mirror_get {α : Type} {n : Nat} (v : Vector α n) (i : Nat) (h : i < n) :
    (mirror v)[i] = v[n - 1 - i] := by
  sorry
