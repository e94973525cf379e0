import Emot.Verdict.Truisms

/-! What is true of a file that passes, and that its author may not expect. -/

open Lean Meta

namespace Emot.Verdict

/-- A definition that is proved about, and for which other code runs. -/
structure Replaced where
  name : String
  /-- The Lean function that runs. There is none for `extern`. -/
  «by» : Option String
  deriving ToJson

def isReplaced (env : Environment) (name : Name) : Bool :=
  (Compiler.getImplementedBy? env name).isSome || isExtern env name

def replacedAmong (names : Array Name) : MetaM (Array Replaced) := do
  let env ← getEnv
  let replaced := names.filter fun name => env.find? name matches some (.defnInfo _) && isReplaced env name
  return (replaced.qsort Name.lt).map fun name =>
    { name := plainName name, «by» := (Compiler.getImplementedBy? env name).map plainName }

/-- How many definitions deep a hypothesis is opened. -/
def deepestHypothesis := 3

/-- Whether a brief try shows that a theorem's hypotheses cannot all hold. One that concludes `False` means to say so. -/
def isVacuous (statement : Expr) : UsesM Bool := forallTelescope statement fun bound conclusion => do
  if conclusion.isFalse || conclusion.isAppOf ``Not || !(← bound.anyM (isProof ·)) then return false
  let env ← getEnv
  let opened (term : Expr) : MetaM Expr := Core.transform term (post := fun term => do
    let some (.defnInfo info) := term.getAppFn.constName?.bind env.find? | return .done term
    let isPlain := !isFromCore env info.name && !env.isProjectionFn info.name && !isMatcherCore env info.name
    if !isPlain || callsItself env info || term.getAppNumArgs < info.type.getForallArity then return .done term
    return .done ((info.value.instantiateLevelParams info.levelParams term.getAppFn.constLevels!).beta term.getAppArgs))
  let absurdity ← deepestHypothesis.foldM (fun _ _ => (opened ·)) (← mkForallFVars bound (mkConst ``False))
  withLCtx {} #[] <| briefly absurdity "(intros; first | omega | grind)" fun proof =>
    -- The names of what `grind` declares are used again, so they may not be remembered.
    (not <$> termRestsOnSorry proof : UsesM Bool).run' {}

end Emot.Verdict
