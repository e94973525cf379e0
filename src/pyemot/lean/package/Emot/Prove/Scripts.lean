import Emot.Core
import Emot.Verdict.Guard
/- Remembered proofs, tried first on a goal of the same shape. -/
namespace Emot
open Lean Meta Elab

/-- An earlier proof, with `«#n»` for its goal's `n`-th name. -/
structure Script where
  shape : String
  text : String
  deriving FromJson

structure Scripts where
  remembered : Array Script := #[]
  /-- How many of one shape are tried. -/
  most := 3
  deriving TypeName

/-- The library constants that a goal rests on, which no renaming or reordering changes, and its own names. -/
def shapeOf (goal : MVarId) : MetaM (String × Array String) := goal.withContext do
  let locals ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let hypotheses ← locals.filterM (isProof ·)
  let all ← instantiateMVars (conjoin (#[← goal.getType] ++ (← hypotheses.mapM (inferType ·))))
  let bodies ← (← recursiveDefinitions all).mapM (unfolding ·)
  let env ← getEnv
  let used := (conjoin (bodies.push (← inline all))).getUsedConstants.filter (env.getModuleIdxFor? · |>.isSome)
  let names := (← (← ownDefinitions all).mapM (written ·)) ++
    (← (locals.filter (!hypotheses.contains ·) ++ hypotheses).mapM (nameOf ·))
  return (s!"{hash (used.qsort Name.lt)}-{names.size}", names)

/-- What is remembered may have come from anyone's export, so it must pass the verdict's parse guard. -/
def passesGuard (text : String) : SearchM Bool := do
  let tactic ← guarded (← read).config.termHeartbeats (parseTactics text)
  let env ← getEnv
  return tactic.any fun stx => (Verdict.syntaxProblem { env } (fun _ => true) stx).isNone

/-- Replay the proof of an earlier goal of the same shape. -/
@[emot_strategy] def replayScript : Strategy where
  name := "script"
  phase := .quick
  priority := 100
  run goal := do
    let scripts ← limitsOf Scripts
    if scripts.remembered.isEmpty then return none
    let (shape, names) ← shapeOf goal
    (firstFew scripts.most (scripts.remembered.filter (·.shape == shape))).findSomeM? fun script => do
      let text := (Array.range names.size).foldl (fun text i => text.replace s!"«#{i}»" names[i]!) script.text
      unless ← passesGuard text <&&> closes goal text (← read).config.proofHeartbeats do return none
      return some { text }

end Emot
