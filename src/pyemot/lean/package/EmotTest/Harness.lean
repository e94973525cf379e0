import Emot.Library.Lemmas
import Emot.Prove.Search
/- Tactics for tests of search. They use the strategies that the test imports, and are bounded by heartbeats alone. -/
namespace EmotTest
open Lean Meta Elab Tactic Emot

def searchHere (only : Array (TSyntax `str)) : TacticM SearchResult := withMainContext do
  let config : Emot.Config := { heartbeats := some (maxHeartbeats.get (← getOptions)) }
  SearchM.startWith config (searchProof (← getMainGoal) (only.map (·.getString)))

/-- Declare the proof's theorems and run its text, as a user who pasted them would. -/
def paste (proof : Proof) : TacticM String := withCurrHeartbeats do
  let theorems := (← theoremsFor proof).map (·.2)
  for text in theorems do
    unless ← runCommand text ({} : Emot.Config).proofHeartbeats do throwError "this does not compile:\n{text}"
  focusAndDone (withoutRecover (evalTactic (← parseTactics proof.text)))
  return lines (theorems.push proof.text)

def proveHere (only : Array (TSyntax `str)) : TacticM String := do
  let before ← IO.getNumHeartbeats
  let some proof := (← searchHere only).proof | throwError "no proof was found"
  IO.setNumHeartbeats before
  paste proof

/-- In an `example`: search, with just the strategies named if any are, and close the goal with what it writes. -/
elab "search_proves" only:str* : tactic => discard (proveHere only)

/-- The same, and print what was written, for `#guard_msgs`. -/
elab "search_proves?" only:str* : tactic => do logInfo (← proveHere only)

/-- Search finds nothing. The goal stays. -/
elab "search_fails" only:str* : tactic => do
  let before ← IO.getNumHeartbeats
  if let some proof := (← searchHere only).proof then throwError "a proof was found:\n{proof.text}"
  IO.setNumHeartbeats before

end EmotTest
