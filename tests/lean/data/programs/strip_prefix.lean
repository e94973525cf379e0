def stripPrefix (p s : String) : Option String :=
  sorry
theorem stripPrefix_spec (p s r : String) : stripPrefix p s = some r ↔ s = p ++ r := by
  sorry
