module
public meta import Emot.Core.Config
public meta import Emot.Core.Registry
public meta import Emot.Core.Terms
/- The monad of all search: options, a budget, and the rewrite sets. -/
public meta section
namespace Emot
open Lean Meta Elab

structure Context where
  config : Config
  logic : Simp.Context
  index : List Simp.Context
  /-- The time at which to stop. -/
  deadline : Option Nat
  /-- The thread's count of heartbeats at which to stop. -/
  lastHeartbeat : Option Nat
  /-- How many programs were tested and tactics run. -/
  tried : IO.Ref Nat

abbrev SearchM := ReaderT Context TermElabM

/-- A part's limits. Its structure gives every field a default and derives `TypeName`. -/
def limitsOf (α : Type) [TypeName α] (defaults : α := by exact {}) : SearchM α :=
  return (← read).config.get α defaults

def libraryNamespace := `Emot.Library

/-- Whether a name means something here. -/
def inScope (name : String) : CoreM Bool := return (← resolveGlobalName name.toName).any (·.2.isEmpty)

/-- Let the library's lemmas go by their short names, but for those that the file has taken. -/
def withLibrary {α} (x : TermElabM α) : TermElabM α := do
  let taken ← (library.getState (← getEnv)).filterM (inScope ·.name)
  let opened := OpenDecl.simple libraryNamespace (taken.map (.mkSimple ·.name)).toList
  withTheReader Core.Context (fun context => { context with openDecls := opened :: context.openDecls }) x

def SearchM.startWith {α} (config : Config) (x : SearchM α) : TermElabM α := do
  let rules (set : SimpExtension) : MetaM Simp.Context := do
    Simp.mkContext { failIfUnchanged := false } #[← set.getTheorems] (← getSimpCongrTheorems)
  let (now, spent) := (← IO.monoMsNow, ← IO.getNumHeartbeats)
  let context : Context := {
    config, logic := ← rules logicRewrites, index := ← indexRewrites.mapM (rules ·)
    deadline := config.milliseconds.map (now + ·), lastHeartbeat := config.heartbeats.map (spent + · * heartbeatUnit)
    tried := ← IO.mkRef 0 }
  withEnableInfoTree false <| withLibrary <| Term.withoutTacticIncrementality true <|
    withTheReader Core.Context ({ · with maxHeartbeats := 0 }) (x.run context)

def SearchM.start {α} (milliseconds : Nat) (x : SearchM α) : TermElabM α :=
  SearchM.startWith { milliseconds := some milliseconds } x

/-- Whether the time or the heartbeats are spent. Every long loop asks, which also lets an editor interrupt it. -/
def outOfTime : SearchM Bool := do
  Core.checkInterrupted
  let (context, now, spent) := (← read, ← IO.monoMsNow, ← IO.getNumHeartbeats)
  return context.deadline.any (· ≤ now) || context.lastHeartbeat.any (· ≤ spent)

/-- Run with `part / whole` of what is left of the budget. -/
def withShare {α} (part whole : Nat) (x : SearchM α) : SearchM α := do
  let (now, spent) := (← IO.monoMsNow, ← IO.getNumHeartbeats)
  let cut (start stop : Nat) := min stop (start + (stop - start) * part / whole)
  let shared (c : Context) :=
    { c with deadline := c.deadline.map (cut now), lastHeartbeat := c.lastHeartbeat.map (cut spent) }
  withReader shared x

/-- Run with `outOfTime` turning true after so many more heartbeats, if not before. -/
def withHeartbeats {α} (heartbeats : Nat) (x : SearchM α) : SearchM α := do
  let stop := (← IO.getNumHeartbeats) + heartbeats * heartbeatUnit
  withReader (fun c => { c with lastHeartbeat := some (min stop (c.lastHeartbeat.getD stop)) }) x

/-- Run `x`, and then forget the declarations and goals that it made. -/
def withoutTrace {α} (x : SearchM α) : SearchM α := do
  let saved ← Term.saveState
  try x finally saved.restore; resetCache

/-- Run with errors raised rather than logged, and within so many heartbeats. A failure leaves no trace. -/
def guarded {α} (heartbeats : Nat) (x : TermElabM α) : TermElabM (Option α) := do
  let saved ← Term.saveState
  let messages ← Core.getMessageLog
  Core.setMessageLog {}
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * heartbeatUnit }) do
    withCurrHeartbeats (Term.withoutErrToSorry x)
  let result ← tryCatchRuntimeEx (some <$> limited) fun _ => pure none
  let result := if (← Core.getMessageLog).hasErrors then none else result
  if result.isNone then saved.restore
  Core.setMessageLog messages
  Core.checkInterrupted
  return result

/-- The lemma of that name, if this Lean or our library has it. -/
def lemma? (name : Name) : MetaM (Option Name) := do
  return [libraryNamespace ++ name, name].find? (← getEnv).contains

def rewriteWith (rules : Simp.Context) (e : Expr) : MetaM Expr := do
  return (← attempt do instantiateMVars (← simp e rules #[← Simp.getSimprocs]).1.expr).getD e

/-- `e` with propositions in place of Boolean tests. -/
def logicView (e : Expr) : SearchM Expr := do rewriteWith (← read).logic e

/-- `e` with positions in place of members. -/
def indexView (e : Expr) : SearchM Expr := do
  (← read).index.foldlM (fun e rules => rewriteWith rules e) e

end Emot
