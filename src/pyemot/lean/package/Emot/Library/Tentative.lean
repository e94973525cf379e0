module
public meta import Emot.Core.Registry
/- Lets the lemma library compile on a Lean that lacks what some of its lemmas need. -/
public meta section
namespace Emot
open Lean Elab Command

/-- An `attribute` command as one command for each name, and any other as it is. -/
def oneByOne (command : Syntax) : Array Syntax :=
  if command.isOfKind ``Parser.Command.attribute then
    let last := command.getNumArgs - 1
    command[last].getArgs.map fun name => command.setArg last (mkNullNode #[name])
  else #[command]

/-- Commands that are left out where the user's Lean does not accept them. -/
scoped elab "tentatively" commands:command* "end_tentatively" : command => do
  for command in commands.flatMap (oneByOne ·) do
    let before ← get
    withScope (fun scope => { scope with opts := scope.opts.setBool `Elab.async false }) (elabCommand command)
    if (← get).messages.hasErrors then set before

end Emot
