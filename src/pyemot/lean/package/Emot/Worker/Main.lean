import Emot.Verdict.Audit
import Emot.Verdict.Judge
import Emot.Worker.Index
import Emot.Worker.Run

/-! The worker. Its first line of input has a header to import and options, and each later line is a JSON request.

A blank line interrupts the request under way. The end of input ends the process at once, whatever it is doing. -/

open Lean

namespace Emot.Verdict

structure Memory where
  prefixes : IO.Ref Prefixes
  blanks : List Blank := []
  /-- The text and the tests of the last file that passed. -/
  passed : Option (String × Array Test) := none

def field (α) [FromJson α] (request : Json) (name : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α name)

def blankFor (memory : IO.Ref Memory) (source : Source) (trusted : Bool) : M Blank := do
  if let some blank := (← memory.get).blanks.find? fun blank => blank.source == source && blank.trusted == trusted then
    return blank
  let blank ← readBlank source trusted
  memory.modify fun memory => { memory with blanks := blank :: memory.blanks.take 3 }
  return blank

unsafe def answer (memory : IO.Ref Memory) (request : Json) : M (List (String × Json)) := do
  let imported := (← read).imported
  match ← field String request "op" with
  | "ready" => return []
  | "run" => return [("notes", toJson (← runCommands (← memory.get).prefixes (← field String request "text")))]
  | "task" =>
    return (← blankFor memory (← field Source request "blank") (← field Bool request "trusted")).outline
  | "judge" =>
    memory.modify fun memory => { memory with passed := none }
    let blank ← blankFor memory (← field Source request "blank") (← field Bool request "trusted")
    let source ← field Source request "finished"
    let passed ← judge blank source (← field Mode request "mode")
    memory.modify fun memory => { memory with passed := some (source.text, passed.tests) }
    return passed.fields
  | "audit" => audit (← field String request "text")
  | "tests" =>
    let some (text, tests) := (← memory.get).passed | refuse "tests" "No file has passed the other checks."
    if let some problem ← tests.findSomeM? (testProblem (inputOf text)) then refuse "tests" s!"A test fails: {problem}"
    return []
  | "lemmas" => return [("values", toJson (lemmaLines imported))]
  | "statements" =>
    let cursor : Cursor := { parser := {}, state := Elab.Command.mkState imported {} {} }
    return [("values", toJson (← inspect cursor ((← field (Array String) request "names").mapM statementOf)))]
  | "tactics" => return [("values", toJson ((← field (Array String) request "texts").filter (isTactic imported)))]
  | other => refuse "request" s!"There is no operation {other}."

/-- Replies carry the request's random id, so that nothing else on the output can pass for one. -/
def reply (id stage : String) (fields : List (String × Json)) : IO Unit := do
  let output ← IO.getStdout
  output.putStrLn s!"\n{id} {(Json.mkObj (("stage", toJson stage) :: fields)).compress}"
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

unsafe def serve (sysroot : String) : IO Unit := do
  initSearchPath sysroot
  let setup ← IO.ofExcept (Json.parse (← (← IO.getStdin).getLine))
  let header ← field String setup "header"
  for library in ← field (Array String) setup "native" do
    discard (loadDynlib library).toBaseIO  -- Without it, the same code is interpreted.
  let mut next ← listen (← IO.CancelToken.new)
  let (imported, problems) ← importHeader header
  let imported := imported.setMainModule (mainModuleUnder (← field String setup "root").toName)
  let imports ← importsOf header
  let library ← libraryOf header imported
  let options ← (optionsOf (← field (Array (String × String)) setup "options")).toBaseIO
  let prefixes ← IO.mkRef ({} : Prefixes)
  let memory ← IO.mkRef ({ prefixes } : Memory)
  repeat
    let line ← IO.ofExcept (← IO.wait next)
    let cancel ← IO.CancelToken.new
    next ← listen cancel
    let .ok request := Json.parse line | continue
    let id ← field String request "id"
    let action : M (List (String × Json)) := do
      if problems.any (·.isError) then refuse "task" "Its imports cannot be loaded." problems
      match options with
      | .ok options => withTheReader Session ({ · with options }) (answer memory request)
      | .error error => refuse "task" s!"The project's `leanOptions` are at fault: {error}"
    match ← (action.run { imports, imported, library, cancel }).run.toBaseIO with
    | .ok (.ok fields) => reply id "ok" fields
    | .ok (.error refusal) =>
      reply id refusal.stage
        [("reason", toJson refusal.reason), ("notes", toJson refusal.notes), ("blocks", toJson refusal.blocks)]
    | .error error => reply id "crash" [("reason", toJson (toString error))]

end Emot.Verdict

/-- The argument is the folder that Lean is installed in. Without it, this only shows that the program starts. -/
unsafe def main (arguments : List String) : IO Unit := arguments.head?.forM Emot.Verdict.serve
