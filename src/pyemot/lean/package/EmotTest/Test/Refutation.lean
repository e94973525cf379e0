import Emot.Test.Refute
/- Counterexamples, and the proofs that confirm them. -/
open Lean Meta Elab Emot.Testing

/-- Prints the refutation of a statement. "false" means that the kernel accepted a proof of the negation. -/
elab "#refute " statement:term : command => Command.liftTermElabM do
  let statement ← instantiateMVars (← Term.withSynthesize (Term.elabType statement))
  let some found ← refute statement | logInfo "none"
  let values := found.inputs.map (fun (name, value) => s!"{name} = {value}") ++ found.output.toArray.map (s!"gives {·}")
  logInfo s!"{if found.proof.isSome then "false" else "unconfirmed"} {values.toList}"

def fee (amount : Nat) : Nat := amount * 3 / 100
/-- info: false [a = 1, b = 99] -/
#guard_msgs in
#refute ∀ a b, fee (a + b) = fee a + fee b
/-- info: none -/
#guard_msgs in
#refute ∀ a, fee a ≤ a
/-- info: false [a = 0, b = 1] -/
#guard_msgs in
#refute ∀ a b : Nat, a - b + b = a
/-- info: false [] -/
#guard_msgs in
#refute 2 + 2 = 5

inductive Tree | leaf | node (l : Tree) (k : Nat) (r : Tree)
def Tree.toList : Tree → List Nat
  | leaf => []
  | node l k r => l.toList ++ k :: r.toList
inductive BST : Tree → Prop
  | leaf : BST .leaf
  | node {l k r} : BST l → BST r → (∀ y ∈ l.toList, y < k) → (∀ y ∈ r.toList, k < y) → BST (.node l k r)
/-- info: false [t = Tree.node Tree.leaf 0 Tree.leaf] -/
#guard_msgs in
#refute ∀ t : Tree, t = .leaf
/-- info: false [t = Tree.node Tree.leaf 0 Tree.leaf, k = 0] -/
#guard_msgs in
#refute ∀ t k, BST t → BST (.node t k .leaf)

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
/-- info: false [e = Tm.ite Tm.tt Tm.tt (Tm.num 0), e' = Tm.tt, t = Ty.nat] -/
#guard_msgs in
#refute ∀ e e' t, Typed e t → Step e e' → Typed e' t
/-- info: false [e = Tm.ite (Tm.ite Tm.tt Tm.tt Tm.tt) (Tm.num 0) Tm.tt, t = Ty.bool] -/
#guard_msgs in
#refute ∀ e t, Typed e t → (∃ n, e = .num n) ∨ e = .tt ∨ ∃ e', Step e e'

inductive Big : Tm → Nat → Prop
  | num (n) : Big (.num n) n
  | plus {a b m n} : Big a m → Big b n → Big (.plus a b) (m + n)
/-- info: false [a = Tm.num 1, n = 1] -/
#guard_msgs in
#refute ∀ a n, Big a n → Big (.plus a a) n

inductive Even : Nat → Prop
  | zero : Even 0
  | step {n} : Even n → Even (n + 2)
/-- info: false [n = 2] -/
#guard_msgs in
#refute ∀ n, Even n → Even (n / 2)

def digits (n : Nat) : List Nat := if n < 10 then [n] else digits (n / 10) ++ [n % 10]
/-- info: false [n = 10, gives [1, 0]] -/
#guard_msgs in
#refute ∀ n, (digits n).sum = n
/-- info: false [xs = [0, -1]] -/
#guard_msgs in
#refute ∀ xs : List Int, xs.mergeSort = xs
/-- info: false [n = 1] -/
#guard_msgs in
#refute ∀ n : Nat, ∃ k, n = 2 * k
/-- info: unconfirmed [n = 0] -/
#guard_msgs in
#refute ∀ n : Nat, ∃ k, n + 100 < k
/-- info: false [f = fun _ => 0, g = fun _ => 1] -/
#guard_msgs in
#refute ∀ (f g : Nat → Nat), f ∘ g = g ∘ f
/-- info: false [p = fun x => if x = 0 then true else false, xs = [1, 0]] -/
#guard_msgs in
#refute ∀ {α : Type} [DecidableEq α] (p : α → Bool) (xs : List α), xs.takeWhile p = xs.filter p
/-- info: false [P = fun x => if x = 0 then True else False, x = 1] -/
#guard_msgs in
#refute ∀ (P : Nat → Prop), (∃ x, P x) → ∀ x, P x
/-- info: false [s = "b", t = "a"] -/
#guard_msgs in
#refute ∀ s t : String, s ++ t = t ++ s
/-- info: false [x = -128, y = 1] -/
#guard_msgs in
#refute ∀ x y : Int8, x < y → x - y < 0
/-- info: false [n = 2, v = ⟨#[1, 0], by decide⟩, i = 0] -/
#guard_msgs in
#refute ∀ (n : Nat) (v : Vector Int n) (i : Fin n), v.reverse[i] = v[i]
/-- info: false [xs = [2, 0], ys = [0, 2]] -/
#guard_msgs in
#refute ∀ xs ys : List Nat, xs.Perm ys → xs.head? = ys.head?
/-- info: false [a = #[0, 0, 0]] -/
#guard_msgs in
#refute ∀ a : Array Int, (∀ i j, i < j → j < a.size → a[i]! ≤ a[j]!) → a.size > 2 → a[0]! < a[2]!
/-- info: false [n = 2, f = fun _ => 0] -/
#guard_msgs in
#refute ∀ (n : Nat) (f : Fin n → Nat), (List.ofFn f).Nodup

structure Bucket where
  cap : Nat
  tokens : Nat
  inv : tokens ≤ cap
/-- info: false [b = ⟨0, 0, by decide⟩] -/
#guard_msgs in
#refute ∀ b : Bucket, b.tokens < b.cap
/-- info: none -/
#guard_msgs in
#refute ∀ b : Bucket, b.tokens ≤ b.cap

def total (xs : Array Nat) : Nat := Id.run do
  let mut sum := 0
  for i in [1:xs.size] do sum := sum + xs[i]!
  return sum
/-- info: false [xs = #[1], gives 0] -/
#guard_msgs in
#refute ∀ xs, total xs = xs.toList.sum

class Magma (α : Type) where
  op : α → α → α
/-- info: false [inst = ⟨fun x => if x = 0 then fun _ => 1 else fun _ => 0⟩, a = 0, b = 1] -/
#guard_msgs in
#refute ∀ {α : Type} [Magma α] (a b : α), Magma.op a b = Magma.op b a

/-! What rests on `sorry`, or cannot be unfolded, is never confirmed. -/
#guard_msgs (drop warning) in
def unfinished (n : Nat) : { m : Nat // m ≤ n } := ⟨n + 1, sorry⟩
/-- info: unconfirmed [n = 0, gives ⟨1, by decide⟩] -/
#guard_msgs in
#refute ∀ n, (unfinished n).1 = n
#guard_msgs (drop warning) in
def missing (n : Nat) : Nat := sorry
/-- info: none -/
#guard_msgs in
#refute ∀ n, missing n = n
partial def spin (n : Nat) : Nat := spin (n % 7)
/-- info: none -/
#guard_msgs in
#refute ∀ n, spin n = 0

def packed (n : Nat) : List Nat := [n % 4]
def unpacked (words : List Nat) : Option Nat := words.head?
/-- info: false [n = 4, gives some 0] -/
#guard_msgs in
#refute ∀ n, unpacked (packed n) = some n
def isLong (words : List Nat) : Bool := words.length > 1
/-- info: false [n = 0, gives [0]] -/
#guard_msgs in
#refute ∀ n, isLong (packed n)

def debited (xs : List Nat) : Option Nat := do
  let mut left := 3
  for x in xs do
    guard (x ≤ left)
    left := left - x
  return left
/-- info: false [xs = [4], gives none] -/
#guard_msgs in
#refute ∀ xs, (debited xs).isSome
def audited (xs : Array Int) : Except String Unit := do
  for i in [0:xs.size] do
    if xs[i]! < 0 then throw s!"negative at {i}"
/-- info: false [xs = #[0, -1], gives Except.error "negative at 1"] -/
#guard_msgs in
#refute ∀ xs, audited xs ≠ .error "negative at 1"
def counted (n : Nat) : StateT Nat (Except String) Unit := do
  for i in 0...n do
    modify (· + i)
    if (← get) > 5 then throw "full"
/-- info: false [n = 4] -/
#guard_msgs in
#refute ∀ n, ((counted n).run 0).isOk
