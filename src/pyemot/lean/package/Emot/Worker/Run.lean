import Emot.Verdict.Tests

/-! Elaborates any text, unguarded. Texts mostly begin alike, so the state after each command is kept. -/

open Lean Elab

namespace Emot.Verdict

/-- A command that was run, and what came of it. -/
structure Ran where
  /-- Its own text, and that text up to the end of the line on which the next command starts. -/
  (own ahead : ByteArray)
  isTest : Bool
  after : Cursor
  notes : Array Note

/-- The commands that were run after the same earlier ones, at the same place. Tests leave no trace, so do not count. -/
abbrev Prefixes := Std.HashMap (UInt64 × Nat) (List Ran)

def mostPrefixes := 5000

/-- Nobody reads warnings here, and a search must not be left to another thread. -/
def quietly (options : Options) : Options :=
  [`Elab.async, `warningAsError, `linter.all, `linter.unusedVariables].foldl (·.setBool · false) options

def sameBytes (a b : ByteArray) : Bool := a.size == b.size && a.hash == b.hash

/-- A text names its `n`th request by the literal `"emot request n"`. This hands each to its command or tactic. -/
def withRequests (requests : Array Json) (command : Syntax) : Option Syntax :=
  let named (stx : Syntax) : Option Json := do
    let ["", number] := (← stx.isStrLit?).splitOn "emot request " | none
    requests[← number.toNat?]?
  (command.find? (named · |>.isSome)).map fun _ =>
    Id.run <| command.replaceM fun stx => pure ((named stx).map (Syntax.mkStrLit ·.compress stx.getHeadInfo))

/-- What search's commands and tactics reported. -/
def reportsIn (notes : Array Note) : Array Json :=
  notes.filterMap fun note => do
    let "" :: rest := note.text.splitOn "EMOT " | none
    (Json.parse ("EMOT ".intercalate rest)).toOption

/-- A theorem that the kernel has accepted in another process is not sent to it again. -/
def elaborateChecked (input : Parser.InputContext) (cursor : Cursor) (command : Syntax) : M (Cursor × Array Note) := do
  unless command[1].isOfKind ``Parser.Command.theorem && isDeclaration command do return ← elaborate input cursor command
  let scopes := cursor.state.scopes
  let trusting := scopes.map fun scope => { scope with opts := scope.opts.setBool `debug.skipKernelTC true }
  let (after, notes) ← elaborate input { cursor with state.scopes := trusting } command
  return ({ after with state.scopes := scopes }, notes)

/-- The messages on a text that has no imports of its own. A command that is asked or says something is never kept.
`isChecked` is for the user's own text, which the verdict's process reads in full. -/
def runCommands (known : IO.Ref Prefixes) (text : String) (requests : Array Json := #[]) (isChecked := false) :
    M (Array Note) := do
  let elaborate := if isChecked then elaborateChecked else elaborate
  let session ← read
  let input := inputOf text
  let bytes := text.toUTF8
  let (_, parser, _) ← Parser.parseHeader input
  let mut cursor : Cursor := { parser, state := Command.mkState session.imported {} (quietly session.options) }
  let mut history : UInt64 := 0
  let mut notes := #[]
  if (← known.get).size > mostPrefixes then known.set {}
  repeat
    let start := cursor.parser.pos.byteIdx
    let key := (history, start)
    let earlier := (← known.get).getD key []
    let mut found := earlier.find? fun ran =>
      ran.after.parser.pos.byteIdx < start + ran.ahead.size && sameBytes ran.ahead (bytes.extract start (start + ran.ahead.size))
    if found.isNone then
      let (command, next, errors) ← parseNext input cursor
      if Parser.isTerminalCommand command then return notes ++ errors
      let stop := next.parser.pos.byteIdx
      let own := bytes.extract start ((command.getTailPos?.map (·.byteIdx)).getD stop)
      let ahead := bytes.extract start (((bytes.findIdx? (· == 10) stop).getD bytes.size) + 1)
      let asking := withRequests requests command
      let (state, added) ← match earlier.find? (errors.isEmpty && sameBytes own ·.own) with
        | some ran => pure (ran.after.state, ran.notes)
        | none => do let (after, added) ← elaborate input next (asking.getD command); pure (after.state, errors ++ added)
      let ran : Ran := { own, ahead, isTest := isTest #[] command, after := { next with state }, notes := added }
      unless asking.isSome || added.any (·.severity == "information") do
        known.modify (·.insert key (ran :: earlier.take 7))
      found := some ran
    let some ran := found | break
    (cursor, notes) := (ran.after, notes ++ ran.notes)
    unless ran.isTest do history := mixHash history (mixHash (hash start) ran.own.hash)
  return notes

end Emot.Verdict
