import Emot.Verdict.AutoBound
import Emot.Verdict.Holes

/-! The blank task: all that a submission is later held against, and its outline for the client. -/

open Lean Meta

namespace Emot.Verdict

structure GoalFacts extends Named where
  /-- The other goals that its statement rests on, directly or not. -/
  mentions : Array String
  /-- Those, and the ones that the given part of its body rests on. -/
  uses : Array String
  deriving ToJson

structure HoleFacts where
  declaration : String
  line : Nat
  (isProof isIdle : Bool)
  specifiedBy : Array String
  deriving ToJson

/-- The reply to a client that asks about a task. -/
structure Outline where
  declarations : Array GoalFacts
  holes : Array HoleFacts
  autoBound : Array AutoBound
  testRanges : Array (Nat × Nat)
  deriving ToJson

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
  outline : Outline

def Goal.title (goal : Goal) : String := titleAt goal.name goal.line

def goalOf? (goals : Array Goal) (name : Name) : Option Goal := goals.find? (·.members.contains name)

/-- The name by which the client knows a constant. -/
def titleOf (goals : Array Goal) (name : Name) : String :=
  ((goalOf? goals name).map (·.title)).getD (plainName name)

def goalFacts (goals : Array Goal) (goal : Goal) : UsesM GoalFacts := do
  let goalsAmong (roots : Array Name) : UsesM (Array String) := do
    let found ← reachable roots
    return (goals.filter fun other => other.name != goal.name && other.members.any found.contains).map (·.title)
  return { name := goal.title, line := goal.line, uses := ← goalsAmong goal.members,
           mentions := ← goalsAmong (← getConstInfo goal.name).type.getUsedConstants }

def holeFacts (goals : Array Goal) (hole : Hole) : HoleFacts :=
  { declaration := titleOf goals hole.goal, line := hole.line, isProof := hole.isProof, isIdle := hole.isIdle,
    specifiedBy := distinct (hole.specifiedBy.map (titleOf goals)) }

/-- The axioms that a goal's type and the given part of its code cannot do without. -/
def excusedFor (meanings : Array Meaning) (goal : Goal) : UsesM (Array Name) := do
  let supplied := (meanings.filter (goal.members.contains ·.name)).flatMap (·.content.toArray)
  let used := (#[(← getConstInfo goal.name).type] ++ supplied).flatMap (·.getUsedConstants)
  let axioms ← axiomsOfAll (used.filter fun name => name != ``lcProof && !goal.members.contains name)
  return axioms.filter (!inexcusableAxioms.contains ·)

/-- The steps that another task has too. The last that starts before they differ could have been read otherwise. -/
def Blank.stepsShared (blank : Blank) (source : Source) : Array Step :=
  let limit := blank.source.firstDifference source
  (blank.steps.filter (·.start < limit)).pop

/-- What the `earlier` tasks have in common with this one is not read again. -/
def readBlank (source : Source) (trusted : Bool) (earlier : List Blank) : M Blank := do
  let shared := (earlier.filter (·.trusted == trusted)).map (·.stepsShared source)
  let longest := shared.foldl (fun best steps => if steps.size > best.size then steps else best) #[]
  let (steps, final) ← readSteps source trusted longest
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
    let testRanges := final.tests.filterMap fun test =>
      return ((← test.command.getPos?).byteIdx, (← test.command.getTailPos?).byteIdx)
    let outline : Outline := { declarations := ← goals.mapM (goalFacts goals), holes := holes.map (holeFacts goals),
                               autoBound, testRanges }
    let pending ← (safe.map (·.name)).filterM restsOnSorry
    return { source, trusted, steps, final, meanings, goals, holes, pending, excused, outline }
  inspect final.cursor (analyse.run' {})

end Emot.Verdict
