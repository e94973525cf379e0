def common : List Char → List Char → Nat
  | [], _ => 0
  | _, [] => 0
  | a :: as, b :: bs => if a = b then common as bs + 1 else max (common as (b :: bs)) (common (a :: as) bs)
def shared (a b : List Char) : Nat :=
  sorry
theorem shared_eq (a b : List Char) : shared a b = common a b := by
  sorry
