import Lean

/-! Parses and elaborates a file one command at a time, so that each can be examined before it runs.

These modules are compiled by the user's Lean, so they keep to interfaces that have been stable since 4.18. -/

open Lean Elab

namespace Emot.Verdict

/-- One of Lean's messages. Lines count from 1, and columns from 0. -/
structure Note where
  severity : String
  line : Nat
  column : Nat
  endLine : Nat
  endColumn : Nat
  text : String
  /-- Whether it says that a declaration uses `sorry`. -/
  isGap : Bool
  deriving ToJson

def Note.isError (note : Note) : Bool := note.severity == "error"

/-- A hole stays a warning under `warningAsError`. -/
def notesOf (log : MessageLog) : IO (Array Note) :=
  log.toList.toArray.mapM fun message => do
    let stop := message.endPos.getD message.pos
    let isGap := message.data.hasTag (· == `hasSorry)
    let severity := match message.severity with
      | .error => if isGap then "warning" else "error"
      | .warning => "warning"
      | .information => "information"
    return { severity, isGap, line := message.pos.line, column := message.pos.column,
             endLine := stop.line, endColumn := stop.column, text := ← message.data.toString }

/-- Why a file was turned down: the check that failed, and what it found. -/
structure Refusal where
  stage : String
  reason : String
  notes : Array Note := #[]
  /-- The bytes of each step of each tactic block, so that the client can cut a failing step out. -/
  blocks : Array (Array (Nat × Nat)) := #[]
  deriving ToJson

/-- The bare imports, and the constants that the kernel has accepted on top of them. -/
structure Replayed where
  env : Environment
  constants : NameMap ConstantInfo := {}

/-- `imported` is the environment of the one header that this process serves. -/
structure Session where
  imports : Array Name
  imported : Environment
  cancel : IO.CancelToken
  /-- The project's `leanOptions`. -/
  options : Options := {}
  /-- The same imports with nothing hidden. A `module` does not see the code of what it imports. -/
  library : IO Environment := pure imported
  /-- A replay of what has been read, on another thread. It is `none` unless one was begun, and has not failed. -/
  ahead : IO.Ref (Task (Option Replayed))

abbrev M := ReaderT Session (ExceptT Refusal IO)

def refuse (stage reason : String) (notes : Array Note := #[]) : M α :=
  throwThe Refusal { stage, reason, notes }

/-- A place between two commands. -/
structure Cursor where
  parser : Parser.ModuleParserState
  state : Command.State

def inputOf (text : String) : Parser.InputContext := Parser.mkInputContext text "Task.lean"

def importsOf (text : String) : IO (Array Name) := do
  let (imports, _, _) ← parseImports text
  return imports.map (·.module)

def coreRoots := [`Init, `Std, `Lean]

/-- Newer versions of Lean work out `moduleNames` anew at each call. -/
def moduleAt (env : Environment) (index : Nat) : Name := by
  first
  | exact (env.header.modules[index]?.map (·.module)).getD .anonymous
  | exact env.header.moduleNames[index]!

def isFromCore (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index => coreRoots.contains (moduleAt env index.toNat).getRoot

/-- `plugins` and `artifacts` are in Lake's own form. The Leans that cannot be given them have a Lake that names none. -/
unsafe def importHeader (text : String) (plugins : Json := .arr #[]) (artifacts : Json := .mkObj []) :
    IO (Environment × Array Note) := do
  let input := inputOf text
  let (header, _, log) ← Parser.parseHeader input
  enableInitializersExecution
  let load : IO (Environment × MessageLog) := by
    first
    | exact do
        processHeaderCore (HeaderSyntax.startPos header) (HeaderSyntax.imports header) (HeaderSyntax.isModule header)
          {} log input (trustLevel := 1024) (leakEnv := true)
          (plugins := ← IO.ofExcept (fromJson? plugins)) (arts := ← IO.ofExcept (fromJson? artifacts))
    | exact do
        processHeader header {} log input (trustLevel := 1024) (leakEnv := true)
          (plugins := ← IO.ofExcept (fromJson? plugins))
    | exact processHeader header {} log input (trustLevel := 1024) (leakEnv := true)
  let (env, log) ← load
  return (env, ← notesOf log)

/-- What `lean` calls a file that is no module of a project. -/
def looseModule := `_stdin

/-- Lean names unnamed instances after the root of the module's name. The rest must differ from every import. -/
def mainModuleUnder (root : Name) : Name := (if root.isAnonymous then looseModule else root) ++ `EmotTask

/-- Loads a `module`'s imports as a plain file would see them, on first use. A second copy of Mathlib would not fit in
memory, so beside it only Lean's own modules are loaded. -/
unsafe def libraryOf (header : String) (imported : Environment) : IO (IO Environment) := do
  unless header.startsWith "module" do return pure imported
  let all := imported.header.moduleNames
  let wanted := if all.any (·.getRoot == `Mathlib) then all.filter (coreRoots.contains ·.getRoot) else all
  let loaded ← IO.mkRef (none : Option Environment)
  return do
    if let some library ← loaded.get then return library
    let (library, _) ← importHeader (String.join (wanted.toList.map (s!"import {·}\n")))
    loaded.set library
    return library

/-- The place after a file's imports, which must be this process's. -/
def start (text : String) : M Cursor := do
  let (_, parser, log) ← Parser.parseHeader (inputOf text)
  if log.hasErrors || (← importsOf text) != (← read).imports then
    refuse "task" "Its imports cannot be read." (← notesOf log)
  -- A command's errors must be known when it returns.
  return { parser, state := Command.mkState (← read).imported {} ((← read).options.setBool `Elab.async false) }

def parseNext (input : Parser.InputContext) (cursor : Cursor) : IO (Syntax × Cursor × Array Note) := do
  let scope := cursor.state.scopes.head!
  let context : Parser.ParserModuleContext :=
    { env := cursor.state.env, options := scope.opts,
      currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  let (command, parser, log) := Parser.parseCommand input context cursor.parser {}
  return (command, { cursor with parser }, ← notesOf log)

/-- Run an action at a cursor. A blank line from the client interrupts it. -/
def runAt (input : Parser.InputContext) (cursor : Cursor) (action : Command.CommandElabM α) (lints := false) :
    M (α × Cursor × Array Note) := do
  let token := (← read).cancel
  let frontend := Frontend.runCommandElabM (withReader (fun context => { context with cancelTk? := some token }) action)
  -- Only linters read the info trees, and as a rule it does not matter what they find.
  let infoState : InfoState := { enabled := lints || warningAsError.get cursor.state.scopes.head!.opts }
  let before : Frontend.State :=
    { commandState := { cursor.state with messages := {}, infoState }, parserState := cursor.parser,
      cmdPos := cursor.parser.pos }
  let outcome ← (frontend.run { inputCtx := input } |>.run before).toBaseIO
  if ← token.isSet then refuse "interrupted" "The check was interrupted."
  match outcome with
  | .error error => refuse "compile" (toString error)
  | .ok (result, after) =>
    return (result, { cursor with state := after.commandState }, ← notesOf after.commandState.messages)

/-- Our own checks are bound by the client's deadline, and not by the file's heartbeats. -/
def inspect (cursor : Cursor) (action : MetaM α) : M α :=
  let unlimited : MetaM α := withTheReader Core.Context ({ · with maxHeartbeats := 0 }) action
  return (← runAt (inputOf "") cursor (Command.liftTermElabM unlimited)).1

def elaborate (input : Parser.InputContext) (cursor : Cursor) (command : Syntax) : M (Cursor × Array Note) :=
  let lints := (command.find? (·.isOfKind `Lean.guardMsgsCmd)).isSome
  return (← runAt input cursor (Command.elabCommandTopLevel command) lints).2

/-- What the file has declared so far. -/
def localConstants (env : Environment) : Array ConstantInfo :=
  env.constants.foldStage2 (fun found _ info => found.push info) #[]

def newConstants (before after : Cursor) : Array ConstantInfo :=
  let known := before.state.env.constants.map₂
  after.state.env.constants.foldStage2 (fun found name info => if known.contains name then found else found.push info) #[]

def isLocal (env : Environment) (name : Name) : Bool := (env.getModuleIdxFor? name).isNone

def valueOf? : ConstantInfo → Option Expr
  | .defnInfo info => some info.value
  | .thmInfo info => some info.value
  | .opaqueInfo info => some info.value
  | _ => none

def userName (name : Name) : Name := (privateToUserName? name).getD name

/-- A name as results give it: without the suffix that Lean adds to an unnamed instance outside a project. -/
def plainName (name : Name) : String := (toString (userName name)).replace s!"_{looseModule}" ""

def shown (name : Name) : String := s!"`{plainName name}`"

def distinct [BEq α] (items : Array α) : Array α := items.toList.eraseDups.toArray

end Emot.Verdict
