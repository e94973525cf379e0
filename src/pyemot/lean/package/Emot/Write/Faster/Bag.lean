module
/- A multiset for files that import no hash table. -/
public meta section
namespace Emot.Faster

def bagTemplate : String :=
"/-- Elements in a tree, whose paths follow the bits of their hashes. -/
inductive Bag (α : Type) where
  | empty
  | node (element : α) (copies : Nat) (even odd : Bag α)

def Bag.addAt {α : Type} [DecidableEq α] (x : α) (path : Nat) : Bag α → Bag α
  | .empty => .node x 1 .empty .empty
  | .node y copies even odd =>
    if y = x then .node y (copies + 1) even odd
    else if path % 2 = 0 then .node y copies (even.addAt x (path / 2)) odd
    else .node y copies even (odd.addAt x (path / 2))

def Bag.countAt {α : Type} [DecidableEq α] (x : α) (path : Nat) : Bag α → Nat
  | .empty => 0
  | .node y copies even odd =>
    if y = x then copies else if path % 2 = 0 then even.countAt x (path / 2) else odd.countAt x (path / 2)

def Bag.add {α : Type} [DecidableEq α] [Hashable α] (bag : Bag α) (x : α) : Bag α := bag.addAt x (hash x).toNat

def Bag.count {α : Type} [DecidableEq α] [Hashable α] (bag : Bag α) (x : α) : Nat := bag.countAt x (hash x).toNat

def Bag.contains {α : Type} [DecidableEq α] [Hashable α] (bag : Bag α) (x : α) : Bool := 0 < bag.count x

def Bag.ofList {α : Type} [DecidableEq α] [Hashable α] (xs : List α) : Bag α := xs.foldr (fun x bag => bag.add x) .empty

theorem Bag.countAt_addAt {α : Type} [DecidableEq α] (bag : Bag α) (x y : α) (p q : Nat) (same : x = y → p = q) :
    (bag.addAt x p).countAt y q = bag.countAt y q + if x = y then 1 else 0 := by
  induction bag generalizing p q <;> grind [addAt, countAt]

theorem Bag.count_ofList {α : Type} [DecidableEq α] [Hashable α] (xs : List α) (y : α) :
    (ofList xs).count y = xs.count y := by
  induction xs with
  | nil => rfl
  | cons x xs ih => exact (countAt_addAt (ofList xs) x y _ _ (by rintro rfl; rfl)).trans (by grind [count])

theorem Bag.contains_ofList {α : Type} [DecidableEq α] [Hashable α] (xs : List α) (y : α) :
    (ofList xs).contains y = decide (y ∈ xs) := by
  simp [contains, count_ofList]"

end Emot.Faster
