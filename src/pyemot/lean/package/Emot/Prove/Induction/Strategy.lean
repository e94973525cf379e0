import Emot.Prove.Induction.Prover
import Emot.Prove.Induction.Shortening
import Emot.Prove.Scope
/- The induction prover as a strategy: set it up for a goal, deepen it, and write out the lemmas that its proof uses. -/
namespace Emot.Induction
open Lean Meta

/-- The context's types, and its instances that speak of those alone. -/
def parametersOf (context : LocalContext) : MetaM (Array Expr) :=
  context.foldlM (init := #[]) fun found d => do
    let type ← instantiateMVars d.type
    if d.isImplementationDetail || d.isLet || !within found type then return found
    return if type.isSort || (← isClass? type).isSome then found.push d.toExpr else found

/--
A function ranks above those that it calls. One with an accumulator ranks above all that have none, and among
equals an observation, whose result has another type than its arguments, ranks above an operation.
-/
def ranksOf (definitions : Array Name) : MetaM (NameMap Nat) := do
  let count := definitions.size + 2
  let mut levels : NameMap Nat := {}
  let mut ranks : NameMap Nat := {}
  for name in definitions, index in [:count] do
    let below := (← callees name).foldl (fun level other => max level ((levels.find? other).getD 0)) 0
    let level := below + if (← Recursion.read name).accumulates then count else 1
    let observes ← forallTelescope (← getConstInfo name).type fun xs result => do
      let some last := xs.back? | return false
      return (← inferType last) != result
    levels := levels.insert name level
    ranks := ranks.insert name ((2 * level + if observes then 1 else 0) * count + index)
  return ranks

/-- Whether a definition chooses between values without recursion, as a smart constructor does. -/
def choosesValue (name : Name) : MetaM Bool := do
  let recursion ← Recursion.read name
  if recursion.recursive || recursion.matched.isEmpty then return false
  forallTelescope (← getConstInfo name).type fun _ result => return (← inductiveOf? result).any (·.isRec)

/-- The project's definitions and inductive predicates that a statement rests on. -/
partial def vocabularyOf (statement : Expr) : MetaM (Array Name × Array Name) := do
  let definitions ← ownDefinitions statement
  let whole := conjoin ((← definitions.mapM (unfolding ·)).push statement)
  let predicates ← whole.getUsedConstants.filterMapM fun name => do ownPredicate? (← mkConstWithLevelParams name)
  let rules ← (predicates.flatMap (·.ctors.toArray)).mapM fun rule => return (← getConstInfo rule).type
  let extended := conjoin (#[statement] ++ rules.filter (!·.occurs statement))
  if extended == statement then return (definitions, predicates.map (·.name)) else vocabularyOf extended

def wholeGoal (goal : MVarId) : MetaM Expr := goal.withContext do
  let context := (← getLCtx).foldl (init := #[]) fun xs d => if d.isImplementationDetail then xs else xs.push d.toExpr
  instantiateMVars (← mkForallFVars context (← goal.getType))

def Setting.of (goal : MVarId) (theorems : Array Name) : SearchM Setting := do
  let context ← getLCtx
  let parameters ← parametersOf context
  let (definitions, predicates) ← vocabularyOf (← wholeGoal goal)
  let definitions ← definitions.filterM fun name => return !(← getConstInfo name).value!.hasSorry
  let statements ← theorems.mapM fun name => return (← getConstInfo name).type
  let described (name : Name) := statements.any (·.getForallBody.getUsedConstants.contains name)
  let folded ← definitions.filterM fun name =>
    choosesValue name <||> pure (described name) <&&> (not <$> isRecursiveDefinition name)
  let reaches ← definitions.foldlM (init := ({} : NameMap (Array Name))) fun all name =>
    return all.insert name (← ownDefinitions (mkConst name))
  return {
    reaches
    limits := ← limitsOf Limits, tester := ← Testing.Tester.new, parameters, definitions, predicates, folded
    base := context.foldl (fun base d => if parameters.contains d.toExpr then base else base.erase d.fvarId) context
    instances := (← getLocalInstances).filter (parameters.contains ·.fvar), ranks := ← ranksOf definitions }

/-- Run with the budget for writing, so that a proof which is found late is shortened too. -/
def whileWriting {α} (x : TheoryM α) : TheoryM α := do
  let (limits, now, spent) := (← limits, ← IO.monoMsNow, ← IO.getNumHeartbeats)
  modify ({ · with hasty := false })
  let extended (c : Context) := { c with
    deadline := c.deadline.map (max · (now + limits.writingMilliseconds))
    lastHeartbeat := some (spent + limits.writingHeartbeats * heartbeatUnit) }
  withTheReader Context extended x

/-- The proof, shortened, with the lemmas that it rests on. -/
def writeOut (script : Script) : TheoryM Proof := whileWriting do
  let script ← explicit (← shortened script)
  let mut needed := script.uses
  let mut lemmas := #[]
  for known in (← get).lemmas.reverse do
    let some proof := known.script.filter fun _ => needed.contains known.name | continue
    let proof ← explicit (← shortened proof)
    needed := needed ++ proof.uses
    lemmas := lemmas.push (← known.lemma proof)
  return { text := ← script.text, lemmas := lemmas.reverse }

/-- Prove a goal with lemmas ever deeper, until a round finds nothing new to try. -/
def deepen (goal : MVarId) (depths : List Nat) : ExploreM (Option Script) := goal.withContext do
  let pending := #[← (← clauseOf goal).statement]
  for depth in depths do
    let before := (← getThe Theory).failures.size + (← getThe Theory).lemmas.size
    debug m!"ROUND {depth}"
    let hasty := depth ≤ (← limits).hastyDepth
    modifyThe Theory ({ · with hasty })
    if let some script ← proveClaim goal depth pending (depth == 0) then return some script
    let after := (← getThe Theory).failures.size + (← getThe Theory).lemmas.size
    if (← outOfTime) || depth > Path.fullDepth && after == before then break
    if depth == 0 then if (← outcomeOf pending[0]!) matches .fails { certain := true, .. } then break
  return none

def prove (goal : MVarId) (depths : Limits → List Nat) : SearchM (Option Proof) := do
  modifyEnv (·.unlockAsync)
  let whole ← wholeGoal goal
  let (definitions, _) ← vocabularyOf whole
  let theorems ← relevantTheorems (conjoin (#[whole] ++ definitions.map mkConst))
  let setting ← Setting.of goal theorems
  let mentioned := (conjoin (#[whole] ++ (← definitions.mapM (unfolding ·)))).getUsedConstants
  let restating := (restatements.filter (mentioned.contains ·.1)).toArray.map (·.2)
  let search : TheoryM (Option Proof) := do
    for name in theorems ++ restating do
      if ← isOpen name <&&> (·.refuted) <$> outcomeOf (← getConstInfo name).type then continue
      let triggers ← pure (theorems.contains name) <&&> grindAccepts name
      let known : Known := ⟨name, ← isRewrite (← getConstInfo name).type (supplied := true), triggers, none⟩
      modify fun t => { t with lemmas := t.lemmas.push known }
    let named ← Branch.of goal
    let exploration : Exploration := { statement := ← closedGoal goal, context := setting.base }
    let some script ← (introducing named.goal (deepen · (depths setting.limits))).run' exploration | return none
    some <$> writeOut (.mk { goal, tactic := "", branches := #[named] } #[script])
  (search.run setting).run' {}

/-- Whether a goal rests on a recursive function or an inductive predicate of the project. -/
def isInductive (goal : MVarId) : MetaM Bool := do
  let (definitions, predicates) ← vocabularyOf (← wholeGoal goal)
  pure (!predicates.isEmpty) <||> definitions.anyM (isRecursiveDefinition ·)

/-- One induction, with the lemmas in scope. -/
@[emot_strategy] def plainInduction : Strategy :=
  { name := "plain-induction", phase := .quick, priority := 50, weight := 2, applies := isInductive
    run := (prove · (·.quickDepths)) }

/-- Induction that finds its own lemmas. -/
@[emot_strategy] def inductionWithLemmas : Strategy :=
  { name := "induction-with-lemmas", phase := .thorough, priority := 50, weight := 3, applies := isInductive
    run := (prove · (·.depths)) }

end Emot.Induction
