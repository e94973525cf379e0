inductive Rule where
  | flag (i : Nat)
  | unflag (i : Nat)
  | both (a b : Rule)
  | either (a b : Rule)
def Rule.holds (env : Nat → Bool) : Rule → Bool
  | .flag i => env i
  | .unflag i => !env i
  | .both a b => a.holds env && b.holds env
  | .either a b => a.holds env || b.holds env
def Rule.negate (r : Rule) : Rule :=
  sorry
theorem Rule.negate_holds (r : Rule) (env : Nat → Bool) : r.negate.holds env = !r.holds env := by
  sorry
