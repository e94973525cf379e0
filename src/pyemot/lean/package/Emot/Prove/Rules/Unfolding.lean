module
public meta import Emot.Prove.Rule
/- Rules that put a goal in plainer words. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The project's definitions that unfolding `e` meets, callers first. Recursive ones, types and `kept` stay folded. -/
partial def unfoldable (e : Expr) (kept : Array Name := #[]) : MetaM (Array Name) := do
  let mut found := #[]
  for name in e.getUsedConstants do
    unless (← isOwn name) && !(← isRecursiveDefinition name) && !kept.contains name do continue
    let info ← getConstInfo name
    if (← isTypeFormerType info.type) && !info.type.getForallBody.isProp then continue
    if ← lambdaTelescope info.value! fun _ body => pure body.isSorry then continue
    found := found.push name ++ (← lambdaTelescope info.value! fun _ body => unfoldable body kept)
  return (distinct found.reverse).reverse

/-- The constants of the goal, and of the definitions that unfolding it meets. -/
def View.constants (view : View) : ProveM (Array Name) := do
  let plain ← (← reachedFrom view.all).filterM (not <$> isRecursiveDefinition ·)
  return (conjoin (#[view.all] ++ (← plain.mapM fun name => return (← getConstInfo name).value!))).getUsedConstants

/-- The goal's definitions that are not recursive themselves, but call one that is, or the library's recursion on lists. -/
def View.wrappers (view : View) : ProveM (Array Name) := do
  let overLists (name : Name) := isRecursiveDefinition name <&&> return (← getConstVal name).type.getUsedConstants.contains ``List
  (view.all.getUsedConstants.filter (← scene).definitions.contains).filterM fun name => do
    (not <$> isRecursiveDefinition name) <&&> (← reachedFrom (mkConst name)).anyM fun reached => do
      isRecursiveDefinition reached <||> (← getConstInfo reached).value!.getUsedConstants.anyM (overLists ·)

/-- The constants that the project's theorems speak of. Unfolding one puts its theorems out of reach. -/
def View.described (view : View) : MetaM (Array Name) :=
  view.theorems.flatMapM fun name => return (← getConstInfo name).type.getUsedConstants

/-- A `have` for each invariant that a value of the goal carries and no hypothesis states. -/
def View.invariants (view : View) : SearchM (Array Tac) := do
  let facts ← carriedFacts (conjoin (view.variables.push (← inline view.all) |>.push view.all))
  facts.filterMapM fun fact => do
    let statement := (← instantiateMVars (← inferType fact)).headBeta
    let forms := [statement, ← logicView statement]
    if view.hypotheses.any (forms.contains ·.2) then return none
    some <$> stating (← quoted fact)

/-- `simp only` with just the rules that fire, at just the places where they do. -/
def rewriting (places : Array (Place × Expr)) (rules : Simp.Context) : MetaM (Option Tac) := do
  let mut (used, changed) := (#[], #[])
  for (place, statement) in places do
    let some (result, statistics) ← attempt (Meta.simp statement rules #[← Simp.getSimprocs]) | continue
    if result.expr == statement then continue
    changed := changed.push place
    for origin in statistics.usedTheorems.toArray do
      if let .decl name _ back := origin then
        if name != ``eq_self && !(← Simp.isSimproc name) then used := used.push (name, back)
  if changed.isEmpty then return none
  some <$> simpOnly used changed

/-- Ways to unfold the project's definitions, but for those in `kept`. -/
def unfoldings (view : View) (kept : Array Name) : ProveM (Array (Array Tac)) := do
  let places ← (← view.places).filterMapM fun (place, statement) => do
    let names ← unfoldable statement kept
    return if names.isEmpty || place.isSome && (← inline statement).isConstOf ``True then none else some (place, names)
  if places.isEmpty then return #[]
  let names := distinct (places.flatMap (·.2))
  let simple := #[← simpOnly (names.map (·, false)) (places.map (·.1))]
  -- `simp` may leave a definition inside a `Decidable` instance, where it blocks later rewriting.
  let stale (branch : Branch) := return (← targetOf branch.goal).getUsedConstants.any names.contains
  unless ← (← view.try simple).elim (pure true) (·.branches.anyM stale) do return #[simple]
  let steps ← places.mapM fun (place, names) => do `(tactic| delta $(← names.mapM (cite ·))* $[$(← locationOf #[place])]?)
  return #[steps.push (← `(tactic| dsimp only $[$(← locationOf (places.map (·.1)))]?)), steps, simple]

/-- Unfold the definitions that no theorem in scope speaks of. -/
@[emot_rule] def unfoldOwn : Rule where
  name := "unfold"
  priority := 360
  limit := 6
  moves view := return (← unfoldings view (← view.described)).map (.light · true)

/-- Unfold the others too, where their theorems were not enough. -/
@[emot_rule] def unfoldDescribed : Rule where
  name := "open"
  priority := 225
  limit := 2
  moves view := if view.theorems.isEmpty then pure #[] else return (firstFew 1 (← unfoldings view #[])).map .light

/-- Let `simp` take the steps of another module's private functions, which no tactic can name. -/
@[emot_rule] def unfoldPrivate : Rule where
  name := "private"
  stages := [.shaped, .stuck]
  priority := 305
  moves view := do
    let env ← getEnv
    unless (← topicsOf view.all).any fun name => isPrivateName name && isImported env name && inProject env name do return #[]
    return #[.light #[← `(tactic| simp_all!)]]

/-- State the invariants that the goal's values carry. -/
@[emot_rule] def stateInvariants : Rule where
  name := "fields"
  priority := 370
  limit := 2
  moves view := do
    let facts ← view.invariants
    return if facts.isEmpty then #[] else #[.light facts true]

/-- Put the values of local definitions in their place. -/
@[emot_rule] def unfoldLets : Rule where
  name := "lets"
  priority := 350
  moves view := do
    let used ← view.variables.filterM fun x => return (← x.fvarId!.getDecl).isLet && has view.all x
    if used.isEmpty then return #[]
    return #[.light #[← `(tactic| simp only [$[$(← used.mapM (localName ·)):ident],*] at *)] true]

/-- Turn Boolean tests into propositions. -/
@[emot_rule] def normalise : Rule where
  name := "normalise"
  priority := 320
  limit := 8
  moves view := return (← rewriting (← view.places) (← readThe Context).logic).toArray.map (.light #[·] true)

end Emot.Prove
