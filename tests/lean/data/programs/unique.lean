variable {α : Type} [DecidableEq α]
def unique (xs : List α) : { ys : List α // ys.Nodup ∧ ∀ y, y ∈ ys ↔ y ∈ xs } :=
  sorry
