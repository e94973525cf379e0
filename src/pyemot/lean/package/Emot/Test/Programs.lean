import Emot.Test.Tester
/- Terms as plain functions of a row, for callers that build their own rows. A row has a slot for every variable. -/
namespace Emot.Testing
open Lean Meta

private unsafe def runPureImpl (m : Machine) (options : TestOptions) (code : Code) (row : Array Val) : Val :=
  unsafeBaseIO (m.run options code row)

/-- A run's result depends only on its code and its row. -/
@[implemented_by runPureImpl]
private opaque runPure (m : Machine) (options : TestOptions) (code : Code) (row : Array Val) : Val

/-- A term as a function of a row, which may lack variables at its end that the term does not use. -/
def Tester.program (tester : Tester) (variables : Array Expr) (e : Expr) : MetaM (Array Val → Val) := do
  let context ← variablesOf (variables.push e)
  let (marked, chosen) ← specialise (← atSmallLevels (← mkForallFVars context (mkApp dynamic e)))
  let bound ← context.filterM fun x => return !(← x.fvarId!.isLetVar)
  let kept := (bound.zip chosen).filterMap fun (x, choice) => if choice.isNone then some x else none
  let code ← forallTelescope marked fun xs body => withDefault do
    let scope := variables.map fun x => (kept.idxOf? x).elim dynamic (xs[·]!)
    tester.translator.term scope body.appArg!
  let machine ← tester.machine
  return fun row => runPure machine tester.options code (row ++ Array.replicate (variables.size - row.size) .unknown)

/-- Up to `wanted` different rows that meet the hypotheses. -/
def Tester.rows (tester : Tester) (variables hypotheses : Array Expr) (wanted : Nat) : MetaM (Array (Array Val)) := do
  let some table ← tester.table variables hypotheses wanted | return #[]
  let columns ← table.columns.get
  return (Array.range table.rows.size).map fun i => variables.map fun x => columns[x]?.elim .erased (·[i]!)

end Emot.Testing
