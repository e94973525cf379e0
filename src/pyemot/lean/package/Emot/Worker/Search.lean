import Emot.Premise.Habits
import Emot.Prove.Rules.Recall
import Emot.Prove.Search
import Emot.Verdict.Guard
/- The `emot_search` tactic, through which Python asks for a proof. -/
namespace Emot.Prove
open Lean Meta Elab

structure SearchRequest where
  hole : Nat
  milliseconds : Nat
  /-- `"quick"`, or else thorough. -/
  effort : Option String
  /-- Full names of theorems. -/
  avoid : Option (Array String)
  scripts : Option (Array KeptScript)
  lemmas : Option (Array String)
  plans : Option (Array String)
  opening : Option String
  /-- Whether to learn from the project's proofs. -/
  learn : Option Bool
  habits : Option (Array Premise.KeptHabit)
  deriving FromJson

def SearchRequest.config (asked : SearchRequest) : MetaM Config := do
  let avoid ← (asked.avoid.getD #[]).flatMapM fun name => do
    -- Where `T.fact` is not declared yet, Lean reads it as a field of `T`.
    return #[name.toName] ++ ((← resolveGlobalName name.toName).filter (·.2.isEmpty)).toArray.map (·.1)
  let env ← getEnv
  let suggested : Suggested := {
    plans := asked.plans.getD #[], scripts := asked.scripts.getD #[], lemmas := asked.lemmas.getD #[]
    admits := fun stx => (Verdict.syntaxProblem { env } (fun _ => true) stx).isNone }
  let config : Config := { milliseconds := some asked.milliseconds, avoid, quick := asked.effort == some "quick" }
  let remembered ← Premise.Remembered.new (asked.habits.getD #[])
  return ((config.set suggested).set remembered).set { learns := asked.learn != some false : Prove.Options }

/-- The writer's plans are for the goal as it stands, and so come before its opening. -/
def SearchRequest.search (asked : SearchRequest) (goal : MVarId) : SearchM SearchResult := do
  let some opening ← (asked.opening.filter (· != "")).bindM (parseBlock ·) | searchProof goal
  let configured {α} (change : Config → Config) (x : SearchM α) := withReader (fun c => { c with config := change c.config }) x
  let suggested ← limitsOf Suggested
  unless suggested.plans.isEmpty do
    let planned ← configured (·.set { ← limits with only := #[followPlan.name] }) (withShare 2 3 (searchProof goal))
    if planned.proof.isSome then return planned
  configured (·.set { suggested with plans := #[] }) (searchAfter goal opening)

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
    let config ← asked.config
    let ({ proof, exhausted, left }, tried) ← SearchM.startWith config do
      return (← asked.search goal, ← (← read).tried.get)
    let theorems ← proof.elim (pure #[]) (theoremsFor · config.width)
    let (shape, names) := (← attempt (shapeOf goal)).getD ("", #[])
    let kept ← proof.elim (pure #[]) (toKeep goal · config.width)
    let (helped, idle) ← (config.get Premise.Remembered).judged (proof.elim #[] (·.script.tactics.map (·.raw)))
    report [("helped", toJson (helped.map (·.text))), ("idle", toJson (idle.map (·.text))),
      ("hole", toJson asked.hole), ("proof", toJson (← proof.mapM (·.script.text config.width))),
      ("lemmas", toJson (theorems.map fun (name, text) => Json.mkObj [("name", name), ("text", text)])),
      ("open_goals", toJson left), ("exhausted", toJson exhausted), ("tried", toJson tried), ("keep", toJson kept),
      ("rules", toJson (proof.elim #[] (·.rules))), ("shape", toJson shape), ("names", toJson names)]
  goal.admit

end Emot.Prove
