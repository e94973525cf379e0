module
public meta import Emot.Guess.Bank
public meta import Emot.Guess.Settings
public meta import Emot.Guess.Trees
/- What guesses about one goal rest on: its functions, and what tests have shown so far. -/
public meta section
namespace Emot.Guess
open Lean Meta

structure Findings where
  outcomes : Std.HashMap Expr Testing.Outcome := {}
  recursions : NameMap Recursion := {}
  /-- The goal's symbols, and the values of the parameters that they mention. -/
  model : Option (Model × Testing.Row) := none
  /-- The parameters, and the variables from which patterns are made. -/
  context : LocalContext
  pool : Std.HashMap (Expr × Nat) Expr := {}
  banks : Std.HashMap (Array Expr) (Option (Testing.Table × Bank)) := {}
  laws : Std.HashMap (Expr × Bool) (Option Expr) := {}

/-- One serves a whole search. -/
structure Scene where
  tester : Testing.Tester
  /-- The goal as one statement over the parameters. -/
  statement : Expr
  /-- The goal's types and instances, which all lemmas share. -/
  parameters : Array Expr
  /-- A context that holds the parameters alone. -/
  base : LocalContext
  instances : LocalInstances
  /-- The project's definitions that the goal rests on, each after those that it calls. -/
  definitions : Array Name
  /-- The project's inductive predicates that the goal rests on. -/
  predicates : Array Name
  /-- A law rewrites a function to those of lower rank. -/
  ranks : NameMap Nat
  found : IO.Ref Findings

abbrev GuessM := ReaderT Scene SearchM

def scene : GuessM Scene := readThe Scene
def findings : GuessM Findings := do (← scene).found.get
def note (change : Findings → Findings) : GuessM Unit := do (← scene).found.modify change

/-- The context's types, and its instances that speak of those alone. -/
def parametersOf (context : LocalContext) : MetaM (Array Expr) :=
  context.foldlM (init := #[]) fun found d => do
    let type ← instantiateMVars d.type
    if d.isImplementationDetail || d.isLet || !within found type then return found
    return if type.isSort || (← isClass? type).isSome then found.push d.toExpr else found

/--
A function ranks above those that it calls. One with an accumulator ranks above all that have none, and among
equals an observation, whose result has another type than its arguments, ranks above an operation.
-/
def ranksOf (definitions : Array Name) : MetaM (NameMap Nat) := do
  let count := definitions.size + 2
  let mut levels : NameMap Nat := {}
  let mut ranks : NameMap Nat := {}
  for name in definitions, index in [:count] do
    let below := (← callees name).foldl (fun level other => max level ((levels.find? other).getD 0)) 0
    let level := below + if (← Recursion.read name).accumulates then count else 1
    let observes ← forallTelescope (← getConstInfo name).type fun xs result => do
      let some last := xs.back? | return false
      return (← inferType last) != result
    levels := levels.insert name level
    ranks := ranks.insert name ((2 * level + if observes then 1 else 0) * count + index)
  return ranks

/-- The project's definitions and inductive predicates that a statement rests on. -/
partial def vocabularyOf (statement : Expr) : MetaM (Array Name × Array Name) := do
  let definitions ← ownDefinitions statement
  let whole := conjoin ((← definitions.mapM (unfolding ·)).push statement)
  let predicates ← whole.getUsedConstants.filterMapM fun name => do ownPredicate? (← mkConstWithLevelParams name)
  let rules ← (predicates.flatMap (·.ctors.toArray)).mapM fun rule => return (← getConstInfo rule).type
  let extended := conjoin (#[statement] ++ rules.filter (!·.occurs statement))
  if extended == statement then return (definitions, predicates.map (·.name)) else vocabularyOf extended

export Testing (wholeGoal)

def Scene.of (goal : MVarId) : SearchM Scene := goal.withContext do
  let (context, statement) := (← getLCtx, ← wholeGoal goal)
  let parameters ← parametersOf context
  let (definitions, predicates) ← vocabularyOf statement
  let definitions ← definitions.filterM fun name => return !(← getConstInfo name).value!.hasSorry
  let base := context.foldl (fun base d => if parameters.contains d.toExpr then base else base.erase d.fvarId) context
  let others := context.getFVars.filter fun x => !parameters.contains x && !(context.getFVar! x).isImplementationDetail
  let statement ← instantiateMVars (← mkForallFVars others (← goal.getType))
  return {
    tester := ← newTester, statement, parameters, base, definitions, predicates
    instances := (← getLocalInstances).filter (parameters.contains ·.fvar), ranks := ← ranksOf definitions
    found := ← IO.mkRef { context := base } }

def recursionOf (name : Name) : GuessM Recursion := do
  if let some known := (← findings).recursions.find? name then return known
  let recursion := (← attempt (Recursion.read name)).getD {}
  note fun f => { f with recursions := f.recursions.insert name recursion }
  return recursion

def treeOf (e : Expr) : GuessM Tree := do Tree.of (← scene).parameters e

def Scene.isOwn (s : Scene) (e : Expr) : Bool := e.getAppFn.constName?.any s.definitions.contains

/-- Constructors and constants rank lowest, then the library's functions, then the project's. -/
def Scene.rank (s : Scene) (env : Environment) (head : Expr) : Nat :=
  match head.getAppFn.constName? with
  | none => 0
  | some name => (s.ranks.find? name).getD (if (env.find? name).any (·.isCtor) || name == ``OfNat.ofNat then 0 else 1)

/-- Whether rewriting `s` to `t` is a step towards a normal form. -/
def reduces (s t : Tree) : GuessM Bool := do
  let rank := (← scene).rank (← getEnv)
  return s.above rank t || s.larger t && !t.above rank s

def outcomeOf (statement : Expr) : GuessM Testing.Outcome := do
  if let some known := (← findings).outcomes[statement]? then return known
  if ← outOfTime then return .untestable
  let outcome ← (← scene).tester.test statement (← options).samples
  note fun f => { f with outcomes := f.outcomes.insert statement outcome }
  return outcome

/-- Whether a statement holds in tests, enough of which meet its hypotheses. -/
def passes (statement : Expr) : GuessM Bool := do
  let .holds count ← outcomeOf statement | return false
  return count ≥ (← options).witnesses

/-- Whether a statement also holds on the smallest inputs, where random ones miss coincidences such as a swap. -/
def survives (statement : Expr) : GuessM Bool := do
  let (tester, runs) := ((← scene).tester, 2 * (← options).round)
  let found ← attempt do
    return (← tester.smallest (← Testing.Claim.new tester.toStore (← Testing.generalise statement)) runs).failure
  let some (some failure) := found | return true
  note fun f => { f with outcomes := f.outcomes.insert statement (.fails failure) }
  return false

/-- A goal's variables and hypotheses, but for the parameters. -/
def locals : GuessM (Array Expr × Array Expr) := do
  let (context, parameters) := ((← getLCtx), (← scene).parameters)
  let all := context.getFVars.filter fun x => !parameters.contains x && !(context.getFVar! x).isImplementationDetail
  return (← all.filterM (not <$> isProof ·), ← all.filterM (isProof ·))

def statementOf (h : Expr) : MetaM Expr := return (← instantiateMVars (← inferType h)).cleanupAnnotations

def targetOf (goal : MVarId) : MetaM Expr := return (← instantiateMVars (← goal.getType)).cleanupAnnotations

end Emot.Guess
