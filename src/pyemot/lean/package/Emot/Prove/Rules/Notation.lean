module
public meta import Emot.Prove.Lemmas
public meta import Emot.Prove.Rules.Restating
/- What notation such as `+`, `∈` or `<$>` means on the project's types, stated once as a lemma that holds by `rfl`. -/
public meta section
namespace Emot.Prove
open Lean Meta Guess
set_option hygiene false

/-- The method of a class that `e` applies, up to its instance. -/
def methodIn? (e : Expr) : MetaM (Option Expr) := do
  let some field ← e.getAppFn.constName?.bindM (getProjectionFnInfo? ·) | return none
  return if field.fromClass && field.numParams < e.getAppNumArgs then some (e.getAppPrefix (field.numParams + 1)) else none

/-- The instance's name, also where it is reached as the parent of another. -/
partial def instanceName? (instance_ : Expr) : MetaM (Option Name) := do
  (← methodIn? instance_).elim (pure instance_.getAppFn.constName?) (instanceName? ·.appArg!)

/-- What an instance of the project's makes of a method's call, with that instance. The library may pass the call on, as for `+`. -/
partial def meaning? (call : Expr) : MetaM (Option (Name × Expr)) := do
  let (some method, some value) := (← methodIn? call, ← unfoldProjInst? call) | return none
  let some own ← (← instanceName? method.appArg!).filterM (isOwnInstance ·) | meaning? value.headBeta
  return some (own, value.headBeta)

/-- For each method in the goal that the project defines: its instance, and its defining equation. A lawful `==` needs none. -/
def View.notations (view : View) : ProveM (Array (Name × Expr)) := do
  let (s, methods) := (← scene, distinct (← (applications view.all).filterMapM (methodIn? ·)))
  (methods.filter (within s.parameters)).filterMapM fun method => do
    unless ← method.appArg!.getUsedConstants.anyM (isOwnInstance ·) do return none
    if let some (type, test) := method.app2? ``BEq.beq then
      if (← attempt do synthInstance (← mkAppOptM ``LawfulBEq #[type, test])).isSome then return none
    forallTelescope (← inferType method) fun xs result => do
      let some (own, value) ← meaning? (mkAppN method xs) | return none
      if (← isProof value) || (← isClass? result).isSome then return none
      return some (own, ← mkForallFVars xs (← equate (mkAppN method xs) value))

/-- The lemma for an equation that holds by definition. All later rewriting uses it. -/
def byDefinition (statement : Expr) : ProveM (Option Name) := do
  if let some known ← provedAs? statement then return known
  let some step ← Step.run? (← goalFor statement).goal #[← `(tactic| rfl)] (← limits).glance | return none
  let name ← register statement { step }
  rewriteWith name
  return name

/-- Rewrite the notation that the project's theorems speak of, or else the other. -/
def notationRule (name : String) (described : Bool) : Rule where
  name
  stages := [.stated, .shaped, .stuck]
  cost := if described then 3 else 0
  priority := 410
  moves view := do
    let known ← view.described
    let lemmas ← ((← view.notations).filter (known.contains ·.1 == described)).filterMapM (byDefinition ·.2)
    if lemmas.isEmpty then return #[]
    let tactic ← rewriting (← view.places) (← rewriteSet (lemmas.map (·, false)))
    return tactic.toArray.map fun tactic =>
      (Move.light #[tactic] !described).into (if view.path.stage == .stuck then .case else view.path.stage)

@[emot_rule] def unfoldNotation : Rule := notationRule "notation" false

@[emot_rule] def openNotation : Rule := notationRule "open-notation" true

end Emot.Prove
