import Emot.Test.Data.Quote
import Emot.Test.Probe
/- Testing statements, and tables of the values of terms. This is what provers and synthesis use. -/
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
  /-- The random rows drawn so far for variables of these shapes. -/
  drawn : IO.Ref (Std.HashMap (Array Nat) (Array (Array Val)))

def Tester.new (options : TestOptions := {}) : MetaM Tester := return ⟨← Store.new options, ← IO.mkRef {}⟩

/-- The statement with its free variables bound. -/
def generalise (statement : Expr) : MetaM Expr := do
  let statement ← instantiateMVars statement
  mkForallFVars (← variablesOf #[statement]) statement

namespace Tester

def probe (tester : Tester) (claim : Claim) : MetaM Probe :=
  return { options := tester.options, machine := ← tester.machine, all := (← tester.shapes.get).all, claim }

/-- The `n`-th random row, which all claims over the same shapes share. -/
private def row (tester : Tester) (n : Nat) : ProbeM (Array Val) := do
  let shapes := (← read).claim.shapes
  let rows := (← tester.drawn.get).getD shapes #[]
  if let some row := rows[n]? then return row
  modify ({ · with seed := mixHash (hash n) (hash shapes.size) })
  let row ← Probe.random tester.options.size n
  tester.drawn.modify (·.insert shapes (rows.push row))
  return row

/-- Try a claim until `wanted` rows have passed. Narrowing and mutation step in when the hypotheses reject many. -/
def sample (tester : Tester) (claim : Claim) (wanted : Nat) : MetaM Findings := do
  let wanted := if claim.shapes.isEmpty then 1 else wanted
  let runs := wanted * tester.options.draws / 3
  let search : ProbeM Unit := do
    Probe.repeatedly runs wanted fun n => do
      Probe.judge (← Probe.completed (← tester.row n))
      return (← get).failure.isNone
    if (← get).failure.isSome then return
    Probe.repeatedly runs (some (wanted / 2)) fun _ => Probe.narrow
    Probe.repeatedly runs wanted fun n => do Probe.mutation (2 + n % 5); return true
  return (← (search.run (← tester.probe claim)).run {}).2

/-- Test a proposition, for all values of its free variables. -/
def test (tester : Tester) (statement : Expr) (samples := 60) : MetaM Outcome := orElse .untestable do
  let found ← tester.sample (← Claim.new tester.toStore (← generalise statement)) samples
  if let some failure := found.failure then return .fails failure
  return if found.passed.isEmpty && found.silent > 0 then .untestable else .holds found.passed.size

/-- Test a goal under the hypotheses of its context. -/
def testGoal (tester : Tester) (goal : MVarId) (samples := 60) : MetaM Outcome := goal.withContext do
  let context ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  tester.test (← mkForallFVars context (← goal.getType)) samples

def shrink (tester : Tester) (found : Counterexample) : MetaM Counterexample := do
  ((Probe.shrink found).run (← tester.probe found.claim)).run' {}

end Tester

/-- The text that stands for a proof inside a value that is only shown. -/
def shownProof : String := "by decide"

/-- The name and the source of each variable's value, and what the statement concludes for them. -/
def Counterexample.instantiate (found : Counterexample) : MetaM (Array (Name × Quoted) × Expr) := do
  let mut rest := found.claim.statement
  let mut values := #[]
  repeat
    let .forallE name type body _ := rest | break
    if ← isProp type then rest := body.instantiate1 (mkApp (mkConst ``lcProof) type)
    else
      let value ← quote (fun _ => pure shownProof) type found.row[values.size]!
      (values, rest) := (values.push (name.eraseMacroScopes, value), body.instantiate1 value.term)
  return (values, rest)

/-- A counterexample made small, as source. -/
def Tester.describe (tester : Tester) (found : Counterexample) : MetaM (Array (Name × String)) := do
  return (← (← tester.shrink found).instantiate).1.map fun (name, value) => (name, value.text)

/-- Rows of values for some variables, and the values of terms on them. -/
structure Table where
  tester : Tester
  /-- The variables and the types and instances that they rest on, in the order of the context. -/
  context : Array Expr
  rows : Array (Array Val)
  columns : IO.Ref (Std.HashMap Expr (Array Val))
  /-- The code of functions that are applied to columns. -/
  heads : IO.Ref (Std.HashMap Expr Code)

/-- Up to `rows` different rows that meet the hypotheses, or `none` if none is found. -/
def Tester.table (tester : Tester) (variables : Array Expr) (hypotheses : Array Expr := #[]) (rows := 40) :
    MetaM (Option Table) := orElse none do
  let needed ← variablesOf (variables ++ hypotheses)
  let instances := (← getLocalInstances).map (·.fvar)
  let instances ← instances.filterM fun x => return (← variablesOf #[x]).pop.all needed.contains
  let context ← variablesOf (needed ++ instances)
  let claim ← Claim.new tester.toStore (← mkForallFVars context (← mkArrowN hypotheses (mkConst ``True)))
  let passed := (← tester.sample claim (rows + rows / 2)).passed.toList.eraseDups.toArray.extract 0 rows
  if passed.isEmpty then return none
  let mut columns : Std.HashMap Expr (Array Val) := {}
  let bound ← context.filterM fun x => return !(← x.fvarId!.isLetVar)
  for x in bound, choice in claim.chosen do
    let position := columns.size
    if choice.isNone && !(← isProof x) then columns := columns.insert x (passed.map (·[position]!))
  return some ⟨tester, context, passed, ← IO.mkRef columns, ← IO.mkRef {}⟩

namespace Table

/-- Code for `body`, whose slots are the data among the table's variables and then `extra`. -/
def translate (table : Table) (extra : Array Expr) (body : Expr) : MetaM Code := withDefault do
  let marked ← mkForallFVars (table.context ++ extra) (mkApp dynamic body)
  forallTelescope (← specialise (← atSmallLevels marked)).1 fun xs body => do
    table.tester.translator.term (← xs.filterM (not <$> isProof ·)) body.appArg!

/-- The positions of those arguments of `e` that can be computed on their own. -/
private def operands (e : Expr) : MetaM (Array Nat) := do
  let some name := e.getAppFn.constName? | return #[]
  if ← isMatcher name then return #[]
  let info := (← getFunInfo e.getAppFn).paramInfo
  (Array.range (min info.size e.getAppNumArgs)).filterM fun i => do
    let a := e.getArg! i
    return info[i]!.isExplicit && !info[i]!.hasFwdDeps && a.hasFVar && !a.isLambda && !info[i]!.isProp
      && !(← isTypeFormer a)

/-- The value of a term on each row. A proposition gives Booleans. A value that is too large is not known. -/
partial def column (table : Table) (e : Expr) : MetaM (Array Val) := do
  if let some column := (← table.columns.get)[e]? then return column
  let column ← orElse (table.rows.map fun _ => .unknown) do
    let positions ← operands e
    let inputs ← positions.mapM (table.column <| e.getArg! ·)
    let with_ (values : Array Expr) :=
      mkAppN e.getAppFn ((positions.zip values).foldl (fun all (i, x) => all.set! i x) e.getAppArgs)
    let key := with_ (positions.map fun _ => dynamic)
    let code ← (← table.heads.get)[key]?.getDM do
      let types ← positions.mapM (inferType <| e.getArg! ·)
      withLocalDeclsD (types.map fun type => (`x, fun _ => pure type)) fun xs => table.translate xs (with_ xs)
    table.heads.modify (·.insert key code)
    let (machine, options) := (← table.tester.machine, table.tester.options)
    (Array.range table.rows.size).mapM fun i => do
      let v ← machine.run options code (inputs.foldl (·.push ·[i]!) table.rows[i]!)
      return if v.fit options.nodes > 0 then v else .unknown
  table.columns.modify (·.insert e column)
  return column

end Table
end Emot.Testing
