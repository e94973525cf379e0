import Emot.Library.Lemmas
import Emot.Prove.Search
/- Tactics for tests of search. They use the rules that the test imports, and are bounded by heartbeats alone. -/
namespace EmotTest
open Lean Meta Elab Tactic Emot Prove

def searchHere (only : Array (TSyntax `str)) : TacticM SearchResult := withMainContext do
  let config : Emot.Config := { heartbeats := some (maxHeartbeats.get (← getOptions)) }
  SearchM.startWith (config.set { only := only.map (·.getString) : Prove.Options }) (searchProof (← getMainGoal))

/-- Declare the proof's theorems and run its text, as a user who pasted them would. -/
def paste (proof : Proof) : TacticM String := withCurrHeartbeats do
  let config : Emot.Config := {}
  let (theorems, text) := ((← theoremsFor proof config.width).map (·.2), ← proof.script.text config.width)
  for text in theorems do
    unless ← runCommand text config.proofHeartbeats do throwError "this does not compile:\n{text}"
  let some tactics ← parseBlock text | throwError "this cannot be read:\n{text}"
  focusAndDone (withoutRecover (tactics.forM (evalTactic ·)))
  return lines (theorems.push text)

def proveHere (only : Array (TSyntax `str)) : TacticM String := do
  let before ← IO.getNumHeartbeats
  let some proof := (← searchHere only).proof | throwError "no proof was found"
  IO.setNumHeartbeats before
  paste proof

/-- In an `example`: search, beginning with just the rules named if any are, and close the goal with what it writes. -/
elab "search_proves" only:str* : tactic => discard (proveHere only)

/-- The same, and print what was written, for `#guard_msgs`. -/
elab "search_proves?" only:str* : tactic => do logInfo (← proveHere only)

/-- Search finds nothing. The goal stays. -/
elab "search_fails" only:str* : tactic => do
  let before ← IO.getNumHeartbeats
  if (← searchHere only).proof.isSome then throwError "a proof was found"
  IO.setNumHeartbeats before

end EmotTest
