import Emot.Library.Lemmas
import Emot.Library.Rewrites
import Emot.Library.Standard
import Emot.Synthesis.Synthesize
import Emot.Testing.Refute
import Emot.Proof.Deepening
import Emot.Proof.Request
/- The `#emot_serve` command. Importing takes longer than most searches, so one process reads many files. -/
namespace Emot
open Lean Elab

/-- Elaborate a file's commands, and print their messages as one line of JSON. -/
def answer (start : Command.State) (line : String) : IO Unit := do
  let text : String ← IO.ofExcept (Json.parse line >>= fromJson?)
  let finished ← IO.processCommands (Parser.mkInputContext text "<input>") {} start
  let messages ← finished.commandState.messages.toList.mapM fun message => do
    return Json.mkObj [("severity", toJson message.severity), ("data", toJson (← message.data.toString))]
  let output ← IO.getStdout
  output.putStrLn s!"EMOT {(toJson messages).compress}"
  output.flush

/-- Files are answered on other threads, so that the end of the input ends the process even in mid-search. -/
partial def listen (start : Command.State) : IO Unit := do
  let line ← (← IO.getStdin).getLine
  if line.isEmpty then IO.Process.exit 0
  discard <| IO.asTask (prio := .dedicated) <| try answer start line catch _ => IO.Process.exit 1
  listen start

elab "#emot_serve" : command => do
  let start := Command.mkState (← getEnv) {} (← getOptions)
  -- A command's own streams are captured; a new thread has the real ones.
  IO.ofExcept (← IO.wait (← IO.asTask (prio := .dedicated) (listen start)))

end Emot
