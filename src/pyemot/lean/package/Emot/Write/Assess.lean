import Emot.Write.Weakness
/- The `#emot_assess` command: what a proof does not say of finished code, namely its cost and what else would do. -/
namespace Emot
open Lean Meta Elab

structure Assessment where
  cost : Cost
  weakness : Option Weakness

/-- The spec is judged only if each theorem speaks of one call, since a second result for one call then says all. -/
def assess (function : Name) : SearchM Assessment := do
  let theorems ← theoremsAbout function
  withProblem function theorems fun problem call => do
    let p ← wholeProblem problem theorems call
    let isRead (name : Name) := do
      Option.isSome <$> statementAbout function name call.getAppArgs p.result
        <||> Option.isSome <$> conditionalClaim function name call.getAppArgs p.result
    let isOfOneCall := !restsOn (← getEnv) #[function, ``sorryAx] p.post && !(← typeOf p.result).isSort
    let isPlain ← pure isOfOneCall <&&> theorems.allM (isRead ·)
    let isGuarded := theorems.size > 1 || p.post != problem.post
    let weakness ← if isPlain then weaknessOf p call isGuarded else pure none
    return ⟨← costOf call.getAppArgs call, weakness⟩

structure AssessmentRequest where
  function : String
  deriving FromJson

elab "#emot_assess " text:str : command => Command.liftTermElabM do
  let asked ← request AssessmentRequest text
  let found ← SearchM.startWith {} (assess (← declared asked.function))
  report [("function", toJson asked.function), ("power", toJson found.cost.power),
    ("steps", toJson found.cost.steps), ("weakness", toJson found.weakness)]

end Emot
