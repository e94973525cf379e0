module
public meta import Emot.Guess.Functions
public meta import Emot.Premise.Project
public meta import Emot.Prove.Syntax
/- Running tactics on a goal. Everything in the goals that they leave gets a name, so that later tactics can use it. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab

/-- Equal for goals that read the same, names included. -/
def fingerprint (goal : MVarId) : MetaM UInt64 := goal.withContext do
  let context ← getLCtx
  let xs := context.getFVars
  let one (e : Expr) := return hash ((← instantiateMVars e).abstract xs)
  context.foldlM (init := ← one (← goal.getType)) fun sum d => do
    let value ← d.value?.elim (pure 0) one
    return mixHash (mixHash sum value) (mixHash (hash d.userName) (← one d.type))

/-- A goal that a step leaves. -/
structure Branch where
  goal : MVarId
  key : UInt64
  tag : Name
  /-- The names in its context, in order, and those of them that we gave. -/
  context : Array Name
  fresh : Array Name
  deriving Inhabited

structure Step where
  goal : MVarId
  /-- The fingerprint of the goal. -/
  key : UInt64
  tactics : Array Tac
  /-- The goal of a claim comes before the goal that has it as a hypothesis. -/
  branches : Array Branch := #[]
  /-- Whether the branches can be written as `with | tag names => …`. -/
  alternatives := false
  heartbeats := 0
  /-- What the tactics made, unless they are known to name only what they use. -/
  term : Option Expr := none
  /-- The rule that took it, after those whose steps have gone. -/
  rules : List String := []
  deriving Inhabited

def Step.claims (step : Step) : Bool := step.branches.size == 2 && (step.tactics.back?.bind claim?).isSome

/-- The variable or hypothesis that a tactic takes apart by its constructors. -/
def subjectOf? : Tac → Option Name
  | `(tactic| induction $x:ident $[generalizing $_*]?) | `(tactic| cases $x:ident) => some x.getId
  | _ => none

def Step.byConstructors (step : Step) : Bool := (step.tactics.back?.bind subjectOf?).isSome

/-- Customary names for a variable of a type, best first. -/
def stemsFor (type : Expr) : MetaM (List String) := do
  if ← isProp type then return ["h"]
  if (← isClass? type).isSome then return ["inst"]
  if type.isForall then return ["f", "g"]
  if type.isFVar || type == intType then return ["a", "b", "c", "d"]
  let some info ← Guess.inductiveOf? type | return ["x", "y", "z"]
  let arities ← info.ctors.mapM fun c => return (← getConstInfoCtor c).numFields
  if !info.isRec then return ["x", "y", "z"]
  return match arities.mergeSort with
    | [0, 1] => ["n", "m", "k", "j", "i"]
    | [0, 2] => ["xs", "ys", "zs", "ws"]
    | _ => ["t", "u", "v", "w"]

def unusedStem (stems : List String) (taken : String → Bool) : MetaM String :=
  firstUnused ((stems.find? (!taken ·)).getD stems.head!) (pure <| taken ·)

/-- Name each variable and hypothesis that has no name, or that another hides. A hypothesis that `assumed` accepts is `ih`. -/
def Branch.of (goal : MVarId) (assumed : Expr → Bool := fun _ => false) : MetaM Branch := goal.withContext do
  let mut context ← getLCtx
  let visible := context.foldl (init := #[]) fun found d => if d.isImplementationDetail then found else found.push d
  let hidden := visible.filter fun d =>
    d.userName.hasMacroScopes || (context.findFromUserName? d.userName).any (·.fvarId != d.fvarId)
  let mut fresh := #[]
  for d in hidden do
    let (type, now) := (← instantiateMVars d.type, context)
    let stems ← if ← pure (assumed type) <&&> isProp type then pure ["ih"] else stemsFor type
    let name := Name.mkSimple (← unusedStem stems (now.usesUserName <| .mkSimple ·))
    (context, fresh) := (context.setUserName d.fvarId name, fresh.push name)
  let tag ← goal.getTag
  let named ← if fresh.isEmpty then pure goal else
    Expr.mvarId! <$> mkFreshExprMVarAt context (← getLocalInstances) (← goal.getType) .syntheticOpaque tag
  return { goal := named, key := ← fingerprint named, tag := tag.eraseMacroScopes.components.getLast?.getD .anonymous
           context := visible.map (context.get! ·.fvarId |>.userName), fresh }

/-- Whether a tactic takes a variable apart whose constructors can be written as alternatives, with a name for each field. -/
def hasAlternatives (tactic : Tac) : MetaM Bool := do
  let some x := (subjectOf? tactic).bind (← getLCtx).findFromUserName? | return false
  let some info ← Guess.inductiveOf? x.type | return false
  pure (info.numIndices == 0 && !info.type.getForallBody.isProp) <&&> info.ctors.allM fun c => do
    forallTelescope (← getConstInfo c).type fun xs _ =>
      (xs.extract info.numParams).allM fun x => return (← x.fvarId!.getBinderInfo).isExplicit

inductive Outcome where
  | done (step : Step)
  | failed
  /-- It ran into its limit of so many heartbeats. -/
  | exhausted (heartbeats : Nat)

def Outcome.step? : Outcome → Option Step
  | .done step => some step
  | _ => none

def heartbeatsSince (start : Nat) : BaseIO Nat := return ((← IO.getNumHeartbeats) - start) / heartbeatUnit

/-- Run tactics on a copy of `goal`. -/
def execute (goal : MVarId) (key : UInt64) (tactics : Array Tac) (heartbeats : Nat) : SearchM Outcome := goal.withContext do
  if tactics.isEmpty then return .done { goal, key, tactics, branches := #[← Branch.of goal] }
  if ← outOfTime then return .exhausted 0
  let { config, tried, lastHeartbeat, .. } ← read
  tried.modify (· + 1)
  let started ← IO.getNumHeartbeats
  let allowed := lastHeartbeat.elim heartbeats fun last => min heartbeats ((last - started) / heartbeatUnit + 1)
  let before ← getEnv
  let result ← guarded allowed do
    let copy ← mkFreshExprSyntheticOpaqueMVar (← goal.getType)
    let goals ← Tactic.run copy.mvarId! (Tactic.withoutRecover (tactics.forM (Tactic.evalTactic ·)))
    let term ← instantiateMVars copy
    let env ← getEnv
    -- A tactic that trusts the compiler adds an axiom.
    let trusts (name : Name) := !before.contains name && env.find? name matches some (.axiomInfo _)
    guard (!term.hasSorry && !restsOn env config.avoid term && !term.getUsedConstants.any trusts)
    for g in goals do g.withContext do
      let statement ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← g.getType))
      guard (!statement.hasExprMVar && (← isProp (← g.getType)))
    return (goals.toArray, term)
  let spent ← heartbeatsSince started
  debug m!"{spent} heartbeats, {result.map (·.1.size)}: {tactics}"
  let some (goals, term) := result | return if spent < allowed then .failed else .exhausted allowed
  let last := tactics.back!
  let head := (← instantiateMVars (← goal.getType)).getForallBody.getAppFn
  let assumed (h : Expr) := isInduction last && h.getForallBody.getAppFn == head
  let branches ← (if (claim? last).isSome then goals.reverse else goals).mapM (Branch.of · assumed)
  return .done { goal, key, tactics, branches, alternatives := ← hasAlternatives last, heartbeats := spent, term }

def Step.run? (goal : MVarId) (tactics : Array Tac) (heartbeats : Nat) : SearchM (Option Step) :=
  return (← execute goal (← fingerprint goal) tactics heartbeats).step?

def closes (goal : MVarId) (tactics : Array Tac) (heartbeats : Nat) : SearchM Bool :=
  return (← Step.run? goal tactics heartbeats).any (·.branches.isEmpty)

end Emot.Prove
