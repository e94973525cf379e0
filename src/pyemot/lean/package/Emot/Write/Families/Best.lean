module
public meta import Emot.Write.Families.Searches
/- The family of greatest and least things. -/
public meta section
namespace Emot
open Lean Meta

/-- The element of a list with the greatest or least key, the first of them on a tie. -/
def bestBy (list key : Expr) (greatest : Bool) : MetaM Expr := do
  let type ← elementOf list
  let step ← lambda `best type fun best => lambda `x type fun x => do
    let (a, b) := (key.beta #[best], key.beta #[x])
    mkAppM ``ite #[← (if greatest then mkLt a b else mkLt b a), x, best]
  let start ← if list.isAppOf ``List.range then blank type else mkAppM ``List.headD #[list, ← blank type]
  mkAppM ``List.foldl #[step, start, list]

/-- For each clause `∀ xs, conditions → e ≤ result`, or `≥`, the list of the values that `e` takes. -/
partial def bounded (result p : Expr) : MetaM (Array Expr) := do
  if p.isAppOf ``And || p.isAppOf ``Or then return ← p.getAppArgs.flatMapM (bounded result)
  unless p.isForall do return #[]
  forallTelescope p fun binders claim => do
    let [(a, b, false)] := comparisons claim | return #[]
    unless a == result || b == result do return #[]
    let conditions ← (← binders.filterM (isProof ·)).mapM (inferType ·)
    let xs ← binders.filterM fun x => return !(← isProof x)
    if xs.size < 2 then return #[]
    let values ← attempt <| xs.foldrM (init := if a == result then b else a) fun x inner => do
      let later := xs.extract ((xs.findIdx? (· == x)).getD 0 + 1) xs.size
      let limit ← (← confine true x (← mkForallFVars later (← mkArrowN conditions claim))).getM
      let range ← if limit.isAppOf ``LT.lt then mkAppM ``List.range #[limit.appArg!]
        else (← asList? limit.appFn!.appArg!).getM
      unless later.isEmpty do return ← mkAppM ``List.flatMap #[← mkLambdaFVars #[x] inner, range]
      let kept ← mkAppM ``List.filter #[← mkLambdaFVars #[x] (← (← test? (conjoin conditions)).getM), range]
      mkAppM ``List.map #[← mkLambdaFVars #[x] inner, kept]
    return values.toArray

/-- The best element of a collection, its key or its position. -/
@[emot_family] def best : Family where
  name := "best"
  stage := .pattern
  priority := 20
  propose p means := do
    let pieces ← means.pieces
    let limits ← Guess.options
    let type ← typeOf p.result
    let ranges ← applyAll ``List.range [firstFew limits.few (← rangeEnds p pieces)]
    let mut found := #[]
    let extremes (lists : Array Expr) := do
      let searches := (← applyAll ``List.max? [lists]) ++ (← applyAll ``List.min? [lists])
      conclude p { pieces with functions := #[] } searches
    let stated := (subterms p.post).filter fun e => e.isAppOfArity ``Membership.mem 5 && e.appArg! == p.result
    let named ← stated.filterMapM (asList? ·.appFn!.appArg!)
    for list in named.filter (within p.inputs) do found := found ++ (← extremes #[list])
    for whole in (firstFew limits.several (← pieces.lists)) ++ ranges do
      let element ← elementOf whole
      let lists := #[whole] ++ (← selections pieces whole)
      let keys := firstFew limits.few ((pieces.from element).filter (isNumber ·.type))
      let mut scored := if !ranges.contains whole && (isNumber element || element == type) then #[lists] else #[]
      for key in keys do scored := scored.push (← applyAll ``List.map [#[key.term], lists])
      for scores in scored do found := found ++ (← extremes scores)
      for key in keys do
        for greatest in [true, false] do
          let some winner ← attempt (bestBy whole key.term greatest) | continue
          found := found ++ (← convert? type winner).toArray
    for list in distinct ((← bounded p.result p.post) ++ (← bounded p.result (← logicView (← indexView p.post)))) do
      found := found ++ (← extremes #[list])
    return found

end Emot
