import Emot.Core.Source
/- Proofs as text, running them, and the attribute for whole provers. -/
namespace Emot
open Lean Meta Elab

/-- A theorem that stands above the declaration whose proof needs it. -/
structure Lemma where
  name : String
  /-- Such as `{α : Type} (xs : List α)`. -/
  binders : String := ""
  statement : String
  /-- Tactics. -/
  proof : String
  deriving Inhabited, BEq, Hashable

/-- The source after the lemma's name. -/
def Lemma.body (l : Lemma) : String :=
  let binders := if l.binders.isEmpty then "" else s!" {l.binders}"
  s!"{indented (indented s!"{binders} : {l.statement}")} := by\n  {indented l.proof}"

def Lemma.text (l : Lemma) : String := s!"theorem {l.name}{l.body}"

structure Proof where
  /-- Tactics, which may name the library's lemmas. -/
  text : String
  /-- Each after those that it uses. The library's are not listed. -/
  lemmas : Array Lemma := #[]
  /-- The strategies and moves that found it. -/
  rules : Array String := #[]
  deriving Inhabited

/-- `step`, then the proofs of the goals that it leaves. -/
def sequence (step : String) (proofs : Array Proof) : String :=
  match (distinct (proofs.map (·.text))).toList with
  | [text] =>
    if proofs.size == 1 then lines #[step, text]
    else lines #[step, if text.contains '\n' then s!"all_goals\n  {indented text}" else s!"all_goals {text}"]
  | _ => lines (#[step] ++ proofs.map (s!"· {indented ·.text}"))

/-- The proof that takes `step` and goes on with `proofs`. -/
def Proof.after (step : String) (proofs : Array Proof) : Proof :=
  ⟨sequence step proofs, distinct (proofs.flatMap (·.lemmas)), distinct (proofs.flatMap (·.rules))⟩

/-- Whether `e` rests on one of `names`, directly or through the project's declarations. -/
partial def restsOn (env : Environment) (names : Array Name) (e : Expr) : Bool :=
  !names.isEmpty && (go e).run' {}
where go (e : Expr) : StateM NameSet Bool :=
  e.getUsedConstants.anyM fun name => do
    if names.contains name then return true
    if (← get).contains name || !inProject env name then return false
    modify (·.insert name)
    match env.find? name with
    | some (.thmInfo info) => go info.value
    | some (.defnInfo info) => go info.value
    | _ => return false

def parseTactics (text : String) : TermElabM Syntax := parse `tactic s!"(\n  {indented text})"

/-- The goals that `text` leaves, run on a copy of `goal`. A tactic that this Lean lacks just fails. -/
def runText (goal : MVarId) (text : String) (heartbeats : Option Nat := none) : SearchM (Option (List MVarId)) := do
  if text == "" then return some [goal]
  if ← outOfTime then return none
  let { config, tried, lastHeartbeat, .. } ← read
  tried.modify (· + 1)
  let started ← IO.getNumHeartbeats
  let allowed := heartbeats.getD config.stepHeartbeats
  let allowed := lastHeartbeat.elim allowed fun last => min allowed ((last - started) / heartbeatUnit + 1)
  let goals ← guarded allowed <| goal.withContext do
    let tactic ← parseTactics text
    let copy ← mkFreshExprSyntheticOpaqueMVar (← goal.getType)
    let goals ← Tactic.run copy.mvarId! (Tactic.withoutRecover (Tactic.evalTactic tactic))
    let term ← instantiateMVars copy
    guard (!term.hasSorry && !restsOn (← getEnv) config.avoid term)
    for g in goals do g.withContext do
      let statement ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← g.getType))
      guard (!statement.hasExprMVar && (← isProp (← g.getType)))
    return goals
  debug m!"{((← IO.getNumHeartbeats) - started) / heartbeatUnit} heartbeats, {goals.map (·.length)}: {text}"
  return goals

/-- Whether `text` leaves no goal. -/
def closes (goal : MVarId) (text : String) (heartbeats : Option Nat := none) : SearchM Bool :=
  return (← runText goal text heartbeats) matches some []

/-- Elaborate a command in the present namespace, and say whether Lean accepted it. -/
def runCommand (text : String) (heartbeats : Nat) : TermElabM Bool := do
  let opts := maxHeartbeats.set ((← getOptions).setBool `Elab.async false) heartbeats
  let (currNamespace, openDecls, levelNames) := (← getCurrNamespace, ← getOpenDecls, ← Term.getLevelNames)
  Option.isSome <$> guarded heartbeats do
    let command ← parse `command text
    liftCommandElabM do
      Command.withScope ({ · with opts, currNamespace, openDecls, levelNames }) (Command.elabCommand command)

/-- Check a lemma and add it to the environment, so that later tactics can name it. -/
def Lemma.declare (l : Lemma) : SearchM Bool := do runCommand l.text (← read).config.proofHeartbeats

/-- Run `x`, and then forget the declarations and goals that it made. -/
def withoutTrace {α} (x : SearchM α) : SearchM α := do
  let saved ← Term.saveState
  try x finally saved.restore; resetCache

/-- A whole prover. It leaves its goal unassigned, and whatever it declares is forgotten when it returns. -/
structure Strategy where
  /-- As reports and the memory know it. -/
  name : String
  phase : Phase
  /-- Within a phase, the highest goes first. -/
  priority := 0
  /-- Its share of the phase's budget, against the weights of the strategies that apply after it. -/
  weight := 1
  /-- A cheap test that the goal is of its kind. -/
  applies : MVarId → MetaM Bool := fun _ => pure true
  run : MVarId → SearchM (Option Proof)

initialize strategies : Registry ← Registry.new `emot_strategy "a whole prover" ``Strategy

end Emot
