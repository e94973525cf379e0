import Emot.Prove.Planned
import Emot.Prove.Recall
import Emot.Test.Tester
/- The `emot_search` tactic, through which Python asks for a proof. -/
namespace Emot
open Lean Meta Elab

structure SearchRequest where
  hole : Nat
  milliseconds : Nat
  /-- `"quick"`, or else thorough. -/
  effort : Option String
  /-- Full names of theorems. -/
  avoid : Option (Array String)
  scripts : Option (Array Script)
  lemmas : Option (Array String)
  plans : Option (Array String)
  opening : Option String
  deriving FromJson

def SearchRequest.config (asked : SearchRequest) : MetaM Config := do
  let avoid ← (asked.avoid.getD #[]).flatMapM fun name => do
    return #[name.toName] ++ (← resolveGlobalName name.toName).toArray.map (·.1)
  let config : Config := {
    milliseconds := some asked.milliseconds, avoid
    effort := if asked.effort == some "quick" then .quick else .thorough }
  return (config.set { remembered := asked.scripts.getD #[] : Scripts }).set { kept := asked.lemmas.getD #[] : Recall }

/--
With no `termination_by`, Lean runs `decreasing_by` on trial for each measure that it thinks of, and takes the first
that gets through. To admit every trial would choose a wrong one, so those that a test refutes fail.
-/
def tryMeasure (goal : MVarId) : TermElabM Unit := do
  if (← attempt do (← Testing.Tester.new).testGoal goal).any (·.refuted) then throwError "this does not decrease"
  goal.admit

/-- Report a proof of the goal if one is found, and admit the goal either way. -/
elab "emot_search " text:str : tactic => do
  let asked ← request SearchRequest text
  let goal ← Tactic.getMainGoal
  unless (← read).recover || (← readThe Term.Context).errToSorry do return ← tryMeasure goal
  goal.withContext do
    let (outcome, openGoals, tried) ← SearchM.startWith (← asked.config) do
      let outcome ← searchPlanned goal (asked.plans.getD #[]) (asked.opening.getD "")
      leaveOpen [goal]
      return (outcome, ← (← read).openGoals.get, ← (← read).tried.get)
    let theorems ← outcome.proof.elim (pure #[]) (theoremsFor ·)
    let (shape, names) := (← attempt (shapeOf goal)).getD ("", #[])
    let kept ← outcome.proof.elim (pure #[]) (toKeep goal ·)
    report [("hole", toJson asked.hole), ("proof", toJson (outcome.proof.map (·.text))),
      ("lemmas", toJson (theorems.map fun (name, text) => Json.mkObj [("name", name), ("text", text)])),
      ("open_goals", toJson (if outcome.proof.isSome then #[] else openGoals)),
      ("exhausted", toJson outcome.exhausted), ("tried", toJson tried), ("keep", toJson kept),
      ("rules", toJson (outcome.proof.elim #[] (·.rules))), ("shape", toJson shape), ("names", toJson names)]
  goal.admit

end Emot
