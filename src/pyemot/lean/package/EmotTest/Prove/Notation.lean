import Emot.Prove.Rules
import EmotTest.Harness
/- The project's own instances of the library's classes. -/
set_option maxHeartbeats 20000

structure Weight where
  grams : Nat
  deriving DecidableEq, Repr

instance : Add Weight := ⟨fun a b => ⟨a.grams + b.grams⟩⟩
instance : OfNat Weight 0 := ⟨⟨0⟩⟩

def load : List Weight → Weight
  | [] => 0
  | x :: xs => x + load xs

/--
info: theorem add_eq (x y : Weight) : x + y = { grams := x.grams + y.grams } := by
  rfl
simp only [add_eq]
grind
-/
#guard_msgs in
example (a b : Weight) : a + b = b + a := by search_proves?

example (xs ys : List Weight) : load (xs ++ ys) = load xs + load ys := by search_proves

inductive Rope (α : Type) | one (a : α) | join (left right : Rope α)

def Rope.Has (a : α) : Rope α → Prop
  | one b => a = b
  | join l r => l.Has a ∨ r.Has a

def Rope.map (f : α → β) : Rope α → Rope β
  | one a => one (f a)
  | join l r => join (l.map f) (r.map f)

instance : Membership α (Rope α) := ⟨fun rope a => rope.Has a⟩
instance : Functor Rope where map := Rope.map

example (rope : Rope α) : ∃ a, a ∈ rope := by search_proves

example : LawfulFunctor Rope := by search_proves

class Sized (α : Type) where size : α → Nat

instance [Sized α] : Sized (Option α) where
  size | none => 0 | some a => Sized.size a + 1

example [Sized α] (o : Option α) (h : Sized.size o = 0) : o = none := by search_proves

inductive Outcome (α : Type u) | lost | kept (a : α)

instance : Monad Outcome where
  pure := .kept
  bind o f := match o with | .lost => .lost | .kept a => f a

example (o : Outcome α) : id <$> o = o := by search_proves
