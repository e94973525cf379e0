module
public meta import Emot.Prove.Rules.Restating
/- Rewriting with the defining equations and the known lemmas. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Whether a definition chooses between values without recursion, as a smart constructor does. -/
def choosesValue (name : Name) : GuessM Bool := do
  let recursion ← recursionOf name
  if recursion.recursive || recursion.matched.isEmpty then return false
  forallTelescope (← getConstInfo name).type fun _ result => return (← inductiveOf? result).any (·.isRec)

/-- The definitions that are unfolded only when nothing else helps, since laws and theorems speak of them as a whole. -/
def Path.folded (path : Path) : ProveM (Array Name) := do
  let statements ← (← get).theorems.mapM fun name => return (← getConstInfo name).type.getForallBody
  ((← scene).definitions.filter (!path.opened.contains ·)).filterM fun name => remembered (hash name) <|
    choosesValue name <||> pure (statements.any (·.getUsedConstants.contains name)) <&&> (not <$> isRecursiveDefinition name)

/-- The definitions and lemmas that can take part in a proof of the goal. With inductive predicates about, all can. -/
def View.relevant (view : View) : ProveM (Array Name) := do
  let (s, lemmas) := (← scene, (← get).lemmas.map (·.name))
  let mut found ← reachedFrom view.all
  unless s.predicates.isEmpty do return s.definitions ++ s.predicates ++ lemmas
  repeat
    let before := found.size
    for name in lemmas.filter (!found.contains ·) do
      let statement := (← getConstInfo name).type
      let left := (sides? statement.getForallBody).elim statement.getForallBody (·.1)
      if (left.getUsedConstants.filter s.definitions.contains).all found.contains then
        found := distinct (found.push name ++ (← reachedFrom statement))
    if found.size == before then break
  return found

def View.unfolded (view : View) : ProveM (Array Name) := do
  let folded ← view.path.folded
  return (← scene).definitions.filter (!folded.contains ·)

def View.simpRules (view : View) : ProveM (Array Name) := do
  let definitions ← (← view.unfolded).filterM fun name => return !(← recursionOf name).endless
  return (definitions ++ (← restating) ++ ((← get).lemmas.filter (·.rewrites)).map (·.name))

def View.grindRules (view : View) : ProveM (Array Name) := do
  let definitions ← (← view.unfolded).filterM (not <$> isReducible ·)
  let env ← getEnv
  return (definitions ++ (← scene).predicates.filter (!isClass env ·) ++ ((← get).lemmas.filter (·.triggers)).map (·.name)).filter (← view.relevant).contains

/--
A recursive function rewrites by its equations alone. `simp [f]` also unfolds it into a `match` that is stuck, which
hides the call from lemmas and from the induction hypothesis.
-/
partial def simpSet (rules : Array Name) : ProveM SimpTheorems := do
  let some last := rules.back? | getSimpTheorems
  if let some known := (← get).simpSets[rules]? then return known
  let before ← simpSet rules.pop
  let added ← attempt do
    if ← isProp (← getConstInfo last).type then return ← before.addConst last
    let set ← before.addDeclToUnfold last
    if ← isRecursiveDefinition last then return { set with toUnfold := set.toUnfold.erase last } else return set
  modify fun s => { s with simpSets := s.simpSets.insert rules (added.getD before) }
  return added.getD before

/-- Rewrite by Lean's own functions, which saves reading the rules each time, and name those that were used. -/
def rewritten (view : View) (rules : Array Name) (label : UInt64) (run : MVarId → MetaM (Option MVarId × Simp.Stats))
    (tactic : Array Name → MetaM Tac) : ProveM (Option Move) := do
  let relevant ← view.relevant
  let place := (view.key, mixHash label (hash (← rules.filterM fun name => return relevant.contains name || (← restating).contains name)))
  let outcome : Outcome ← (← get).outcomes[place]?.getDM do
    (← readThe Context).tried.modify (· + 1)
    let started ← IO.getNumHeartbeats
    let some (rest, statistics) ← attempt (heartbeats := (← limits).heavy) do
      run (← mkFreshExprSyntheticOpaqueMVar (← view.goal.getType)).mvarId!
      | return .failed
    let fired := statistics.usedTheorems.toArray.map (·.key)
    let used ← rules.flatMapM fun rule => do
      unless fired.any fun name => name == rule || name.getPrefix == rule do return #[]
      if ← isRecursiveDefinition rule then return (← getEqnsFor? rule).getD #[rule] else return #[rule]
    let branches ← rest.toArray.mapM (Branch.of ·)
    let step := { view with tactics := #[← tactic used], branches, heartbeats := ← heartbeatsSince started }
    debug m!"{step.heartbeats} heartbeats, {branches.size}: {step.tactics}"
    return if branches.any (·.key == view.key) then .failed else .done step
  modify fun s => { s with outcomes := s.outcomes.insert place outcome }
  return outcome.step?.map fun (step : Step) => { tactics := step.tactics, taken := some step }

/-- `simp`, which rewrites the target with the `hypotheses` as they stand. -/
def simplifyTarget (view : View) (rules : Array Name) (hypotheses : Array Ident := #[]) : ProveM (Option Move) := do
  let set ← simpSet rules
  let run (goal : MVarId) : MetaM _ := do
    let set ← hypotheses.foldlM (init := set) fun set name => do
      let h ← getFVarFromUserName name.getId
      return (← attempt (set.add (.fvar h.fvarId!) #[] h)).getD set
    simpTarget goal (← Simp.mkContext {} #[set] (← getSimpCongrTheorems)) #[← Simp.getSimprocs]
  rewritten view rules (hash hypotheses) run (simpWith · hypotheses)

def simplifyAll (view : View) (rules : Array Name) : ProveM (Option Move) := do
  let zetaDelta := (← getLCtx).any (·.isLet)
  let context ← Simp.mkContext { contextual := true, zetaDelta } #[← simpSet rules] (← getSimpCongrTheorems)
  rewritten view rules 0 (fun goal => do Meta.simpAll goal context #[← Simp.getSimprocs]) fun used => do
    if zetaDelta then `(tactic| simp_all +zetaDelta [$[$(← used.mapM cite):ident],*]) else simpAllWith used

def Move.isFinal (move : Move) : Bool := move.taken.any (·.branches.isEmpty)

@[emot_rule] def rewriteCase : Rule where
  name := "rewrite"
  stages := [.case]
  priority := 100
  limit := 40
  moves view := do
    let rules ← view.simpRules
    let move := (← (← simplifyAll view rules).elim (simplifyTarget view rules) (pure ∘ some)).getD {}
    -- `simp_all` may rewrite a hypothesis so that it no longer fits the target.
    let equations := (view.hypotheses.filter fun (_, h) => (sides? h.getForallBody).isSome).map (·.1)
    unless move.isFinal || equations.isEmpty do
      if let some direct := (← simplifyTarget view rules equations).filter (·.isFinal) then return #[direct]
    let known := (← get).lemmas.size
    return #[{ move with path := fun _ path => { path with stage := .stuck, origin := view.goal, known } }]

end Emot.Prove
