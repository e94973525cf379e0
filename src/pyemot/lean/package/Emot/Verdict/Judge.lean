import Emot.Verdict.Code
import Emot.Verdict.Match
import Emot.Verdict.Standing

/-! Says whether a finished file fulfils the blank task. -/

open Lean Elab Meta

namespace Emot.Verdict

/-- The reply on a file that passed every check but its tests. -/
structure Passed where
  notes : Array Note
  axioms : Array String
  goals : Array Standing
  gaps : Array Named
  replaced : Array Replaced
  /-- How many rest on no open hole, and so can be run. -/
  tests : Nat
  deriving ToJson

partial def tacticBlocks (stx : Syntax) : Array (Array (Nat × Nat)) :=
  let inner := stx.getArgs.flatMap tacticBlocks
  let steps := if stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then stx[0].getSepArgs
    else if stx.isOfKind ``Parser.Tactic.tacticSeqBracketed then stx[1].getSepArgs else #[]
  let ranges := steps.filterMap fun step => return ((← step.getPos?).byteIdx, (← step.getTailPos?).byteIdx)
  if ranges.isEmpty then inner else inner.push ranges

def meaningProblem (blank : Blank) (source : Source) (finished : Progress) : M (Option String) := do
  let holeOf := blank.source.holeFinder
  let subject (cursor : Cursor) (term : Expr) := inspect cursor ((canonical blank.written term).run' {})
  let tests ← (blank.final.tests.zip finished.tests).filterMapM fun (old, new) => do
    let some (cursor, term) := old.subject | return none
    let now ← new.subject.mapM fun (cursor, term) => subject cursor term
    return some (← subject cursor term, now.getD default)
  let ownerOf (name : Name) := (goalOf? blank.goals name).map (·.name)
  let isAddedVariable (stx : Syntax) := stx.isOfKind ``Parser.Command.variable &&
    (leaves stx).any fun leaf => source.spans.any (·.holds leaf.start leaf.stop)
  let sameSections := finished.commands.all fun command => (command.find? isAddedVariable).isNone
  inspect finished.cursor (changedMeaning (holeOf · |>.isSome) ownerOf blank.meanings tests sameSections)

/-- The goals with a hole that `wanted` picks, by its span in the finished file. -/
def goalsWith (blank : Blank) (source : Source) (wanted : Span → Bool) : NameSet :=
  nameSet (((blank.holes.zip source.holes).filter (wanted ·.2)).map (·.1.goal))

/-- The code to audit: what the fillings define, or else, in a task of proofs alone, the functions they speak of. -/
def codeOf (blank : Blank) (touched : NameSet) : MetaM (Array Name) := do
  let env := blank.final.cursor.state.env
  let goals := blank.goals.filter (touched.contains ·.name)
  let ownCode (goal : Goal) := if isExample goal.name then #[] else goal.members.filter blank.written.contains
  let writesCode (goal : Goal) := (blank.holesOf goal).any (!·.isProof)
  let written ← ((blank.goals.filter writesCode).flatMap ownCode).filterM isCode
  let mentioned ← goals.flatMapM fun goal => return (← getConstInfo goal.name).type.getUsedConstants
  let supplied := (goals.flatMap ownCode ++ if written.isEmpty then mentioned else #[]).filter fun name =>
    isLocal env name && (written.contains name || !isNoncomputable env name)
  supplied.filterM isCode

/-- The standings, with the finished theorems marked whose hypotheses can never hold. -/
def withVacuous (blank : Blank) (standings : Array Standing) : UsesM (Array Standing) :=
  (blank.goals.zip standings).mapM fun (goal, standing) => do
    let statement := (← getConstInfo goal.name).type
    return { standing with vacuous := ← pure standing.complete <&&> isProp statement <&&> isVacuous statement }

/-- Every check but the tests, which it hands back. -/
unsafe def judge (blank : Blank) (source : Source) (mode : Mode) : M (Passed × Array Test) := do
  unless source.holes.size == blank.holes.size do refuse "request" "The submission has other holes than the task."
  let finished ← readFinished blank.steps blank.trusted source mode
  let check (stage : String) (problem : Option String) : M Unit :=
    problem.forM (refuse stage · finished.notes)
  if finished.notes.any (·.isError) then
    throwThe Refusal { stage := "compile", reason := "It does not compile.", notes := finished.notes,
                       blocks := finished.commands.flatMap tacticBlocks }
  check "meaning" (← meaningProblem blank source finished)
  let unfilled := goalsWith blank source fun span => source.leavesBlank span
    || finished.commands.any (hasPlaceholder · fun leaf => span.holds leaf.start leaf.stop)
  let examine : UsesM _ := do
    let added ← surviving ((newConstants blank.final.cursor finished.cursor).map (·.name))
    let audited ← surviving (blank.pending ++ blank.goals.flatMap (·.members) ++ added)
    let axioms ← axiomsOfAll audited
    let trusted ← trustedAmong mode.allowed axioms
    let goals ← standings blank unfilled
    return (← axiomProblem blank mode unfilled added trusted, axioms, ← otherGaps blank,
      ← if mode.draft then pure goals else withVacuous blank goals)
  let (problem, axioms, gaps, goals) ← inspect finished.cursor (examine.run' {})
  check "axioms" problem
  let session ← read
  unless mode.draft do
    let problem ← replayProblem finished.cursor.state.env
    check "kernel" (problem.map (s!"The kernel does not accept it: {·}"))
  let code ← inspect finished.cursor (codeOf blank (goalsWith blank source (!source.leavesBlank ·)))
  unless code.isEmpty do
    let problemOf := codeProblem (← session.library) blank.final.cursor.state.env
    check "code" (← inspect finished.cursor (code.findSomeM? problemOf))
  let tests := (blank.final.tests.zip finished.tests).map fun (old, new) => { new with line := old.line }
  let tests ← if mode.allowsGaps then tests.filterM (not <$> ·.waits) else pure tests
  let axioms := if unfilled.isEmpty then axioms else distinct (axioms.push ``sorryAx)
  let replaced ← inspect finished.cursor (replacedAmong (blank.meanings.map (·.name)))
  return ({ notes := finished.notes, axioms := axioms.map toString, goals, gaps, replaced, tests := tests.size }, tests)

end Emot.Verdict
