import Emot.Core
/- A loop as the inference of invariants sees it, whether it was written with `for`, a fold or tail recursion. -/
namespace Emot.Loops
open Lean Meta

structure Limits where
  /-- Inputs on which the loop is run, and steps of each run. -/
  inputs := 120
  steps := 12
  /-- States near the reached ones: for each of those, and in all. -/
  neighbours := 8
  states := 1500
  guesses := 700
  /-- The most clauses in an invariant. -/
  clauses := 10
  /-- Variables at which a quantified clause is stated, the latest first. -/
  instances := 2
  /-- Loops of one goal that are tried, one at a time. -/
  loops := 2
  /-- Case splits on one path. -/
  splits := 8
  /-- Invariants that are tried for tail recursion. -/
  invariants := 2
  /-- For a tactic that is to close a goal, and for one that tries a whole step before its cases are split. -/
  heartbeats := 6000
  stepHeartbeats := 1500
  /-- Whether a fold counts as a loop. In what is left of a loop's proof, it belongs to the spec. -/
  folds := true
  deriving TypeName

def limits : SearchM Limits := limitsOf Limits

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

end Emot.Loops
