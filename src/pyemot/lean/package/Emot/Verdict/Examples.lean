import Emot.Verdict.Guard

/-! An `example` leaves nothing behind to audit, so each one gets a name, wherever it stands. -/

open Lean Elab

namespace Emot.Verdict

def isGuardedMessages (command : Syntax) : Bool := command.isOfKind `Lean.guardMsgsCmd

/-- A command that is shown to fail claims nothing. -/
def expectsAnError (command : Syntax) : Bool :=
  isGuardedMessages command && ((command[0].reprint.getD "").splitOn "error:").length > 1

/-- The state counts the examples. They become `abbrev`, since a linter would warn of a `def` for a proof. -/
partial def withNames (label : String) (command : Syntax) : StateRefT Nat Command.CommandElabM Syntax := do
  let within (index : Nat) := return command.setArg index (← withNames label command[index])
  if let `($_:declModifiers example $signature:optDeclSig $value:declVal) := command then
    let count ← getModify (· + 1)
    let name := mkIdentFrom command (Name.mkSimple (if count == 0 then s!"example {label}" else s!"example {label} {count}"))
    return ← withRef command `(private noncomputable abbrev $name:ident $signature:optDeclSig $value:declVal)
  if command.isOfKind ``Parser.Command.declaration || expectsAnError command then return command
  if command.isOfKind ``Parser.Command.in || isGuardedMessages command then return ← within (command.getNumArgs - 1)
  if command.isOfKind ``Parser.Command.mutual then return ← within 1
  if command.isOfKind nullKind then return command.setArgs (← command.getArgs.mapM (withNames label))
  let expand : Command.CommandElabM (Option Syntax) := withRef command <| withFreshMacroScope do
    try liftMacroM (Macro.expandMacro? command) catch _ => pure none
  let some expansion ← expand | return command
  let before ← get
  let expansion ← withNames label expansion
  return if (← get) == before then command else expansion

def named (label : String) (command : Syntax) : Command.CommandElabM Syntax := (withNames label command).run' 0

def isExample (name : Name) : Bool := ((parts name).getLast?.getD "").startsWith "example "

def titleAt (name : Name) (line : Nat) : String := if isExample name then s!"example@{line}" else plainName name

end Emot.Verdict
