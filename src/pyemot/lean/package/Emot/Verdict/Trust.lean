import Emot.Verdict.Axioms

/-! The axioms that the user has chosen to trust, beyond the standard ones. -/

open Lean Meta

namespace Emot.Verdict

/-- In the list of what is allowed, this stands for all that `native_decide` and `bv_decide` add. -/
def native := "native"

/-- Older Leans trust the compiler through axioms of their own. Newer ones run a closed term, and on `true` add the axiom
that it is so. Such an axiom has no `axiom` command, and its term must give `true` again here. -/
unsafe def isNative (name : Name) : MetaM Bool := do
  let env ← getEnv
  if compilerAxioms.contains name then return isFromCore env name
  let some (_, term, .const ``Bool.true _) := (← getConstInfo name).type.eq? | return false
  let hasCommand := (← findDeclarationRanges? name).any fun place => place.range.pos != place.selectionRange.pos
  if hasCommand then return false
  try evalExpr Bool (mkConst ``Bool) term (safety := .unsafe) catch _ => return false

/-- Those of some axioms that may be used. A `sorry` never may. -/
unsafe def trustedAmong (allowed : Array String) (axioms : Array Name) : MetaM (Array Name) :=
  (axioms.erase ``sorryAx).filterM fun name =>
    pure (standardAxioms.contains name || allowed.contains (plainName name))
      <||> pure (allowed.contains native) <&&> isNative name

end Emot.Verdict
