import Emot.Verdict.Audit
import Emot.Verdict.Judge
import Emot.Worker.Lookup
import Emot.Worker.Run
import Emot.Worker.Stock

/-! The worker. Its first line of input has a header to import and options, and each later line is a JSON request.

A blank line interrupts the request under way. The end of input ends the process at once, whatever it is doing. -/

open Lean

namespace Emot.Verdict

/-- The first line of input. -/
structure Opening where
  header : String
  options : Array (String × String)
  /-- The first part of the file's module name. -/
  root : String
  dynlibs : Array System.FilePath
  plugins : Json
  artifacts : Json
  /-- Machine code for the search. Without it, the same code is interpreted. -/
  native : Array System.FilePath
  /-- Whether a verdict will follow, so that the kernel's replay may begin while the task is read. -/
  judges : Bool
  deriving FromJson

/-- The client's side of these, with their replies, is `runtime/messages.py`. -/
inductive Request
  | ready
  | run (text : String)
  | preface (text : String)
  | call (text : String) (requests : Array Json)
  | task (blank : Source) (trusted : Bool)
  | stock (blank : Source) (trusted : Bool) (holes : Array Nat)
  | judge (blank finished : Source) (trusted : Bool) (mode : Mode)
  | tests
  | survey (text : String) (trusted : Bool)
  | audit (text : String) (allowed : Array String)
  | lemmas (words names : Array String) (most : Nat)
  | statements (texts : Array String)
  | tactics (texts : Array String)
  deriving FromJson

structure Envelope where
  id : String
  request : Request
  deriving FromJson

structure Memory where
  prefixes : IO.Ref Prefixes
  vocabulary : Thunk Vocabulary
  blanks : List Blank := []
  /-- The text and the tests of the last file that passed. -/
  passed : Option (String × Array Test) := none

def blankFor (memory : IO.Ref Memory) (source : Source) (trusted : Bool) : M Blank := do
  if let some blank := (← memory.get).blanks.find? fun blank => blank.source == source && blank.trusted == trusted then
    return blank
  let blank ← readBlank source trusted (← memory.get).blanks
  memory.modify fun memory => { memory with blanks := blank :: memory.blanks.take 3 }
  return blank

unsafe def answer (memory : IO.Ref Memory) : Request → M Json
  | .ready => return .null
  | .run text => do toJson <$> runCommands (← memory.get).prefixes text
  | .preface text => do toJson <$> runCommands (← memory.get).prefixes text (isChecked := true)
  | .call text requests => return toJson (reportsIn (← runCommands (← memory.get).prefixes text requests))
  | .task blank trusted => return toJson (← blankFor memory blank trusted).outline
  | .stock blank trusted holes => do toJson <$> holes.mapM (stockFor (← blankFor memory blank trusted))
  | .judge blank finished trusted mode => do
    memory.modify fun memory => { memory with passed := none }
    let (passed, tests) ← judge (← blankFor memory blank trusted) finished mode
    memory.modify fun memory => { memory with passed := some (finished.text, tests) }
    return toJson passed
  | .tests => do
    let some (text, tests) := (← memory.get).passed | refuse "tests" "No file has passed the other checks."
    let gaps ← tests.filterM (·.run (inputOf text))
    return toJson (gaps.map fun test => ({ name := s!"example@{test.line}", line := test.line } : Named))
  | .survey text trusted => toJson <$> survey text trusted
  | .audit text allowed => toJson <$> audit text allowed
  | .lemmas words names most => return toJson (lookUp (← read).imported (← memory.get).vocabulary.get words names most)
  | .statements names => do
    let cursor : Cursor := { parser := {}, state := Elab.Command.mkState (← read).imported {} {} }
    toJson <$> inspect cursor (names.mapM (statementOf ·.toName))
  | .tactics texts => return toJson (texts.filter (isTactic (← read).imported))

/-- Replies carry the request's random id, so that nothing else on the output can pass for one. -/
def reply (id : String) (outcome : Except Refusal Json) : IO Unit := do
  let output ← IO.getStdout
  let field := match outcome with
    | .ok answer => ("answer", answer)
    | .error refusal => ("refusal", toJson refusal)
  output.putStrLn s!"\n{id} {(Json.mkObj [field]).compress}"
  output.flush

/-- Read the next line on a thread of its own, and interrupt the work under way when it comes. -/
def listen (cancel : IO.CancelToken) : IO (Task (Except IO.Error String)) := do
  let input ← IO.getStdin
  IO.asTask (prio := .dedicated) do
    let line ← input.getLine
    if line.isEmpty then IO.Process.exit 0
    cancel.set
    return line

/-- Options as `-D` gives them. Imports may declare some, so they are read after those. -/
def optionsOf (written : Array (String × String)) : IO Options :=
  Language.Lean.reparseOptions <| written.foldl (init := {}) fun options (name, value) => options.set name.toName value

def decoded (α) [FromJson α] (line : String) : IO α := IO.ofExcept (Json.parse line >>= fromJson?)

unsafe def serve (sysroot : String) : IO Unit := do
  initSearchPath sysroot
  let opening ← decoded Opening (← (← IO.getStdin).getLine)
  opening.dynlibs.forM (loadDynlib ·)
  opening.native.forM fun library => discard (loadDynlib library).toBaseIO
  let mut next ← listen (← IO.CancelToken.new)
  let (imported, problems) ← importHeader opening.header opening.plugins opening.artifacts
  let imported := imported.setMainModule (mainModuleUnder opening.root.toName)
  let imports ← importsOf opening.header
  let library ← libraryOf opening.header imported
  let options ← (optionsOf opening.options).toBaseIO
  let prefixes ← IO.mkRef ({} : Prefixes)
  let memory ← IO.mkRef ({ prefixes, vocabulary := .mk fun _ => vocabularyOf imported } : Memory)
  let ahead ← IO.mkRef (Task.pure (if opening.judges then some ({ env := imported } : Replayed) else none))
  repeat
    let line ← IO.ofExcept (← IO.wait next)
    let cancel ← IO.CancelToken.new
    next ← listen cancel
    if line == "\n" then continue
    let { id, request } ← decoded Envelope line
    let action : M Json := do
      if problems.any (·.isError) then refuse "task" "Its imports cannot be loaded." problems
      match options with
      | .ok options => withTheReader Session ({ · with options }) (answer memory request)
      | .error error => refuse "task" s!"The project's options are at fault: {error}"
    match ← (action.run { imports, imported, library, cancel, ahead }).run.toBaseIO with
    | .ok outcome => reply id outcome
    | .error error => reply id (.error { stage := "crash", reason := toString error })

end Emot.Verdict

/-- The argument is the folder that Lean is installed in. Without it, this only shows that the program starts. -/
unsafe def main (arguments : List String) : IO Unit := arguments.head?.forM Emot.Verdict.serve
