module
public meta import Emot.Core.Terms
/- A loop as the inference of invariants sees it, whether it was written with `for`, a fold or tail recursion. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- How far a `for` loop has come. -/
inductive Progress where
  /-- The first state variable is the part of this list that has been seen. -/
  | list (whole : Expr)
  /-- The first state variable counts up to this number. -/
  | range (stop : Expr)
  /-- Any of the state may say so. -/
  | unknown

/-- All terms are over the goal's variables and `state`. -/
structure Loop where
  state : Array Expr
  initial : Array Expr
  progress : Progress
  /-- The state after one more step as `some (tuple …)`, or `none` where the loop ends. -/
  next : Expr
  /-- The goal, if the loop were started from `state`. An invariant must imply it. -/
  claim : Expr
  /-- How the goal may read, if the loop ends with `state`. -/
  endings : Array Expr
  /-- For a `for` loop, the list of all values of its progress. -/
  places : Option Expr := none
  /-- Guesses that only its reader can make. -/
  hints : Array Expr := #[]

/-- The state without the variable that only tells a `for` loop's progress. -/
def Loop.offset (loop : Loop) : Nat := if loop.progress matches .unknown then 0 else 1

def hasFor (e : Expr) : Bool := (e.find? fun t => t.isConstOf ``forIn || t.isConstOf ``forIn').isSome

/-- Nested pairs that end in `()`. -/
def tuple (values : Array Expr) : MetaM Expr :=
  values.foldrM (fun value rest => mkAppM ``Prod.mk #[value, rest]) (mkConst ``Unit.unit)

end Emot.Guess
