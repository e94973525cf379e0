import Emot.Prove.Search
/- Proof search for code whose writer knows how a proof of it may go. -/
namespace Emot
open Lean Meta

structure PlanLimits where
  /-- For one plan. -/
  heartbeats := 25000
  deriving TypeName

/-- The first of the plans that closes the goal, or else a search after `opening`, if that applies. -/
def searchPlanned (goal : MVarId) (plans : Array String) (opening : String) : SearchM SearchResult := do
  let heartbeats := (← limitsOf PlanLimits).heartbeats
  let intros := if (← instantiateMVars (← goal.getType)).isForall then "intros" else ""
  let planned ← withShare 2 3 <| avoiding (← read).config.avoid <|
    (plans.map fun plan => lines #[intros, plan]).findM? (closes goal · heartbeats)
  if let some text := planned then return { proof := some (← minimise goal { text }) }
  match ← runText goal opening with
  | some [] => return { proof := some { text := opening } }
  | some [rest] =>
    -- The lemmas that the opening names have done their work, and would only distract.
    let env ← getEnv
    let named ← (words opening).flatMapM fun word => return (← resolveGlobalName word.toName).toArray.map (·.1)
    let spent := named.filter fun name => inProject env name && env.find? name matches some (.thmInfo _)
    let outcome ← avoiding spent (rest.withContext (searchProof rest))
    return { outcome with proof := outcome.proof.map fun proof => { proof with text := lines #[opening, proof.text] } }
  | _ => searchProof goal

end Emot
