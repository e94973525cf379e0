import Emot.Prove.Scope
/- A goal as the moves see it, and running tactics on it without repeating a failure. -/
namespace Emot
open Lean Meta Elab

structure View where
  goal : MVarId
  target : Expr
  variables : Array Expr
  /-- Names and statements. -/
  hypotheses : Array (String × Expr)
  /-- The target and every hypothesis in one term, to look through. -/
  all : Expr
  /-- The subterms of `all`. -/
  parts : Array Expr
  /-- The project's recursive definitions that `all` rests on, each after those it calls. -/
  recursive : Array Name
  /-- The project's theorems that may help. -/
  theorems : Array Name
  deriving Inhabited

def View.of (goal : MVarId) (theorems : Array Name := #[]) : MetaM View := goal.withContext do
  let clean (e : Expr) : MetaM Expr := return (← instantiateMVars e).cleanupAnnotations
  let target ← clean (← goal.getType)
  let mut variables := #[]
  let mut hypotheses := #[]
  for d in ← getLCtx do
    if d.isImplementationDetail then continue
    if ← isProp d.type then hypotheses := hypotheses.push (toString d.userName, ← clean d.type)
    else variables := variables.push d.toExpr
  let all := conjoin (#[target] ++ hypotheses.map (·.2))
  return ⟨goal, target, variables, hypotheses, all, subterms all, ← recursiveDefinitions all, theorems⟩

/-- Whether a term of the goal holds the hypothesis of that name, which then cannot be rewritten. -/
def View.dependsOn (view : View) (name : String) : MetaM Bool :=
  return ((← getLCtx).findFromUserName? name.toName).any (has view.all ·.toExpr)

/-- The variables of one type. -/
def View.ofType (view : View) (type : Expr) : MetaM (Array Expr) :=
  view.variables.filterM fun x => return (← typeOf x) == type

/-- The recursive definitions that go by cases on constructors, so that rewriting with them ends. -/
def View.patternDefinitions (view : View) : MetaM (Array Name) :=
  view.recursive.filterM fun name => return (← getEqnsFor? name).any (·.size > 1)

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

/-- The constants that the project's theorems speak of. Unfolding one puts its theorems out of reach. -/
def View.described (view : View) : MetaM (Array Name) :=
  view.theorems.flatMapM fun name => return (← getConstInfo name).type.getUsedConstants

/-- A `have` for each invariant that a value of the goal carries and no hypothesis states. -/
def View.invariants (view : View) : SearchM (Array String) := do
  let facts ← carriedFacts (conjoin (view.variables.push (← inline view.all) |>.push view.all))
  facts.filterMapM fun fact => do
    let statement := (← instantiateMVars (← inferType fact)).headBeta
    let forms := [statement, ← logicView statement]
    if view.hypotheses.any (forms.contains ·.2) then return none
    return some s!"have := {indented (← source fact)}"

def location (places : Array String) : String := if places == #["⊢"] then "" else s!" at {spaces places}"

/-- Equal for goals that read the same, names included. -/
def fingerprint (goal : MVarId) : MetaM UInt64 := goal.withContext do
  let context ← getLCtx
  let xs := context.getFVars
  let one (e : Expr) := return hash ((← instantiateMVars e).abstract xs)
  context.foldlM (init := ← one (← goal.getType)) fun sum d => do
    let value ← d.value?.elim (pure 0) one
    return mixHash (mixHash sum value) (mixHash (hash d.userName.eraseMacroScopes) (← one d.type))

/-- `runText`, unless the tactic is known to fail on such a goal. With `closing`, to leave a goal is to fail. -/
def runNew (goal : MVarId) (text : String) (heartbeats : Nat) (closing := false) : SearchM (Option (List MVarId)) := do
  let { failed, config, .. } ← read
  let key := mixHash (← fingerprint goal) (hash (text, config.avoid, closing))
  if (← failed.get)[key]?.any (heartbeats ≤ ·) || (← outOfTime) then return none
  let before ← IO.getNumHeartbeats
  let goals := (← runText goal text (some heartbeats)).filter (!closing || ·.isEmpty)
  -- A tactic that gave up by itself would do so under any limit.
  let gaveUp := (← IO.getNumHeartbeats) - before < heartbeats * heartbeatUnit
  if goals.isNone && !(← outOfTime) then
    failed.modify (·.insert key (if gaveUp then config.proofHeartbeats else heartbeats))
  return goals

/-- The relevant theorems that `grind` can find a pattern in. Any other would make the whole call fail. -/
def usableTheorems (e : Expr) : SearchM (Array Name) := do
  let trivial ← withLCtx {} {} (mkFreshExprSyntheticOpaqueMVar (mkConst ``True))
  (← relevantTheorems e).filterM fun name => do closes trivial.mvarId! s!"grind [{← written name}]"

/-- The view of a whole goal, with the theorems that are relevant to it. -/
def View.start (goal : MVarId) : SearchM View := goal.withContext do
  let view ← View.of goal
  return { view with theorems := ← usableTheorems view.all }

end Emot
