import Emot.Verdict.AutoBound
import Emot.Verdict.Holes

/-! The blank task: all that a submission is later held against, and its outline for the client. -/

open Lean Meta

namespace Emot.Verdict

structure Blank where
  source : Source
  trusted : Bool
  steps : Array Step
  final : Progress
  meanings : Array Meaning
  goals : Array Goal
  holes : Array Hole
  /-- The constants that rest on `sorry`. -/
  pending : Array Name
  /-- For each goal, the axioms that its statement needs. -/
  excused : NameMap (Array Name)
  /-- The reply to a client that asks about the task. -/
  outline : List (String × Json)

def Goal.title (goal : Goal) : String :=
  if isExample goal.name then s!"example@{goal.line}" else plainName goal.name

def goalOf? (goals : Array Goal) (name : Name) : Option Goal := goals.find? (·.members.contains name)

/-- The name by which the client knows a constant. -/
def titleOf (goals : Array Goal) (name : Name) : String :=
  ((goalOf? goals name).map (·.title)).getD (plainName name)

def goalFacts (goals : Array Goal) (goal : Goal) : UsesM Json := do
  let goalsAmong (roots : Array Name) : UsesM (Array String) := do
    let found ← reachable roots
    return (goals.filter fun other => other.name != goal.name && other.members.any found.contains).map (·.title)
  return Json.mkObj [("name", toJson goal.title), ("line", toJson goal.line),
    ("mentions", toJson (← goalsAmong (← getConstInfo goal.name).type.getUsedConstants)),
    ("uses", toJson (← goalsAmong goal.members))]

def holeFacts (goals : Array Goal) (hole : Hole) : Json :=
  Json.mkObj [("declaration", toJson (titleOf goals hole.goal)), ("line", toJson hole.line),
    ("isProof", toJson hole.isProof), ("specifiedBy", toJson (distinct (hole.specifiedBy.map (titleOf goals))))]

/-- The axioms that a goal's type and the given part of its code cannot do without. -/
def excusedFor (meanings : Array Meaning) (goal : Goal) : UsesM (Array Name) := do
  let supplied := (meanings.filter (goal.members.contains ·.name)).flatMap (·.content.toArray)
  let used := (#[(← getConstInfo goal.name).type] ++ supplied).flatMap (·.getUsedConstants)
  let axioms ← axiomsOfAll (used.filter fun name => name != ``lcProof && !goal.members.contains name)
  return axioms.filter (!inexcusableAxioms.contains ·)

def readBlank (source : Source) (trusted : Bool) : M Blank := do
  let (steps, final) ← readSteps source trusted
  let map := FileMap.ofString source.text
  let holeOf := source.holeFinder
  let owners ← source.holes.mapM fun span => do
    let line := (map.toPosition ⟨span.start⟩).line
    let some goal ← inspect final.cursor (goalAt map steps span)
      | refuse "task" s!"The hole on line {line} is not inside a definition or a theorem that can be checked."
    let isOwnHole (term : Expr) := (holeOf term).any (source.holes[·]? == some span)
    if (final.cursor.state.env.find? goal.name).any fun info => (info.type.find? isOwnHole).isSome then
      refuse "task" s!"The statement of `{goal.title}` has a hole, on line {line}. Only bodies and proofs may."
    return goal
  let goals := owners.foldl (init := #[]) fun (goals : Array Goal) goal =>
    if goals.any (·.name == goal.name) then goals else goals.push goal
  let analyse : UsesM Blank := do
    let meanings ← meanings
    let holes ← holesOf source steps owners
    let safe := (localConstants (← getEnv)).filter fun info => !info.isUnsafe && !info.isPartial
    let excused ← goals.foldlM (init := ({} : NameMap (Array Name))) fun all goal =>
      return all.insert goal.name (← excusedFor meanings goal)
    let autoBound ← steps.flatMapM fun step => autoBoundIn map step.before.cursor step.command step.declares
    let tests := final.tests.filterMap fun test =>
      return ((← test.command.getPos?).byteIdx, (← test.command.getTailPos?).byteIdx)
    let outline := [("declarations", toJson (← goals.mapM (goalFacts goals))), ("autoBound", toJson autoBound),
      ("holes", toJson (holes.map (holeFacts goals))), ("testRanges", toJson tests)]
    let pending ← (safe.map (·.name)).filterM restsOnSorry
    return { source, trusted, steps, final, meanings, goals, holes, pending, excused, outline }
  inspect final.cursor (analyse.run' {})

end Emot.Verdict
