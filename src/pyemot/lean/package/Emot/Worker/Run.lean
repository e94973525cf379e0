import Emot.Verdict.Frontend

/-! Elaborates any text, unguarded. Texts mostly begin alike, so the state after each command is kept. -/

open Lean Elab

namespace Emot.Verdict

/-- What the text up to a command's end comes to, by the hash of that text. -/
abbrev Prefixes := Std.HashMap UInt64 (Command.State × Array Note)

def mostPrefixes := 500

/-- Nobody reads warnings here, and a search must not be left to another thread. -/
def quietly (options : Options) : Options :=
  [`Elab.async, `warningAsError, `linter.all, `linter.unusedVariables].foldl (·.setBool · false) options

/-- The messages on a text that has no imports of its own. A command that reports something always runs again. -/
def runCommands (known : IO.Ref Prefixes) (text : String) : M (Array Note) := do
  let session ← read
  let input := inputOf text
  let bytes := text.toUTF8
  let state := Command.mkState session.imported {} (quietly session.options)
  let (_, parser, _) ← Parser.parseHeader input
  let mut cursor : Cursor := { parser, state }
  let mut notes := #[]
  if (← known.get).size > mostPrefixes then known.set {}
  repeat
    let (command, next, errors) ← parseNext input cursor
    notes := notes ++ errors
    if Parser.isTerminalCommand command then break
    let key := hash (bytes.extract 0 next.parser.pos.byteIdx)
    let (state, added) ← (← known.get)[key]?.getDM do
      let (after, added) ← elaborate input next command
      unless added.any (·.severity == "information") do known.modify (·.insert key (after.state, added))
      return (after.state, added)
    cursor := { next with state }
    notes := notes ++ added
  return notes

end Emot.Verdict
