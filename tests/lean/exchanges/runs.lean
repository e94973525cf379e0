def expand (runs : List (Char × Nat)) : List Char :=
  runs.flatMap fun (c, n) => List.replicate n c

def Tight : List (Char × Nat) → Prop
  | [] => True
  | [(_, n)] => 0 < n
  | (c, n) :: (d, m) :: rest => 0 < n ∧ c ≠ d ∧ Tight ((d, m) :: rest)

def squeeze (text : List Char) : List (Char × Nat) :=
  sorry

theorem squeeze_spec (text : List Char) : expand (squeeze text) = text ∧ Tight (squeeze text) := by
  sorry

#guard squeeze "aab".toList = [('a', 2), ('b', 1)]
