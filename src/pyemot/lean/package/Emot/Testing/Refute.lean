import Emot.Testing.Runner
/- The `#emot_refute` command: small inputs on which given code breaks a theorem about it. -/
namespace Emot
open Lean Meta Elab

/-- The first row, so one of the smallest, on which `call` fails the spec: each input and the output, as source. -/
def counterexample (p : Problem) (call : Expr) : SearchM (Option (Array String × Option String)) := do
  let code := (← getConstInfo call.getAppFn.constName!).value?.toArray
  let trial ← Trial.new p code
  let #[some program] ← trial.runner.compile #[call] | return none
  let some kinds ← samplers p.inputs | return none
  let texts := rowText kinds
  let failing := firstFew 20 ((firstFew 60 trial.rows).filter (trial.fails program))
  let failing := if failing.isEmpty then (trial.rows.find? (trial.fails program)).toArray else failing
  let some row := (failing.insertionSort fun a b => (toString (texts a)).length < (toString (texts b)).length)[0]? | return none
  return some (texts row, (← samplers #[p.result]).map (·[0]!.text (program row)))

/-- The theorem's binders up to its last input: the position among the inputs, or `none` for a hypothesis. -/
def argumentOrder (function theorem_ : Name) : MetaM (Array (Option Nat)) := do
  forallTelescope (← inline (← getConstInfo theorem_).type (pure <| · != function)) fun binders conclusion => do
    let some call ← callOf function (conjoin ((← binders.mapM inferType).push conclusion)) | return #[]
    let inputs ← call.getAppArgs.filterM fun a => return !(← isProof a)
    return (binders.map fun x => inputs.findIdx? (· == x)).popWhile (·.isNone)

structure RefutationRequest where
  theorem_ : String
  deriving FromJson

elab "#emot_refute " text:str : command => Command.liftTermElabM do
  let name ← declared (← request RefutationRequest text).theorem_
  let statement := (← getConstInfo name).type
  SearchM.start 0 do
    for function in statement.getUsedConstants do
      unless ← isOwn function do continue
      if (← getConstInfo function).type.getForallBody.isSort then continue
      let found ← withProblem function #[name] fun p call => do
        let some (values, output) ← counterexample p call | return false
        let names ← p.inputs.mapM fun x => return toString (← x.fvarId!.getUserName).eraseMacroScopes
        report [("theorem", toJson (toString name)), ("names", toJson names), ("values", toJson values),
          ("output", toJson output), ("order", toJson (← argumentOrder function name))]
        return true
      if found then break

end Emot
