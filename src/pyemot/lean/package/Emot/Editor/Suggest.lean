module
public meta import Emot.Editor.Inline
public meta import Emot.Test.Refute
/- The `emot?` tactic, with whatever rules are imported. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab Tactic

/-- The percentage of what `maxHeartbeats` leaves that search may spend. The rest is for checking what it writes. -/
def editorShare := 75

def editorConfig : CoreM Config := do
  let context ← read
  let left := context.maxHeartbeats - ((← IO.getNumHeartbeats) - context.initHeartbeats)
  return { heartbeats := if context.maxHeartbeats == 0 then none else some (left * editorShare / 100 / heartbeatUnit) }

/-- Run `x` where it may declare lemmas, though a theorem is being elaborated beside others, and then forget them. -/
def aside {α} (x : TermElabM α) : TermElabM α := do
  let saved ← Term.saveState
  try modifyEnv (·.unlockAsync); withEnableInfoTree false x
  finally saved.restore; resetCache

/-- A counterexample, if the tests that every guess gets show one. -/
def counterexampleTo (goal : MVarId) : TermElabM (Option Testing.Refutation) := aside do
  let locals ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let statement ← instantiateMVars (← mkForallFVars locals (← goal.getType))
  let outcome ← attempt do (← Testing.Tester.new).test statement
  if outcome.any (·.refuted) then withLCtx {} {} (Testing.refute statement) else return none

/-- The theorems of this file whose proofs ended in an error, such as that the statement is false. -/
def failedTheorems : MetaM (Array Name) := do
  let env ← getEnv
  return ((← projectFacts).map (·.name)).filter fun name =>
    !isImported env name && ((env.find? name).bind (·.value? (allowOpaque := true))).any (·.hasSyntheticSorry)

/-- Offer `block` in the place of `token`, indented for it. -/
def suggest (token : Syntax) (block : String) (header := "Try this:") : TacticM Unit := do
  let file ← getFileMap
  let range := token.getRange?.getD default
  let (start, stop) := (file.toPosition range.start, file.toPosition range.stop)
  let line := ((file.source.splitOn "\n").getD (start.line - 1) "").toList
  let part (chars : List Char) := chars.foldl String.push ""
  let block := if (← getGoals).length > 1 && block.contains '\n' then s!"· {indented block}" else block
  let text := laidOut block (part (line.take start.column)) (part (line.drop stop.column))
  let space := if text.startsWith "\n" then 1 else 0
  let span := Syntax.ofRange { range with start := ⟨range.start.byteIdx - space⟩ }
  TryThis.addSuggestion token { suggestion := .string text } (origSpan? := some span) (header := header)

/--
`emot?` searches for a proof and offers it as a "Try this", or shows a counterexample. The proof that it
writes needs no import. It spends at most what `maxHeartbeats` allows.
-/
elab token:"emot?" : tactic => withMainContext do
  let goal ← getMainGoal
  unless ← isProp (← goal.getType) do throwError "`emot?` proves propositions, and this goal asks for data."
  let refutation ← counterexampleTo goal
  if let some found := refutation.filter (·.proof.isSome) then throwError found.message
  let config ← editorConfig
  let result ← aside (SearchM.startWith { config with avoid := ← failedTheorems } (searchProof goal))
  withCurrHeartbeats do
    let some proof := result.proof
      | let why := if result.exhausted then "No proof was found." else "No proof was found within `maxHeartbeats`."
        let goals := if result.left.isEmpty then "" else s!"Left to prove:\n{"\n\n".intercalate result.left.toList}"
        throwError lines #[why, (refutation.filter (!·.sampled)).elim "" (·.message), goals]
    match ← withEnableInfoTree false <| (← inlinings proof config.width).findM? (compilesHere goal · config.proofHeartbeats) with
    | some block =>
      suggest token block
      let tactics ← (← parseBlock block).getDM failure
      withEnableInfoTree false <| Term.withoutTacticIncrementality true <| focusAndDone (tactics.forM (evalTactic ·))
    | none =>
      let theorems := "\n\n".intercalate ((← theoremsFor proof config.width).map (·.2)).toList
      suggest token (← proof.script.text config.width) s!"Put this above the declaration:\n\n{theorems}\n\nThen try this:"
      admitGoal goal

end Emot.Prove
