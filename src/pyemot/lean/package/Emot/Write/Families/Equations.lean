module
public meta import Emot.Write.Family
/- Families that solve the spec for its result, perhaps by cases. -/
public meta section
namespace Emot
open Lean Meta

/-- A Boolean that is equivalent to a decidable or bounded proposition. -/
@[emot_family] def decision : Family where
  name := "decision"
  stage := .reading
  priority := 40
  propose p _ := do
    unless (← typeOf p.result) == boolType do return #[]
    let yes ← p.at (mkConst ``true)
    let no := negate (← p.at (mkConst ``false))
    let claims := #[yes, no].filter (·.hasFVar) ++ (conjuncts yes)
    claims.filterMapM (test? ·)

/-- The values that the spec's equations give, alone or joined by their conditions. -/
def solutions (p : Problem) : SearchM (Array Expr) := do
  let cases := distinct (← casesOf p.result p.post)
  let (plain, guarded) := cases.partition (·.guards.isEmpty)
  let fallbacks := #[none] ++ plain.map (some ·.value) ++ #[← attempt (blank (← typeOf p.result))]
  return plain.map (·.value) ++ (← (if guarded.isEmpty then pure #[] else fallbacks.filterMapM (chain? guarded ·)))

/-- An equation or linear constraints on the result, perhaps by cases. -/
@[emot_family] def equation : Family where
  name := "equation"
  stage := .reading
  priority := 30
  propose p _ := solutions p

/-- The first of a few values that the spec accepts: the least of three, a clamp, a sign. -/
@[emot_family] def choice : Family where
  name := "choice"
  stage := .pattern
  priority := 70
  propose p _ := do
    let mut found := #[]
    for bounds in [false, true] do
      let values := distinct ((← casesOf p.result p.post bounds).map (·.value))
      if values.size > (← Guess.options).several then continue
      let cases ← values.mapM fun value => return { guards := #[← p.at value], value : Case }
      found := found ++ values ++ (← chain? cases none).toArray
    return found

/-- An equation that mentions a measure of the result itself, as a prefix is given by its length. -/
@[emot_family] def throughMeasure : Family where
  name := "prefix"
  stage := .pattern
  priority := 60
  propose p means := do
    let measures ← (subterms p.post).filterM fun e => do
      return e.isApp && e.appArg! == p.result && within p.inputs e.appFn! && isNumber (← typeOf e)
    measures.flatMapM fun measure => do
      withLocalDeclD `n (← typeOf measure) fun n => do
        let post := subst p.post measure n
        let some c := (← casesOf p.result post).find? (has ·.value n) | return #[]
        let values ← means.solve { p with result := n, post := ← logicView (post.replaceFVar p.result c.value) }
        return values.map (c.value.replaceFVar n)

/-- `none` when the spec accepts that, and otherwise `some` of a solution. -/
@[emot_family] def optional : Family where
  name := "option"
  stage := .fallback
  priority := 20
  propose p means := do
    let some type := (← typeOf p.result).app1? ``Option | return #[]
    let nothing ← mkNone type
    let absent ← p.at nothing
    p.through type (mkSome type) fun inner => do
      let values ← (← means.solve { inner with pre := inner.pre.push (negate absent) }).mapM (mkSome type ·)
      if absent.isConstOf ``False then pure values else values.filterMapM (branch? absent nothing ·)

/-- Cases that the spec settles outright, and a solution for the rest. -/
@[emot_family] def special : Family where
  name := "special"
  stage := .fallback
  priority := 10
  nests := false
  propose p means := do
    let mut cases := (distinct (← casesOf p.result p.post)).filter (!·.guards.isEmpty)
    for c in distinct (← casesOf p.result p.post) do
      if cases.isEmpty && !c.value.hasFVar then cases := #[{ c with guards := #[← p.at c.value] }]
    for count in [cases.size, 1].eraseDups do
      let settled := firstFew count cases
      if settled.isEmpty then break
      let rest ← means.solve { p with pre := p.pre ++ settled.map fun c => negate (conjoin c.guards) }
      unless rest.isEmpty do return ← rest.filterMapM (chain? settled <| some ·)
    return #[]

end Emot
