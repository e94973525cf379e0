module
public meta import Emot.Test.System
/- A statement made ready to run: its variables, what they must satisfy, and what is claimed of them. -/
public meta section
namespace Emot.Testing
open Lean Meta

structure Claim where
  store : Store
  /-- The statement as it is tested, with no type variables left. -/
  statement : Expr
  /-- For each binder of the original statement, the type or instance that was chosen for it. -/
  chosen : Array (Option Expr)
  shapes : Array Nat
  /-- Gives false, true, or the constructor `vacuous` if a hypothesis fails. -/
  check : Code
  /-- Gives a bag of rows in which the variables that hypotheses determine have fitting values. -/
  complete : Option Code
  /-- A hypothesis that a state can be reached. `check` leaves it out, since rows then come from runs. -/
  system : Option System

/-- The tag that a check gives for a row that does not meet the hypotheses. -/
def vacuous : Nat := 2

/-- The level at which a universe variable of `e` holds the small types. -/
def smallLevel (e : Expr) (name : Name) : Nat := if (e.find? (· == .sort (.param name))).isSome then 1 else 0

/-- `e` with each universe variable at the level of the small types. -/
def atSmallLevels (e : Expr) : MetaM Expr := do
  let e ← instantiateMVars e
  let names := (collectLevelParams {} e).params.toList
  let levels := names.map fun name => Level.ofNat (smallLevel e name)
  return (e.instantiateLevelParams names levels).replaceLevel fun level => if level.isMVar then some .zero else none

/-- What stands for a variable of this type in tests: `Nat` for a type, `Option` for a monad, and their instances. -/
def standIn? (type : Expr) : MetaM (Option Expr) := do
  if type.isSort && !type.isProp then return mkConst ``Nat
  if type.arrow?.any fun (a, b) => a.isSort && b.isSort && !a.isProp && !b.isProp then return mkConst ``Option [0]
  if type.hasFVar || (← isClass? type).isNone then return none
  return (← trySynthInstance type).toOption

/-- The statement with its types and instances chosen, and the choices. Those that `isDrawn` accepts stay variables. -/
partial def specialise (statement : Expr) (isDrawn : Expr → MetaM Bool := fun _ => pure false) (xs : Array Expr := #[])
    (chosen : Array (Option Expr) := #[]) : MetaM (Expr × Array (Option Expr)) := do
  match statement.cleanupAnnotations with
  | .letE _ _ value body _ => specialise (body.instantiate1 value) isDrawn xs chosen
  | .forallE name type body info =>
    let type := type.cleanupAnnotations
    if let some value ← standIn? type then
      unless ← isDrawn type do return ← specialise (body.instantiate1 value) isDrawn xs (chosen.push value)
    withLocalDecl name info type fun x => specialise (body.instantiate1 x) isDrawn (xs.push x) (chosen.push none)
  | body => return (← mkForallFVars xs body, chosen)

/-- The variables that the terms mention, with those that their types do, in the order of the context. -/
def variablesOf (terms : Array Expr) : MetaM (Array Expr) := do
  let found ← (terms.foldl collectFVars {}).addDependencies
  return (← getLCtx).getFVars.filter (found.fvarSet.contains ·.fvarId!)

/-- The variables that a hypothesis determines: a pattern's in an equation or a list, or a relation's last index. -/
private def determined (p : Expr) : MetaM (Array Expr) := do
  let supplied (pattern : Expr) (others : Array Expr) := do
    let xs := (← patternVariables? pattern).getD #[]
    return xs.filter fun x => !others.any (·.containsFVar x.fvarId!)
  if let some (_, a, b) := p.eq? then
    let right ← supplied b #[a]
    if right.isEmpty then return ← supplied a #[b] else return right
  if let (``Membership.mem, #[_, type, _, collection, x]) := p.getAppFnArgs then
    return ← if type.isAppOf ``List || type.isAppOf ``Array then supplied x #[collection] else pure #[]
  -- One that comes with a decision procedure, as `List.Perm` does, often has rules that are no way to search.
  let relates (info : InductiveVal) := info.numIndices ≥ if info.isRec then 2 else 1
  unless (← relation? p).any (relates ·) && (← decision? p).isNone do return #[]
  supplied p.appArg! p.appFn!.getAppArgs

private def completion (t : Translator) (variables premises fixed : Array Expr) : MetaM (Option Code) := do
  let mut unknowns := #[]
  let mut used : Array Expr := #[]
  for p in premises do
    let fresh := (← determined p).filter fun x => variables.contains x && !(used ++ fixed).any (·.containsFVar x.fvarId!)
    unless fresh.isEmpty do (unknowns, used) := (unknowns ++ fresh.toList.eraseDups, used.push p)
  -- A size in a type, as in `Vector α n`, is chosen to fit the value.
  let mut sized := #[]
  for x in variables do
    let type ← inferType x
    let sizes ← variables.filterM fun n => return type.getAppArgs.contains n && (← inferType n).isConstOf ``Nat
    if sizes.isEmpty || type.isAppOf ``Fin then continue
    (unknowns, sized) := (unknowns ++ sizes.filter (!unknowns.contains ·), sized.push (Fact.valid x))
  if unknowns.isEmpty then return none
  let scope := variables.map fun x => if unknowns.contains x then dynamic else x
  t.solve ⟨scope, unknowns, (sized ++ used.map Fact.holds).toList, .values variables⟩

/-- The conjuncts of a hypothesis, also of one that has a name. -/
private partial def premisesOf (p : Expr) : MetaM (Array Expr) := do
  if let some (a, b) := p.and? then return (← premisesOf a) ++ (← premisesOf b)
  let some name := p.getAppFn.constName? | return #[p]
  if ← isRecursiveDefinition name then return #[p]
  let some body := (← unfoldDefinition? p).map (·.cleanupAnnotations) | return #[p]
  if body.isEq || body.and?.isSome then premisesOf body else return #[p]

/-- Whether a class only has operations, so that any will do for an instance. -/
private def isLawless (store : Store) (type : Expr) : MetaM Bool := do
  let shapes ← store.shapesIn type
  return !(← isProp type) && shapes.back!.least.isSome && !shapes.any (·.constrained)

/-- The claim of a closed statement. It fails if some variable has no values to draw. With `lawless`, so are instances. -/
def Claim.new (store : Store) (statement : Expr) (lawless := false) : MetaM Claim := withDefault do
  let (statement, chosen) ← specialise (← atSmallLevels statement) (pure lawless <&&> isLawless store ·)
  forallTelescope statement fun xs conclusion => do
    let t := store.translator
    let variables ← xs.filterM (not <$> isProof ·)
    let premises ← (xs.filter (!variables.contains ·)).flatMapM fun h => do premisesOf (← inferType h)
    let shapes ← variables.mapM fun x => do store.shapeOf (← inferType x)
    let all := (← store.shapes.get).all
    if shapes.any (all[·]!.least.isNone) then throwError "a variable has no values to draw"
    let found ← premises.findSomeM? fun p => return (← orElse none (System.of? t variables p)).map (p, ·)
    let (reached, premises) := premises.partition (found.map (·.1) == some ·)
    let tests := (← variables.mapM (t.valid variables)) ++ (← premises.mapM (t.claim variables))
    let met := (tests.filter (!· matches .value (.con 1 _))).foldr .and .yes
    let check := .cases met #[.value (.con vacuous #[]), ← t.claim variables conclusion]
    let complete ← orElse none (completion t variables premises reached)
    return { store, statement, chosen, shapes, check, complete, system := found.map (·.2) }

end Emot.Testing
