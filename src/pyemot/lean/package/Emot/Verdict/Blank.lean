import Emot.Verdict.AutoBound
import Emot.Verdict.Specified

/-! The blank task: which declaration each hole belongs to, and what Lean takes it for. -/

open Lean Meta

namespace Emot.Verdict

/-- A declaration that has a hole. -/
structure Goal where
  name : Name
  line : Nat
  /-- Its constants: itself, its `where` helpers, and what Lean made for them. -/
  members : Array Name
  deriving Inhabited

structure Hole where
  goal : Name
  line : Nat
  isProof : Bool
  /-- The declarations that constrain it, if it is for data. -/
  specifiedBy : Array Name := #[]
  deriving Inhabited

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

def Goal.title (goal : Goal) : String := if isExample goal.name then s!"example@{goal.line}" else s!"{userName goal.name}"

def goalOf? (goals : Array Goal) (name : Name) : Option Goal := goals.find? (·.members.contains name)

/-- The name by which the client knows a constant. -/
def titleOf (goals : Array Goal) (name : Name) : String := ((goalOf? goals name).map (·.title)).getD s!"{userName name}"

/-- Which hole a `sorry` is, by the position in its label. -/
def Source.holeFinder (source : Source) : Expr → Option Nat :=
  let map := FileMap.ofString source.text
  let holes := source.holes
  fun term => do
    let position := (map.ofPosition (← (← isLabeledSorry? term).module?).range.pos).byteIdx
    holes.findIdx? (·.holds position (position + 1))

/-- The outermost declaration around a hole. -/
def goalAt (map : FileMap) (steps : Array Step) (span : Span) : MetaM (Option Goal) := do
  let some step := (steps.filter (·.start ≤ span.start)).back? | return none
  let written ← step.declares.filterM fun name => do isWritten (← getConstInfo name)
  let around ← written.filterMapM fun name => do
    let some ranges ← findDeclarationRanges? name | return none
    let start := (map.ofPosition ranges.range.pos).byteIdx
    unless start ≤ span.start && span.stop ≤ (map.ofPosition ranges.range.endPos).byteIdx do return none
    return some (start, name, ranges.selectionRange.pos.line)
  let outermost := around.qsort fun (i, a, _) (j, b, _) => i < j || i == j && a.getNumParts < b.getNumParts
  let some (_, name, line) := outermost[0]? | return none
  let mut others : Array Name := #[]
  for other in written do
    -- In a mutual block, `f.g` can be a declaration of its own.
    let ranges ← findDeclarationRanges? other
    let last := ((← findDeclarationRanges? name).map (·.range.endPos)).getD default
    if ranges.any fun ranges => last.lt ranges.range.pos then others := others.push other
  let under (parent child : Name) := (userName parent).isPrefixOf (userName child)
  let members := step.declares.filter fun member =>
    member == name || under name member && !others.any fun other => under name other && under other member
  return some { name, line, members }

/-- One place where a hole stands in an elaborated term. -/
structure Occurrence where
  hole : Nat
  holder : Name
  isProof : Bool
  /-- Whether its own type, or the proof around it, says all that matters about it. -/
  isTyped : Bool

def occurrencesIn (holeOf : Expr → Option Nat) (holder : Name) (value : Expr) : MetaM (Array Occurrence) := do
  let record (inProof : Bool) (term : Expr) : StateRefT (Array Occurrence) MetaM Bool := do
    let some hole := holeOf term | return term.hasSorry
    let occurrence : Occurrence :=
      { hole, holder, isProof := ← isProof term, isTyped := ← pure inProof <||> isSpecification (← inferType term) }
    modify (·.push occurrence)
    return true
  let search : StateRefT (Array Occurrence) MetaM Unit := forEachExpr' value fun term => do
    unless term.hasSorry do return false
    unless ← isProof term do return ← record false term
    forEachExpr' term (record true)
    return false
  return (← search.run #[]).2

/-- What is left to prove. A theorem whose proof stands while the holes are blank holds of any filling. -/
def claimsOf (steps : Array Step) : MetaM (Array Claim) := do
  let env ← getEnv
  let unfinished := steps.filter fun step => step.waits || hasPlaceholder step.command
  (unfinished.flatMap (·.declares)).flatMapM fun name => do
    let info ← getConstInfo name
    if env.isProjectionFn name || (valueOf? info).isNone || !(← isWritten info) then return #[]
    if ← isProp info.type then return #[{ source := name, statement := info.type }]
    let .defnInfo definition := info | return #[]
    fieldClaims name (bodyOf env definition)

def holesOf (source : Source) (steps : Array Step) (owners : Array Goal) : UsesM (Array Hole) := do
  let holeOf := source.holeFinder
  let map := FileMap.ofString source.text
  let occurrences ← (distinct (owners.flatMap (·.members))).flatMapM fun name => do
    let some value := valueOf? (← getConstInfo name) | return #[]
    occurrencesIn holeOf name value
  let data := occurrences.filter fun occurrence => !occurrence.isProof && !occurrence.isTyped
  let claims ← if data.isEmpty then pure #[] else claimsOf steps
  let predicates ← (distinct (data.map (·.holder))).filterM fun name => do
    let info ← getConstInfo name
    isWritten info <&&> isPredicate info.type
  let loose := nameSet (← predicates.filterM (isLoose claims))
  let concluded ← claims.mapM fun claim => return (claim.source, (← concludesAbout loose claim).filterMap holeOf)
  (Array.range owners.size).mapM fun index => do
    let goal := owners[index]!.name
    let some span := source.holes[index]? | return default
    let line := (map.toPosition ⟨span.start⟩).line
    let own := occurrences.filter (·.hole == index)
    let inProof ← isProp (← getConstInfo goal).type
    if (if own.isEmpty then inProof || span.kind == "proof" else own.all (·.isProof)) then
      return { goal, line, isProof := true }
    let byType := if !own.isEmpty && own.all (·.isTyped) then #[goal] else #[]
    let mut byClaims := (concluded.filter (·.2.contains index)).map (·.1)
    for predicate in predicates do
      if !loose.contains predicate && own.any (·.holder == predicate) then
        -- A predicate is also pinned down by being assumed, as in `check x = true → Good x`.
        let assuming ← claims.filterM fun claim => do
          let reached := (← (reach loose [] claim.statement).run {}).2.sorries
          return (reached.filterMap holeOf).contains index
        byClaims := assuming.map (·.source)
    return { goal, line, isProof := false, specifiedBy := distinct (byType ++ byClaims) }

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
  let env ← getEnv
  let given := (meanings.filter (goal.members.contains ·.name)).flatMap (·.content.toArray)
  let used := (#[(← getConstInfo goal.name).type] ++ given).flatMap (·.getUsedConstants)
  let axioms ← axiomsOfAll (used.filter fun name => name != ``lcProof && env.contains name && !goal.members.contains name)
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
    let autoBound ← steps.flatMapM fun step => do
      let infos ← (← step.declares.mapM (getConstInfo ·)).filterM (isWritten ·)
      return autoBoundIn map step (infos.qsort fun a b => a.name.getNumParts < b.name.getNumParts)
    let tests := final.tests.filterMap fun test =>
      return ((← test.command.getPos?).byteIdx, (← test.command.getTailPos?).byteIdx)
    let outline := [("declarations", toJson (← goals.mapM (goalFacts goals))), ("autoBound", toJson autoBound),
      ("holes", toJson (holes.map (holeFacts goals))), ("testRanges", toJson tests)]
    let pending ← (safe.map (·.name)).filterM restsOnSorry
    return { source, trusted, steps, final, meanings, goals, holes, pending, excused, outline }
  inspect final.cursor (analyse.run' {})

end Emot.Verdict
