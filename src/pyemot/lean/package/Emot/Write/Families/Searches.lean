module
public meta import Emot.Write.Family
/- Families that search a list or a range for the first or last thing with a property. -/
public meta section
namespace Emot
open Lean Meta

/-- Programs of the result's type from searches that may find nothing. -/
def conclude (p : Problem) (pieces : Pieces) (searches : Array Expr) (bounds : Array Expr := #[]) :
    SearchM (Array Expr) := do
  let limits ← Guess.options
  let some sample := searches[0]? | return #[]
  let found := (← typeOf sample).appArg!
  let type ← typeOf p.result
  let wanted := (type.app1? ``Option).getD type
  let uses := (pieces.from found).filter (·.type == wanted) |>.map (·.term)
  let conversion ← if found == wanted then pure none
    else attempt (lambda `k found fun k => do (← convert? wanted k).getM)
  let mapped ← applyAll ``Option.map [firstFew limits.several (conversion.toArray ++ uses), searches]
  let results := (if found == wanted then searches else #[]) ++ mapped
  if wanted != type then return results
  let stated := (← casesOf p.result p.post).map (·.value)
  let minusOne ← if type == intType then pure #[← mkAppM ``Neg.neg #[← mkNumeral type 1]] else pure #[]
  let usual := (← attempt (blank type)).toArray ++ (← bounds.filterMapM (convert? type ·)) ++ minusOne
  applyAll ``Option.getD [results, firstFew limits.several (distinct (stated ++ usual))]

/-- Numbers that an index or an answer may stay below. -/
def rangeEnds (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let limits ← Guess.options
  let sizes ← p.inputs.filterMapM (lengthOf? ·)
  let stated ← (← casesOf p.result p.post true).filterMapM fun c => do
    if isNumber (← typeOf c.value) && c.value.hasFVar then some <$> toNat c.value else pure none
  let numbers ← (← p.inputs.filterM fun x => return isNumber (← typeOf x)).mapM fun x => do plusOne (← toNat x)
  let shortest ← if let #[a, b] := sizes then pure #[← mkAppM ``Min.min #[a, b]] else pure #[]
  let others := (pieces.ofType natType).filter fun n => n.hasFVar && termSize n < limits.pieceSize / 20
  return firstFew limits.several (distinct (sizes ++ shortest ++ numbers ++ others ++ stated))

/-- The first or last index, number or element with a property. -/
def scans (backwards quantified : Bool) (p : Problem) (pieces : Pieces) : SearchM (Array Expr) := do
  let limits ← Guess.options
  let testsOn (type : Expr) := pieces.tests type limits.many quantified
  let scan (lists tests : Array Expr) := do
    applyAll ``List.find? [tests, ← (if backwards then applyAll ``List.reverse [lists] else pure lists)]
  let mut found := #[]
  let type ← typeOf p.result
  let positions ← ((type.app1? ``Option).bind (·.app1? ``Fin)).bindM (app? `List.finRange #[·])
  for list in positions.toArray ++ firstFew limits.few (← pieces.lists) do
    found := found ++ (← conclude p pieces (← scan #[list] (← testsOn (← elementOf list))))
  let tests ← testsOn natType
  let starts := firstFew limits.few (← ofType natType p.inputs)
  let later ← starts.flatMapM fun start => tests.mapM fun test => lambda `i natType fun i => do
    mkAppM ``and #[← mkDecide (← mkLe start i), test.beta #[i]]
  for limit in ← rangeEnds p pieces do
    found := found ++ (← conclude p pieces (← scan #[← mkAppM ``List.range #[limit]] (tests ++ later)) #[limit])
  let ends := firstFew limits.few (← ofType intType p.inputs)
  if type == intType then
    let tops := ends ++ (← ends.mapM (plusOne ·))
    let ranges ← (ends ++ #[← mkNumeral intType 0]).flatMapM fun lo =>
      (tops.filter (!·.occurs lo)).mapM (intRange lo ·)
    found := found ++ (← conclude p pieces (← scan ranges (← testsOn intType)))
  return found

/-- The first or least thing with a property. -/
@[emot_family] def firstMatch : Family where
  name := "first"
  stage := .pattern
  priority := 30
  propose p means := do scans false false p (← means.pieces)

/-- The last or greatest thing with a property. -/
@[emot_family] def lastMatch : Family where
  name := "last"
  stage := .pattern
  priority := 10
  propose p means := do scans true false p (← means.pieces)

/-- The first or last thing with a property that itself needs a search. -/
@[emot_family] def nestedScan : Family where
  name := "scan"
  stage := .fallback
  priority := 30
  propose p means := do
    let pieces ← means.pieces
    #[false, true].flatMapM fun backwards => scans backwards true p pieces

end Emot
