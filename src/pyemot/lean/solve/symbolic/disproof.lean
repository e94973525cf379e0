theorem spec_fails_here : ¬type_of% @THEOREM := by
  intro claim
  refine absurd (@claim ARGUMENTS) ?_
  clear claim
  sorry
