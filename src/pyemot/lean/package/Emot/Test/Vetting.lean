module
public meta import Emot.Core.Source
public meta import Emot.Test.Ambiguity
public meta import Emot.Test.Contract
public meta import Emot.Test.Hunt
/- Tests a specification against examples, against changes to their outputs, and for inputs that it cannot meet. -/
public meta section
namespace Emot.Testing
open Lean Meta Elab

/-- How many outputs are tried for an example with one change, and with two numbers changed at once. -/
private def mostMutants := 24
private def mostTrades := 2000

/-- How a specification fares on one example. -/
structure Vetted where
  /-- `accepted`, `excluded` by the precondition, `rejected`, `doubted` after sampling, `untestable` or `unread`. -/
  outcome : String
  /-- Changed outputs that gave an answer. -/
  mutants : Nat := 0
  /-- Those that it accepts. -/
  survivors : Array String := #[]
  deriving ToJson

/-- `value` with two of its numbers changed at once, as when one makes up for the other. Each moves a step, or
becomes zero or one of the `known` numbers. -/
def tradesOf (tester : Tester) (type : Expr) (value : Val) (known : Array Val) :
    MetaM (Array Val) := do
  let shape ← tester.shapeOf type
  let all := (← tester.shapes.get).all
  let parts := partsOf all shape value
  if parts.any (all[·.1]!.constrained) then return #[]
  let known := known.filterMap fun | .num n => some n | _ => none
  let places := parts.filterMap fun (id, old, path) => do
    let .num n := old | none
    let fits (m : Int) := match all[id]!.form with
      | .int => true
      | .nat bound => 0 ≤ m && bound.all (m < ·)
      | _ => false
    some (path, (#[n - 1, n + 1, 0] ++ known).filter fun m => m != n && fits m)
  let mut found := #[]
  for (here, firsts) in places, i in Array.range places.size do
    for (there, seconds) in places.extract (i + 1) do
      for first in firsts do
        if found.size ≥ mostTrades then return found
        found := found ++ seconds.map fun second => (value.replace here (.num first)).replace there (.num second)
  return found

/-- `covered` is a closed proposition, and `accepts` a closed predicate on results. -/
def vetExample (tester : Tester) (covered accepts expected : Expr) : MetaM Vetted :=
  orElse { outcome := "untestable" } do
    for (p, outcome) in [(covered, "excluded"), (accepts.beta #[expected], "rejected")] do
      match ← tester.test (mkAnd (mkConst ``True) p) with
      | .fails found => return { outcome := if found.certain then outcome else "doubted" }
      | .untestable => return { outcome := "untestable" }
      | .holds _ => pure ()
    let type ← inferType expected
    let shape ← tester.shapeOf type
    let value := (← tester.program #[] expected) #[]
    let judge ← withLocalDeclD `result type fun result => tester.program #[result] (accepts.beta #[result])
    let judged (outputs : Array Val) := (outputs.map fun v => (v, judge #[v])).filter (·.2.isKnown)
    let mut answers := judged (firstFew mostMutants (neighbours (← tester.shapes.get).all shape (2 * mostMutants) value))
    unless answers.any (·.2.isTrue) do
      let trades ← tradesOf tester type value (← literalsOf accepts)
      answers := answers ++ ((judged trades).find? (·.2.isTrue)).toArray
    let survivors ← (answers.filter (·.2.isTrue)).mapM fun (v, _) => do
      return (← tester.quote type v).text
    return { outcome := "accepted", mutants := answers.size, survivors }

/-- What tests say of the `theorems` as a specification of `function`. `examples` are closed propositions. -/
def vet (function : Name) (theorems : Array Name) (examples : Array Expr) :
    MetaM (List (String × Json)) := do
  forallTelescope (← atSmallLevels (← getConstInfo function).type) fun inputs type => do
    let read ← theorems.mapM fun name => do clause? function inputs (← getConstInfo name).type
    let unread := ("unread", toJson (((theorems.zip read).filter (·.2.isNone)).map (·.1.toString)))
    let clauses := read.filterMap id
    let some first := clauses[0]? | return [unread]
    let required := (clauses.extract 1).foldl (mkOr · ·.pre) first.pre
    let carried ← (← inputs.filterM (isProof ·)).mapM inferType
    let accepts ← withLocalDeclD `result type fun result =>
      mkLambdaFVars #[result] (conjoin (clauses.map (·.post.beta #[result])))
    let tester ← Tester.new
    let vetted ← examples.mapM fun p => do
      let some (arguments, expected) := example? function inputs.size p | return ({ outcome := "unread" } : Vetted)
      let here (e : Expr) := e.replaceFVars inputs arguments
      vetExample tester (here (conjoin (carried.push required))) (here accepts) expected
    let solvable ← mkForallFVars inputs (← mkArrow required (← mkAppM ``Exists #[accepts]))
    let impossible ← match ← tester.test solvable 400 with
      | .fails found => if found.certain then orElse none (some <$> tester.describe found) else pure none
      | _ => pure none
    let meeting ← meet tester inputs #[required] accepts
    return [unread, ("examples", toJson vetted), ("impossible", toJson impossible), ("tried", toJson meeting.tried),
      ("unmet", toJson meeting.unmet), ("open", toJson (← twoOutputs tester inputs #[required] accepts))]

structure VettingRequest where
  function : String
  theorems : Array String
  /-- Definitions whose values are the examples. -/
  examples : Array String
  deriving FromJson

/-- Reports what tests say of a specification in the file. -/
elab "#emot_vet " text:str : command => Command.liftTermElabM do
  let asked ← request VettingRequest text
  withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let examples ← asked.examples.mapM fun name => return (← getConstInfo (← declared name)).value!
    report (← vet (← declared asked.function) (← asked.theorems.mapM (declared ·)) examples)

end Emot.Testing
