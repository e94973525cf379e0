module
public meta import Emot.Write.Family
/- Families that rearrange a list or keep a part of it. -/
public meta section
namespace Emot
open Lean Meta

def sorted (list : Expr) (order : Expr) : MetaM (Option Expr) := attempt do
  let type ← elementOf list
  let test ← lambda `a type fun a => lambda `b type fun b => mkDecide (order.beta #[a, b])
  mkAppM ``List.mergeSort #[list, test]

/-- A sorted permutation, of the input or of what a filter keeps of it. -/
@[emot_family] def sorting : Family where
  name := "sort"
  stage := .pattern
  priority := 50
  propose p means := do
    let pieces ← means.pieces
    let type ← typeOf p.result
    let stated := (subterms p.post).filterMap fun e => (e.app3? ``List.Pairwise).map (·.2.1)
    let relates (e : Expr) := (comparisons e).any fun (a, b, _) => e.eq?.isNone && has a p.result && has b p.result
    if stated.isEmpty && (p.post.find? relates).isNone && (← ownDefinitions p.post).isEmpty then return #[]
    let mut found := #[]
    for list in ← sources p pieces do
      if (← convert? type list).isNone then continue
      let element ← elementOf list
      let orders ← [true, false].filterMapM fun up => attempt <|
        lambda `a element fun a => lambda `b element fun b => if up then mkLe a b else mkLe b a
      let lists := #[list] ++ (← selections pieces list)
      for list in lists ++ (← applyAll ``List.eraseDups [lists]) do
        for order in distinct (orders.toArray ++ stated.filter (within p.inputs)) do
          found := found ++ (← (← sorted list order).bindM (convert? type ·)).toArray
    return found

/-- The elements with a property: with or without repeats, transformed, or moved to the front. -/
@[emot_family] def filtering : Family where
  name := "filter"
  stage := .pattern
  priority := 40
  propose p means := do
    let pieces ← means.pieces
    let limits ← Guess.options
    let type ← typeOf p.result
    let mut found := #[]
    for list in ← sources p pieces do
      let element ← elementOf list
      let tests := (← pieces.tests element limits.several) ++ (← pieces.tests element limits.few true)
      let kept ← applyAll ``List.filter [tests, #[list]]
      let opposite (i : Nat) := kept[if i % 2 == 0 then i + 1 else i - 1]?
      let parted ← (Array.range kept.size).filterMapM fun i =>
        (opposite i).bindM (app? ``HAppend.hAppend #[kept[i]!, ·])
      let mut lists := kept ++ (← applyAll ``List.eraseDups [#[list] ++ kept]) ++ parted
      for cut in [``List.takeWhile, ``List.dropWhile] do lists := lists ++ (← applyAll cut [tests, #[list]])
      for f in firstFew limits.few ((pieces.from element).filter (!·.type.isProp)) do
        lists := lists ++ (← applyAll ``List.map [#[f.term], #[list] ++ kept])
      found := found ++ (← lists.filterMapM (convert? type ·))
    return found

end Emot
