module
public meta import Emot.Write.Family
/- Families for specs that give the result by way of another value, which is then the problem. -/
public meta section
namespace Emot
open Lean Meta

/-- `e` as `simp` leaves it, which takes lengths and members of what was just built. -/
def simplified (e : Expr) : SearchM Expr := do
  let rules ← Simp.mkContext { failIfUnchanged := false } #[← getSimpTheorems] (← getSimpCongrTheorems)
  logicView (← rewriteWith rules e)

/-- A result that is built from something that the spec says there is, such as a padding. -/
@[emot_family] def throughWitness : Family where
  name := "witness"
  stage := .pattern
  priority := 55
  nests := false
  propose p means := (conjuncts p.post).flatMapM fun clause => do
    let_expr Exists type claim := clause | return #[]
    if isNumber type || (← asList? p.result).isNone then return #[]
    withLocalDeclD `witness type fun y => do
      let some c := (← casesOf p.result (claim.beta #[y])).find? (has ·.value y) | return #[]
      let post ← simplified ((subst p.post clause (claim.beta #[y])).replaceFVar p.result c.value)
      return (← means.solve { p with result := y, post }).map (c.value.replaceFVar y)

/-- A list whose elements are all the same, with its length as a problem. -/
@[emot_family] def repetition : Family where
  name := "repeat"
  stage := .pattern
  priority := 56
  propose p means := do
    let some type := listOf? (← typeOf p.result) | return #[]
    let values ← withLocalDeclD `x type fun x => (conjuncts p.post).flatMapM fun clause => do
      unless clause.isForall && clause.bindingDomain! == type do return #[]
      let some (member, claim) := (clause.bindingBody!.instantiate1 x).arrow? | return #[]
      if has member p.result && claim.eq?.isSome then casesOf x claim else return #[]
    values.flatMapM fun c => withLocalDeclD `count natType fun n => do
      let copies ← mkAppM ``List.replicate #[n, c.value]
      let post ← simplified (p.post.replaceFVar p.result copies)
      return (← means.solve { p with result := n, post }).map (copies.replaceFVar n)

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
