import Lean
/- Lets the lemma library compile on a Lean that lacks what some of its lemmas need. -/
namespace Emot

open Lean Elab Command in
/-- Declarations that are left out where the user's Lean does not accept them. -/
scoped elab "tentatively" declarations:command* "end_tentatively" : command => do
  for declaration in declarations do
    let before ← get
    withScope (fun scope => { scope with opts := scope.opts.setBool `Elab.async false }) (elabCommand declaration)
    if (← get).messages.hasErrors then set before

end Emot
