import Emot.Verdict.AutoBound
import Emot.Verdict.Caveats
import Emot.Verdict.Trust

/-! Audits a finished file: it compiles, has no `sorry`, uses the standard axioms alone, and the kernel replays it. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Audited extends Named where
  /-- Whether a `sorry` stands in the declaration itself. -/
  hasGap : Bool
  /-- The other declarations that it rests on, and that have one. -/
  needs : Array String
  /-- The axioms that are neither standard nor allowed. -/
  foreign : Array String
  axioms : Array String
  deriving ToJson

structure Audit where
  declarations : Array Audited
  autoBound : Array AutoBound
  replaced : Array Replaced
  deriving ToJson

def Declared.hasGap (declared : Declared) : UsesM Bool :=
  pure declared.members.isEmpty <||> declared.members.anyM fun name => return (← usesOf name).contains ``sorryAx

def auditOne (all : Array Declared) (trusted : Array Name) (declared : Declared) : UsesM Audited := do
  let env ← getEnv
  -- Code that runs in place of a definition is full of unsafe axioms such as `lcProof`, which no proof can use.
  let axioms := (← axiomsOfAll declared.members).filter fun name => !(env.find? name).any (·.isUnsafe)
  let mut needs : Array String := #[]
  if axioms.contains ``sorryAx then
    let reached ← reachable declared.members
    let own := all.filter fun other => other.name != declared.name && other.members.any reached.contains
    let imported := reached.toList.toArray.filter fun name => name != ``sorryAx && !isLocal env name
    needs := (← own.filterM (·.hasGap)).map (·.title) ++ (← imported.filterM restsOnSorry).map (s!"{userName ·}")
  return { toNamed := declared.named, hasGap := ← declared.hasGap, needs,
           foreign := (axioms.filter fun name => !trusted.contains name && name != ``sorryAx).map shown,
           axioms := axioms.map (s!"{userName ·}") }

/-- A file that fails is read to its end, so that all of its errors are given. -/
unsafe def audit (text : String) (allowed : Array String) : M Audit := do
  let input := inputOf text
  let mut cursor ← start text
  let mut errors : Array Note := #[]
  let mut parses := true
  let mut all : Array Declared := #[]
  let mut autoBound : Array AutoBound := #[]
  repeat
    let (command, before, unparsed) ← parseNext input cursor
    (errors, parses) := (errors ++ unparsed, parses && unparsed.isEmpty)
    if command.isOfKind ``Parser.Command.eoi then break
    let line := lineOf input.fileMap command
    if Parser.isTerminalCommand command then
      refuse "parse" s!"`{firstWord command}` on line {line} ends it early." errors
    let (kept, _, _) ← runAt input before (named (toString before.parser.pos.byteIdx) command)
    let (after, notes) ← elaborate input before kept
    let infos := newConstants before after
    errors := errors ++ notes.filter (·.isError)
    all := all ++ (← inspect after (groupsOf input.fileMap line infos))
      ++ (discardedGap? input.fileMap command infos notes).toArray
    autoBound := autoBound ++ (← inspect after (autoBoundIn input.fileMap before command (infos.map (·.name))))
    cursor := after
  unless parses do refuse "parse" "It does not parse." errors
  unless errors.isEmpty do refuse "compile" "It does not compile." errors
  if let some problem ← replayProblem cursor.state.env then
    refuse "kernel" s!"The kernel does not accept it: {problem}"
  let report : UsesM Audit := do
    let members := all.flatMap (·.members)
    let trusted ← trustedAmong allowed (← axiomsOfAll members)
    return { declarations := ← all.mapM (auditOne all trusted), autoBound, replaced := ← replacedAmong members }
  inspect cursor (report.run' {})

end Emot.Verdict
