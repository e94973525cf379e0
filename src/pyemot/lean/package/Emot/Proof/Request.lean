import Emot.Proof.Scripts
import Emot.Proof.Search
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
  deriving FromJson

def SearchRequest.config (asked : SearchRequest) : MetaM Config := do
  let avoid ← (asked.avoid.getD #[]).flatMapM fun name => do
    return #[name.toName] ++ (← resolveGlobalName name.toName).toArray.map (·.1)
  let config : Config := {
    milliseconds := some asked.milliseconds, avoid
    effort := if asked.effort == some "quick" then .quick else .thorough }
  return config.set { remembered := asked.scripts.getD #[] : Scripts }

/-- Report a proof of the goal if one is found, and admit the goal either way. -/
elab "emot_search " text:str : tactic => do
  let asked ← request SearchRequest text
  let goal ← Tactic.getMainGoal
  goal.withContext do
    let (outcome, openGoals, tried) ← SearchM.startWith (← asked.config) do
      let outcome ← searchProof goal
      leaveOpen [goal]
      return (outcome, ← (← read).openGoals.get, ← (← read).tried.get)
    let theorems ← outcome.proof.elim (pure #[]) (theoremsFor ·)
    let (shape, names) := (← attempt (shapeOf goal)).getD ("", #[])
    report [("hole", toJson asked.hole), ("proof", toJson (outcome.proof.map (·.text))),
      ("lemmas", toJson (theorems.map fun (name, text) => Json.mkObj [("name", name), ("text", text)])),
      ("open_goals", toJson (if outcome.proof.isSome then #[] else openGoals)),
      ("exhausted", toJson outcome.exhausted), ("tried", toJson tried),
      ("rules", toJson (outcome.proof.elim #[] (·.rules))), ("shape", toJson shape), ("names", toJson names)]
  goal.admit

end Emot
