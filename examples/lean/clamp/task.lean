def clamp (reading low high : Int) : Int :=
  {{code}}

def clamp_spec (reading low high result : Int) : Prop :=
  (high < low ∨ reading < low → result = low) ∧
  (low ≤ high ∧ high < reading → result = high) ∧
  (low ≤ reading ∧ reading ≤ high → result = reading)

theorem clamp_spec_satisfied (reading low high : Int) :
    clamp_spec reading low high (clamp reading low high) := by
  unfold clamp clamp_spec
  {{proof}}
