module
public meta import Emot.Core.Source
/- A program that was found, as source for its place in the file. -/
public meta section
namespace Emot
open Lean Meta Elab

/-- Whether `name` is declared below `function`, and so out of its reach. -/
def comesLater (function name : Name) : MetaM Bool := do
  if ((← getEnv).getModuleIdxFor? name).isSome then return false
  let line (n : Name) := return (← findDeclarationRanges? n).elim 0 (·.range.pos.line)
  return (← line name) > (← line function)

/-- Source for `program`, and for copies of the recursive definitions it needs that come later. -/
def programSource (function : Name) (program : Expr) : TermElabM (String × Array String) := do
  let late ← (← ownDefinitions program).filterM fun name => isRecursiveDefinition name <&&> comesLater function name
  let copies := late.map fun name =>
    (Name.mkSimple s!"{name.getString!}Impl", fun _ => return (← getConstInfo name).type)
  withLocalDeclsD copies fun stand => do
    let redirect (e : Expr) := return (← inline e (comesLater function)).replace fun t =>
      (late.findIdx? t.isConstOf).map (stand[·]!)
    let helpers ← (late.zip stand).mapM fun (name, copy) => do
      forallTelescope (← unfolding name) fun xs equation => do
        let binders ← (Array.range xs.size).mapM fun i => return (xs[i]!.fvarId!, (← xs[i]!.fvarId!.getUserName))
        let named := binders.foldl (init := ← getLCtx) fun context (x, supplied) =>
          if supplied.hasMacroScopes then context.setUserName x (context.getUnusedName `arg) else context
        withLCtx named (← getLocalInstances) do
          let header ← xs.mapM fun x => return s!"({← ppExpr x} : {← ppExpr (← inferType x)})"
          let body := indented (← source (← redirect equation.appArg!))
          let type ← ppExpr (← inferType equation.appArg!)
          return s!"def {← ppExpr copy} {spaces header} : {type} :=\n  {body}"
    return (← source (← redirect program), helpers)

end Emot
