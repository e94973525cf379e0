import Emot.Verdict.Tests
import Emot.Verdict.Trust

/-! Reads the blank task, then a finished file beside it, one command at a time. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Source where
  text : String
  spans : Array Span
  /-- The holes whose code has met the theorems of other modules, which specify it. -/
  settled : Array Nat
  deriving FromJson, BEq

/-- The code and proof holes. A hole is known by its index here, which is the same in every version of a task. -/
def Source.holes (source : Source) : Array Span := source.spans.filter (!·.takesCommands)

/-- Whether a span holds nothing but what the blank task has there. -/
def Source.leavesBlank (source : Source) (span : Span) : Bool :=
  span.start == span.stop
    || !span.takesCommands && (source.text.toUTF8.extract span.start span.stop).data == "sorry".toUTF8.data

structure Mode where
  /-- `sorry` may stand anywhere, and the kernel is not asked again. -/
  draft : Bool
  /-- Whole holes may be left as they are. -/
  partly : Bool
  /-- The axioms that the user trusts. -/
  allowed : Array String
  deriving FromJson

def Mode.allowsGaps (mode : Mode) : Bool := mode.draft || mode.partly

/-- How far a file has been read. `count` is the number of the task's own commands so far. -/
structure Progress where
  cursor : Cursor
  count : Nat := 0
  tests : Array Test := #[]
  notes : Array Note := #[]
  commands : Array Syntax := #[]

/-- One of the task's commands, and the state before it, from which a finished file can be read on. -/
structure Step where
  start : Nat
  command : Syntax
  shape : Array (String × UInt64)
  before : Progress
  declares : Array Name := #[]
  /-- Whether its proof failed for want of the code. -/
  waits : Bool := false
  /-- Where it has a `sorry`, as `ownSorries` gives them. -/
  sorries : Array (Option Nat) := #[]
  /-- The declarations that have those. -/
  gaps : Array Declared := #[]

def hasPlaceholder (command : Syntax) (within : Leaf → Bool := fun _ => true) : Bool :=
  let isPlaceholder (stx : Syntax) := stx.isAtom && placeholders.contains stx.getAtomVal && (leaves stx).any within
  (command.find? isPlaceholder).isSome

/-- Elaborate one command, or set it aside if it is a test. A `suspect` one may not define anything that acts. -/
def advance (input : Parser.InputContext) (spans : Array Span) (progress : Progress) (command : Syntax)
    (suspect : Bool) (stage : String) : M Progress := do
  let cursor := progress.cursor
  if isTest spans command then
    let (test, notes) ← putOff input cursor command
    let effect := test.subject.bind fun (after, term) => effectIn after.state.env term
    if let some name := if suspect then effect else none then
      refuse stage s!"A test uses {shown name}, which can reach outside Lean."
    return { progress with tests := progress.tests.push test, notes := progress.notes ++ notes }
  let position := (command.getPos?.map (·.byteIdx)).getD 0
  let label := if spans.any (·.holds position (position + 1)) then s!"at {position}" else toString progress.count
  let (command, _, _) ← runAt input cursor (named label command)
  let (after, notes) ← elaborate input cursor command
  if suspect && !isNotation command then
    if let some problem := (newConstants cursor after).findSome? (effectProblem after.state.env) then
      refuse stage problem
  return { progress with cursor := after, notes := progress.notes ++ notes }

/-- A proof that the task supplies may fail while the code that it speaks of is `sorry`. Its statement must stand. -/
def waitsForCode (before after : Cursor) : M Bool := inspect after do
  let written ← (newConstants before after).filterM isWritten
  let waits (info : ConstantInfo) : UsesM Bool :=
    pure ((info matches .thmInfo _ || isExample info.name) && !info.type.hasSyntheticSorry)
      <&&> termRestsOnSorry info.type
  pure (!written.isEmpty) <&&> (written.allM waits).run' {}

def guardStranger (cursor : Cursor) (command : Syntax) : M Unit :=
  let problem := if isTame command then syntaxProblem { env := cursor.state.env, own := false } (fun _ => true) command
    else some s!"`{firstWord command}` runs a program while the file is checked."
  problem.forM fun problem => refuse "task" s!"{problem} A task sent as text may not do that."

/-- Every error of a file, its examples' too, but for those of proofs that wait for code. No other test is run. -/
def survey (text : String) (trusted : Bool) : M (Array Note) := do
  let input := inputOf text
  let mut cursor ← start text
  let mut errors := #[]
  repeat
    let (command, before, unparsed) ← parseNext input cursor
    errors := errors ++ unparsed
    if Parser.isTerminalCommand command then break
    unless trusted do guardStranger before command
    let whole : Span := { kind := "proof", start := 0, stop := text.utf8ByteSize }
    let spans := if firstWord (innermost command) == "example" then #[whole] else #[]
    let next ← advance input spans { cursor := before } command (!trusted) "task"
    let failures := next.notes.filter (·.isError)
    unless ← pure failures.isEmpty <||> waitsForCode before next.cursor do errors := errors ++ failures
    cursor := next.cursor
  return errors

/-- The first byte at which two sources differ, in their text or in their holes. -/
def Source.firstDifference (a b : Source) : Nat := Id.run do
  let (x, y) := (a.text.toUTF8, b.text.toUTF8)
  let alone (a b : Source) := a.holes.filter (!b.holes.contains ·)
  let limit := (alone a b ++ alone b a).foldl (min · ·.start) (min x.size y.size)
  for index in [:limit] do
    if x[index]! != y[index]! then return index
  return limit

/-- The task's commands, of which the last is the end of the file. `known` are those of a task that began alike. -/
def readSteps (source : Source) (trusted : Bool) (known : Array Step := #[]) : M (Array Step × Progress) := do
  let input := inputOf source.text
  let opening : Progress := { cursor := ← start source.text }
  let mut progress := (known.back?.map (·.before)).getD opening
  let mut steps := known.pop
  repeat
    let (command, cursor, errors) ← parseNext input progress.cursor
    unless errors.isEmpty do refuse "task" "It does not parse." errors
    let tokens := leaves command
    let position := (tokens[0]?.map (·.start)).getD source.text.utf8ByteSize
    -- A finished file is read again from the last command before its first span, and keeps the constants above that.
    if source.spans.all (position < ·.start) then replayAhead progress.cursor progress.count
    let step : Step := { start := position, command, shape := shape tokens source.spans, before := progress }
    if command.isOfKind ``Parser.Command.eoi then
      steps := steps.push step
      break
    if Parser.isTerminalCommand command then refuse "task" s!"`{firstWord command}` ends it early."
    unless trusted do guardStranger cursor command
    let next ← advance input source.spans { progress with cursor } command (!trusted) "task"
    let errors := next.notes.filter (·.isError)
    unless ← pure errors.isEmpty <||> waitsForCode cursor next.cursor do refuse "task" "It does not compile." errors
    let infos := newConstants cursor next.cursor
    let (sorries, gaps) ← inspect next.cursor do
      return (← ownSorries input.fileMap command infos, ← gapsOf input.fileMap command infos next.notes)
    steps := steps.push { step with declares := infos.map (·.name), waits := !errors.isEmpty, sorries, gaps }
    progress := { next with count := next.count + 1, notes := #[] }
  return (steps, progress)

/-- Refuse a command that is neither a helper inside its span, nor the task's own. Says whether it is a helper. -/
def placeCommand (spans : Array Span) (expected : Option Step) (command : Syntax) : M Bool := do
  let tokens := leaves command
  let first := if command.isOfKind ``Parser.Command.eoi then none else tokens[0]?
  let some span := first.bind fun first => spans.find? (·.holds first.start first.stop) | do
    if expected.map (·.shape) != some (shape tokens spans) then
      refuse "guard" "The submission changes how the task's own text is read."
    return false
  unless isHelper span.takesCommands command do
    refuse "guard" s!"`{firstWord command}` is not a helper definition or lemma."
  unless tokens.all fun leaf => span.holds leaf.start leaf.stop do
    refuse "guard" "A helper runs on into the task's own text."
  return true

/-- Read the finished file from the last command that no filling touches. Nothing runs before it is guarded. -/
def readFinished (steps : Array Step) (trusted : Bool) (source : Source) (mode : Mode) : M Progress := do
  let input := inputOf source.text
  let spans := source.spans.filter fun span => span.start < span.stop
  let filled := spans.filter fun span => !(mode.allowsGaps && source.leavesBlank span)
  let inFilling (position : Nat) := filled.any (·.holds position (position + 1))
  let firstChange := (filled[0]?.map (·.start)).getD source.text.utf8ByteSize
  let opening : Progress := { cursor := ← start source.text }
  let mut progress := ((steps.filter (·.start < firstChange)).back?.map (·.before)).getD opening
  repeat
    let (command, cursor, errors) ← parseNext input progress.cursor
    unless errors.isEmpty do refuse "parse" "It does not parse." (progress.notes ++ errors)
    let expected := steps[progress.count]?
    let isHelper ← placeCommand spans expected command
    if command.isOfKind ``Parser.Command.eoi then break
    unless mode.draft do replayAhead progress.cursor progress.count
    let policy : Policy := { env := cursor.state.env, draft := mode.draft, native := mode.allowed.contains native }
    if let some problem := syntaxProblem policy inFilling command then refuse "guard" problem
    let touched := (leaves command).any (inFilling ·.start)
    let next ← advance input spans { progress with cursor } command (!trusted || touched) "guard"
    let stillWaits ← pure (mode.allowsGaps && !touched && expected.any (·.waits))
      <&&> (pure (hasPlaceholder command) <||> waitsForCode cursor next.cursor)
    progress := { next with
      count := if isHelper then next.count else next.count + 1
      notes := if stillWaits then progress.notes else next.notes
      commands := next.commands.push command }
  return progress

end Emot.Verdict
