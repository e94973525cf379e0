module
public meta import Emot.Test.Tester
/- What a specification leaves open, and what it leaves no room for. -/
public meta section
namespace Emot.Testing
open Lean Meta

/-- Small values for the `inputs` that meet the `hypotheses`, and then two different outputs that `accepts` holds of. -/
def twoOutputs (tester : Tester) (inputs hypotheses : Array Expr) (accepts : Expr) (samples := 400) :
    MetaM (Option (Array (Name × String))) := orElse none do
  let type := (← whnf (← inferType accepts)).bindingDomain!
  withLocalDeclD `result type fun result => withLocalDeclD `other type fun other => do
    let both := hypotheses ++ #[accepts.beta #[result], accepts.beta #[other]]
    let unique ← mkForallFVars (inputs ++ #[result, other]) (← mkArrowN both (← mkEq result other))
    let .fails found ← tester.test unique samples | return none
    tester.describe found

/-- How the smallest inputs fared in a search for an accepted output. -/
structure Meeting where
  tried : Nat := 0
  /-- The inputs for which none was found. -/
  unmet : Array (Array (Name × String)) := #[]

/-- Look for an accepted output for each of the `rows` smallest inputs that meet the `hypotheses`. -/
def meet (tester : Tester) (inputs hypotheses : Array Expr) (accepts : Expr) (rows := 8) (samples := 400) :
    MetaM Meeting := orElse {} do
  let type := (← whnf (← inferType accepts)).bindingDomain!
  let impossible ← withLocalDeclD `result type fun result => do
    mkForallFVars #[result] (← mkArrow (accepts.beta #[result]) (mkConst ``False))
  -- It holds of every row, and carries the question along.
  let carrier ← mkForallFVars inputs (← mkArrowN hypotheses (mkOr (mkConst ``True) impossible))
  let claim ← Claim.new tester.toStore (← generalise carrier)
  let passed := (← tester.sample claim samples).passed.toList.eraseDups.toArray
  let smallest := (passed.qsort fun a b => (Val.con 0 a).size < (Val.con 0 b).size).extract 0 rows
  smallest.foldlM (init := ({} : Meeting)) fun meeting row => do
    let (values, rest) ← tester.instantiate claim.statement row
    let shown := values.map fun (name, value) => (name, value.text)
    let isMet := (← tester.test rest.appArg! samples).refuted
    return { tried := meeting.tried + 1, unmet := if isMet then meeting.unmet else meeting.unmet.push shown }

end Emot.Testing
