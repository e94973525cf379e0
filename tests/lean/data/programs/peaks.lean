def peaksSpec (xs : List Nat) : List Nat :=
  (List.range xs.length).map fun i => (xs.take (i + 1)).foldl max 0
def peaks (xs : List Nat) : List Nat :=
  sorry
theorem peaks_eq (xs : List Nat) : peaks xs = peaksSpec xs := by
  sorry
#guard (peaks (List.range 100000)).length == 100000
