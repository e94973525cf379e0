module
public meta import Emot.Write.Examples.Grammar
/- A function's body as a tree of tests and matches: how it runs, and how a person would write it. -/
public meta section
namespace Emot.Examples
open Lean Meta Elab Testing

/-- A part of a program. It is printed last of all, since most that are found are thrown away. -/
structure Body where
  run : Row → Val
  /-- Takes the calls to write in place of the variables that stand for their results. -/
  write : Array (Expr × Expr) → TermElabM String
  /-- The variables that it mentions, once for each term that does. -/
  uses : Array FVarId := #[]
  /-- Whether it leaves claims to prove, and whether it calls the function that is being written. -/
  hasGaps := false
  recurs := false

/-- The term for a finished sketch, with a gap for each proof. -/
partial def Sketch.toExpr : Sketch → MetaM Expr
  | .term t => pure t.expr.get
  | .node type tag parts => do
    parts.foldlM (init := ← constructorOf type tag) fun head part => do
      let .proof := part | return .app head (← part.toExpr)
      return .app head (← gap (← whnfD (← inferType head)).bindingDomain!)
  | _ => throwError "an unfinished sketch"

/-- `e` with the instances that decide its conditions, in place of the classical ones that stood for them. -/
def decided (e : Expr) : MetaM Expr := Meta.transform e (post := fun t => do
  let_expr Classical.propDecidable p := t | return .done t
  return .done (← synthInstance (.app (mkConst ``Decidable) p)))

/-- Source for a value whose type is known, with `.constructor`, `⟨…⟩` and `{ old with … }`. -/
partial def valueText (e : Expr) : TermElabM String := do
  if ← isProof e then return "by sorry"
  let (env, plain) := (← getEnv, do sourceWithGaps (← decided e))
  let some (info, arguments) ← constructorApp? e | plain
  if (← dataType? (← typeOf e)).isNone || info.induct == ``List then return ← plain
  let fields := arguments.extract info.numParams
  let texts ← fields.mapM valueText
  if info.induct == ``Array then return s!"{parenthesised texts[0]!}.toArray"
  if info.induct == ``Prod then return s!"({commas texts})"
  unless isStructure env info.induct do
    let dot := if info.induct == ``Option then "" else "."
    return spaces (#[dot ++ info.name.getString!] ++ texts.map parenthesised)
  unless inProject env info.induct do return s!"⟨{commas texts}⟩"
  let names := getStructureFields env info.induct
  let copiedFrom (i : Nat) := if fields[i]!.isAppOf (info.induct ++ names[i]!) then some fields[i]!.appArg! else none
  let old := (List.range fields.size).findSome? copiedFrom
  let changed := (Array.range fields.size).filter fun i => old.isNone || copiedFrom i != old
  let base ← old.elim (pure "") fun old => return s!"{← source old} with "
  return s!"\{ {base}{commas (changed.map fun i => s!"{names[i]!} := {texts[i]!}")} }"

def conditionText (c : Expr) : TermElabM String := do
  let test? (p : Expr) := p.eq?.bind fun (_, b, t) => if t.isConstOf ``true then some b else none
  if let some b := c.not?.bind test? then return ← source (.app (mkConst ``not) b)
  if let some (_, a, b) := c.not?.bind (·.eq?) then return ← source (← mkAppM ``Ne #[a, b])
  source (← decided ((test? c).getD c))

def withCalls (calls : Array (Expr × Expr)) (e : Expr) : Expr := e.replaceFVars (calls.map (·.1)) (calls.map (·.2))

/-- Text that goes on after `head`, on the same line if it is one line. -/
def after (head text : String) : String :=
  if text.contains '\n' then s!"{head}\n  {indented text}" else s!"{head} {text}"

/-- The width from which a chain of tests takes a line for each. -/
def chainWidth : Nat := 70

/-- `if … then … else …` for branches of which the last has no condition. -/
def chainText (branches : Array (Option Expr × Expr)) : TermElabM String := do
  let name ← if branches.any (·.2.hasSorry) then (· ++ " : ") <$> freshName "h" else pure ""
  let (tests, last) := (branches.pop, branches.back!.2)
  let (tests, last) := match tests.back? with
    | some (some (.app (.const ``Not _) c), value) => (tests.pop.push (some c, last), value)
    | _ => (tests, last)
  let parts ← tests.mapM fun (c, value) => return s!"if {name}{← conditionText c.get!} then {← valueText value}"
  let parts := (parts.push (← valueText last)).toList
  let line := " else ".intercalate parts
  return if line.length < chainWidth then line else "\nelse ".intercalate parts

/-- Run now in the present local context, whenever that is. -/
def inThisContext {α β : Type} (k : α → TermElabM β) : MetaM (α → TermElabM β) := do
  let (context, instances) := (← getLCtx, ← getLocalInstances)
  return fun a => withLCtx context instances (k a)

def Body.ofBranches (tester : Tester) (variables : Array Expr) (found : List (Option Expr × Sketch)) : MetaM Body := do
  let branches ← found.toArray.mapM fun (c, sketch) => return (c, ← sketch.toExpr)
  let runs ← branches.mapM fun (c, value) =>
    return (← c.mapM (tester.program variables), ← tester.program variables value)
  let terms := branches.flatMap fun (c, value) => c.toArray.push value
  return {
    run := fun row => (runs.find? fun (test, _) => test.all (· row |>.isTrue)).elim .unknown (·.2 row)
    write := ← inThisContext fun calls =>
      chainText (branches.map fun (c, value) => (c.map (withCalls calls), withCalls calls value))
    uses := terms.flatMap fun e => (collectFVars {} e).fvarIds
    hasGaps := terms.any (·.hasSorry) }

/-- A value as a constructor's tag and fields. -/
def view : Val → Option (Nat × Array Val)
  | .con tag fields => some (tag, fields)
  | .num n => some (if n == 0 then (0, #[]) else (1, #[.num (n - 1)]))
  | _ => none

def patternText (constructor : Name) (fields : Array String) : String :=
  match constructor with
  | ``List.nil => "[]"
  | ``List.cons => s!"{fields[0]!} :: {fields[1]!}"
  | ``Nat.zero => "0"
  | ``Nat.succ => s!"{fields[0]!} + 1"
  | _ => spaces (#[(if constructor.getPrefix == ``Option then "" else ".") ++ constructor.getString!] ++ fields)

/-- Run `k` on variables for a constructor's fields, under names that are free. -/
def withNamedFields {α} (type : Expr) (tag : Nat) (k : Array Expr → SearchM α) : SearchM α := do
  let head ← constructorOf type tag
  forallTelescope (← inferType head) fun fields _ => do
    let supplied ← fields.mapM (·.fvarId!.getUserName)
    let stems := if head.isAppOf ``List.cons then #["x", "rest"] else if head.isAppOf ``Nat.succ then #["k"]
      else supplied.map fun name => if name.hasMacroScopes || name == `val then "value" else name.toString
    let rename (context : LocalContext) (names : Array Name) :=
      (fields.zip names).foldl (fun context (x, name) => context.setUserName x.fvarId! name) context
    let (context, instances) := (← getLCtx, ← getLocalInstances)
    let names ← withLCtx (rename context (supplied.map fun _ => `_)) instances (freshNames stems)
    withLCtx (rename context (names.map .mkSimple)) instances (k fields)

/-- An arm of a match: a body under its pattern. -/
def Body.arm (body : Body) (type : Expr) (tag : Nat) (fields : Array Expr) : MetaM Body := do
  let names ← fields.mapM fun x => do if body.uses.contains x.fvarId! then nameOf x else pure "_"
  let pattern := patternText (← constructorOf type tag).getAppFn.constName! names
  return { body with write := fun calls => return after s!"| {pattern} =>" (← body.write calls) }

/-- A match with these arms. Each runs on a row that ends with its fields. -/
def Body.matching (subject : Expr) (value : Row → Val) (arms : Array Body) : MetaM Body := do
  let hasGaps := arms.any (·.hasGaps)
  let name ← if hasGaps && !subject.isFVar then (· ++ " : ") <$> freshName "eq" else pure ""
  return {
    run := fun row => (view (value row)).elim .unknown fun (tag, fields) => arms[tag]?.elim .unknown (·.run (row ++ fields))
    write := ← inThisContext fun calls => do
      return lines (#[s!"match {name}{← sourceWithGaps (withCalls calls subject)} with"] ++ (← arms.mapM (·.write calls)))
    uses := (collectFVars {} subject).fvarIds ++ arms.flatMap (·.uses), hasGaps, recurs := arms.any (·.recurs) }

end Emot.Examples
