module
public meta import Emot.Core.Source
public meta import Emot.Test.Hunt
/-
Proofs of statements about particular values, such as "this theorem fails on that input".

The tester says which side of a disjunction, which rule and which witness to take; Lean checks each step.
-/
public meta section
namespace Emot.Testing
open Lean Meta Elab

structure Certifier where
  tester : Tester
  /-- The user's definitions, as arguments for `simp`. -/
  definitions : String
  /-- How many more tactics may run. -/
  steps : IO.Ref Nat
  deadline : Option Nat

abbrev CertifyM := ReaderT Certifier TermElabM

/-- Whether tests find no fault with `p`. -/
private def believed (p : Expr) : CertifyM Bool := return !(← (← read).tester.test p).refuted

private def counterexample? (p : Expr) : CertifyM (Option Counterexample) := do
  let { tester, deadline, .. } ← read
  orElse none do tester.hunt (← Claim.new tester.toStore p) deadline

/-- Arguments that instantiate a refuted statement, with a goal for each hypothesis. -/
def Counterexample.arguments (found : Counterexample) : MetaM (Array String) := do
  let mut rest := found.claim.statement
  let mut arguments := #[]
  let mut position := 0
  for choice in found.claim.chosen do
    if let some value := choice then
      arguments := arguments.push (if ← isTypeFormer value then s!"_root_.{value.constName!}" else "inferInstance")
    else
      let isHypothesis ← isProp rest.bindingDomain!
      let value ← found.claim.store.quote rest.bindingDomain! (found.row.getD position .erased) "?_"
      arguments := arguments.push (if isHypothesis then value.text else value.argument)
      (rest, position) := (rest.bindingBody!.instantiate1 value.term, if isHypothesis then position else position + 1)
  return arguments

/-- The step that refutes a statement by a counterexample. -/
def Counterexample.step (found : Counterexample) : MetaM String :=
  return s!"refine fun claim => absurd ({spaces (#["@claim"] ++ (← found.arguments))}) ?_"

/-- Steps that prove an inductive proposition, `∧`, `∨` and `∃` included: each rule that applies, with its values. -/
private def introductions (p : Expr) (info : InductiveVal) : CertifyM (Array String) := do
  if p.and?.isSome then return #["refine ⟨?_, ?_⟩"]
  info.ctors.toArray.filterMapM fun rule => do
    let (inapplicable, count) ← withFields p rule fun fields conclusion => do
      let indices := (conclusion.getAppArgs.zip p.getAppArgs).extract info.numParams
      let equations ← indices.mapM fun (a, b) => mkEqHEq a b
      let statement ← mkForallFVars fields (← mkArrowN equations (mkConst ``False))
      return (← Core.betaReduce statement, fields.size)
    let some found ← counterexample? inapplicable | return none
    let arguments := Array.replicate info.numParams "_" ++ (← found.arguments).extract 0 count
    return s!"refine {spaces (#[s!"@{← nameHere rule}"] ++ arguments)}"

/-- Steps that prove `¬q`. -/
private def eliminations (q : Expr) : CertifyM (Array String) := do
  let q ← whnfD q
  let absurd (part : String) := #[s!"refine fun claim => absurd {part} ?_"]
  if q.isForall then
    if q.bindingBody!.isFalse && (← isProp q.bindingDomain!) then return #["refine not_not_intro ?_"]
    return (← (← counterexample? q).mapM (·.step)).toArray
  match_expr q with
  | And a _ => return absurd (if ← believed a then "claim.2" else "claim.1")
  | Or _ _ => return #["refine not_or.mpr ⟨?_, ?_⟩"]
  | Iff a _ => return absurd (if ← believed a then "(claim.mp ?_)" else "(claim.mpr ?_)")
  | Eq type _ _ =>
    return if (← whnfD type).isForall then absurd "(congrFun claim)" else #["(intro h; cases h; done)"]
  | _ => return if (← relation? q).isSome then #["intro h"] else #[]

/-- Steps that prove `False` from the newest hypotheses: one is false, or is a derivation to take apart. -/
private def contradictions : CertifyM (Array String) := do
  let mut refuted := #[]
  let mut inverted := #[]
  for h in (← getLCtx).getFVars.reverse do
    let p ← instantiateMVars (← inferType h)
    let name := (← h.fvarId!.getUserName).toString
    if !(← isProp p) || name.startsWith "claim" || name == "reached" then continue
    let view ← whnfD p
    if (← relation? view).isSome && (p.hasFVar || name == "h") then
      inverted := inverted.push s!"cases {name} <;> expose_names"
      if (← relation? view).any (·.numIndices > 0) && !view.appArg!.isFVar then
        let loose := s!"∃ index, ({← source view.appFn!}) index ∧ index = {← source view.appArg!}"
        let named := s!"replace {name} : {loose} := ⟨_, {name}, rfl⟩; obtain ⟨index, {name}, _⟩ := {name}"
        inverted := inverted.push s!"({named}; cases {name} <;> expose_names)"
    else if !p.hasFVar && !(← believed p) then
      refuted := refuted.push s!"(refine absurd {name} ?_; clear {name})"
  return refuted.extract 0 1 ++ inverted.extract 0 2

/-- The steps to try on a goal, in order. -/
private def stepsFor (goal : MVarId) : CertifyM (Array String) := goal.withContext do
  let p ← instantiateMVars (← goal.getType)
  let simp := s!"simp +decide{(← read).definitions}"
  let general := #["(intros; omega)", simp, "decide_cbv", s!"grind{(← read).definitions}"]
  if p.isFalse then return (← contradictions) ++ #["omega", s!"simp_all{(← read).definitions}", "grind"]
  if p.hasFVar || p.hasMVar then return #["(intros; simp +zetaDelta at * <;> omega)"] ++ general
  let view ← orElse p (whnfD p)
  let mut guided := #[]
  let mut splits := #[]
  if let .forallE _ premise conclusion _ := view then
    if conclusion.isFalse && (← isProp premise) then guided ← eliminations premise
    else if ← isProp premise then
      guided := #[if ← believed premise then "intro _" else "refine fun claim => absurd claim ?_"]
    else if premise.isConstOf ``Nat then
      -- The first few numbers one by one; the hypotheses should rule out the rest.
      splits := #[s!"rintro ({String.join (List.replicate ((← read).tester.options.few + 1) "_ | ")}_)"]
  else if view.isEq then guided := #["rfl"]
  else if let some info ← relation? view then guided ← introductions view info
  return guided ++ splits ++ general

private def run (goal : MVarId) (step : String) : CertifyM (Option (List MVarId)) := do
  let { steps, tester, deadline, .. } ← read
  let now ← IO.monoMsNow
  if (← steps.get) == 0 || deadline.any (· ≤ now) then return none
  steps.modify (· - 1)
  guarded tester.options.heartbeats do
    Tactic.run goal (Tactic.withoutRecover (Tactic.evalTactic (← parse `tactic s!"(\n  {indented step})")))

mutual
/-- The text of a proof that begins with `step`. -/
partial def certifyBy (goal : MVarId) (step : String) (depth : Nat) : CertifyM (Option String) := do
  let saved ← Term.saveState
  let some goals ← run goal step | return none
  let mut parts := #[step]
  for next in goals do
    let some text ← certify next depth | do saved.restore; return none
    parts := parts.push (if goals.length == 1 then text else s!"· {indented text}")
  return lines parts

/-- The text of a proof of a goal about particular values. -/
partial def certify (goal : MVarId) (depth : Nat) : CertifyM (Option String) := do
  if depth == 0 then return none
  for step in ["decide", "exact reached", "decide +kernel"] do
    if (← run goal step).isSome then return step
  let steps ← tryCatchRuntimeEx (stepsFor goal) fun _ => pure #[]
  steps.findSomeM? (certifyBy goal · (depth - 1))
end

/-- A `have` for each step of a run, in the order in which the predicate's rules build it. -/
private def certifyRun (found : Counterexample) (system : System) (depth : Nat) : OptionT CertifyM (Array String) := do
  let mut links ← found.run.reverse.toArray.mapM fun { transition, values, .. } => do
    let (quoted, family) ← found.claim.store.instantiate transition.binders values
    let fields := transition.fields.map (·.elim "?_" (quoted[·]!.2.argument))
    let rule := #[s!"@{← nameHere transition.rule}"] ++ family.appArg!.getAppArgs.map (fun _ => "_") ++ fields
    return (s!"refine {spaces rule}", family.appArg!, system.state.map (quoted[·]!.2))
  if system.prepends then
    let rules := firstFew 1 links ++ (links.extract 1).reverse
    links := rules.zipWith (fun (rule, family, _) earlier => (rule, family, earlier.2.2 ++ links.back!.2.2)) links.reverse
  let mut (steps, known) := (#[], mkConst ``True)
  for (rule, family, state) in links do
    let claim := mkAppN family (state.map (·.term))
    let text ← OptionT.mk <| withLocalDeclD `reached known fun _ => do
      certifyBy (← mkFreshExprSyntheticOpaqueMVar claim).mvarId! rule depth
    let stated := spaces (#[← source family] ++ state.map (·.argument))
    (steps, known) := (steps.push s!"have reached : {stated} := by\n  {indented text}", claim)
  return steps

private def standardAxioms := [``propext, ``Classical.choice, ``Quot.sound]

/-- Whether the kernel accepts a proof, from the standard axioms and no `sorry`. -/
private def accepted (proof : Expr) (heartbeats : Nat) : TermElabM Bool :=
  Option.isSome <$> guarded heartbeats do
    let name := `counterexample ++ (← mkFreshId)
    let value ← instantiateMVars proof
    withOptions (·.setBool `Elab.async false) do
      addDecl (.thmDecl { name, levelParams := [], type := ← instantiateMVars (← inferType proof), value })
    guard ((← collectAxioms name).all standardAxioms.contains)

/-- Tactics that prove a closed `claim`. A `step` comes after the steps of the run that was `found`, if there is one. -/
private def certified (tester : Tester) (claim : Expr) (found : Counterexample) (step : Option String)
    (deadline : Option Nat) : TermElabM (Option String) :=
  withoutModifyingEnv <| withLCtx {} #[] <| withEnableInfoTree false do
    let definitions ← orElse "" do bracketed (← ownDefinitions claim)
    let (goal, options) := (← mkFreshExprSyntheticOpaqueMVar claim, tester.options)
    let depth := options.proofDepth
    let prove : CertifyM (Option String) := do
      let some step := step | certify goal.mvarId! depth
      let some run ← found.claim.system.elim (pure (some #[])) (certifyRun found · depth |>.run) | return none
      certifyBy goal.mvarId! (lines (run.push step)) depth
    let some text ← prove.run ⟨tester, definitions, ← IO.mkRef options.steps, deadline⟩ | return none
    return if ← accepted goal options.heartbeats then some text else none

/-- Tactics that prove the negation of a closed statement, from a counterexample to it. -/
def Tester.disprove (tester : Tester) (statement : Expr) (found : Counterexample) (deadline : Option Nat) :
    TermElabM (Option String) := do
  let step ← if found.claim.chosen.isEmpty then pure none else some <$> found.step
  certified tester (mkNot (← atSmallLevels statement)) found step deadline

/-- That nothing is as `∃ x y, …` says. -/
private partial def denial (p : Expr) : MetaM Expr := do
  let some (type, body) := p.app2? ``Exists | mkArrow p (mkConst ``False)
  withLocalDeclD `x type fun x => do mkForallFVars #[x] (← denial (body.beta #[x]))

/-- Tactics that prove a closed claim of existence, by values that tests find and the run that leads to them. -/
def Tester.exhibit (tester : Tester) (p : Expr) (deadline : Option Nat) : TermElabM (Option String) := do
  let some found ← orElse none do tester.hunt (← Claim.new tester.toStore (← denial p)) deadline | return none
  unless found.certain && found.claim.chosen.all (·.isNone) do return none
  certified tester p found s!"refine ⟨{commas (← found.arguments)}⟩" deadline

end Emot.Testing
