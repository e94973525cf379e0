import Emot.Prove.Induction.Limits
import Emot.Prove.Induction.Script
import Emot.Prove.Induction.Trees
import Emot.Test.Tester
/- What one search knows: the goal's definitions, the lemmas proved so far, and what has failed. -/
namespace Emot.Induction
open Lean Meta Elab

structure Known where
  name : Name
  /-- Whether `simp` may use it. -/
  rewrites : Bool
  /-- Whether `grind` finds a pattern in it. -/
  triggers : Bool
  /-- `none` for a theorem that was in scope. -/
  script : Option Script := none

/-- What stays the same during a search. -/
structure Setting where
  limits : Limits
  tester : Testing.Tester
  /-- The goal's types and instances, which all lemmas share. -/
  parameters : Array Expr
  /-- A context that holds the parameters alone. -/
  base : LocalContext
  instances : LocalInstances
  /-- The project's definitions that the goal rests on, each after those that it calls. -/
  definitions : Array Name
  /-- Those that are unfolded only when nothing else helps, since laws and theorems speak of them as a whole. -/
  folded : Array Name
  /-- The definitions that each of them rests on, itself included. -/
  reaches : NameMap (Array Name)
  /-- A law rewrites a function to those of lower rank. -/
  ranks : NameMap Nat
  /-- The project's inductive predicates that the goal rests on. -/
  predicates : Array Name

/-- What came of a tactic that was to close a goal. -/
inductive Ending | closed | failed | exhausted (heartbeats : Nat)

structure Theory where
  lemmas : Array Known := #[]
  /-- The names of proved statements. -/
  proved : Std.HashMap Expr Name := {}
  /-- The depth and the number of relevant lemmas with which a statement last failed. -/
  failures : Std.HashMap Expr (Nat × Nat) := {}
  /-- By goal, tactic and rules. -/
  endings : Std.HashMap (Expr × String × Array Name) Ending := {}
  /-- The steps taken so far. Each round meets the same goals again, so long as its lemmas don't change them. -/
  steps : Std.HashMap (MVarId × String × Array Name) (Option Step) := {}
  /-- The goal of each lemma. -/
  goals : Std.HashMap Expr MVarId := {}
  /-- Whether the present round gives `grind` less. -/
  hasty := false
  outcomes : Std.HashMap Expr Testing.Outcome := {}
  recursions : NameMap Recursion := {}
  /-- Lean's `simp` set with further rules. -/
  simpSets : Std.HashMap (Array Name) SimpTheorems := {}
  /-- How many more goals the present scheme may visit. -/
  allowance := 0

abbrev TheoryM := ReaderT Setting (StateRefT Theory SearchM)

def setting : TheoryM Setting := readThe Setting
def limits : TheoryM Limits := return (← setting).limits

def recursionOf (name : Name) : TheoryM Recursion := do
  if let some known := (← get).recursions.find? name then return known
  let recursion := (← attempt (Recursion.read name)).getD {}
  modify fun t => { t with recursions := t.recursions.insert name recursion }
  return recursion

/-- The step that `run` takes, which depends on nothing but the goal, the tactic and the rules. -/
def onceOnly (goal : MVarId) (tactic : String) (rules : Array Name) (run : TheoryM (Option Step)) :
    TheoryM (Option Step) := do
  if let some known := (← get).steps[(goal, tactic, rules)]? then return known
  let step ← run
  unless ← outOfTime do modify fun t => { t with steps := t.steps.insert (goal, tactic, rules) step }
  return step

def treeOf (e : Expr) : TheoryM Tree := do Tree.of (← setting).parameters e

def Setting.isOwn (s : Setting) (e : Expr) : Bool := e.getAppFn.constName?.any s.definitions.contains

/-- Constructors and constants rank lowest, then the library's functions, then the project's. -/
def Setting.rank (s : Setting) (env : Environment) (head : Expr) : Nat :=
  match head.getAppFn.constName? with
  | none => 0
  | some name => (s.ranks.find? name).getD (if (env.find? name).any (·.isCtor) || name == ``OfNat.ofNat then 0 else 1)

/-- Whether rewriting `s` to `t` is a step towards a normal form. -/
def reduces (s t : Tree) : TheoryM Bool := do
  let rank := (← setting).rank (← getEnv)
  return s.above rank t || s.larger t && !t.above rank s

def outcomeOf (statement : Expr) : TheoryM Testing.Outcome := do
  if let some known := (← get).outcomes[statement]? then return known
  if ← outOfTime then return .untestable
  let outcome ← profileitM Exception "induction: tests" (← getOptions) do
    (← setting).tester.test statement (← limits).samples
  modify fun t => { t with outcomes := t.outcomes.insert statement outcome }
  return outcome

/-- Whether a statement holds in tests, enough of which meet its hypotheses. -/
def passes (statement : Expr) : TheoryM Bool := do
  let .holds count ← outcomeOf statement | return false
  return count ≥ (← limits).witnesses

/-- Whether a statement also holds on the smallest inputs, where random ones miss coincidences such as a swap. -/
def survives (statement : Expr) : TheoryM Bool := do
  let s ← setting
  let found ← attempt do
    let probe ← s.tester.probe (← Testing.Claim.new s.tester.toStore (← Testing.generalise statement))
    let search := Testing.Probe.repeatedly s.limits.narrowings none fun _ => Testing.Probe.narrow
    return (← (search.run probe).run {}).2.failure
  let some (some failure) := found | return true
  modify fun t => { t with outcomes := t.outcomes.insert statement (.fails failure) }
  return false

/-- The definitions and lemmas that can take part in a proof of `e`. With inductive predicates about, all can. -/
partial def relevantTo (e : Expr) : TheoryM (Array Name) := do
  let (s, lemmas) := (← setting, (← get).lemmas.map (·.name))
  unless s.predicates.isEmpty do return s.definitions ++ s.predicates ++ lemmas
  let own (e : Expr) := e.getUsedConstants.filter s.definitions.contains
  let reached (e : Expr) := (own e).flatMap fun name => (s.reaches.find? name).getD #[]
  let mut found := distinct (reached e)
  repeat
    let before := found.size
    for name in lemmas.filter (!found.contains ·) do
      let statement := (← getConstInfo name).type
      let left := (sides? statement.getForallBody).elim statement.getForallBody (·.1)
      if (own left).all found.contains then found := distinct (found.push name ++ reached statement)
    if found.size == before then break
  return found

/-- A goal's variables and hypotheses, but for the parameters. -/
def locals : TheoryM (Array Expr × Array Expr) := do
  let (context, parameters) := ((← getLCtx), (← setting).parameters)
  let all := context.getFVars.filter fun x => !parameters.contains x && !(context.getFVar! x).isImplementationDetail
  return (← all.filterM (not <$> isProof ·), ← all.filterM (isProof ·))

def statementOf (h : Expr) : MetaM Expr := return (← instantiateMVars (← inferType h)).cleanupAnnotations

def targetOf (goal : MVarId) : MetaM Expr := return (← instantiateMVars (← goal.getType)).cleanupAnnotations

/-- The goal as one statement over the parameters. -/
def closedGoal (goal : MVarId) : TheoryM Expr := goal.withContext do
  let (variables, hypotheses) ← locals
  let all := (← getLCtx).sortFVarsByContextOrder ((variables ++ hypotheses).map (·.fvarId!))
  instantiateMVars (← mkForallFVars (all.map .fvar) (← goal.getType))

end Emot.Induction
