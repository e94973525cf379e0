import Emot.Verdict.Predicates
import Emot.Verdict.Reading
import Emot.Verdict.Truisms

/-! Which declaration each hole belongs to, what Lean takes it for, and what constrains it. -/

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
  /-- Whether Lean never came to it, as after a tactic that left no goal. -/
  isIdle : Bool
  /-- For data that is constrained: every declaration that has a claim about it. -/
  specifiedBy : Array Name := #[]
  deriving Inhabited

/-- Which hole a `sorry` is, by the position in its label. -/
def Source.holeFinder (source : Source) : Expr → Option Nat :=
  let map := FileMap.ofString source.text
  let holes := source.holes
  fun term => do
    let position := (map.ofPosition (← (← isLabeledSorry? term).module?).range.pos).byteIdx
    holes.findIdx? (·.holds position (position + 1))

def stepAt (steps : Array Step) (span : Span) : Option Step := (steps.filter (·.start ≤ span.start)).back?

/-- The outermost declaration around a hole. -/
def goalAt (map : FileMap) (steps : Array Step) (span : Span) : MetaM (Option Goal) := do
  let some step := stepAt steps span | return none
  let written ← step.declares.filterM fun name => do isWritten (← getConstInfo name)
  let placed ← written.filterMapM (placeOf map)
  let around := placed.filter fun place => place.start ≤ span.start && span.stop ≤ place.stop
  let outer (a b : Place) := a.start < b.start || a.start == b.start && a.name.getNumParts < b.name.getNumParts
  let outermost : Option Place := (Array.qsort around outer)[0]?
  let some { name, line, start, stop } := outermost | return none
  -- In a mutual block, `f.g` can be a declaration of its own.
  let apart := placed.filter fun other => isUnder name other.name && (other.stop ≤ start || stop ≤ other.start)
  let members := step.declares.filter fun member => isUnder name member && !apart.any (isUnder ·.name member)
  return some { name, line, members }

/-- One place where a hole stands in an elaborated term. -/
structure Occurrence where
  hole : Nat
  holder : Name
  isProof : Bool
  isPredicate : Bool
  /-- Whether its own type, or the proof around it, says all that matters about it. -/
  isTyped : Bool

def occurrencesIn (holeOf : Expr → Option Nat) (holder : Name) (value : Expr) : MetaM (Array Occurrence) := do
  let record (inProof : Bool) (term : Expr) : StateRefT (Array Occurrence) MetaM Bool := do
    let some hole := holeOf term | return term.hasSorry
    let type ← inferType term
    let occurrence : Occurrence := { hole, holder, isProof := ← isProp type, isPredicate := ← isPredicate type,
                                     isTyped := ← pure inProof <||> isSpecification type }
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
  let unfinished := steps.filter fun step => step.waits || !step.sorries.isEmpty
  (unfinished.flatMap (·.declares)).flatMapM fun name => do
    let info ← getConstInfo name
    if env.isProjectionFn name || (valueOf? info).isNone || !(← isWritten info) then return #[]
    if ← isProp info.type then return #[{ source := name, statement := info.type }]
    let .defnInfo definition := info | return #[]
    fieldClaims name (bodyOf env definition)

/-- The predicates that these holes for data are, or are part of. -/
def predicatesOf (holeOf : Expr → Option Nat) (data : Array Occurrence) : MetaM (Array Predicate) :=
  (distinct (data.map (·.holder))).flatMapM fun holder => do
    let info ← getConstInfo holder
    let own := data.filter (·.holder == holder)
    unless ← isWritten info do return #[]
    if ← isPredicate info.type then
      return #[{ isCall := (·.isAppOf holder), isHole := fun term => own.any (holeOf term == some ·.hole) }]
    return (own.filter (·.isPredicate)).map fun occurrence =>
      let isHole (term : Expr) := holeOf term == some occurrence.hole
      { isCall := isHole, isHole }

/-- The holes that the claims constrain. One that is only said to equal another waits for that one. -/
def constrainedHoles (holeOf : Expr → Option Nat) (occurrences : Array Occurrence) (claims : Array Claim) :
    UsesM (Array Nat) := do
  let untyped := occurrences.filter fun found => !found.isProof && !found.isTyped
  let predicates ← predicatesOf holeOf untyped
  let loosePredicates ← predicates.filterM (isLoose claims)
  let mut constrained : Array Nat := #[]
  repeat
    let known := constrained
    let free (term : Expr) := (holeOf term).filter fun hole => untyped.any (·.hole == hole) && !known.contains hole
    let loose (term : Expr) : UsesM Bool := pure (loosePredicates.any (·.isCall term)) <||> equatesHoles free term
    -- A predicate is also pinned down by being assumed, as in `check x = true → Good x`.
    let mentioned ← claims.flatMapM (sorriesUnder loose ·.statement)
    let pinned := mentioned.filter fun term => predicates.any (·.isHole term)
    constrained := distinct (known ++ (pinned ++ (← claims.flatMapM (concludesAbout loose))).filterMap holeOf)
    if constrained.size == known.size then break
  return constrained

/-- `owners` has the declaration around each hole. -/
def holesOf (source : Source) (steps : Array Step) (owners : Array Goal) : UsesM (Array Hole) := do
  let holeOf := source.holeFinder
  let map := FileMap.ofString source.text
  let occurrences ← (distinct (owners.flatMap (·.members))).flatMapM fun name => do
    let some value := valueOf? (← getConstInfo name) | return #[]
    occurrencesIn holeOf name value
  let claims ← if occurrences.all (·.isProof) then pure #[] else claimsOf steps
  let constrained ← constrainedHoles holeOf occurrences (← claims.filterMapM withoutTruisms)
  let mentioned ← claims.mapM fun claim => return (claim.source, ← sorriesUnder (fun _ => pure false) claim.statement)
  ((source.holes.zip owners).zip (Array.range owners.size)).mapM fun ((span, owner), index) => do
    let isIdle := (stepAt steps span).any fun step =>
      !step.waits && step.sorries.all (·.any fun position => !span.holds position (position + 1))
    let hole : Hole := { goal := owner.name, line := (map.toPosition ⟨span.start⟩).line, isProof := false, isIdle }
    let own := occurrences.filter (·.hole == index)
    let inProof ← isProp (← getConstInfo owner.name).type
    if (if own.isEmpty then inProof || span.kind == "proof" else own.all (·.isProof)) then
      return { hole with isProof := true }
    let byType := if source.settled.contains index || !own.isEmpty && own.all (·.isTyped) then #[owner.name] else #[]
    if byType.isEmpty && !constrained.contains index then return hole
    let byClaims := (mentioned.filter (·.2.any (holeOf · == some index))).map (·.1)
    return { hole with specifiedBy := distinct (byType ++ byClaims) }

end Emot.Verdict
