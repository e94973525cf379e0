module
public meta import Emot.Test.Eval.Logic
/-
An inductive predicate of reachable states, run forwards.

Asking whether a given state can be reached need not end, and few random ones can. So its rules are read as ways to
begin a run and to go on with one.
-/
public meta section
namespace Emot.Testing
open Lean Meta

/-- One rule of the predicate, with one rule of its step relation if it has such a premise. -/
structure Transition where
  rule : Name
  /-- The rule that says what happens. -/
  label : Name
  begins : Bool
  /-- From a row to a bag of the rows that follow, each with values for the rules' own variables at its end. -/
  code : Code
  /-- The predicate on its parameters, under binders for all those values. -/
  binders : Expr
  /-- The position among the values of each field of `rule` that a proof must give, and of each argument of `label`. -/
  fields : Array (Option Nat)
  arguments : Array Nat
  deriving Inhabited

structure System where
  /-- The positions in a row of the state's variables, and of those that the predicate's parameters mention. -/
  state : Array Nat
  parameters : Array Nat
  transitions : Array Transition
  /-- Whether the predicate relates a given first state to the last, and its rules put each step at the front. -/
  prepends : Bool

/-- A transition that was taken. -/
structure Event where
  transition : Transition
  values : Array Val
  /-- The row after it. -/
  row : Row
  deriving Inhabited

/-- The variables of `e`, if it is made of variables and constructors. -/
partial def patternVariables? (e : Expr) : MetaM (Option (Array Expr)) := do
  if e.isFVar then return #[e]
  if !e.hasFVar then return some #[]
  let some (info, arguments) ← constructorApp? e | return none
  return ((← (arguments.extract info.numParams).mapM patternVariables?).mapM id).map (·.flatten)

/-- Whether `part` is left when constructors are taken off `whole`. -/
private partial def isInside (part whole : Expr) : MetaM Bool := do
  let some (_, arguments) ← constructorApp'? whole | return false
  arguments.anyM fun a => pure (a == part) <||> isInside part a

/-- Whether each rule has at most one premise of the predicate itself, and some such premise is about no smaller value. -/
private def isOfRuns (p : Expr) (info : InductiveVal) : MetaM Bool := do
  let kinds ← info.ctors.mapM fun rule => withFields p rule fun fields conclusion => do
    let earlier := (← fields.mapM inferType).filter (·.getUsedConstants.contains info.name)
    let descends (q : Expr) :=
      ((q.getAppArgs.zip conclusion.getAppArgs).extract info.numParams).anyM fun (a, b) => isInside a b
    return (earlier.size ≤ 1 && earlier.all (·.isAppOf info.name), ← earlier.allM descends)
  return kinds.all (·.1) && !kinds.all (·.2)

private def transitionsOf (t : Translator) (variables : Array Expr) (p : Expr) (info : InductiveVal)
    (prepends : Bool) (rule : Name) : MetaM (Array Transition) := withFields p rule fun fields conclusion => do
  let indices (q : Expr) := q.getAppArgs.extract info.numParams
  let data ← fields.filterM (not <$> isProof ·)
  let (earlier, premises) := (← (fields.filter (!data.contains ·)).mapM inferType).partition (·.isAppOf info.name)
  let (state, known, next) : Array Expr × Array (Expr × Expr) × Array Expr :=
    if !prepends then (indices p, (earlier.flatMap indices).zip (indices p), indices conclusion)
    else match earlier[0]? with
      | some rest => (#[p.appArg!], (indices conclusion).map (·, p.appArg!), (indices rest).pop)
      | none => (#[p.appArg!], #[(conclusion.appArg!, p.appFn!.appArg!)], #[conclusion.appArg!])
  let from_ ← known.toList.mapM fun (a, b) => Translator.equation a b
  let make (label : Name) (own : Array Expr) (facts : List Fact) : MetaM Transition := do
    let all := distinct (variables ++ data ++ (← own.filterM (not <$> isProof ·)))
    let after := all.map (·.replaceFVars state next)
    let shown ← own.filterM fun x => do
      return (← x.fvarId!.getBinderInfo).isExplicit && !(earlier.push conclusion).any (·.getAppArgs.contains x)
    return {
      rule, label, begins := earlier.isEmpty, arguments := shown.filterMap all.idxOf?
      fields := fields.map fun x => if prepends && x == conclusion.appArg! then none else all.idxOf? x
      code := ← t.solveFor ⟨variables, data, from_ ++ facts, .values after⟩ (own.filter (!fields.contains ·))
      binders := ← mkForallFVars all (mkApp dynamic (p.getBoundedAppFn info.numIndices)) }
  for step in premises do
    let some inner := (← relation? step).filter fun inner => !inner.isRec && inner.numIndices > 0 | continue
    return ← inner.ctors.toArray.mapM fun label => Translator.withRule step inner label fun own facts =>
      make label own (facts ++ ((premises.erase step).map Fact.holds).toList)
  return #[← make rule fields (premises.map Fact.holds).toList]

/-- The system of `p`, if that says of some of the `variables` that they are a reachable state. -/
def System.of? (t : Translator) (variables : Array Expr) (p : Expr) : MetaM (Option System) := do
  let some info := (← relation? p).filter (·.isRec) | return none
  let prepends ← pure (info.numIndices == 2 && !p.appFn!.appArg!.isFVar) <&&> info.ctors.allM fun rule =>
    withFields p rule fun fields conclusion => do
      let earlier := (← fields.mapM inferType).filter (·.isAppOf info.name)
      return (earlier[0]?.getD conclusion.appFn!).appArg! == conclusion.appArg!
  let count := if prepends then 1 else info.numIndices
  let (family, indices) := (p.getBoundedAppFn count, p.getAppArgs.extract (p.getAppNumArgs - count))
  let some state := indices.mapM variables.idxOf? | return none
  unless count > 0 && distinct state == state && !indices.any (has family) && (← isOfRuns p info) do return none
  let transitions ← info.ctors.toArray.flatMapM (transitionsOf t variables p info prepends)
  return some ⟨state, (Array.range variables.size).filter (has family variables[·]!), transitions, prepends⟩

/-- The events that can begin a run, or follow in the state of `row`, for each transition that allows any. -/
def System.events (system : System) (machine : Machine) (options : Limits) (row : Row) (begins := false) :
    BaseIO (Array (Array Event)) :=
  (system.transitions.filter (·.begins == begins)).filterMapM fun transition => do
    let found := (← machine.run options transition.code row).fields.filter (·.fit options.nodes > 0)
    return if found.isEmpty then none else some (found.map fun v => ⟨transition, v.fields, v.fields.extract 0 row.size⟩)

end Emot.Testing
