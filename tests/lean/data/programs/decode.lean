inductive Key where
  | stop
  | digit (value : Nat)
def Key.encode : Key → List Nat
  | .stop => [0]
  | .digit value => [1, value]
def decode (words : List Nat) : Option Key :=
  sorry
theorem decode_encode (key : Key) : decode key.encode = some key := by
  sorry
