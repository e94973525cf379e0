import Emot.Test.Tester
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

/-- info: holds -/
#guard_msgs in
#test ∀ a b : Peano, a.add b = b.add a
/-- info: fails: a = Peano.succ Peano.zero; b = Peano.zero -/
#guard_msgs in
#test ∀ a b : Peano, a.mul b = a
/-- info: holds -/
#guard_msgs in
#test ∀ a b c : Peano, (a.pow b).pow c = a.pow (b.mul c)
/-- info: holds -/
#guard_msgs in
#test ∀ n : Nat, 0 < 2 ^ 2 ^ 2 ^ n
/-- info: fails: xs = [0, 0] -/
#guard_msgs in
#test ∀ {α : Type} [DecidableEq α] (xs : List α), xs.eraseDups = xs
/-- info: holds -/
#guard_msgs in
#test ∀ {α β : Type} (f : α → β) (xs : List α), (xs.map f).reverse = xs.reverse.map f
/-- info: fails: f = fun x => if x = 0 then 1 else 0; a = 0 -/
#guard_msgs in
#test ∀ (f : Nat → Nat) (a : Nat), f (f a) = f a
/-- info: fails: xs = [0, -1] -/
#guard_msgs in
#test ∀ xs : List Int, xs.mergeSort = xs
/-- info: holds -/
#guard_msgs in
#test ∀ xs : Array Nat, (Id.run do let mut s := 0; for x in xs do {s := s + x}; return s) = xs.toList.sum
/-- info: holds -/
#guard_msgs in
#test ∀ n : Nat, (Id.run do let mut s := 0; for i in [0:n] do {s := s + i}; return s) = n * (n - 1) / 2
/-- info: holds -/
#guard_msgs in
#test ∀ n : Nat, (Id.run do let mut s := 0; for i in 0...n do {s := s + i}; return s) = n * (n - 1) / 2
/-- info: holds -/
#guard_msgs in
#test ∀ n : Nat, (Id.run do let mut s := 0; while s < n do {s := s + 1}; return s) = n
/-- info: fails: s = "a"; t = "A" -/
#guard_msgs in
#test ∀ s t : String, s ++ t = t ++ s
/-- info: holds -/
#guard_msgs in
#test ∀ s : String, s.toUpper.length = s.length
/-- info: fails: s = " " -/
#guard_msgs in
#test ∀ s : String, s.all Char.isAlpha
/-- info: fails: s = " " -/
#guard_msgs in
#test ∀ s : String, (s.splitOn " ").length = 1
/-- info: fails: x = 255 -/
#guard_msgs in
#test ∀ x : UInt8, x ≤ x + 1
/-- info: fails: n = 2; v = ⟨#[1, 0], by decide⟩; i = 0 -/
#guard_msgs in
#test ∀ (n : Nat) (v : Vector Int n) (i : Fin n), v.reverse[i] = v[i]
/-- info: fails: x = ⟨3, by decide⟩ -/
#guard_msgs in
#test ∀ x : { n : Nat // n % 2 = 1 }, x.1 < 3
/-- info: fails: p = False; q = True -/
#guard_msgs in
#test ∀ p q : Prop, p ∨ q → p
/-- info: fails: n = 1 -/
#guard_msgs in
#test ∀ n : Nat, ∃ k, n = 2 * k
/-- info: may fail: n = 0 -/
#guard_msgs in
#test ∀ n : Nat, ∃ k, n + 100 < k

inductive Rose | node (label : Nat) (children : List Rose)
mutual
def Rose.size : Rose → Nat
  | .node _ children => 1 + sizes children
def sizes : List Rose → Nat
  | [] => 0
  | r :: rs => r.size + sizes rs
end
/-- info: fails: r = Rose.node 0 [Rose.node 0 [], Rose.node 0 []] -/
#guard_msgs in
#test ∀ r : Rose, r.size < 3

inductive Vec (α : Type) : Nat → Type
  | nil : Vec α 0
  | cons {n} : α → Vec α n → Vec α (n + 1)
def Vec.toList {α n} : Vec α n → List α
  | .nil => []
  | .cons x xs => x :: xs.toList
/-- info: holds -/
#guard_msgs in
#test ∀ n (v : Vec Bool n), v.toList.length = n

inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | one (x) : Sorted [x]
  | more {x y ys} : x ≤ y → Sorted (y :: ys) → Sorted (x :: y :: ys)
/-- info: holds -/
#guard_msgs in
#test ∀ xs, Sorted xs → xs.Pairwise (· ≤ ·)
/-- info: fails: xs = [0, 1] -/
#guard_msgs in
#test ∀ xs, Sorted xs → Sorted xs.reverse

inductive Tm | num (n : Nat) | plus (a b : Tm)
def Tm.value : Tm → Nat
  | .num n => n
  | .plus a b => a.value + b.value
inductive Big : Tm → Nat → Prop
  | num (n) : Big (.num n) n
  | plus {a b m n} : Big a m → Big b n → Big (.plus a b) (m + n)
/-- info: holds -/
#guard_msgs in
#test ∀ t n, Big t n → t.value = n
/-- info: holds -/
#guard_msgs in
#test ∀ t, Big t t.value

/-- info: [true, false, true] -/
#guard_msgs in
run_meta withLocalDeclD `α (.sort 1) fun α => do withLocalDeclD `xs (← mkAppM ``List #[α]) fun xs => do
  let some table ← (← Tester.new).table #[xs] | throwError "no table"
  let once ← mkAppM ``List.reverse #[xs]
  let same (a b : Expr) := return (← table.column a) == (← table.column b)
  let claim ← table.column (← mkEq (← mkAppM ``List.length #[xs]) (← mkAppM ``List.length #[once]))
  logInfo m!"{[← same xs (← mkAppM ``List.reverse #[once]), ← same xs once, claim.all (·.isTrue)]}"

-- Later Leans define `&&` in this way. Its second operand, which would use up the fuel, must not run.
noncomputable def both (a b : Bool) : Bool := Bool.rec false b a
def doubling : Nat → Nat → Nat
  | 0, n => n
  | k + 1, n => doubling k (doubling k n)
/-- info: holds -/
#guard_msgs in
#test ∀ n, both false (doubling 80 n == n) = false
