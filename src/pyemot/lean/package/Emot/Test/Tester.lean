module
public meta import Emot.Test.Data.Quote
public meta import Emot.Test.Probe
/- Testing statements, and tables of the values of terms. This is what provers and synthesis use. -/
public meta section
namespace Emot.Testing
open Lean Meta

inductive Outcome where
  /-- No failure among so many rows that met the hypotheses, which may be none. -/
  | holds (samples : Nat)
  | fails (counterexample : Counterexample)
  | untestable

def Outcome.refuted (outcome : Outcome) : Bool := outcome matches .fails _

/-- Keep one for a whole search: it remembers functions, types and rows. It belongs to one environment. -/
structure Tester extends Store where
  /-- The random rows drawn so far for variables of these shapes, with these hints. -/
  drawn : IO.Ref (Std.HashMap (Array Nat × Array Val) (Array Row))

def Tester.new (options : Limits := {}) : MetaM Tester := return ⟨← Store.new options, ← IO.mkRef {}⟩

/-- The statement with its free variables bound. -/
def generalise (statement : Expr) : MetaM Expr := do
  let statement ← instantiateMVars statement
  mkForallFVars (← variablesOf #[statement]) statement

/-- A goal with all of its context, as one statement. -/
def wholeGoal (goal : MVarId) : MetaM Expr := goal.withContext do
  let context := (← getLCtx).foldl (init := #[]) fun xs d => if d.isImplementationDetail then xs else xs.push d.toExpr
  instantiateMVars (← mkForallFVars context (← goal.getType))

/-- The numbers, strings and characters written in a statement and in the user's definitions behind it. -/
partial def literalsOf (statement : Expr) : MetaM (Array Val) :=
  return distinct (← (visit statement).run ({}, #[])).2.2
where
  visit (e : Expr) : StateRefT (NameSet × Array Val) MetaM Unit := do
    let add (v : Val) : StateRefT (NameSet × Array Val) MetaM Unit := modify fun (seen, found) => (seen, found.push v)
    e.forEach' fun part => do
      if let some code := (part.app1? ``Char.ofNat).bind (·.rawNatLit?) then
        add (.text (Char.ofNat code).toString)
        return false
      match part with
      | .lit (.natVal n) => if n > 2 then add (.num n)
      | .lit (.strVal s) => add (.text s)
      | .const name levels =>
        unless (← get).1.contains name do
          modify fun (seen, found) => (seen.insert name, found)
          if ← isOwn name then (← definition? name levels).forM visit
      | _ => pure ()
      return true

namespace Tester

def probe (tester : Tester) (claim : Claim) : MetaM Probe :=
  return { options := tester.options, machine := ← tester.machine, all := (← tester.shapes.get).all, claim }

/-- The `n`-th random row, which all claims over the same shapes share. -/
private def row (tester : Tester) (n : Nat) : ProbeM Row := do
  let key@(shapes, _) := ((← read).claim.shapes, (← read).hints)
  let rows := (← tester.drawn.get).getD key #[]
  if let some row := rows[n]? then return row
  modify ({ · with seed := mixHash (hash n) (hash shapes.size) })
  let row ← Probe.random tester.options.size n
  tester.drawn.modify (·.insert key (rows.push row))
  return row

/-- Try a claim until `wanted` rows have passed. Narrowing and mutation step in when the hypotheses reject many. -/
def sample (tester : Tester) (claim : Claim) (wanted : Nat) (hints : Array Val := #[]) : MetaM Findings := do
  let wanted := if claim.shapes.isEmpty then 1 else wanted
  let runs := 2 * wanted
  let search : ProbeM Unit := do
    Probe.repeatedly runs wanted fun n => do
      Probe.consider (← tester.row n)
      return (← get).failure.isNone
    if (← get).failure.isSome then return
    Probe.repeatedly runs (some (wanted / 2)) fun _ => Probe.narrow
    Probe.repeatedly runs wanted fun n => do Probe.mutation (2 + n % 5); return true
  return (← (search.run { ← tester.probe claim with hints }).run {}).2

/-- Try a claim on its smallest rows, or on the states of its shortest runs. -/
def smallest (tester : Tester) (claim : Claim) (runs : Nat) : MetaM Findings := do
  return (← ((Probe.repeatedly runs none fun _ => Probe.narrow).run (← tester.probe claim)).run {}).2

/-- Test a proposition, for all values of its free variables. -/
def test (tester : Tester) (statement : Expr) (samples := 60) : MetaM Outcome := orElse .untestable do
  let found ← tester.sample (← Claim.new tester.toStore (← generalise statement)) samples
  if let some failure := found.failure then return .fails failure
  return if found.passed.isEmpty && found.silent > 0 then .untestable else .holds found.passed.size

/-- Test a goal under the hypotheses of its context. -/
def testGoal (tester : Tester) (goal : MVarId) : MetaM Outcome := goal.withContext do tester.test (← wholeGoal goal)

/-- A counterexample made small, as source. -/
def describe (tester : Tester) (found : Counterexample) : MetaM (Array (Name × String)) := do
  let small ← ((Probe.shrink found).run (← tester.probe found.claim)).run' {}
  let (values, _) ← tester.instantiate found.claim.statement small.row
  return values.map fun (name, value) => (name, value.text)

/-- Code for a term, with a slot for each of the `variables`. Types and instances are chosen as for a statement. -/
def translate (tester : Tester) (variables : Array Expr) (e : Expr) : MetaM Code := withDefault do
  let context ← variablesOf (variables.push e)
  let (marked, chosen) ← specialise (← atSmallLevels (← mkForallFVars context (mkApp dynamic e)))
  let bound ← context.filterM fun x => return !(← x.fvarId!.isLetVar)
  let kept := (bound.zip chosen).filterMap fun (x, choice) => if choice.isNone then some x else none
  forallTelescope marked fun xs body =>
    tester.translator.term (variables.map fun x => (kept.idxOf? x).elim dynamic (xs[·]!)) body.appArg!

/-- A term as a function of a row, which may lack variables at its end that the term does not use. -/
def program (tester : Tester) (variables : Array Expr) (e : Expr) : MetaM (Row → Val) := do
  let (code, machine) := (← tester.translate variables e, ← tester.machine)
  return fun row => (machine.runPure tester.options code (row ++ Array.replicate (variables.size - row.size) .unknown)).1

end Tester

/-- Rows of values for some variables, and terms as functions of such rows. -/
structure Table where
  tester : Tester
  variables : Array Expr
  rows : Array Row
  /-- Also of the functions that terms apply to their operands, so that a new term seldom needs translating. -/
  programs : IO.Ref (Std.HashMap Expr (Row → Val))

/--
Up to `rows` different rows that meet the hypotheses, or `none` if none is found. Its variables are those given, and
then any others that they or the hypotheses rest on.
-/
def Tester.table (tester : Tester) (variables : Array Expr) (hypotheses : Array Expr := #[]) (rows := 40)
    (hints : Array Val := #[]) : MetaM (Option Table) := orElse none do
  let needed ← variablesOf (variables ++ hypotheses)
  let instances := (← getLocalInstances).map (·.fvar)
  let instances ← instances.filterM fun x => return (← variablesOf #[x]).pop.all needed.contains
  let context ← variablesOf (needed ++ instances)
  let claim ← Claim.new tester.toStore (← mkForallFVars context (← mkArrowN hypotheses (mkConst ``True)))
  let passed := firstFew rows (distinct (← tester.sample claim (rows + rows / 2) hints).passed)
  if passed.isEmpty then return none
  let bound ← context.filterM fun x => return !(← x.fvarId!.isLetVar)
  let drawn ← (bound.zip claim.chosen).filterMapM fun (x, choice) =>
    return if choice.isNone && !(← isProof x) then some x else none
  let variables := distinct ((← variables.filterM fun x => return !(← x.fvarId!.isLetVar)) ++ drawn)
  let places := variables.map drawn.idxOf?
  return some ⟨tester, variables, passed.map fun row => places.map (·.elim .erased (row[·]!)), ← IO.mkRef {}⟩

/-- Up to `wanted` different rows that meet the hypotheses, with a value for each of the `variables`. -/
def Tester.rows (tester : Tester) (variables hypotheses : Array Expr) (wanted : Nat) (hints : Array Val := #[]) :
    MetaM (Array Row) :=
  return (← tester.table variables hypotheses wanted hints).elim #[] (·.rows.map (firstFew variables.size))

namespace Table

/-- The positions of those arguments of `e` that can be computed on their own. A condition's branches are not. -/
private def operands (e : Expr) : MetaM (Array Nat) := do
  let some name := e.getAppFn.constName? | return #[]
  if (← isMatcher name) || Compiler.hasMacroInlineAttribute (← getEnv) name then return #[]
  let info := (← getFunInfo e.getAppFn).paramInfo
  (Array.range (min info.size e.getAppNumArgs)).filterM fun i => do
    let a := e.getArg! i
    return info[i]!.isExplicit && !info[i]!.hasFwdDeps && !a.isRawNatLit && !info[i]!.isProp && !(← isTypeFormer a)

private def remembering (table : Table) (key : Expr) (make : MetaM (Row → Val)) : MetaM (Row → Val) := do
  if let some known := (← table.programs.get)[key]? then return known
  let made ← orElse (fun _ => .unknown) make
  table.programs.modify (·.insert key made)
  return made

/-- A term as a function of a row. A proposition gives Booleans. -/
partial def program (table : Table) (e : Expr) : MetaM (Row → Val) := table.remembering e do
  let positions ← operands e
  if positions.isEmpty then return ← table.tester.program table.variables e
  let inputs ← positions.mapM (table.program <| e.getArg! ·)
  let with_ (values : Array Expr) :=
    mkAppN e.getAppFn ((positions.zip values).foldl (fun all (i, x) => all.set! i x) e.getAppArgs)
  let head ← table.remembering (with_ (positions.map fun _ => dynamic)) do
    let types ← positions.mapM (inferType <| e.getArg! ·)
    withLocalDeclsD (types.map fun type => (`x, fun _ => pure type)) fun xs =>
      table.tester.program (table.variables ++ xs) (with_ xs)
  return fun row => head (inputs.foldl (·.push <| · row) row)

/-- The value of a term on each row. One that is too large is not known. -/
def column (table : Table) (e : Expr) : MetaM (Array Val) := do
  let run ← table.program e
  return table.rows.map fun row => let v := run row; if v.fit table.tester.options.nodes > 0 then v else .unknown

end Table
end Emot.Testing
