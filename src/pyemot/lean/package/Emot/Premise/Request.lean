module
public meta import Emot.Premise.Select
public meta import Emot.Test.Tester
/- The tactic through which Python asks which theorems to show a model. -/
public meta section
namespace Emot.Premise
open Lean Meta Elab

/-- Report so many of the theorems that bear on the goal, each with its signature, and admit the goal. -/
elab "emot_premises " text:str : tactic => Tactic.withMainContext do
  let (most, goal) := (← request Nat text, ← Tactic.getMainGoal)
  let names ← SearchM.startWith {} (select (← Testing.wholeGoal goal) most true)
  let premises ← names.mapM fun name =>
    return (toString (← unresolveNameGlobal name), (← PrettyPrinter.ppSignature name).fmt.pretty)
  report [("target", toJson (← ppGoal goal).pretty), ("premises", toJson premises)]
  goal.admit

end Emot.Premise
