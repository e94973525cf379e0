module
public meta import Emot.Write.Examples.Cases
/- Small terms over the spec's values, for what no other family covers. -/
public meta section
namespace Emot
open Lean Meta Examples

/-- A small term over the spec's values. -/
@[emot_family] def enumeration : Family where
  name := "enumerate"
  stage := .fallback
  priority := 40
  propose p means := do
    let (type, pieces, limits) := (← typeOf p.result, ← means.pieces, ← Guess.options)
    let counts ← (← sources p pieces).flatMapM fun list => do
      let tests ← pieces.tests (← elementOf list) limits.several
      return (← applyAll ``List.countP [tests, #[list]]) ++ (← #[``List.sum, ``List.getLast?].filterMapM (app? · #[list]))
    let g ← Grammar.new means.tester p
    let rows ← g.tester.rows p.inputs p.pre limits.training
    let bank ← { g with atoms := g.atoms ++ counts }.bank (← Place.start p) rows
    let types := #[type] ++ (← (← asList? p.result).mapM (typeOf ·)).toArray
    let terms ← (distinct types).flatMapM (termsOf bank · (limits.sizes[0]! + 1))
    terms.filterMapM fun t => do convert? type (← decided t.expr.get)

end Emot
