import Emot.Prove.Induction.Functions
/- A proof as a tree of tactics, with names for what each step introduces, and its text. -/
namespace Emot.Induction
open Lean Meta Elab

/-- A goal that a step leaves. -/
structure Branch where
  goal : MVarId
  tag : String := ""
  /-- For the variables and hypotheses that the step leaves without one. -/
  names : Array String := #[]
  deriving Inhabited

structure Step where
  goal : MVarId
  tactic : String
  /-- Definitions and lemmas, to follow the tactic in brackets. -/
  rules : Array Name := #[]
  /-- Hypotheses to list after the rules. -/
  hypotheses : Array String := #[]
  /-- Lemmas that the tactic itself names. -/
  cites : Array Name := #[]
  branches : Array Branch := #[]
  /-- Whether the branches can be written as `with | tag names => …`. -/
  alternatives := false
  inducts := false
  deriving Inhabited

inductive Script where
  | mk (step : Step) (rest : Array Script)
  deriving Inhabited

def Script.step : Script → Step | .mk step _ => step
def Script.rest : Script → Array Script | .mk _ rest => rest

partial def Script.steps (script : Script) : Array Step := #[script.step] ++ script.rest.flatMap steps

/-- The definitions and lemmas that a proof names. -/
def Script.uses (script : Script) : Array Name := distinct (script.steps.flatMap fun s => s.rules ++ s.cites)

/-- Customary names for a variable of a type, best first. -/
def stemsFor (type : Expr) : MetaM (List String) := do
  if ← isProp type then return ["h"]
  if type.isForall then return ["f", "g"]
  if type.isFVar || type == intType then return ["a", "b", "c", "d"]
  let some info ← inductiveOf? type | return ["x", "y", "z"]
  let arities ← info.ctors.mapM fun c => return (← getConstInfoCtor c).numFields
  if !info.isRec then return ["x", "y", "z"]
  return match arities.mergeSort with
    | [0, 1] => ["n", "m", "k", "j", "i"]
    | [0, 2] => ["xs", "ys", "zs", "ws"]
    | _ => ["t", "u", "v", "w"]

/-- The goal with a name for each variable and hypothesis that has none, or that another hides. -/
def Branch.of (goal : MVarId) (onData := false) : MetaM Branch := goal.withContext do
  let mut context ← getLCtx
  let hidden := context.foldl (init := #[]) fun found d =>
    let shadowed := (context.findFromUserName? d.userName).any (·.fvarId != d.fvarId)
    if !d.isImplementationDetail && (d.userName.hasMacroScopes || shadowed) then found.push d else found
  let mut names := #[]
  for d in hidden do
    let supplied := d.userName.eraseMacroScopes.toString
    -- Among premises, Lean marks an induction hypothesis by its name alone. Only our name for it depends on that.
    let assumed := onData && (← isProp d.type) || supplied.endsWith "_ih" || supplied.startsWith "ih"
    let stems ← if assumed then pure ["ih"] else stemsFor (← instantiateMVars d.type)
    let now := context
    let taken (name : String) := now.usesUserName (.mkSimple name)
    let name ← firstUnused ((stems.find? (!taken ·)).getD stems.head!) (pure <| taken ·)
    context := context.setUserName d.fvarId (.mkSimple name)
    names := names.push name
  let named ← mkFreshExprMVarAt context (← getLocalInstances) (← goal.getType) .syntheticOpaque
  let tag := (← goal.getTag).eraseMacroScopes.components.getLast?.elim "" toString
  return { goal := named.mvarId!, tag, names }

/-- Run a tactic that leaves goals. -/
def Step.run (goal : MVarId) (tactic : String) (heartbeats : Nat) (alternatives := false) : SearchM (Option Step) := do
  let some goals ← runText goal tactic (some heartbeats) | return none
  return some { goal, tactic, alternatives, branches := ← goals.toArray.mapM (Branch.of · alternatives) }

/-- Whether the constructors of a variable's type can be written as alternatives, with a name for each field. -/
def hasPlainConstructors (x : Expr) : MetaM Bool := do
  let some info ← inductiveOf? (← inferType x) | return false
  pure (info.numIndices == 0) <&&> info.ctors.allM fun c => do
    forallTelescope (← getConstInfo c).type fun xs _ =>
      (xs.extract info.numParams xs.size).allM fun x => return (← x.fvarId!.getBinderInfo).isExplicit

/-- The tactic and its rules, broken into lines if they are many. -/
def Step.text (step : Step) : SearchM String := step.goal.withContext do
  let items := (← step.rules.mapM (written ·)) ++ step.hypotheses
  if items.isEmpty then return step.tactic
  let listed := Format.joinSep items.toList ("," ++ .line)
  return step.tactic ++ (f!" [{Format.nest 4 (.fill listed)}]").pretty (← read).config.width (column := step.tactic.length)

/-- `body` after `opening`, on the same line if it has but one. -/
def opened (opening body : String) : String :=
  if body.contains '\n' then s!"{opening}\n  {indented body}" else s!"{opening} {body}"

partial def Script.text (script : Script) : SearchM String := do
  let step := script.step
  let bodies ← script.rest.mapM text
  let parts := (step.branches.zip bodies).map fun (branch, body) =>
    let mentioned := words body
    -- A later renaming counts from the end of what has no name, so it needs all earlier ones.
    let needed := (branch.names ++ #["next", "rename_i"]).any mentioned.contains
    if step.alternatives then opened s!"| {spaces (#[branch.tag] ++ branch.names)} =>" body
    else if branch.names.isEmpty || !needed then (if bodies.size == 1 then body else s!"· {indented body}")
    else if bodies.size == 1 then s!"rename_i {spaces branch.names}\n{body}"
    else opened s!"next {spaces branch.names} =>" body
  let first ← step.text
  return lines (#[if step.alternatives && !parts.isEmpty then s!"{first} with" else first] ++ parts)

end Emot.Induction
