import Emot.Verdict.AutoBound

/-! Audits a finished file: it compiles, has no `sorry`, uses the standard axioms alone, and the kernel replays it. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Audited where
  name : String
  line : Nat
  /-- Whether a `sorry` stands in the declaration itself. -/
  hasGap : Bool
  /-- The other declarations that it rests on, and that have one. -/
  needs : Array String
  /-- The axioms that are not standard. -/
  foreign : Array String
  axioms : Array String
  deriving ToJson

/-- What one command declared, under the name of its outermost declaration. -/
structure Declared where
  name : Name
  line : Nat
  members : Array Name

def Declared.title (declared : Declared) : String :=
  if isExample declared.name then s!"example@{declared.line}" else plainName declared.name

/-- Group a command's constants, so that none is left out. Lean's own go with the declaration that they are for. -/
def groupsOf (map : FileMap) (line : Nat) (infos : Array ConstantInfo) : MetaM (Array Declared) := do
  let names := infos.map (·.name)
  let placed ← (← infos.filterM fun info => isWritten info <||> pure info.isUnsafe).filterMapM (placeOf map ·.name)
  let outermost := placed.filter fun place =>
    !placed.any fun other => other.name != place.name && isUnder other.name place.name
  let heads := (outermost.qsort (·.start < ·.start)).map fun place => (place.name, place.line)
  let heads := if heads.isEmpty then (names.extract 0 1).map (·, line) else heads
  let strays := names.filter fun name => !heads.any (isUnder ·.1 name)
  return heads.map fun (name, line) =>
    { name, line, members := names.filter (isUnder name) ++ if heads[0]?.any (·.1 == name) then strays else #[] }

def Declared.hasGap (declared : Declared) : UsesM Bool :=
  declared.members.anyM fun name => return (← usesOf name).contains ``sorryAx

def auditOne (all : Array Declared) (declared : Declared) : UsesM Audited := do
  let env ← getEnv
  -- Code that runs in place of a definition is full of unsafe axioms such as `lcProof`, which no proof can use.
  let axioms := (← axiomsOfAll declared.members).filter fun name => !(env.find? name).any (·.isUnsafe)
  let mut needs : Array String := #[]
  if axioms.contains ``sorryAx then
    let reached ← reachable declared.members
    let own := all.filter fun other => other.name != declared.name && other.members.any reached.contains
    let imported := reached.toList.toArray.filter fun name => name != ``sorryAx && !isLocal env name
    needs := (← own.filterM (·.hasGap)).map (·.title) ++ (← imported.filterM restsOnSorry).map (s!"{userName ·}")
  return { name := declared.title, line := declared.line, hasGap := ← declared.hasGap, needs,
           foreign := (axioms.filter fun name => !standardAxioms.contains name && name != ``sorryAx).map shown,
           axioms := axioms.map (s!"{userName ·}") }

def audit (text : String) : M (List (String × Json)) := do
  let input := inputOf text
  let mut cursor ← start text
  let mut errors : Array Note := #[]
  let mut all : Array Declared := #[]
  let mut autoBound : Array AutoBound := #[]
  repeat
    let (command, before, unparsed) ← parseNext input cursor
    unless unparsed.isEmpty do refuse "parse" "It does not parse." (errors ++ unparsed)
    if command.isOfKind ``Parser.Command.eoi then break
    let position := command.getPos?.getD before.parser.pos
    let line := (input.fileMap.toPosition position).line
    if Parser.isTerminalCommand command then refuse "parse" s!"`{firstWord command}` on line {line} ends it early."
    let (kept, _, _) ← runAt input before (named (toString position.byteIdx) command)
    let (after, notes) ← elaborate input before kept
    let infos := newConstants before after
    errors := errors ++ notes.filter (·.isError)
    all := all ++ (← inspect after (groupsOf input.fileMap line infos))
    autoBound := autoBound ++ (← inspect after (autoBoundIn input.fileMap before command (infos.map (·.name))))
    cursor := after
  unless errors.isEmpty do refuse "compile" "It does not compile." errors
  if let some problem ← replayProblem (← read).imported cursor.state.env then
    refuse "kernel" s!"The kernel does not accept it: {problem}"
  let declarations ← inspect cursor ((all.mapM (auditOne all)).run' {})
  return [("declarations", toJson declarations), ("autoBound", toJson autoBound)]

end Emot.Verdict
