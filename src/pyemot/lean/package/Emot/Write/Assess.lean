module
public meta import Emot.Write.Weakness
/- The `#emot_assess` command: what a proof does not say of finished code, namely its cost and what else would do. -/
public meta section
namespace Emot
open Lean Meta Elab

structure Assessment where
  function : String
  power : Option Nat
  steps : Array Nat
  weakness : Option Weakness
  deriving ToJson

/-- One of the functions that were `written`, under the name that the user knows. -/
def assess (name : String) (function : Name) (written : Array Name) : SearchM Assessment := do
  withProblem function (← theoremsAbout function) fun p call => do
    let cost ← costOf call.getAppArgs call
    return ⟨name, cost.power, cost.steps, ← if (← typeOf p.result).isSort then pure none else weaknessOf p call written⟩

structure AssessmentRequest where
  functions : Array String
  deriving FromJson

elab "#emot_assess " text:str : command => Command.liftTermElabM do
  let asked ← request AssessmentRequest text
  let functions ← asked.functions.mapM (declared ·)
  for name in asked.functions, function in functions do
    report [("assessment", toJson (← SearchM.startWith {} (assess name function functions)))]

end Emot
