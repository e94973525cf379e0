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

structure Meaning where
  /-- The project's instance, and the methods that lead to it: the library may pass a call on, as from `HAdd` to `Add`. -/
  instance_ : Name
  methods : Array Name
  value : Expr

/-- What an instance of the project's makes of a method's call. -/
partial def meaning? (call : Expr) : MetaM (Option Meaning) := do
  let (some method, some value) := (← methodIn? call, ← unfoldProjInst? call) | return none
  let (name, value) := (method.getAppFn.constName!, ← Core.betaReduce value)
  if let some own ← (← instanceName? method.appArg!).filterM (isOwnInstance ·) then return some ⟨own, #[name], value⟩
  return (← meaning? value).map fun inner => { inner with methods := #[name] ++ inner.methods }

/-- The methods in the goal that the project defines, each with its defining equation. A lawful `==` needs none. -/
def View.notations (view : View) : ProveM (Array (Meaning × Expr)) := do
  let (s, methods) := (← scene, distinct (← (applications view.all).filterMapM (methodIn? ·)))
  (methods.filter (within s.parameters)).filterMapM fun method => do
    unless ← method.appArg!.getUsedConstants.anyM (isOwnInstance ·) do return none
    if let some (type, test) := method.app2? ``BEq.beq then
      if (← attempt do synthInstance (← mkAppOptM ``LawfulBEq #[type, test])).isSome then return none
    forallTelescope (← inferType method) fun xs result => do
      let some meaning ← meaning? (mkAppN method xs) | return none
      if (← isProof meaning.value) || (← isClass? result).isSome then return none
      return some (meaning, ← mkForallFVars xs (← equate (mkAppN method xs) meaning.value))

/-- The lemma for an equation that holds by definition, if it still does as printed. All later rewriting uses it. -/
def byDefinition (statement : Expr) : ProveM (Option Name) := do
  discard <| remembered (hash (statement, "rfl")) do
    let (config, before) := ((← readThe Context).config, ← get)
    let some step ← Step.run? (← goalFor statement).goal #[← `(tactic| rfl)] (← limits).glance | return false
    rewriteWith (← register statement { step })
    let some source := (← get).lemmas.back?.bind (·.source) | return false
    (withoutTrace do runCommand s!"example{← source.body config.width}" config.stepHeartbeats) <||> set before *> pure false
  provedAs? statement

/--
Rewrite the notation that the project's theorems speak of, or else the other. A method of the library's gets a lemma,
since to unfold it by name would also unfold it on numbers and lists.
-/
def notationRule (name : String) (described : Bool) : Rule where
  name
  stages := [.stated, .shaped, .stuck]
  cost := if described then 3 else 0
  priority := 410
  limit := 6
  moves view := do
    let (known, env) := (← view.described, ← getEnv)
    let notations := (← view.notations).filter (known.contains ·.1.instance_ == described)
    let rules ← notations.flatMapM fun ({ methods, .. }, equation) => do
      if methods.all (inProject env) then return methods else return (← byDefinition equation).elim methods (#[·])
    if rules.isEmpty then return #[]
    let tactic ← rewriting (← view.places) (← rewriteSet (rules.map (·, false)))
    return tactic.toArray.map fun tactic =>
      (Move.light #[tactic] !described).into (if view.path.stage == .stuck then .case else view.path.stage)

@[emot_rule] def unfoldNotation : Rule := notationRule "notation" false

@[emot_rule] def openNotation : Rule := notationRule "open-notation" true

end Emot.Prove
