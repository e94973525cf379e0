inductive BookingError where
  | noneRequested
  | tooFew (missing : Nat)

def reserve (free wanted : Nat) : Except BookingError { left : Nat // left + wanted = free } := sorry

theorem reserve_spec (free wanted : Nat) :
    match reserve free wanted with
    | .ok _ => 0 < wanted
    | .error .noneRequested => wanted = 0
    | .error (.tooFew m) => 0 < m ∧ free + m = wanted := by
  sorry
