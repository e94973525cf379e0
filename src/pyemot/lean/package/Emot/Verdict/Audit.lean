import Emot.Verdict.Tests
import Emot.Verdict.Meaning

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
  axioms : Array String
  deriving ToJson

/-- What one command declared, under the name of its outermost declaration. -/
structure Declared where
  name : Name
  line : Nat
  members : Array Name

def Declared.title (declared : Declared) : String :=
  if isExample declared.name then s!"example@{declared.line}" else s!"{userName declared.name}"

/-- Group a command's constants, so that none is left out. Lean's own go with the declaration that they are for. -/
def groupsOf (line : Nat) (infos : Array ConstantInfo) : MetaM (Array Declared) := do
  let names := infos.map (·.name)
  let under (parent child : Name) := (userName parent).isPrefixOf (userName child)
  let written := (← infos.filterM fun info => isWritten info <||> pure info.isUnsafe).map (·.name)
  let placed ← written.filterMapM fun name => return (← findDeclarationRanges? name).map (name, ·.selectionRange.pos.line)
  let outermost := placed.filter fun (name, _) => !placed.any fun (other, _) => other != name && under other name
  let heads := if outermost.isEmpty then (names.extract 0 1).map (·, line) else outermost.qsort (·.2 < ·.2)
  let strays := names.filter fun name => !heads.any (under ·.1 name)
  return heads.map fun (name, line) =>
    { name, line, members := names.filter (under name) ++ if heads[0]?.any (·.1 == name) then strays else #[] }

def auditOne (all : Array Declared) (declared : Declared) : UsesM Audited := do
  let env ← getEnv
  let hasGap (group : Declared) : UsesM Bool := group.members.anyM fun name => return (← usesOf name).contains ``sorryAx
  -- Code that runs in place of a definition is full of `lcProof`, which no proof can use.
  let axioms := (← axiomsOfAll declared.members).filter fun name => !(env.find? name).any (·.isUnsafe)
  let mut needs : Array String := #[]
  if axioms.contains ``sorryAx then
    let reached ← reachable declared.members
    let own ← (all.filter fun other => other.name != declared.name && other.members.any reached.contains).filterM hasGap
    let imported ← reached.toList.filterM fun name => pure (name != ``sorryAx && !isLocal env name) <&&> restsOnSorry name
    needs := own.map (·.title) ++ (imported.map (s!"{userName ·}")).toArray
  return { name := declared.title, line := declared.line, hasGap := ← hasGap declared, needs,
           axioms := axioms.map (s!"{userName ·}") }

def audit (text : String) : M (Array Audited) := do
  let input := inputOf text
  let mut cursor ← start text
  let mut errors : Array Note := #[]
  let mut all : Array Declared := #[]
  repeat
    let (command, before, unparsed) ← parseNext input cursor
    unless unparsed.isEmpty do refuse "parse" "It does not parse." (errors ++ unparsed)
    if command.isOfKind ``Parser.Command.eoi then break
    let position := command.getPos?.getD before.parser.pos
    let line := (input.fileMap.toPosition position).line
    if Parser.isTerminalCommand command then refuse "parse" s!"`{firstWord command}` on line {line} ends it early."
    let (command, _, _) ← runAt input before (named (toString position.byteIdx) command)
    let (after, notes) ← elaborate input before command
    errors := errors ++ notes.filter (·.isError)
    all := all ++ (← inspect after (groupsOf line (newConstants before after)))
    cursor := after
  unless errors.isEmpty do refuse "compile" "It does not compile." errors
  if let some problem ← replayProblem (← read).imported cursor.state.env then
    refuse "kernel" s!"The kernel does not accept it: {problem}"
  inspect cursor ((all.mapM (auditOne all)).run' {})

end Emot.Verdict
