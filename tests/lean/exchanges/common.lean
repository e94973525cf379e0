/-- The length of a longest list that can be had from both `xs` and `ys` by deleting elements. -/
def shared (xs ys : List Nat) : Nat :=
  sorry

theorem shared_spec (xs ys : List Nat) :
    (∃ zs : List Nat, zs.Sublist xs ∧ zs.Sublist ys ∧ zs.length = shared xs ys) ∧
    ∀ zs : List Nat, zs.Sublist xs → zs.Sublist ys → zs.length ≤ shared xs ys := by
  sorry

#guard shared [1, 2, 3, 4] [2, 4, 3] = 2
#guard shared (List.range 200) ((List.range 200).map (· * 2)) = 100
