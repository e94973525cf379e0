module
public meta import Emot.Guess.Solve
/- What may be true of a state, said of its fields: the stuff of invariants. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- A value's fields and theirs, if it is a pair or one of the project's structures, and otherwise the value. -/
partial def fieldsOf (e : Expr) : MetaM (Array Expr) := do
  if ← isProof e then return #[]
  let (env, name) := (← getEnv, (← typeOf e).getAppFn.constName?.getD .anonymous)
  unless isStructure env name && (name == ``Prod || inProject env name) && !(← getConstInfoInduct name).isRec do return #[e]
  (getStructureFields env name).flatMapM fun field => do fieldsOf (← mkProjection e field)

/-- The numbers among some terms, and the lengths of the lists. -/
def numbersOf (es : Array Expr) : MetaM (Array Expr) :=
  return distinct ((← es.filterM fun e => return isNumber (← typeOf e)) ++ (← es.filterMapM lengthOf?))

/-- Comparisons of each of the `moving` numbers with another, and perhaps with a sum. -/
def comparisonsOf (moving fixed : Array Expr) (sums := true) : MetaM (Array Expr) := do
  let mut guesses := #[]
  for x in moving do
    let type ← typeOf x
    let others ← ofType type (moving.erase x)
    for y in (← ofType type fixed) ++ others do
      guesses := guesses ++ #[← mkEq x y, ← mkLt x y, ← mkLe x y, ← mkLe y x]
    for y in ← ofType type fixed do
      for z in if sums then others else #[] do
        guesses := guesses.push (← mkEq x (← mkAdd y z))
        if Expr.lt x z then guesses := guesses ++ #[← mkEq (← mkAdd x z) y, ← mkEq (← plusOne (← mkAdd x z)) y]
  return guesses

/-- How each of the `numbers` compares with a sum of two others. -/
def sumsOf (numbers : Array Expr) : MetaM (Array Expr) := numbers.flatMapM fun x => do
  let others ← ofType (← typeOf x) (numbers.erase x)
  (Array.range others.size).flatMapM fun i => (others.extract (i + 1)).flatMapM fun z => do
    let sum ← mkAdd others[i]! z
    return #[← mkEq x sum, ← mkLe x sum, ← mkLe sum x]

/-- That each member of a list is below or above one of the `numbers`. -/
def memberBounds (list : Expr) (numbers : Array Expr) : MetaM (Array Expr) := do
  let some type := (listOf? (← typeOf list)).filter isNumber | return #[]
  (← ofType type numbers).flatMapM fun v => withLocalDeclD `y type fun y => do
    let member ← mkAppM ``Membership.mem #[list, y]
    #[← mkLt y v, ← mkLe y v, ← mkLe v y].mapM fun bound => do mkForallFVars #[y] (← mkArrow member bound)

/-- What may hold of the lists among some terms: of their members, of their order, and between two of them. -/
def listFacts (terms numbers : Array Expr) : MetaM (Array Expr) := do
  let lists ← terms.filterM fun e => return (listOf? (← typeOf e)).isSome
  (lists.zip (← lists.mapM typeOf)).flatMapM fun (list, type) =>
    withLocalDeclD `y type.appArg! fun y => withLocalDeclD `z type.appArg! fun z => do
    let member (whole : Expr) := mkAppM ``Membership.mem #[whole, y]
    let related ← (← ofType type (lists.erase list)).flatMapM fun other => do
      let within := #[← member other, mkNot (← member other)]
      return (← within.mapM fun claim => do mkForallFVars #[y] (← mkArrow (← member list) claim)).push (← mkEq list other)
    let ordered ← #[mkLt y z, mkLe y z, mkLt z y, mkLe z y].filterMapM fun order => attempt do
      mkAppM ``List.Pairwise #[← mkLambdaFVars #[y, z] (← order), list]
    let counted ← (← ofType natType numbers).filterMapM fun n => attempt do mkEq list (← mkAppM ``List.range #[n])
    return (← memberBounds list numbers) ++ related ++ ordered ++ counted.push (← mkAppM ``List.Nodup #[list])

/-- How what an option holds, if anything, compares with the other terms of its type. -/
def optionFacts (terms others : Array Expr) : MetaM (Array Expr) := terms.flatMapM fun option => do
  let some type := (← typeOf option).app1? ``Option | return #[]
  (← ofType type (terms ++ others)).flatMapM fun other => withLocalDeclD `y type fun y => do
    let bounds ← if isNumber type then #[mkLt y other, mkLe y other, mkLe other y].mapM id else pure #[]
    (bounds.push (← mkEq y other)).mapM fun claim => do mkForallFVars #[y] (← mkArrow (← mkEq option (← mkSome type y)) claim)

/-- For each of the terms that has several constructors, that it is each of those with no fields. -/
def modesOf (terms : Array Expr) : MetaM (Array Expr) := terms.flatMapM fun e => do
  let type ← typeOf e
  let some (.inductInfo info) := type.getAppFn.constName?.bind (← getEnv).find? | return #[]
  if info.numCtors < 2 || info.numIndices > 0 || isNumber type then return #[]
  info.ctors.toArray.filterMapM fun name => do
    if (← getConstInfoCtor name).numFields > 0 then return none
    mkEq e (mkAppN (mkConst name type.getAppFn.constLevels!) type.getAppArgs)

/-- Facts about a state, in two kinds: a `mode` tells cases apart, and any fact may hold in one mode alone. -/
structure Facts where
  modes : Array Expr := #[]
  plain : Array Expr := #[]
  /-- Those with sums, which are many, and so are made only on demand. -/
  sums : MetaM (Array Expr) := pure #[]

/-- `moving` are the parts of a state, and `fixed` the values that it is compared with. -/
def factsOf (moving fixed : Array Expr) : MetaM Facts := do
  let (own, others) := (← numbersOf moving, ← numbersOf fixed)
  let same ← moving.flatMapM fun x => do
    if isNumber (← typeOf x) then return #[] else (← ofType (← typeOf x) (fixed ++ moving.erase x)).mapM (mkEq x)
  let totals ← moving.filterMapM fun list => do
    if (listOf? (← typeOf list)).any isNumber then app? ``List.sum #[list] else return none
  let numbers := own ++ totals
  return {
    modes := ← modesOf moving
    plain := (← comparisonsOf numbers others false) ++ same ++ (← listFacts moving (own ++ others)) ++ (← optionFacts moving fixed)
    sums := do
      let compared := (← comparisonsOf numbers others).filter (·.getAppArgs.any (·.isAppOf ``HAdd.hAdd))
      return compared ++ (← sumsOf (numbers ++ others.filter (·.hasFVar))) }

end Emot.Guess
