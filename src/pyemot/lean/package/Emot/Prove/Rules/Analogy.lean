module
public meta import Emot.Premise.Habits
public meta import Emot.Prove.Rules.Premises
/- Rules that follow the project's own proofs: one that is similar, as far as its steps work, or single steps of many. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic
set_option hygiene false

/-- The tactics of the outermost blocks in a piece of syntax. -/
partial def blocksIn (stx : Syntax) : Array Tac :=
  if stx.isOfKind ``tacticSeq1Indented then stx[0].getSepArgs.map (⟨·⟩) else stx.getArgs.flatMap blocksIn

/-- The steps of a proof in the order of its text, without the bullets and alternatives that say where each belongs. -/
partial def flattened (tactic : Tac) : Array Tac :=
  let raw := tactic.raw
  let inside := (blocksIn raw).flatMap flattened
  if [``cdot, ``case, ``case', ``allGoals, ``«tacticNext_=>_», ``paren, ``focus].contains raw.getKind then inside
  else if raw.isOfKind ``renameI then #[]
  else if let some i := raw.getArgs.findIdx? (·[0].isOfKind ``inductionAlts) then #[⟨raw.setArg i mkNullNode⟩] ++ inside
  else #[tactic]

def tacticsOf (proof : Term) : MetaM (Array Tac) := do
  if proof.raw.isOfKind ``Parser.Term.byTactic then return blocksIn proof else return #[← `(tactic| exact $proof)]

/-- Follow the steps of a proof in their order, and leave out any. -/
def following (tactics : Array Tac) (cost : Nat) : SearchM Move := do
  let guide := firstFew (← limits).facts (tactics.flatMap flattened)
  return { cost, patience := some ((← limits).patience / 2), path := fun _ path => { path with stage := .guided, guide } }

/-- The theorems of this file that differ from the goal in nothing but the project's constants. -/
def twinsOf (view : View) (library : Premise.Library) : SearchM (Array Fact) := do
  let env ← getEnv
  let outline (e : Expr) := e.replace fun t => t.constName?.map fun name => mkConst (if inProject env name then .anonymous else name)
  let wanted := outline (← Guess.wholeGoal view.goal)
  firstFew (← limits).couple <$> (library.project.filter (!isImported env ·.name)).filterM fun fact =>
    return outline (← getConstVal fact.name).type == wanted

/-- Carry over the proofs of the theorems that are most like the goal: whole, or else step by step. -/
@[emot_rule] def byAnalogy : Rule where
  name := "analogy"
  stages := [.informed]
  priority := 95
  limit := 1
  moves view := do
    let limits ← limits
    unless limits.learns do return #[]
    let (library, topics) := (← Premise.Library.here, ← topicsOf view.all)
    let similar : Array (Fact × Float) := (← twinsOf view library).map (·, 1.0) ++ (← library.neighbours topics limits.several)
    let proofs ← similar.filterMapM fun (fact, likeness) => do
      let some proof := (← Premise.proofOf fact.name).filter fun _ => likeness > 0.25 | return none
      -- A proof that is open, or that is itself a call of the search, teaches nothing.
      if (proof.raw.find? (·.getKind.getRoot == `Emot)).isSome || (← isOpen fact.name) then return none
      some <$> tacticsOf ⟨← (← Premise.Analogy.of fact topics).carry library proof⟩
    (distinct proofs).zipIdx.flatMapM fun (tactics, rank) => do
      let whole : Move := { tactics, closes := true, unhurried := true, heartbeats := (·.light), cost := rank / 2 }
      if rank > limits.few then return #[whole]
      return #[whole, ← following tactics (2 + 2 * rank)]

/-- A step without those of its lemmas that mean nothing here. -/
def resolved (tactic : Tac) : MetaM Tac := do
  let unknown ← (listedNames tactic).filterM fun name =>
    return !(← getLCtx).usesUserName name.getRoot && (← resolveGlobalName name).isEmpty
  return ⟨mapItems (fun _ items => items.filter fun item => !(itemName? item).any unknown.contains) tactic⟩

/-- Take one of the guide's next steps, or leave the guide for the other rules. -/
@[emot_rule] def nextStep : Rule where
  name := "guided"
  stages := [.guided]
  priority := 100
  limit := 16
  moves view := do
    let guide := view.path.guide
    let steps ← guide.mapIdxM fun i tactic => return {
      tactics := #[← resolved tactic], cost := min i 1, heartbeats := (·.perCase)
      path := fun _ path => { path with guide := guide.extract (i + 1), inductions := path.inductions + (isInduction tactic).toNat } : Move }
    let closing := steps.map ({ · with closes := true, unhurried := true, cost := 0 })
    return closing ++ firstFew (← limits).several steps ++ if view.path.rules.head? == some "guided" then #[({ cost := 2 } : Move).into .stated] else #[]

/-- The ways to take a step of the project's on this goal: at its target, and at its hypotheses. -/
def usesOf (view : View) (habit : Premise.Habit) : MetaM (Array Tac) := do
  let items ← simpItems habit.lemmas
  match habit.verb with
  | .simpOnly => return #[← `(tactic| simp only [$items,*] at *), ← `(tactic| simp only [$items,*])]
  | .simp => return #[← `(tactic| simp_all [$[$items:simpLemma],*]), ← `(tactic| simp [$items,*])]
  | .grind => return #[← grindWith (habit.lemmas.map (·.1))]
  | .rewrite => habit.lemmas.flatMapM fun (name, back) => do
    let rule ← if back then `(rwRule| ← $(← cite name):ident) else `(rwRule| $(← cite name):ident)
    (← view.places).reverse.mapM fun (place, _) => do `(tactic| rw [$rule] $[$(← locationOf #[place])]?)

/-- Take the steps that the project's proofs take on goals like this one, from whichever proofs they come. -/
@[emot_rule] def byHabit : Rule where
  name := "habit"
  stages := [.informed]
  cost := 1
  priority := 94
  limit := 4
  moves view := do
    let limits ← limits
    unless limits.learns do return #[]
    let habits ← (← Premise.Library.here).habits (← topicsOf view.all) limits.facts (2 * limits.several)
    -- What such proofs unfold is worth unfolding all at once.
    let unfolded ← (distinct (habits.flatMap (·.lemmas))).filterM fun (name, _) => do not <$> isProp (← getConstVal name).type
    let mut steps : Array (Premise.Habit × Step) := #[]
    for habit in (if unfolded.isEmpty then #[] else #[⟨.simp, unfolded⟩]) ++ habits do
      let run (use : Tac) := return (← outcomeOf view.goal view.key #[use] limits.glance).step?.filter (·.branches.all (·.key != view.key))
      let some step ← (← usesOf view habit).findSomeM? run | continue
      if step.branches.isEmpty then return #[{ tactics := step.tactics }]
      unless steps.any (·.2.branches.map (·.key) == step.branches.map (·.key)) do steps := steps.push (habit, step)
    unless view.path.turnable do return #[]
    let chosen := firstFew limits.few steps
    (← limitsOf Premise.Remembered).followed.forM (·.modify (· ++ chosen.map (·.1)))
    return chosen.mapIdx fun i (_, step) => { tactics := step.tactics, cost := 1 + 2 * i }

end Emot.Prove
