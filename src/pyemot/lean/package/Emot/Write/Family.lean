module
public meta import Emot.Test.Tester
public meta import Emot.Write.Pieces
/-
What a family is. It proposes programs of one pattern, filled with pieces of the spec. It may
propose many wrong ones: tests discard those, and a proof has the last word.
-/
public meta section
namespace Emot
open Lean Meta

/-- Families go stage by stage. -/
inductive Stage
  /-- Reads the answer off the spec. -/
  | reading
  /-- Guesses that the spec is of a known pattern. -/
  | pattern
  /-- The broadest guesses. -/
  | fallback
  deriving BEq

/-- Programs that pass a problem's tests. -/
abbrev Solver := Problem → SearchM (Array Expr)

/-- What a family may call on. -/
structure Means where
  /-- The spec's pieces, which are collected when they are first asked for. -/
  pieces : SearchM Pieces
  /-- For a part of the problem. -/
  solve : Solver
  tester : Testing.Tester

/-- Its doc comment describes it to the memory. -/
structure Family where
  /-- As reports and the memory know it. -/
  name : String
  stage : Stage
  /-- Within a stage, the highest goes first. -/
  priority : Nat
  /-- Whether it is tried again on the parts that it poses. -/
  nests := true
  propose : Problem → Means → SearchM (Array Expr)

initialize families : Registry ← Registry.new `emot_family "a pattern of programs" ``Family

/-- Apply a library function to every combination of arguments that it accepts. -/
def applyAll (name : Name) (choices : List (Array Expr)) : MetaM (Array Expr) := do
  let combinations := choices.foldl (init := #[#[]]) fun (rows : Array (Array Expr)) options =>
    rows.flatMap fun row => options.map row.push
  let some sample := combinations[0]? | return #[]
  let some applied ← app? name sample | return #[]
  let head := mkAppN applied.getAppFn (applied.getAppArgs.extract 0 (applied.getAppNumArgs - sample.size))
  return combinations.map (mkAppN head)

def lambda (name : Name) (type : Expr) (body : Expr → MetaM Expr) : MetaM Expr :=
  withLocalDeclD name type fun x => do mkLambdaFVars #[x] (← body x)

def elementOf (list : Expr) : MetaM Expr := return (← typeOf list).appArg!

/-- Inputs as lists, alone and joined, then the spec's other lists. -/
def sources (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let supplied ← p.inputs.filterMapM (asList? ·)
  let joined ← if let #[a, b] := supplied then app? ``HAppend.hAppend #[a, b] else pure none
  return firstFew (← Guess.options).several (distinct (supplied ++ joined.toArray ++ (← pieces.lists)))

/-- What each of the spec's first few conditions keeps of a list. -/
def selections (pieces : Pieces) (list : Expr) : SearchM (Array Expr) := do
  let limits ← Guess.options
  let tests ← pieces.tests (← elementOf list) limits.many
  applyAll ``List.filter [firstFew limits.several tests, #[list]]

/-- `p` without what it says of `x`, so no stronger than `p`. -/
partial def forget (x p : Expr) : MetaM Expr := do
  unless has p x do return p
  if let some (a, b) := p.and? then return mkAnd (← forget x a) (← forget x b)
  if let some (a, b) := p.app2? ``Or then return mkOr (← forget x a) (← forget x b)
  let .forallE name type body _ := p | return mkConst ``True
  if has type x then return mkConst ``True
  withLocalDeclD name type fun y => do mkForallFVars #[y] (← forget x (body.instantiate1 y))

end Emot
