module
public meta import Emot.Write.Family
/- Families for specs that give the result by way of another value, which is then the problem. -/
public meta section
namespace Emot
open Lean Meta

/-- Solve for a value of `type`. From that, `form` gives the result and what is then left of the `clause`. -/
def byWayOf (p : Problem) (solve : Solver) (clause type : Expr) (form : Expr → MetaM (Expr × Expr)) : SearchM (Array Expr) :=
  withLocalDeclD `witness type fun y => do
    let some (built, rest) ← attempt (form y) | return #[]
    let post ← logicView (← simplified ((subst p.post clause rest).replaceFVar p.result built))
    return (← solve { p with result := y, post }).map (built.replaceFVar y)

/-- A result that is built from another value: a padding that is said to exist, a number of copies, or a factor. -/
@[emot_family] def throughWitness : Family where
  name := "witness"
  stage := .pattern
  priority := 55
  propose p means := (conjuncts p.post).flatMapM fun clause => do
    let (type, through) := (← typeOf p.result, byWayOf p means.solve clause)
    -- A factor comes from the spec's bounds alone. A search for it would be worse than one for the result.
    let byBounds : Solver := fun part => return (← casesOf part.result part.post (bounds := true)).map (·.value)
    let multiple (whole k : Expr) := if whole != p.result || has k whole then pure #[] else
      byWayOf p byBounds clause type fun q => return (← mkMul q k, mkConst ``True)
    match_expr clause with
    | Dvd.dvd _ _ k whole => multiple whole k
    | Eq _ rest zero =>
      let_expr HMod.hMod _ _ _ _ whole k := rest | return #[]
      if zero.nat? == some 0 then multiple whole k else return #[]
    | Exists part claim =>
      if isNumber part || (← asList? p.result).isNone then return #[]
      through part fun y => do
        let c ← ((← casesOf p.result (claim.beta #[y])).find? (has ·.value y)).getM
        return (c.value, claim.beta #[y])
    | _ =>
      unless clause.isForall && listOf? type == some clause.bindingDomain! do return #[]
      through natType fun n => withLocalDeclD `x clause.bindingDomain! fun x => do
        let (member, claim) ← (clause.bindingBody!.instantiate1 x).arrow?.getM
        guard (has member p.result && claim.isEq)
        return (← mkAppM ``List.replicate #[n, (← (← casesOf x claim)[0]?.getM).value], mkConst ``True)

/-- `some y` just when `y` meets an equation: the equation solved, if the solution does meet it. -/
@[emot_family] def partialInverse : Family where
  name := "undo"
  stage := .reading
  priority := 35
  propose p _ := (conjuncts p.post).flatMapM fun clause => do
    let .forallE name type body _ := clause | return #[]
    withLocalDeclD name type fun y => do
      let some (a, b) := (body.instantiate1 y).iff? | return #[]
      let (found, condition) := if has a p.result then (a, b) else (b, a)
      unless found.eq?.any (·.2.2.isAppOf ``some) && !has condition p.result do return #[]
      (← casesOf y condition).filterMapM fun c => do
        branch? (condition.replaceFVar y c.value) (← mkSome type c.value) (← mkNone type)

end Emot
