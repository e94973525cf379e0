import Emot.Verdict.Blank

/-! How each declaration that had a hole stands in a submission, and which axioms it may rest on. -/

open Lean Meta

namespace Emot.Verdict

structure Standing where
  name : String
  complete : Bool
  specified : Bool
  needs : Array String
  axioms : Array String
  /-- Whether its hypotheses can never hold. -/
  vacuous : Bool := false
  deriving ToJson

def Blank.written (blank : Blank) : NameSet := nameSet (blank.meanings.map (·.name))

def Blank.holesOf (blank : Blank) (goal : Goal) : Array Hole := blank.holes.filter (·.goal == goal.name)

def Blank.specifies (blank : Blank) (goal : Goal) : Bool :=
  (blank.holesOf goal).all fun hole => hole.isProof || !hole.specifiedBy.isEmpty

/-- Those of some constants of the blank task that are still there, and that the kernel checks. -/
def surviving (names : Array Name) : MetaM (Array Name) := do
  let env ← getEnv
  return names.filter fun name => (env.find? name).any fun info => !info.isUnsafe && !info.isPartial

/-- Whether constants have a `sorry` in themselves or their helpers, and not just in what else the task declares. -/
def hasOwnSorry (written : NameSet) (names : Array Name) : UsesM Bool :=
  return (← reachable names fun name => names.contains name || !written.contains name).contains ``sorryAx

/-- `unfilled` has the goals in whose holes a placeholder still stands. -/
def standings (blank : Blank) (unfilled : NameSet) : UsesM (Array Standing) := do
  let env ← getEnv
  let written := blank.written
  let isOpen (name : Name) : UsesM Bool := do
    if !isLocal env name then return name != ``sorryAx && (← restsOnSorry name)
    unless written.contains name do return false
    let some goal := goalOf? blank.goals name | restsOnSorry name <&&> hasOwnSorry written #[name]
    pure (unfilled.contains goal.name || !blank.specifies goal) <||> hasOwnSorry written (← surviving goal.members)
  let everything ← reachable (blank.meanings.map (·.name))
  let gaps ← everything.toList.toArray.filterM isOpen
  blank.goals.mapM fun goal => do
    let members ← surviving goal.members
    let reached ← reachable (members ++ (blank.holesOf goal).flatMap (·.specifiedBy))
    let needs := gaps.filter fun name => reached.contains name && !goal.members.contains name
    let restsOnOthers := needs.any (← reachable members).contains
    return {
      name := goal.title
      -- A proof that unfolds an open definition copies its `sorry`.
      complete := !unfilled.contains goal.name && (restsOnOthers || !(← hasOwnSorry written members))
      specified := blank.specifies goal
      needs := (distinct (needs.map (titleOf blank.goals))).qsort (· < ·)
      axioms := (← axiomsOfAll members).map toString }

/-- The declarations that are no goals, and still have a `sorry` of their own. -/
def otherGaps (blank : Blank) : UsesM (Array Named) := do
  let gaps := (blank.steps.flatMap fun step => if step.waits then #[] else step.gaps).filter fun gap => !gap.members.any (goalOf? blank.goals · |>.isSome)
  let env ← getEnv
  let stays (gap : Declared) := pure gap.members.isEmpty
    <||> gap.members.anyM fun name => pure (env.contains name) <&&> return (← usesOf name).contains ``sorryAx
  return (← gaps.filterM stays).map (·.named)

def axiomReason (name : Name) : String :=
  if name == ``sorryAx then "It leaves a gap: it rests on `sorry`." else s!"It rests on the axiom {shown name}."

/-- Each goal may use the axioms that its own statement needs. `added` is what the submission declares. -/
def axiomProblem (blank : Blank) (mode : Mode) (unfilled : NameSet) (added trusted : Array Name) :
    UsesM (Option String) := do
  let excusedFor (goal : Goal) := (blank.excused.find? goal.name).getD #[]
  let foreign (names excused : Array Name) : UsesM (Option Name) :=
    return (← axiomsOfAll names).find? fun name =>
      !trusted.contains name && !excused.contains name && !(mode.allowsGaps && name == ``sorryAx)
  for goal in blank.goals do
    if mode.draft || !unfilled.contains goal.name then
      if let some name ← foreign (← surviving goal.members) (excusedFor goal) then return some (axiomReason name)
  let settled ← (← surviving blank.pending).filterM fun name => return !mode.allowsGaps || !(← restsOnSorry name)
  if let some name ← foreign (settled ++ added) (blank.goals.flatMap excusedFor) then return some (axiomReason name)
  if mode.draft then return none
  -- A gap in a helper that no declaration of the task uses would show in no standing.
  let used ← reachable (blank.meanings.map (·.name))
  let spare ← (added.filter (!used.contains ·)).filterM fun name => do isWritten (← getConstInfo name)
  return if ← hasOwnSorry blank.written spare then some (axiomReason ``sorryAx) else none

end Emot.Verdict
