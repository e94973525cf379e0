import Emot.Write.Family
/- Small terms over the spec's values, for what no other family covers. -/
namespace Emot
open Lean Meta

/-- Numbers made by one operation on the spec's values. -/
def smallNumbers (type : Expr) (atoms lists : Array Expr) (pieces : Pieces) : SearchM (Array Expr) := do
  let limits ← Guess.options
  let naturals := pieces.ofType natType
  let mut measures ← applyAll `Nat.sqrt [firstFew limits.few naturals]
  measures := measures ++ (← applyAll ``Int.natAbs [firstFew limits.several (pieces.ofType intType)])
  measures := measures ++ (← applyAll ``Nat.gcd [firstFew limits.few naturals, firstFew limits.few naturals])
  for list in lists do
    for name in [``List.length, ``List.sum] do measures := measures ++ (← applyAll name [#[list]])
    measures := measures ++ (← applyAll ``List.countP [← pieces.tests (← elementOf list) limits.several, #[list]])
  let operands := distinct (atoms ++ #[← mkNumeral type 1, ← mkNumeral type 2])
  let operations := #[``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod, ``Max.max, ``Min.min]
  return (← measures.filterMapM (convert? type ·)) ++ (← operations.flatMapM (applyAll · [operands, operands]))

/-- What one or two operations make of a list. -/
def smallChanges (list : Expr) (pieces : Pieces) : SearchM (Array Expr) := do
  let limits ← Guess.options
  let element ← elementOf list
  let counts := firstFew limits.several (← pieces.convertible natType)
  let items := firstFew limits.few (pieces.ofType element)
  let singles ← items.mapM fun x => mkListLit element [x]
  let (front, back) := (← applyAll ``List.take [counts, #[list]], ← applyAll ``List.drop [counts, #[list]])
  return (← applyAll ``List.reverse [#[list]]) ++ front ++ back ++ (← applyAll ``List.erase [#[list], items])
    ++ (← applyAll ``HAppend.hAppend [#[list], singles]) ++ (← applyAll ``List.cons [items, #[list]])
    ++ (← applyAll ``HAppend.hAppend [back, front]) ++ (← applyAll ``List.replicate [counts, items])
    ++ (← applyAll ``List.head? [#[list]]) ++ (← applyAll ``List.getLast? [#[list]])

/-- A small term over the spec's values. -/
@[emot_family] def enumeration : Family where
  name := "enumerate"
  stage := .fallback
  priority := 40
  propose p means := do
    let (type, pieces) := (← typeOf p.result, ← means.pieces)
    let values := (← pieces.convertible type) ++ (← attempt (blank type)).toArray
    let atoms := firstFew (← Guess.options).many (distinct values)
    let lists ← sources p pieces
    let numbers ← if isNumber type then smallNumbers type atoms lists pieces else pure #[]
    return atoms ++ numbers ++ (← (← lists.flatMapM (smallChanges · pieces)).filterMapM (convert? type ·))

end Emot
