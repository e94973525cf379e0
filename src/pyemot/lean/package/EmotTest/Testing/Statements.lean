import Emot.Testing.Tester
/- The statement test, on users' own types, predicates and quantifiers. -/
open Lean Meta Elab Emot.Testing

/-- Prints the outcome of testing a statement. -/
elab "#test " statement:term : command => Command.liftTermElabM do
  let statement ← instantiateMVars (← Term.withSynthesize (Term.elabType statement))
  let tester ← Tester.new
  match ← tester.test statement with
  | .holds samples => logInfo (if samples ≥ 30 then "holds" else s!"holds on {samples}")
  | .untestable => logInfo "untestable"
  | .fails found =>
    let values := (← tester.describe found).toList.map fun (name, text) => s!"{name} = {text}"
    logInfo s!"{if found.certain then "fails" else "may fail"}: {"; ".intercalate values}"

inductive Peano | zero | succ (n : Peano)
def Peano.add : Peano → Peano → Peano
  | .zero, m => m
  | .succ n, m => .succ (n.add m)
def Peano.mul : Peano → Peano → Peano
  | .zero, _ => .zero
  | .succ n, m => m.add (n.mul m)
def Peano.pow (n : Peano) : Peano → Peano
  | .zero => .succ .zero
  | .succ m => n.mul (n.pow m)

#test ∀ a b : Peano, a.add b = b.add a
#test ∀ a b : Peano, a.mul b = a
#test ∀ a b c : Peano, (a.pow b).pow c = a.pow (b.mul c)
#test ∀ n : Nat, 0 < 2 ^ 2 ^ 2 ^ n
#test ∀ {α : Type} [DecidableEq α] (xs : List α), xs.eraseDups = xs
#test ∀ {α β : Type} (f : α → β) (xs : List α), (xs.map f).reverse = xs.reverse.map f
#test ∀ (f : Nat → Nat) (a : Nat), f (f a) = f a
#test ∀ xs : List Int, xs.mergeSort = xs
#test ∀ xs : Array Nat, (Id.run do let mut s := 0; for x in xs do {s := s + x}; return s) = xs.toList.sum
#test ∀ n : Nat, (Id.run do let mut s := 0; for i in [0:n] do {s := s + i}; return s) = n * (n - 1) / 2
#test ∀ n : Nat, (Id.run do let mut s := 0; for i in 0...n do {s := s + i}; return s) = n * (n - 1) / 2
#test ∀ n : Nat, (Id.run do let mut s := 0; while s < n do {s := s + 1}; return s) = n
#test ∀ s t : String, s ++ t = t ++ s
#test ∀ s : String, s.toUpper.length = s.length
#test ∀ s : String, s.all Char.isAlpha
#test ∀ s : String, (s.splitOn " ").length = 1
#test ∀ x : UInt8, x ≤ x + 1
#test ∀ (n : Nat) (v : Vector Int n) (i : Fin n), v.reverse[i] = v[i]
#test ∀ x : { n : Nat // n % 2 = 1 }, x.1 < 3
#test ∀ p q : Prop, p ∨ q → p
#test ∀ n : Nat, ∃ k, n = 2 * k
#test ∀ n : Nat, ∃ k, n < k * k + 1 ∧ k ≠ k
#test ∀ x : Float, x + 0 == x

inductive Rose | node (label : Nat) (children : List Rose)
mutual
def Rose.size : Rose → Nat
  | .node _ children => 1 + sizes children
def sizes : List Rose → Nat
  | [] => 0
  | r :: rs => r.size + sizes rs
end
#test ∀ r : Rose, r.size < 3

inductive Vec (α : Type) : Nat → Type
  | nil : Vec α 0
  | cons {n} : α → Vec α n → Vec α (n + 1)
def Vec.toList {α n} : Vec α n → List α
  | .nil => []
  | .cons x xs => x :: xs.toList
#test ∀ n (v : Vec Bool n), v.toList.length = n

inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | one (x) : Sorted [x]
  | more {x y ys} : x ≤ y → Sorted (y :: ys) → Sorted (x :: y :: ys)
#test ∀ xs, Sorted xs → xs.Pairwise (· ≤ ·)
#test ∀ xs, Sorted xs → Sorted xs.reverse

inductive Tm | num (n : Nat) | plus (a b : Tm)
def Tm.value : Tm → Nat
  | .num n => n
  | .plus a b => a.value + b.value
inductive Big : Tm → Nat → Prop
  | num (n) : Big (.num n) n
  | plus {a b m n} : Big a m → Big b n → Big (.plus a b) (m + n)
#test ∀ t n, Big t n → t.value = n
#test ∀ t, Big t t.value

/-- info: [true, false, true] -/
#guard_msgs in
run_meta withLocalDeclD `α (.sort 1) fun α => do withLocalDeclD `xs (← mkAppM ``List #[α]) fun xs => do
  let some table ← (← Tester.new).table #[xs] | throwError "no table"
  let once ← mkAppM ``List.reverse #[xs]
  let same (a b : Expr) := return (← table.column a) == (← table.column b)
  let claim ← table.column (← mkEq (← mkAppM ``List.length #[xs]) (← mkAppM ``List.length #[once]))
  logInfo m!"{[← same xs (← mkAppM ``List.reverse #[once]), ← same xs once, claim.all (·.isTrue)]}"
