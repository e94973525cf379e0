import Emot.Verdict.Guard
import Emot.Verdict.Audit

/-! Reads the blank task, then the finished file beside it, and says whether the second fulfils the first. -/

open Lean Elab Meta

namespace Emot.Verdict

structure Source where
  text : String
  spans : Array Span
  deriving FromJson, BEq

/-- Tests are put off until the code is known to be safe to run. `#guard` is kept as a term. -/
inductive Test where
  | guard (source : String) (cursor : Cursor) (term : Expr)
  | command (source : String) (cursor : Cursor) (command : Syntax)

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

structure Blank where
  source : Source
  trusted : Bool
  steps : Array Step
  final : Progress
  meanings : Array Meaning
  /-- The declarations that wait for the submission: those that rest on `sorry`. -/
  pending : Array Name
  code : Array Name

/-- An `example` with no hole is a test too: nothing can rest on it. -/
def isTest (spans : Array Span) (command : Syntax) : Bool :=
  let tokens := leaves command
  let isOwn := tokens.all fun leaf => !spans.any (·.holds leaf.start leaf.stop)
  isOwn && (["#eval", "#eval!", "example"].contains (firstWord command)
    || command.isOfKind `Lean.guardMsgsCmd && tokens.any (·.text.startsWith "#eval"))

def sourceOf (command : Syntax) : String := (command.unsetTrailing.reprint).getD ""

/-- An `example` leaves nothing behind to audit, so it gets a name. -/
partial def named (label : String) (command : Syntax) : Command.CommandElabM Syntax := do
  if command.isOfKind ``Parser.Command.in then return command.setArg 2 (← named label command[2])
  match command with
  | `($_:declModifiers example $signature:optDeclSig $value:declVal) =>
    let name := mkIdentFrom command (Name.mkSimple s!"example {label}")
    withRef command `(noncomputable def $name:ident $signature:optDeclSig $value:declVal)
  | _ => return command

def isExample (name : Name) : Bool := ((parts name).getLast?.getD "").startsWith "example "

def guardTerm (term : Syntax) : Command.CommandElabM Expr := Command.liftTermElabM do
  let term ← Term.elabTermEnsuringType term (mkConst ``Bool)
  Term.synthesizeSyntheticMVarsNoPostponing
  instantiateMVars term

def newConstants (before after : Cursor) : Array ConstantInfo :=
  (localConstants after.state.env).filter fun info => !before.state.env.contains info.name

/-- Elaborate one command, or set it aside if it is a test. A `suspect` one may not define anything that acts. -/
def advance (input : Parser.InputContext) (spans : Array Span) (progress : Progress) (command : Syntax)
    (suspect : Bool) (stage : String) : M Progress := do
  let cursor := progress.cursor
  if firstWord command == "#guard" then
    let (term, after, notes) ← runAt input cursor do
      try guardTerm command[1] catch error => logException error; pure default
    if let some name := if suspect then effectIn after.state.env term else none then
      refuse stage s!"A test uses {shown name}, which can reach outside Lean."
    return { progress with tests := progress.tests.push (.guard (sourceOf command) after term),
                           notes := progress.notes ++ notes }
  if isTest spans command then
    return { progress with tests := progress.tests.push (.command (sourceOf command) cursor command) }
  let position := (command.getPos?.map (·.byteIdx)).getD 0
  let label := if spans.any (·.holds position (position + 1)) then s!"at {position}" else toString progress.count
  let (command, _, _) ← runAt input cursor (named label command)
  let (after, notes) ← elaborate input cursor command
  if suspect && !isNotation command then
    if let some problem := (newConstants cursor after).findSome? (effectProblem after.state.env) then
      refuse stage problem
  return { progress with cursor := after, notes := progress.notes ++ notes }

/-- A proof that the task supplies may fail while the code is `sorry`, provided that its statement stands. -/
def statesTheorem (before after : Cursor) : M Bool := inspect after do
  let written ← (newConstants before after).filterM isWritten
  return !written.isEmpty && written.all fun info =>
    (info matches .thmInfo _ || isExample info.name) && !usesSorry info.type

/-- The code to audit: what the holes define, or else the functions that the open theorems speak of. -/
def codeOf (meanings : Array Meaning) (pending : Array Name) : MetaM (Array Name) := do
  let defined := (meanings.filter fun meaning => meaning.isOpen && !isExample meaning.name).map (·.name)
  if !defined.isEmpty then return ← defined.filterM isCode
  let env ← getEnv
  let mentioned := (meanings.filter (pending.contains ·.name)).flatMap (·.type.getUsedConstants)
  (mentioned ++ pending).filterM fun name =>
    pure (isLocal env name && !isNoncomputable env name) <&&> isCode name

def readBlank (source : Source) (trusted : Bool) : M Blank := do
  let input := inputOf source.text
  let mut progress : Progress := { cursor := ← start source.text }
  let mut steps : Array Step := #[]
  repeat
    let (command, cursor, errors) ← parseNext input progress.cursor
    unless errors.isEmpty do refuse "task" "It does not parse." errors
    let tokens := leaves command
    let position := (tokens[0]?.map (·.start)).getD source.text.utf8ByteSize
    steps := steps.push { start := position, command, shape := shape tokens source.spans, before := progress }
    if command.isOfKind ``Parser.Command.eoi then break
    if Parser.isTerminalCommand command then refuse "task" s!"`{firstWord command}` ends it early."
    unless trusted do
      let problem := if isTame command then syntaxProblem false true (fun _ => true) command
        else some s!"`{firstWord command}` runs a program while the file is checked."
      if let some problem := problem then refuse "task" s!"{problem} A task sent as text may not do that."
    let next ← advance input source.spans { progress with cursor } command (!trusted) "task"
    let errors := next.notes.filter (·.isError)
    let afterCode := source.spans.any fun span => span.kind == "code" && span.stop ≤ position
    unless errors.isEmpty || (afterCode && (← statesTheorem cursor next.cursor)) do
      refuse "task" "It does not compile." errors
    progress := { next with count := next.count + 1, notes := #[] }
  let (meanings, pending, code) ← inspect progress.cursor do
    let meanings ← meanings
    let pending ← (meanings.map (·.name)).filterM fun name => return (← axiomsOf #[name]).contains ``sorryAx
    return (meanings, pending, ← codeOf meanings pending)
  let claims (meaning : Meaning) := pending.contains meaning.name &&
    (meaning.kind == "theorem" || isExample meaning.name || meaning.type.getUsedConstants.contains ``Subtype)
  unless meanings.any claims || source.spans.any (·.kind == "proof") do
    refuse "task" "No theorem says what the code must do."
  return { source, trusted, steps, final := progress, meanings, pending, code }

/-- The code around a hole must mean after the helpers what it meant without them. -/
def compareSurroundings (blank : Blank) (progress : Progress) : M Unit := do
  let some step := blank.steps[progress.count]? | return
  let (after, _) ← elaborate (inputOf blank.source.text) progress.cursor step.command
  let declared := blank.meanings.filter fun meaning =>
    meaning.isOpen && after.state.env.contains meaning.name && !progress.cursor.state.env.contains meaning.name
  (← inspect after (changedMeaning (namesOf blank.meanings) declared (blank := true))).forM (refuse "meaning" ·)

/-- Read the finished file from the last command that no hole can have touched. Nothing runs before it is guarded. -/
def readFinished (blank : Blank) (source : Source) (draft : Bool) : M Progress := do
  let input := inputOf source.text
  let filled := source.spans.filter fun span => span.start < span.stop
  let firstHole := (filled[0]?.map (·.start)).getD 0
  let some resumed := (blank.steps.filter (·.start < firstHole)).back? <|> blank.steps[0]?
    | refuse "task" "It is empty."
  let mut progress := resumed.before
  let mut helped := false
  if resumed.start ≥ firstHole then progress := { cursor := ← start source.text }
  repeat
    let (command, cursor, errors) ← parseNext input progress.cursor
    unless errors.isEmpty do refuse "parse" "It does not parse." (progress.notes ++ errors)
    let tokens := leaves command
    let atEnd := command.isOfKind ``Parser.Command.eoi
    let owner := if atEnd then none else tokens[0]?.bind fun first => filled.find? (·.holds first.start first.stop)
    if let some span := owner then
      unless isHelper span.takesCommands command do
        refuse "guard" s!"`{firstWord command}` is not a helper definition or lemma."
      unless tokens.all fun leaf => span.holds leaf.start leaf.stop do
        refuse "guard" "A helper runs on into the task's own text."
    else if (blank.steps[progress.count]?.map (·.shape)) != some (shape tokens filled) then
      refuse "guard" "The submission changes how the task's own text is read."
    if atEnd then break
    let inHole (position : Nat) := filled.any (·.holds position (position + 1))
    if let some problem := syntaxProblem true draft inHole command then refuse "guard" problem
    let hasCode := filled.any fun span => span.kind == "code" && tokens.any fun leaf => span.holds leaf.start leaf.stop
    if owner.isNone && hasCode && helped then compareSurroundings blank progress
    helped := helped || owner.isSome
    progress := { progress with commands := progress.commands.push command }
    let suspect := !blank.trusted || tokens.any (inHole ·.start)
    let next ← advance input filled { progress with cursor } command suspect "guard"
    progress := { next with count := if owner.isSome then next.count else next.count + 1 }
  return progress

partial def tacticBlocks (stx : Syntax) : Array (Array (Nat × Nat)) :=
  let inner := stx.getArgs.flatMap tacticBlocks
  let steps := if stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then stx[0].getSepArgs
    else if stx.isOfKind ``Parser.Tactic.tacticSeqBracketed then stx[1].getSepArgs else #[]
  let ranges := steps.filterMap fun step => return ((← step.getPos?).byteIdx, (← step.getTailPos?).byteIdx)
  if ranges.isEmpty then inner else inner.push ranges

def testTerms (blank : Blank) (tests : Array Test) : M (Array Expr) :=
  tests.filterMapM fun
    | .guard _ cursor term => some <$> inspect cursor ((canonical (namesOf blank.meanings) term).run' {})
    | .command .. => pure none

/-- Every check but the tests. A draft may hold `sorry`, and skips the kernel's replay. Returns the axioms used. -/
def judge (blank : Blank) (source : Source) (draft : Bool) : M (Progress × Array Name) := do
  let finished ← readFinished blank source draft
  let check (stage : String) (problem : Option String) : M Unit :=
    problem.forM (refuse stage · finished.notes)
  if finished.notes.any (·.isError) then
    throwThe Refusal { stage := "compile", reason := "It does not compile.", notes := finished.notes,
                       blocks := finished.commands.flatMap tacticBlocks }
  check "meaning" (← inspect finished.cursor (changedMeaning (namesOf blank.meanings) blank.meanings))
  if (← testTerms blank finished.tests) != (← testTerms blank blank.final.tests) then
    check "meaning" "A test no longer means what it means in the task."
  let added := (newConstants blank.final.cursor finished.cursor).filter fun info => !info.isUnsafe && !info.isPartial
  let axioms ← inspect finished.cursor (axiomsOf (blank.pending ++ added.map (·.name)))
  let foreign := axioms.filter fun name => !standardAxioms.contains name && !(draft && name == ``sorryAx)
  check "axioms" <| foreign[0]?.map fun name =>
    if name == ``sorryAx then "It leaves a gap: it rests on `sorry`." else s!"It rests on the axiom {shown name}."
  unless draft do
    let problem ← replayProblem (← read).imported finished.cursor.state.env
    check "kernel" (problem.map (s!"The kernel does not accept it: {·}"))
  check "code" (← inspect finished.cursor (blank.code.findSomeM? (codeProblem blank.final.cursor.state.env)))
  return (finished, axioms)

/-- What the left side of a failed `a = b` or `a == b` came to, if it can be shown. -/
unsafe def actualValue (term : Expr) : MetaM String := do
  let claim := if term.isAppOfArity ``Decidable.decide 2 then term.appFn!.appArg! else term
  unless claim.isAppOfArity ``Eq 3 || claim.isAppOfArity ``BEq.beq 4 do return ""
  try
    let text ← evalExpr String (mkConst ``String) (← mkAppM ``reprStr #[claim.appFn!.appArg!]) (safety := .unsafe)
    return s!" (the code gives {text})"
  catch _ => return ""

unsafe def testProblem (input : Parser.InputContext) : Test → M (Option String)
  | .guard source cursor term => inspect cursor do
    try
      if ← evalExpr Bool (mkConst ``Bool) term (safety := .unsafe) then return none
      return some (source ++ (← actualValue term))
    catch error => return some s!"{source} ({← error.toMessageData.toString})"
  | .command source cursor command => do
    let (_, notes) ← elaborate input cursor command
    return (notes.find? (·.isError)).map fun note => s!"{source} ({note.text})"

end Emot.Verdict
