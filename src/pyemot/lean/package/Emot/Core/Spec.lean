module
public meta import Emot.Core.Source
/- A theorem about a function, read as a problem: inputs, what they satisfy, and what the result must. -/
public meta section
namespace Emot
open Lean Meta Elab

structure Problem where
  inputs : Array Expr
  pre : Array Expr
  result : Expr
  post : Expr
  deriving Inhabited

/-- An application of `function` to all its arguments, of which those that are data are variables. -/
def callOf (function : Name) (e : Expr) : MetaM (Option Expr) := do
  (subterms e).findM? fun t => do
    unless t.isAppOf function do return false
    return !(← whnfR (← inferType t)).isForall && (← t.getAppArgs.allM fun a => pure a.isFVar <||> isProof a)

/-- What a theorem says, given the function's own parameters and a variable for its result. -/
def statementAbout (function theorem_ : Name) (parameters : Array Expr) (result : Expr) :
    MetaM (Option (Array Expr × Expr)) := do
  let statement ← inline (← getConstInfo theorem_).type (pure <| · != function)
  forallTelescope statement fun binders conclusion => do
    let some call ← callOf function (conjoin ((← binders.mapM inferType).push conclusion)) | return none
    let bound := (call.getAppArgs.zip parameters).filter (·.1.isFVar)
    let rename (e : Expr) := (subst e call result).replaceFVars (bound.map (·.1)) (bound.map (·.2))
    let mut pre := #[]
    let mut rest := #[]
    let mut aliases := #[]
    for x in binders do
      if bound.any (·.1 == x) then continue
      let type := rename (← inferType x)
      if let some (_, a, b) := type.eq? then
        let other := if a == result then b else a
        if (a == result || b == result) && rest.contains other then
          aliases := aliases.push other
          rest := rest.erase other
          continue
      if (← isProof x) && within parameters type then pre := pre.push type else rest := rest.push x
    let post := (rename (← mkForallFVars rest conclusion)).replaceFVars aliases (aliases.map fun _ => result)
    return some (pre, post)

/-- The theorems of this file that speak of `function`. -/
def theoremsAbout (function : Name) : MetaM (Array Name) := do
  let own := (← getEnv).constants.foldStage2 (fun found name info =>
    if info matches .thmInfo _ then found.push (name, info.type) else found) #[]
  let about ← own.filterM fun (name, type) => do
    return (← findDeclarationRanges? name).isSome && !isHidden (← getEnv) name
      && (← ownDefinitions type).contains function
  return (about.map (·.1)).qsort Name.lt

/-- Run `k` on the problem that the theorems pose, and on the call that it is about. -/
def withProblem {α} (function : Name) (theorems : Array Name) (k : Problem → Expr → SearchM α) : SearchM α := do
  let info ← getConstInfo function
  forallTelescope info.type fun parameters type => withLocalDeclD `result type fun result => do
    let statements ← theorems.filterMapM (statementAbout function · parameters result)
    let proofs ← parameters.filterM (isProof ·)
    let mut pre ← proofs.mapM fun h => do inline (← inferType h)
    let mut post := conjoin (← statements.mapM fun (pre, post) => mkArrowN pre post)
    if let #[(supplied, wanted)] := statements then
      pre := pre ++ supplied
      post := wanted
    let inputs := parameters.filter (!proofs.contains ·)
    let call := mkAppN (mkConst function (info.levelParams.map .param)) parameters
    k ⟨inputs, (← pre.mapM logicView).flatMap conjuncts, result, ← logicView post⟩ call

/-- The same problem about a part of the result: `build` makes the whole from the new variable. -/
def Problem.through {α} (p : Problem) (type : Expr) (build : Expr → MetaM Expr) (k : Problem → SearchM α) : SearchM α :=
  withLocalDeclD `part type fun part => do
    k { p with result := part, post := ← logicView (← inline (p.post.replaceFVar p.result (← build part))) }

/-- What the spec asks when the result is `value`. -/
def Problem.at (p : Problem) (value : Expr) : SearchM Expr := do
  logicView (← inline (p.post.replaceFVar p.result value))

end Emot
