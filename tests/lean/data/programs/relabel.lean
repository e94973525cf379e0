inductive Tree (α : Type) where
  | leaf
  | node (l : Tree α) (v : α) (r : Tree α)
def Tree.toList {α : Type} : Tree α → List α
  | .leaf => []
  | .node l v r => l.toList ++ v :: r.toList
def Tree.height {α : Type} : Tree α → Nat
  | .leaf => 0
  | .node l _ r => max l.height r.height + 1
def Tree.relabel {α β : Type} (f : α → β) (t : Tree α) : Tree β :=
  sorry
theorem Tree.relabel_spec {α β : Type} (f : α → β) (t : Tree α) :
    (t.relabel f).toList = t.toList.map f ∧ (t.relabel f).height = t.height := by
  sorry
