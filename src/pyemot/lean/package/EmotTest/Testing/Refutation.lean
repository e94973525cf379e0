import Emot.Testing.Refute
/- Counterexamples, and the proofs that confirm them. -/
open Lean Meta Elab Emot.Testing

/-- Prints the refutation of a statement. "Is false" means that the kernel accepted a proof of the negation. -/
elab "#refute " statement:term : command => Command.liftTermElabM do
  let statement ← instantiateMVars (← Term.withSynthesize (Term.elabType statement))
  logInfo ((← refute statement).elim "No counterexample." (·.message))

def fee (amount : Nat) : Nat := amount * 3 / 100
#refute ∀ a b, fee (a + b) = fee a + fee b
#refute ∀ a, fee a ≤ a
#refute ∀ a b : Nat, a - b + b = a
#refute 2 + 2 = 5

inductive Tree | leaf | node (l : Tree) (k : Nat) (r : Tree)
def Tree.toList : Tree → List Nat
  | leaf => []
  | node l k r => l.toList ++ k :: r.toList
def Tree.mirror : Tree → Tree
  | leaf => leaf
  | node l k r => node r.mirror k l.mirror
inductive BST : Tree → Prop
  | leaf : BST .leaf
  | node {l k r} : BST l → BST r → (∀ y ∈ l.toList, y < k) → (∀ y ∈ r.toList, k < y) → BST (.node l k r)
#refute ∀ t : Tree, t.mirror = t
#refute ∀ t, BST t → BST t.mirror
#refute ∀ t, BST t → t.toList.length < 4

inductive Ty | nat | bool
inductive Tm | num (n : Nat) | tt | plus (a b : Tm) | ite (c a b : Tm)
inductive Typed : Tm → Ty → Prop
  | num (n) : Typed (.num n) .nat
  | tt : Typed .tt .bool
  | plus {a b} : Typed a .nat → Typed b .nat → Typed (.plus a b) .nat
  | ite {c a b t u} : Typed c .bool → Typed a u → Typed b t → Typed (.ite c a b) t
inductive Step : Tm → Tm → Prop
  | plus (m n) : Step (.plus (.num m) (.num n)) (.num (m + n))
  | left {a a' b} : Step a a' → Step (.plus a b) (.plus a' b)
  | ite (a b) : Step (.ite .tt a b) a
#refute ∀ e e' t, Typed e t → Step e e' → Typed e' t
#refute ∀ e t, Typed e t → (∃ n, e = .num n) ∨ e = .tt ∨ ∃ e', Step e e'

inductive Big : Tm → Nat → Prop
  | num (n) : Big (.num n) n
  | plus {a b m n} : Big a m → Big b n → Big (.plus a b) (m + n)
#refute ∀ a n, Big a n → Big (.plus a a) n

inductive Even : Nat → Prop
  | zero : Even 0
  | step {n} : Even n → Even (n + 2)
#refute ∀ n, Even n → Even (n / 2)

def digits (n : Nat) : List Nat := if n < 10 then [n] else digits (n / 10) ++ [n % 10]
#refute ∀ n, (digits n).sum = n
#refute ∀ xs : List Int, xs.mergeSort = xs
#refute ∀ n : Nat, ∃ k, n = 2 * k
#refute ∀ n : Nat, ∃ k, n + 100 < k
#refute ∀ (f g : Nat → Nat), f ∘ g = g ∘ f
#refute ∀ {α : Type} [DecidableEq α] (p : α → Bool) (xs : List α), xs.takeWhile p = xs.filter p
#refute ∀ (P : Nat → Prop), (∃ x, P x) → ∀ x, P x
#refute ∀ s t : String, s ++ t = t ++ s
#refute ∀ x y : Int8, x < y → x - y < 0
#refute ∀ (n : Nat) (v : Vector Int n) (i : Fin n), v.reverse[i] = v[i]

structure Bucket where
  cap : Nat
  tokens : Nat
  inv : tokens ≤ cap
#refute ∀ b : Bucket, b.tokens < b.cap
#refute ∀ b : Bucket, b.tokens ≤ b.cap

def total (xs : Array Nat) : Nat := Id.run do
  let mut sum := 0
  for i in [1:xs.size] do sum := sum + xs[i]!
  return sum
#refute ∀ xs, total xs = xs.toList.sum

class Magma (α : Type) where
  op : α → α → α
#refute ∀ {α : Type} [Magma α] (a b : α), Magma.op a b = Magma.op b a

/-! What rests on `sorry`, or cannot be unfolded, is never confirmed. -/
def unfinished (n : Nat) : { m : Nat // m ≤ n } := ⟨n + 1, sorry⟩
#refute ∀ n, (unfinished n).1 = n
def missing (n : Nat) : Nat := sorry
#refute ∀ n, missing n = n
partial def spin (n : Nat) : Nat := spin (n % 7)
#refute ∀ n, spin n = 0
