import Emot.Prove.Induction.Theory
/- `simp_all` and `grind` with the defining equations and the lemmas, naming only the rules that they use. -/
namespace Emot.Induction
open Lean Meta Elab

/-- The definitions to unfold: all but the folded ones that have not been `opened`. -/
def unfolded (opened : Array Name) : TheoryM (Array Name) := do
  let s ← setting
  return s.definitions.filter fun name => !s.folded.contains name || opened.contains name

def simpRules (opened : Array Name) : TheoryM (Array Name) :=
  return (← (← unfolded opened).filterM fun name => return !(← recursionOf name).endless) ++
    ((← get).lemmas.filter (·.rewrites)).map (·.name)

def grindRules (opened : Array Name) : TheoryM (Array Name) :=
  return (← unfolded opened) ++ (← setting).predicates ++ ((← get).lemmas.filter (·.triggers)).map (·.name)

/--
A recursive function rewrites by its equations alone. `simp [f]` also unfolds it into a `match` that is stuck, which
hides the call from lemmas and from the induction hypothesis.
-/
partial def simpSet (rules : Array Name) : TheoryM SimpTheorems := do
  let some last := rules.back? | getSimpTheorems
  if let some known := (← get).simpSets[rules]? then return known
  let before ← simpSet rules.pop
  let added ← attempt do
    if ← isProp (← getConstInfo last).type then return ← before.addConst last
    let set ← before.addDeclToUnfold last
    if ← isRecursiveDefinition last then return { set with toUnfold := set.toUnfold.erase last } else return set
  modify fun t => { t with simpSets := t.simpSets.insert rules (added.getD before) }
  return added.getD before

def simpContext (rules : Array Name) (config : Simp.Config := {}) : TheoryM Simp.Context := do
  Simp.mkContext config #[← simpSet rules] (← getSimpCongrTheorems)

/-- Those of the rules that are among `used`, or have an equation there. -/
def usedRules (rules used : Array Name) : Array Name :=
  rules.filter fun rule => used.any fun name => name == rule || name.getPrefix == rule

/-- Those of the rules that can matter to a goal. -/
def rulesFor (goal : MVarId) (rules : Array Name) : TheoryM (Array Name) :=
  return rules.filter (← relevantTo (← closedGoal goal)).contains

private def simpStep (goal : MVarId) (tactic : String) (rules : Array Name)
    (run : MVarId → MetaM (Option MVarId × Simp.Stats)) : TheoryM (Option Step) := do
  (← readThe Context).tried.modify (· + 1)
  let started ← IO.getNumHeartbeats
  let result ← attempt (heartbeats := (← limits).simpHeartbeats) do
    run (← mkFreshExprSyntheticOpaqueMVar (← goal.getType)).mvarId!
  debug m!"{((← IO.getNumHeartbeats) - started) / heartbeatUnit} heartbeats, {result.map (·.1.toList.length)}: {tactic}"
  let some (rest, statistics) := result | return none
  let used := usedRules rules (statistics.usedTheorems.toArray.map (·.key))
  return some { goal, tactic, rules := used, branches := rest.toArray.map ({ goal := · }) }

/-- `simp`, which rewrites the target with the `hypotheses` as they stand. -/
def simplifyTarget (goal : MVarId) (rules : Array Name) (hypotheses : Array Expr := #[]) : TheoryM (Option Step) :=
  goal.withContext do onceOnly goal s!"simp {hypotheses.size}" (← rulesFor goal rules) do
    let mut set ← simpSet rules
    for h in hypotheses do set := (← attempt (set.add (.fvar h.fvarId!) #[] h)).getD set
    let (context, procedures) := (← Simp.mkContext {} #[set] (← getSimpCongrTheorems), ← Simp.getSimprocs)
    let some step ← simpStep goal "simp" rules (simpTarget · context #[procedures]) | return none
    if ← step.branches.anyM (fun rest => return (← targetOf rest.goal) == (← targetOf goal)) then return none
    return some { step with hypotheses := ← hypotheses.mapM (nameOf ·) }

/-- `simp_all`, or `none` if it changes nothing or does not stop. -/
def simplifyAll (goal : MVarId) (rules : Array Name) : TheoryM (Option Step) :=
  goal.withContext do onceOnly goal "simp_all" (← rulesFor goal rules) do
    let zetaDelta := (← getLCtx).any (·.isLet)
    let (context, procedures) := (← simpContext rules { contextual := true, zetaDelta }, ← Simp.getSimprocs)
    simpStep goal (if zetaDelta then "simp_all +zetaDelta" else "simp_all") rules (simpAll · context #[procedures])

/-- What comes of running the text of a step that is to close its goal. It is remembered. -/
def Step.ending (step : Step) : TheoryM Ending := do
  let (key, limits) := ((← closedGoal step.goal, step.tactic, step.rules), ← limits)
  let allowed := if (← get).hasty then limits.hastyHeartbeats else limits.grindHeartbeats
  match (← get).endings[key]? with
  | some (.exhausted spent) => if allowed ≤ spent then return .exhausted spent
  | some known => return known
  | none => pure ()
  let started ← IO.getNumHeartbeats
  let closed ← Emot.closes step.goal (← step.text) (some allowed)
  let spent := ((← IO.getNumHeartbeats) - started) / heartbeatUnit
  let ending := if closed then .closed else if spent < allowed then .failed else .exhausted allowed
  unless ← outOfTime do modify fun t => { t with endings := t.endings.insert key ending }
  return ending

def tryStep (step : Step) : TheoryM (Option Script) := do
  return if (← step.ending) matches .closed then some (.mk step #[]) else none

/-- The library's lemmas that restate a constant in the terms that `simp` and `grind` know. -/
def restatements : List (Name × Name) := [
  (``List.isPerm, ``List.isPerm_iff), (``Nat.pow, ``Nat.pow_eq), (``List.Pairwise, ``List.pairwise_append),
  (``List.Nodup, ``List.nodup_append), (``List.replicate, ``List.replicate_succ)]

/-- The library's lemmas that `grind` needs to be told of, for a goal that mentions a constant. -/
def grindAids : List (Name × Name) := [(``List.Perm, ``List.perm_iff_count)]

/-- `grind` does not know that powers grow. This says so of each exponent in `e` that is a part of another. -/
def growthFacts (e : Expr) : TheoryM (Array String) := do
  let powers ← (subterms e).filterMapM fun t => do
    let_expr HPow.hPow _ _ _ _ base exponent := t | return none
    unless base.nat?.isSome && (← typeOf t) == natType && exponent.hasFVar do return none
    return some (base, ((← fields? exponent).bind (·[0]?)).getD exponent)
  (distinct powers).flatMapM fun (base, low) => (distinct powers).filterMapM fun (other, high) => do
    unless base == other && low != high && low.occurs high do return none
    let power (exponent : Expr) := mkAppM ``HPow.hPow #[base, exponent]
    let fact ← source (← mkAppM ``LE.le #[← power low, ← power high])
    return some s!"have : {indented fact} := Nat.pow_le_pow_right (by decide) (by omega)"

/-- The constants in the proof that a closing step finds, those of the auxiliary theorems that it makes included. -/
def Step.constants (step : Step) : TheoryM (Option (Array Name)) := do
  let text ← step.text
  guarded (← limits).grindHeartbeats <| step.goal.withContext do
    let proof ← mkFreshExprSyntheticOpaqueMVar (← step.goal.getType)
    let rest ← Tactic.run proof.mvarId! (Tactic.withoutRecover (Tactic.evalTactic (← parseTactics text)))
    guard rest.isEmpty
    let direct := (← instantiateMVars proof).getUsedConstants
    let inner ← (direct.filter (·.isInternalDetail)).flatMapM fun name => do
      let .thmInfo info ← getConstInfo name | return #[]
      return info.value.getUsedConstants
    return direct ++ inner

/-- Whether `grind` accepts a theorem as a rule. -/
def grindAccepts (name : Name) : TheoryM Bool := do
  let goal ← mkFreshExprSyntheticOpaqueMVar (mkConst ``True)
  closes goal.mvarId! s!"grind only [{← written name}]" (some (← limits).grindHeartbeats)

/-- Whether `simp` can use a statement: the left side fixes its variables, and rewriting with it ends. -/
def isRewrite (statement : Expr) (supplied := false) : TheoryM Bool := forallTelescope statement fun xs conclusion => do
  let (left, right) := (sides? conclusion).getD (conclusion, mkConst ``True)
  let fixed ← xs.allM fun x => do
    return has left x || (← isProof x) || (← x.fvarId!.getBinderInfo).isInstImplicit || (← isType x)
  if !fixed || left.getAppFn.isFVar || (← isConstructed left) then return false
  let parameters := (← setting).parameters ++ (← xs.filterM fun x => isType x <||> (Option.isSome <$> do isClass? (← inferType x)))
  let (s, t) := (← Tree.of parameters left, ← Tree.of parameters right)
  if (sides? conclusion).isNone || s.permutes t || (← reduces s t) then return true
  unless supplied do return false
  -- A user's equation is used as it is written, unless its right side holds its left.
  withNewMCtxDepth do
    let (_, _, general) ← forallMetaTelescope statement
    let some (pattern, _) := sides? general | return false
    return !(← kabstract right pattern).hasLooseBVars

end Emot.Induction
