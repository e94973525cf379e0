module
public meta import Emot.Write.Family
/- The family of pairs and structures, which poses the parts as problems of their own. -/
public meta section
namespace Emot
open Lean Meta

/-- A pair: one component from what is said of it alone, then the other given the first. -/
def pairs (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let some (left, right) := (← typeOf p.result).app2? ``Prod | return #[]
  withLocalDeclD `fst left fun a => withLocalDeclD `snd right fun b => do
    let pair ← mkAppM ``Prod.mk #[a, b]
    let post ← p.at pair
    let mut found := #[]
    for (x, y) in [(a, b), (b, a)] do
      let alone ← logicView (← forget y post)
      let jointly ← mkAppM ``Exists #[← mkLambdaFVars #[y] post]
      let direct ← if has alone x then solve { p with result := x, post := mkAnd alone jointly } else pure #[]
      let firsts ← if direct.isEmpty && y == b then solve { p with result := x, post := jointly } else pure direct
      for first in firstFew (← Guess.options).solutions firsts do
        for second in ← solve { p with result := y, post := post.replaceFVar x first } do
          found := found.push (pair.replaceFVars #[x, y] #[first, second])
      if found.any fun e => (e.find? (·.isConstOf ``HDiv.hDiv)).isNone then break
    return found.insertionSort (termSize · < termSize ·)

/-- A structure of the task's own, as the tuple of its fields. -/
def records (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  let env ← getEnv
  let some name := type.constName?.filter fun n => isStructure env n && (env.getModuleIdxFor? n).isNone | return #[]
  let types ← (getStructureFields env name).mapM fun field => do typeOf (← mkProjection p.result field)
  let some last := types.back? | return #[]
  let build (tuple : Expr) : MetaM Expr := do
    let mut (fields, rest) := (#[], tuple)
    for _ in types.pop do
      let known := rest.isAppOf ``Prod.mk
      fields := fields.push (← (if known then pure (rest.getArg! 2) else mkAppM ``Prod.fst #[rest]))
      rest ← if known then pure (rest.getArg! 3) else mkAppM ``Prod.snd #[rest]
    return mkAppN (mkConst (getStructureCtor env name).name) (fields.push rest)
  p.through (← types.pop.foldrM (fun a b => mkAppM ``Prod #[a, b]) last) build fun tuple => do
    (← solve tuple).mapM (build ·)

/-- A pair or a structure, one component after the other. -/
@[emot_family] def tuple : Family where
  name := "tuple"
  stage := .reading
  priority := 20
  propose p means := return (← pairs means.solve p) ++ (← records means.solve p)

end Emot
