def clamp (lo hi x : Int) (h : lo ≤ hi) : { y : Int // lo ≤ y ∧ y ≤ hi ∧ (lo ≤ x → x ≤ hi → y = x) ∧ (x < lo → y = lo) ∧ (hi < x → y = hi) } :=
  sorry
