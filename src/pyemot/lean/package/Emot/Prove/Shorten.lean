module
public meta import Emot.Prove.Script
/- A script follows the path of the search. This makes it what a person would commit. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic
set_option hygiene false

/-- The heartbeats to allow what replaces the steps. -/
def allowance (steps : Array Step) : SearchM Nat := do
  let limits ← limits
  return limits.slowdown * (steps.map (·.heartbeats)).sum + limits.slack

/-- The step with other tactics, if they leave the same goals. -/
def Step.retry (step : Step) (tactics : Array Tac) : SearchM (Option Step) := do
  let some other := (← execute step.goal step.key tactics (← allowance #[step])).step? | return none
  let alike (a b : Branch) := a.key == b.key
  return if other.branches.isEqv step.branches alike then some other else none

def constant? (name : Name) : MetaM (Option Name) := do
  if (← getLCtx).usesUserName name.getRoot then return none
  return ((← resolveGlobalName name).find? (·.2.isEmpty)).map (·.1)

/-- The constants of a proof term, with those of the auxiliary theorems that a tactic made for it. -/
partial def constantsOf (env : Environment) (term : Expr) : Array Name := term.getUsedConstants.flatMap fun name =>
  match env.find? name with
  | some (.thmInfo info) => if name.isInternalDetail && inProject env name then #[name] ++ constantsOf env info.value else #[name]
  | _ => #[name]

def withoutItems (idle : Array Name) (tactic : Tac) : Tac :=
  ⟨mapItems (fun _ items => items.filter fun item => !(itemName? item).any idle.contains) tactic⟩

/-- Drop the lemmas that the proof term does without. A definition is used through its equations, or else by `simp` alone. -/
def Step.narrowed (step : Step) : SearchM Step := do
  let some term := step.term | return step
  let listed := distinct (step.tactics.flatMap (listedNames ·))
  if listed.isEmpty then return step
  let used := (constantsOf (← getEnv) term).map fun name => (privateToUserName? name).getD name
  let idle ← listed.filterM fun name => do
    let some name ← constant? name | return false
    let (isDefinition, name) := ((← getConstInfo name).isDefinition, (privateToUserName? name).getD name)
    return !used.any fun other => other.getPrefix == name || other == name && !isDefinition
  if idle.isEmpty then return step
  if let some fewer ← step.retry (step.tactics.map (withoutItems idle)) then return fewer
  idle.foldrM (init := step) fun name step => return (← step.retry (step.tactics.map (withoutItems #[name]))).getD step

/-- Drop the tactics before the last that it can do without, in ever smaller runs. -/
def Step.unaided (step : Step) : SearchM Step := do
  let mut (step, width) := (step, 2 * (step.tactics.size - 1))
  while width > 1 do
    width := (width + 1) / 2
    let mut start := 0
    while start + 1 < step.tactics.size do
      let fewer := firstFew start step.tactics ++ step.tactics.extract (min (start + width) (step.tactics.size - 1))
      if let some shorter ← step.retry fewer then step := shorter else start := start + width
  return step

/-- The name of a function in the place of the name of one of its equations. -/
def functionFor (name : Name) : MetaM Name := do
  let some equation ← constant? name | return name
  let some (function, _) := declFromEqLikeName (← getEnv) equation | return name
  return (← cite function).getId

def withFunctions (tactic : Tac) : MetaM Tac := do
  let renamed ← (listedNames tactic).mapM fun name => return (name, ← functionFor name)
  let rename (item : Syntax) := ((itemName? item).bind (renamed.toList.lookup ·)).elim item (withTerm item <| mkIdent ·)
  return ⟨mapItems (fun _ items => (items.map rename).toList.eraseDups.toArray) tactic⟩

/-- Tactics that say less, or that lean on less. -/
def plainer (tactic : Tac) : MetaM (Array Tac) := do
  let parts := links tactic
  let changed ← (Array.range parts.size).flatMapM fun i => do
    let forms ← match (parts[i]! : Tac) with
      | `(tactic| decide +kernel) => pure #[← `(tactic| decide), ← `(tactic| rfl)]
      | `(tactic| simp_all $[[$items,*]]?) =>
        let items : Array (TSyntax ``simpLemma) := (items.elim #[] (·.getElems)).map (⟨·⟩)
        pure #[← `(tactic| simp [$items,*])]
      | `(tactic| simp only [$items,*] at *) => pure #[← `(tactic| simp only [$items,*])]
      | `(tactic| induction $x:ident generalizing $_*) => pure #[← `(tactic| induction $x:ident)]
      | `(tactic| fun_induction $call generalizing $_*) => pure #[← `(tactic| fun_induction $call)]
      | _ => pure #[]
    forms.mapM (chained <| parts.set! i ·)
  let inner := (Array.range (parts.size - 1)).filter (!isInduction parts[·]!)
  return changed ++ (← inner.mapM (chained <| parts.eraseIdxIfInBounds ·))

partial def Step.plainest (step : Step) : SearchM Step := do
  let some last := step.tactics.back? | return step
  let some other ← (← plainer last).findSomeM? (step.retry <| step.tactics.pop.push ·) | return step
  other.plainest

def Step.shortened (step : Step) : SearchM Step := step.goal.withContext do
  let mut step ← (← step.unaided).narrowed
  let folded ← step.tactics.mapM (withFunctions ·)
  if folded.flatMap (listedNames ·) != step.tactics.flatMap (listedNames ·) then
    -- The number of an equation changes with the definition, so this is worth any delay.
    step := (← withReader ({ · with deadline := none, lastHeartbeat := none }) (step.retry folded)).getD step
  step.plainest

/-- The script on another goal. -/
partial def Script.replay (script : Script) (goal : MVarId) (key : UInt64) : OptionT SearchM Script := do
  if key == script.step.key then return script
  let step ← OptionT.mk (Outcome.step? <$> execute goal key script.step.tactics (← allowance #[script.step]))
  if step.branches.isEmpty then return { step }
  guard (step.branches.size == script.rest.size)
  return ⟨step, ← (step.branches.zip script.rest).mapM fun (branch, next) => next.replay branch.goal branch.key⟩

/-- One tactic with all the lemmas of a script, for each kind that the script ends in. -/
def closersFor (script : Script) : MetaM (Array Tac) := do
  let listed ← (script.tactics.flatMap (listedNames ·)).mapM functionFor
  let rules ← (distinct listed).filterMapM constant?
  let ends := (script.steps.filter (·.branches.isEmpty)).filterMap (·.tactics.back?.map (links · |>.back!.raw))
  if ends.any (·.isOfKind ``grind) then return #[← grindWith rules]
  unless ends.all takesLemmas do return #[]
  return #[← simpAllWith rules]

/-- One line in the place of a step and the tactics that close its branches. -/
def Script.collapsed (script : Script) : SearchM (Option Step) := script.step.goal.withContext do
  let step := script.step
  unless script.rest.all fun next => next.rest.isEmpty && !next.tactics.any isInduction do return none
  if step.claims || step.tactics.isEmpty then return none
  let alike := (distinct (script.rest.map (hash ·.tactics))).size == 1
  -- The splits that stand before the closing tactic of one case may suit all.
  let splits := (script.rest.flatMap (·.tactics)).foldl (init := #[]) fun longest tactic =>
    if (links tactic).size > longest.size + 1 then (links tactic).pop else longest
  let closers ← closersFor script
  let alone := if step.tactics.any isInduction then #[] else closers.map (#[·])
  let endings := if alike && script.tactics.size == step.tactics.size + script.rest.size
    then #[links script.tactics.back!] else closers.map splits.push
  let joined ← (if script.rest.size > 1 then endings else #[]).mapM fun ending =>
    step.tactics.pop.push <$> chained (links step.tactics.back! ++ ending)
  let heartbeats ← allowance script.steps
  (alone ++ joined).findSomeM? fun tactics =>
    return (← execute step.goal step.key tactics heartbeats).step?.filter (·.branches.isEmpty)

partial def Script.shortened (script : Script) : SearchM Script := do
  if script.step.key == 0 then return script
  if script.rest.isEmpty then return { step := ← script.step.shortened }
  let script := { script with rest := ← script.rest.mapM shortened }
  let step := script.step
  if let some line ← script.collapsed then return { step := ← line.shortened }
  if (script.rest.size == 1 || step.claims) && !step.tactics.isEmpty then
    if let some direct ← (script.rest.back!.replay step.goal step.key).run then return direct
  return { script with step := ← step.shortened }

/-- The proof without what it does not need, as far as a budget of its own allows finding that out. -/
def Proof.shortened (proof : Proof) : SearchM Proof := do
  let (limits, now, spent) := (← limits, ← IO.monoMsNow, ← IO.getNumHeartbeats)
  let extended (c : Context) := { c with
    deadline := c.deadline.map (max · (now + limits.shorteningMilliseconds))
    lastHeartbeat := some (spent + limits.shortening * heartbeatUnit) }
  withReader extended do
    let script ← proof.script.shortened
    let lemmas ← neededLemmas proof.lemmas script.names fun l => return { l with script := ← l.script.shortened }
    return { proof with script, lemmas }

end Emot.Prove
