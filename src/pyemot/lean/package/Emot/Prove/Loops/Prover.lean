import Emot.Library.Loops
import Emot.Prove.Loops.Closing
import Emot.Prove.Loops.ForLoops
import Emot.Prove.Loops.Inference
import Emot.Prove.Search
/- Proves a goal about `for` loops or folds: one loop at a time, each by an invariant, an inner one inside the step. -/
namespace Emot.Loops
open Lean Meta

/-- The task's definitions with no recursion that the goal rests on. -/
def plainDefinitions (e : Expr) : MetaM (Array Name) := do
  (← ownDefinitions e).filterM fun name =>
    return !(← isRecursiveDefinition name) && !(← getConstInfo name).value!.hasSorry

/-- `simp only` at `place` with those of the rules that it needs. A rule with `true` is used from right to left. -/
def rewriteAt (statement : Expr) (rules : List (Name × Bool)) (place : String) : SearchM String := do
  let known ← rules.filterMapM fun (name, back) => return (← lemma? name).map (·, back)
  let theorems ← known.foldlM (init := ({} : SimpTheorems)) fun all (name, back) => do
    if (← getConstInfo name) matches .thmInfo _ then all.addConst name (inv := back) else all.addDeclToUnfold name
  let (_, statistics) ← simp statement (← Simp.mkContext {} #[theorems] (← getSimpCongrTheorems))
  let fired := statistics.usedTheorems.toArray.map (·.key)
  let used ← (known.toArray.filter (fired.contains ·.1)).mapM fun (name, back) =>
    return (if back then "← " else "") ++ (← written name)
  return if used.isEmpty then "" else s!"simp only [{commas used}]{place}"

/-- Bring the loops into the target: what the hypotheses say of them too, for all values that only those mention. -/
def exposing (goal : MVarId) (isLoop : Expr → Bool) : SearchM String := do
  let (variables, hypotheses) ← scope
  let about ← hypotheses.filterM fun h => do return isLoop (← inline (← statementOf h))
  let all ← inline (← mkForallFVars about (← targetOf goal))
  let statements ← about.mapM (statementOf ·)
  let others ← (hypotheses.filter (!about.contains ·)).mapM (statementOf ·)
  let inLoops := (subterms all).filter fun e => (written? e).isSome
  let outputs := variables.filter fun x => statements.any (has · x) && !(inLoops ++ others).any (has · x)
  let reverted ← (outputs ++ about).mapM (nameOf ·)
  let whole ← mkForallFVars about (← targetOf goal)
  let rules := (← plainDefinitions whole).toList ++ [``Id.run, ``bind, ``pure, ``Functor.map]
  let unfolding ← rewriteAt whole (rules.map (·, false)) ""
  return lines #[if reverted.isEmpty then "" else s!"revert {spaces reverted}", unfolding]

/-- Whether a loop stands in a branch, which must be entered first. -/
def isGuarded (loop : Written) (target : Expr) : MetaM Bool := (subterms target).anyM fun e => do
  unless loop.term.occurs e do return false
  if e.isAppOfArity ``ite 5 || e.isAppOfArity ``dite 5 then return !loop.term.occurs (e.getArg! 1)
  return (← matchMatcherApp? e).any fun m => !m.discrs.any loop.term.occurs

/-- The use of a library rule. -/
structure Application where
  step : String
  /-- For each of its three goals, the ways to begin. -/
  openings : Array (Array String)
  /-- What may help in the step, as text to put before a closing tactic. -/
  aid : String
  deriving Inhabited

def ruleFor (reading : Reading) (loop : Written) (result : String) (clauses : Array Expr) : SearchM Application := do
  let (far, state) := (← nameOf reading.loop.state[0]!, reading.pattern)
  let isNamed := loop.body.isLambda && !loop.body.bindingName!.hasMacroScopes
  let stems := #[if isNamed then toString loop.body.bindingName! else "x", "rest", "place", "inv"]
  let #[x, rest, place, inv] ← freshNames stems | throwError "a name is missing"
  let invariant := s!"(fun {far} {state} =>\n    {indented (indented (← source (conjoin clauses)))})"
  let (rule, bound, aid) := match reading.loop.progress with
    | .range _ => ("range_loop", far, s!"cases {far} <;> ")
    | _ => ("list_loop", s!"{far} {x} {rest}", s!"have := place_in_list {place}\n")
  let reduced (intro : String) := #[lines #[intro, s!"dsimp only at {inv} ⊢"], intro]
  return { step := s!"revert {result}\nrefine {rule} {invariant} ?_ ?_ ?_", aid
           openings := #[#["dsimp only", ""], reduced s!"rintro {bound} {state} _ {place} {inv}",
             reduced s!"rintro {state} {inv}"] }

mutual
partial def settleAll (goal : MVarId) (step : String) (course : Course) : SearchM (Option Proof) := OptionT.run do
  let goals ← OptionT.mk (runText goal step)
  return Proof.after step (← goals.toArray.mapM fun next => OptionT.mk (settle next course))

partial def splitting (goal : MVarId) (course : Course) : SearchM (Option Proof) := do
  if course.splits == 0 then return none
  settleAll goal "split <;> try dsimp only" { course with splits := course.splits - 1 }

partial def settle (goal : MVarId) (course : Course) : SearchM (Option Proof) := goal.withContext do
  let target ← targetOf goal
  let loops := (loopsIn target).filter (course.folds || !·.isFold)
  if let some body := (stepOf? target).filter (!hasFor ·) then
    if let some proof ← wholeStep goal then return proof
    if body.isAppOf ``ForInStep.yield || body.isAppOf ``ForInStep.done then
      return ← settleAll goal "rintro _ rfl\ndsimp only" course
    return ← splitting goal course
  if loops.isEmpty && !hasFor target then
    if let some proof ← stroke goal course then return proof
    debug m!"stuck at {goal}"
    let config := (← read).config.set { ← limits with folds := false }
    return (← withReader ({ · with config }) (searchProof goal)).proof
  if loops.isEmpty && target.isForall && (stepOf? target).isNone then
    return ← settleAll goal "intros\nexpose_names" course
  if ← pure loops.isEmpty <||> loops.allM (isGuarded · target) then return ← splitting goal course
  (loops.extract 0 (← limits).loops).findSomeM? (byInvariant goal course)

/-- Name a loop's result, and make it a loop over a list. -/
partial def byInvariant (goal : MVarId) (course : Course) (loop : Written) : SearchM (Option Proof) := do
  let #[run, r] ← freshNames #["run", "r"] | return none
  let typed := s!"({← source loop.init} : {← source (← inferType loop.init)})"
  let shown ← source loop.collection
  let collection ← if shown.startsWith "[" && shown.endsWith "]" then pure shown else argument loop.collection
  let naming := #["_", typed].map fun init => s!"generalize {run} : {loop.pattern collection init} = {r}"
  let some (naming, named) ← naming.findSomeM? fun text => do
    let some [named] ← runText goal text | return none
    let equation ← named.withContext do statementOf (← getFVarFromUserName run.toName)
    return if equation.eq?.any (·.2.1 == loop.term) then some (text, named) else none
    | return none
  let converting ← named.withContext do
    rewriteAt (← statementOf (← getFVarFromUserName run.toName)) toListRules s!" at {run}"
  let some [ready] ← runText named converting | return none
  ready.withContext do
    let (equation, result) := (← getFVarFromUserName run.toName, ← getFVarFromUserName r.toName)
    let some overList := (← statementOf equation).eq?.bind (written? ·.2.1) | return none
    let (variables, hypotheses) ← scope
    let hypotheses ← (hypotheses.erase equation).mapM (statementOf ·)
    let names ← authorsNames course.definitions (← inferType loop.init)
    let steps ← overList.read result (← targetOf ready) names fun reading => do
      (← infer reading.loop (variables.erase result) hypotheses).mapM (ruleFor reading overList r ·)
    steps.findSomeM? fun { step, openings, aid } => OptionT.run do
      let goals ← OptionT.mk (runText ready step)
      let proofs ← (goals.toArray.zip openings).mapM fun (next, opening) => do
        let some opening ← opening.findM? (Option.isSome <$> runText next ·) | failure
        OptionT.mk (settleAll next opening { course with aids := course.aids.push aid, folds := false })
      return Proof.after (lines #[naming, converting, step]) proofs
end

def proveLoops (goal : MVarId) : SearchM (Option Proof) := do
  let all ← everything goal
  let folds := !hasFor (← inline all)
  if folds && !(← limits).folds then return none
  let course : Course := { definitions := ← plainDefinitions all, splits := (← limits).splits, folds }
  settleAll goal (← exposing goal (if folds then hasFold else hasFor)) course

def mentions (isLoop : Expr → Bool) (goal : MVarId) : MetaM Bool := do
  isLoop <$> inline (← everything goal)

@[emot_strategy] def quickLoops : Strategy :=
  { name := "loops", phase := .quick, priority := 95, weight := 20, applies := mentions hasFor, run := proveLoops }

@[emot_strategy] def loops : Strategy := { quickLoops with phase := .thorough }

@[emot_strategy] def folds : Strategy where
  name := "folds"
  phase := .thorough
  priority := 80
  weight := 2
  applies goal := mentions hasFold goal <&&> not <$> mentions hasFor goal
  run := proveLoops

end Emot.Loops
