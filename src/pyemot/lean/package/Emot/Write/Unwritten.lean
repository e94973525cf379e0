module
public meta import Emot.Core.Terms
/- What stands in a function's hole while its program is sought. -/
public meta section
namespace Emot
open Lean Meta Elab

/--
A `sorry` that uses the section's instances on the function's types. Lean gives a definition only those
section variables that it uses, and the program may need these.
-/
elab "emot_unwritten" : term <= type => do
  let inSection := (← read).sectionFVars.toArray.map (·.2)
  let own := (← getLCtx).getFVars.filter (!inSection.contains ·)
  let signature ← instantiateMVars (← mkForallFVars own type)
  let offered ← ((← getLocalInstances).map (·.fvar)).filterM fun x => do
    return inSection.contains x && !(← instantiateMVars (← inferType x)).hasAnyFVar (!signature.containsFVar ·)
  offered.foldlM (init := ← mkSorry type false) fun body x => return .letE `offered (← inferType x) x body false

end Emot
