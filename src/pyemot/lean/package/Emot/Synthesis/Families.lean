import Emot.Synthesis.Pieces
/-
Families of specs that fix one value. Each proposes programs of one pattern, filled with pieces of
the spec. It may propose many wrong ones: tests discard those, and a proof has the last word.
-/
namespace Emot
open Lean Meta

/-- Apply a library function to every combination of arguments that it accepts. -/
def applyAll (name : Name) (choices : List (Array Expr)) : MetaM (Array Expr) := do
  let combinations := choices.foldl (init := #[#[]]) fun (rows : Array (Array Expr)) options =>
    rows.flatMap fun row => options.map row.push
  let some sample := combinations[0]? | return #[]
  let some applied ← app? name sample | return #[]
  let head := mkAppN applied.getAppFn (applied.getAppArgs.extract 0 (applied.getAppNumArgs - sample.size))
  return combinations.map (mkAppN head)

def lambda (name : Name) (type : Expr) (body : Expr → MetaM Expr) : MetaM Expr :=
  withLocalDeclD name type fun x => do mkLambdaFVars #[x] (← body x)

def elementOf (list : Expr) : MetaM Expr := return (← typeOf list).appArg!

/-- An equation or linear constraints on the result, perhaps by cases. -/
def equation (p : Problem) : SearchM (Array Expr) := do
  let cases := distinct (← casesOf p.result p.post)
  let (plain, guarded) := cases.partition (·.guards.isEmpty)
  let fallbacks := #[none] ++ plain.map (some ·.value) ++ #[← attempt (blank (← typeOf p.result))]
  return plain.map (·.value) ++ (← if guarded.isEmpty then pure #[] else fallbacks.filterMapM (chain? guarded ·))

/-- The first of a few values that the spec accepts: the least of three, a clamp, a sign. -/
def choice (p : Problem) : SearchM (Array Expr) := do
  let mut found := #[]
  for bounds in [false, true] do
    let values := distinct ((← casesOf p.result p.post bounds).map (·.value))
    if values.size > 6 then continue
    let cases ← values.mapM fun value => return { guards := #[← p.at value], value : Case }
    found := found ++ values ++ (← chain? cases none).toArray
  return found

/-- A Boolean that is equivalent to a decidable or bounded proposition. -/
def decision (p : Problem) : SearchM (Array Expr) := do
  unless (← typeOf p.result) == boolType do return #[]
  let yes ← p.at (mkConst ``true)
  let no := negate (← p.at (mkConst ``false))
  let claims := #[yes, no].filter (·.hasFVar) ++ (conjuncts yes)
  claims.filterMapM (test? ·)

/-- Programs of the result's type from searches that may find nothing. -/
def conclude (p : Problem) (pieces : Pieces) (searches : Array Expr) (bounds : Array Expr := #[]) : MetaM (Array Expr) := do
  let some sample := searches[0]? | return #[]
  let found := (← typeOf sample).appArg!
  let type ← typeOf p.result
  let wanted := (type.app1? ``Option).getD type
  let uses := (pieces.from found).filter (·.type == wanted) |>.map (·.term)
  let conversion ← if found == wanted then pure none else attempt (lambda `k found fun k => do (← convert? wanted k).getM)
  let mapped ← applyAll ``Option.map [firstFew 5 (conversion.toArray ++ uses), searches]
  let results := (if found == wanted then searches else #[]) ++ mapped
  if wanted != type then return results
  let stated := (← casesOf p.result p.post).map (·.value)
  let minusOne ← if type == intType then pure #[← mkAppM ``Neg.neg #[← mkNumeral type 1]] else pure #[]
  let usual := (← attempt (blank type)).toArray ++ (← bounds.filterMapM (convert? type)) ++ minusOne
  applyAll ``Option.getD [results, firstFew 8 (distinct (stated ++ usual))]

/-- Numbers that an index or an answer may stay below. -/
def limits (p : Problem) (pieces : Pieces) : MetaM (Array Expr) := do
  let sizes ← p.inputs.filterMapM fun x => do
    if (arrayOf? (← typeOf x)).isSome then app? ``Array.size #[x] else (← asList? x).bindM (app? ``List.length #[·])
  let stated ← (← casesOf p.result p.post true).filterMapM fun c => do
    if isNumber (← typeOf c.value) && c.value.hasFVar then some <$> toNat c.value else pure none
  let numbers ← (← p.inputs.filterM fun x => return isNumber (← typeOf x)).mapM fun x => do plusOne (← toNat x)
  let shortest ← if let #[a, b] := sizes then pure #[← mkAppM ``Min.min #[a, b]] else pure #[]
  let others := (pieces.ofType natType).filter fun n => n.hasFVar && termSize n < 80
  return firstFew 9 (distinct (sizes ++ shortest ++ numbers ++ others ++ stated))

/-- The first or last index, number or element with a property. -/
def search (backwards quantified : Bool) (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let scan (lists tests : Array Expr) := do
    applyAll ``List.find? [tests, ← if backwards then applyAll ``List.reverse [lists] else pure lists]
  let mut found := #[]
  for list in firstFew 4 (← pieces.lists) do
    found := found ++ (← conclude p pieces (← scan #[list] (← pieces.tests (← elementOf list) 14 quantified)))
  let tests ← pieces.tests natType 14 quantified
  let starts := firstFew 2 (← p.inputs.filterM fun x => return (← typeOf x) == natType)
  let later ← starts.flatMapM fun start => tests.mapM fun test => lambda `i natType fun i => do
    mkAppM ``and #[← mkDecide (← mkLe start i), test.beta #[i]]
  for limit in ← limits p pieces do
    found := found ++ (← conclude p pieces (← scan #[← mkAppM ``List.range #[limit]] (tests ++ later)) #[limit])
  let ends := firstFew 3 (← p.inputs.filterM fun x => return (← typeOf x) == intType)
  if (← typeOf p.result) == intType then
    let tops := ends ++ (← ends.mapM (plusOne ·))
    let ranges ← (ends ++ #[← mkNumeral intType 0]).flatMapM fun lo => (tops.filter (!·.occurs lo)).mapM (intRange lo ·)
    found := found ++ (← conclude p pieces (← scan ranges (← pieces.tests intType 14 quantified)))
  return found

/-- The element of a list with the greatest or least key, the first of them on a tie. -/
def bestBy (list key : Expr) (greatest : Bool) : MetaM Expr := do
  let type ← elementOf list
  let step ← lambda `best type fun best => lambda `x type fun x => do
    let (a, b) := (key.beta #[best], key.beta #[x])
    mkAppM ``ite #[← if greatest then mkLt a b else mkLt b a, x, best]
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
      let limit ← (← confine false true x (← mkForallFVars later (← mkArrowN conditions claim))).getM
      let range ← if limit.isAppOf ``LT.lt then mkAppM ``List.range #[limit.appArg!] else (← asList? limit.appFn!.appArg!).getM
      unless later.isEmpty do return ← mkAppM ``List.flatMap #[← mkLambdaFVars #[x] inner, range]
      let kept ← mkAppM ``List.filter #[← mkLambdaFVars #[x] (← (← test? (conjoin conditions)).getM), range]
      mkAppM ``List.map #[← mkLambdaFVars #[x] inner, kept]
    return values.toArray

/-- The best element of a collection, its key or its position. -/
def best (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  let ranges ← applyAll ``List.range [firstFew 3 (← limits p pieces)]
  let mut found := #[]
  let extremes (lists : Array Expr) := do
    conclude p { pieces with functions := #[] } ((← applyAll ``List.max? [lists]) ++ (← applyAll ``List.min? [lists]))
  let stated := (subterms p.post).filter fun e => e.isAppOfArity ``Membership.mem 5 && e.appArg! == p.result
  let named ← stated.filterMapM (asList? ·.appFn!.appArg!)
  for list in named.filter (within p.inputs) do found := found ++ (← extremes #[list])
  for whole in (firstFew 8 (← pieces.lists)) ++ ranges do
    let element ← elementOf whole
    let lists := #[whole] ++ (← applyAll ``List.filter [firstFew 6 (← pieces.tests element), #[whole]])
    let keys := firstFew 4 ((pieces.from element).filter (isNumber ·.type))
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

def sorted (list : Expr) (order : Expr) : MetaM (Option Expr) := attempt do
  let type ← elementOf list
  let test ← lambda `a type fun a => lambda `b type fun b => mkDecide (order.beta #[a, b])
  mkAppM ``List.mergeSort #[list, test]

/-- Inputs as lists, alone and joined, then the spec's other lists. -/
def sources (p : Problem) (pieces : Pieces) : MetaM (Array Expr) := do
  let given ← p.inputs.filterMapM (asList? ·)
  let joined ← if let #[a, b] := given then app? ``HAppend.hAppend #[a, b] else pure none
  return firstFew 7 (distinct (given ++ joined.toArray ++ (← pieces.lists)))

/-- A sorted permutation, of the input or of what a filter keeps of it. -/
def sorting (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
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
    let kept ← applyAll ``List.filter [firstFew 6 (← pieces.tests element), #[list]]
    let lists := #[list] ++ kept
    for list in lists ++ (← applyAll ``List.eraseDups [lists]) do
      for order in distinct (orders.toArray ++ stated.filter (within p.inputs)) do
        found := found ++ (← (← sorted list order).bindM (convert? type ·)).toArray
  return found

/-- The elements with a property: with or without repeats, transformed, or moved to the front. -/
def filtering (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  let mut found := #[]
  for list in ← sources p pieces do
    let element ← elementOf list
    let tests := (← pieces.tests element 8) ++ (← pieces.tests element 4 true)
    let kept ← applyAll ``List.filter [tests, #[list]]
    let opposite (i : Nat) := kept[if i % 2 == 0 then i + 1 else i - 1]?
    let parted ← (Array.range kept.size).filterMapM fun i => (opposite i).bindM (app? ``HAppend.hAppend #[kept[i]!, ·])
    let mut lists := kept ++ (← applyAll ``List.eraseDups [#[list] ++ kept]) ++ parted
    lists := lists ++ (← applyAll ``List.takeWhile [tests, #[list]]) ++ (← applyAll ``List.dropWhile [tests, #[list]])
    for f in firstFew 4 ((pieces.from element).filter (!·.type.isProp)) do
      lists := lists ++ (← applyAll ``List.map [#[f.term], #[list] ++ kept])
    found := found ++ (← lists.filterMapM (convert? type ·))
  return found

/-- Small terms over the spec's values, for what no family covers. -/
def enumeration (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  let atoms := firstFew 12 (distinct ((← pieces.convertible type) ++ (← attempt (blank type)).toArray))
  let lists ← sources p pieces
  let mut found := atoms
  if isNumber type then
    let mut measures ← applyAll `Nat.sqrt [firstFew 4 (pieces.ofType natType)]
    measures := measures ++ (← applyAll ``Int.natAbs [firstFew 6 (pieces.ofType intType)])
    measures := measures ++ (← applyAll ``Nat.gcd [firstFew 3 (pieces.ofType natType), firstFew 3 (pieces.ofType natType)])
    for list in lists do
      for name in [``List.length, ``List.sum] do measures := measures ++ (← applyAll name [#[list]])
      measures := measures ++ (← applyAll ``List.countP [← pieces.tests (← elementOf list) 6, #[list]])
    found := found ++ (← measures.filterMapM (convert? type ·))
    let operands := distinct (atoms ++ #[← mkNumeral type 1, ← mkNumeral type 2])
    for name in [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod, ``Max.max, ``Min.min] do
      found := found ++ (← applyAll name [operands, operands])
  for list in lists do
    let element ← elementOf list
    let counts := firstFew 6 (← pieces.convertible natType)
    let items := firstFew 4 (pieces.ofType element)
    let singles ← items.mapM fun x => mkListLit element [x]
    let (front, back) := (← applyAll ``List.take [counts, #[list]], ← applyAll ``List.drop [counts, #[list]])
    let made := (← applyAll ``List.reverse [#[list]]) ++ front ++ back ++ (← applyAll ``List.erase [#[list], items])
      ++ (← applyAll ``HAppend.hAppend [#[list], singles]) ++ (← applyAll ``List.cons [items, #[list]])
      ++ (← applyAll ``HAppend.hAppend [back, front]) ++ (← applyAll ``List.replicate [counts, items])
    found := found ++ (← (made ++ (← applyAll ``List.head? [#[list]]) ++ (← applyAll ``List.getLast? [#[list]])).filterMapM (convert? type ·))
  return found

end Emot
