module
public meta import Emot.Guess.Invariants
public import Emot.Library.Loops
public meta import Emot.Prove.ForLoops
public meta import Emot.Prove.Rules.Restating
/- Rules for `for` loops and folds: one loop at a time, each by an invariant, an inner one inside the step. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The project's definitions with no recursion that `e` rests on. -/
def plainDefinitions (e : Expr) : ProveM (Array Name) := do
  (← reachedFrom e).filterM fun name => return !(← isRecursiveDefinition name) && !(← getConstInfo name).value!.hasSorry

/-- `simp only` at `place` with those of the rules that it needs, if any. A rule with `true` is used from right to left. -/
def rewriteAt (statement : Expr) (rules : Array (Name × Bool)) (place : Place) : MetaM (Array Tac) := do
  let known ← rules.filterMapM fun (name, back) => return (← lemma? name).map (·, back)
  let (_, statistics) ← Meta.simp statement (← rewriteSet known)
  let used := known.filter ((statistics.usedTheorems.toArray.map (·.key)).contains ·.1)
  if used.isEmpty then return #[]
  return #[← simpOnly used #[place]]

/--
Bring the loops into the target: what the hypotheses say of them too, for all values that only those mention. A loop in
another monad than `Id` gets its error and its state as variables.
-/
@[emot_rule] def exposeLoops : Rule where
  name := "loops"
  stages := [.stated]
  priority := 95
  moves view := do
    unless (← view.constants).any [``forIn, ``forIn', ``List.foldl, ``Array.foldl].contains do return #[]
    let (all, parameters) := (← inline view.all, (← scene).parameters)
    let folds := !hasFor all
    if folds && !(view.path.folds && hasFold all) then return #[]
    let about ← view.hypotheses.filterM fun (_, h) => (if folds then hasFold else hasFor) <$> inline h
    let whole ← mkForallFVars (← about.mapM (getFVarFromUserName ·.1.getId)) view.target
    let others := (view.hypotheses.filter (!about.contains ·)).map (·.2)
    let runs := (about.filterMap (·.2.eq?)).flatMap fun (_, a, b) => #[a, b]
    let inLoops := (subterms (← inline whole)).filter (fun e => (written? e).isSome || e.isAppOf ``forIn) ++
      (← runs.filterM (hasFor <$> inline ·))
    let outputs := view.variables.filter fun x => about.any (has ·.2 x) && !(inLoops ++ others).any (has · x) &&
      !parameters.contains x
    let reverted := (← outputs.mapM (localName ·)) ++ about.map (·.1)
    let reverting ← if reverted.isEmpty then pure #[] else pure #[← `(tactic| revert $[$reverted:ident]*)]
    let plain := ((← plainDefinitions whole) ++ #[``Id.run, ``bind, ``pure, ``Functor.map]).map (·, false)
    let hasEffects := (all.find? fun e => e.isAppOfArity ``forIn 8 && (written? e).isNone).isSome
    let effects := ((← restating) ++ #[`except_loop, `option_loop, `state_loop, `reader_loop]).map (·, false)
    let rules := if hasEffects then plain ++ effects ++ toListRules.toArray.erase (`foldl_as_loop, false) else plain
    return #[{ tactics := reverting ++ (← rewriteAt whole (distinct rules) none)
               cost := if folds then 9 else 0, patience := some ((← limits).patience * if folds then 2 else 8)
               path := fun _ path => { path with stage := .looping, folds } }]

/-- The loop's body, where the target is the step of a library rule. -/
def stepOf? (target : Expr) : Option Expr := do
  guard (target.isForall && target.bindingDomain!.isAppOf ``ForInStep && target.bindingBody!.isForall)
  return (← target.bindingBody!.bindingDomain!.eq?).2.1

/-- Functions of a growing part, each with the lemmas that say how it grows. -/
def growth : Array (Name × Array Name) := #[
  (``List.take, #[`take_succ_eq, `List.take_of_length_le]), (``List.range, #[`List.range_succ]),
  (``List.takeWhile, #[`List.takeWhile_append_of_pos])]

/-- Whether a loop stands in a branch, which must be entered first. -/
def isGuarded (loop : Written) (target : Expr) : MetaM Bool := (subterms target).anyM fun e => do
  unless loop.term.occurs e do return false
  if e.isAppOfArity ``ite 5 || e.isAppOfArity ``dite 5 then return !loop.term.occurs (e.getArg! 1)
  return (← matchMatcherApp? e).any fun m => !m.discrs.any loop.term.occurs

def View.loops (view : View) : Array Written := (loopsIn view.target).filter (view.path.folds || !·.isFold)

/-- Go on to the next loop, or through a step's branches, and close what has no loop left. -/
@[emot_rule] def throughLoops : Rule where
  name := "loop-step"
  stages := [.looping]
  priority := 100
  limit := 16
  moves view := do
    let definitions ← (← reachedFrom view.all).filterM (not <$> isReducible ·)
    let (grind, split) := (← grindWith definitions, Move.of (← `(tactic| split <;> try dsimp only)))
    if let some body := (stepOf? view.target).filter (!hasFor ·) then
      let whole : Move := { Move.closing #[grind] with unhurried := true, heartbeats := (·.perCase) }
      let ends := body.isAppOf ``ForInStep.yield || body.isAppOf ``ForInStep.done
      let result : Move := { tactics := #[← `(tactic| rintro _ rfl), ← `(tactic| dsimp only)] }
      let next := if ends then result else split
      return if hasFor view.all then #[next] else #[whole, next]
    if view.loops.isEmpty && !hasFor view.target then
      let hints ← ((growth.filter (view.has ·.1)).flatMap (·.2)).filterMapM (lemma? ·)
      let informed ← grindWith (definitions ++ hints)
      let ways := #[#[← `(tactic| simp)], #[grind]] ++ (← view.path.aids.mapM (· grind)) ++
        #[#[informed], #[← chained #[← simpAllWith definitions, informed]]]
      let afresh : Move := { cost := 1, path := fun _ path => { path with stage := .stated, folds := false } }
      return ((distinct ways).map .closing).push afresh
    if view.loops.isEmpty && view.target.isForall && (stepOf? view.target).isNone then return #[.of (← `(tactic| intros))]
    return if ← view.loops.allM (isGuarded · view.target) then #[split] else #[]

/-- The library's rule for a loop with an invariant, after the tactics that have named its result. -/
def ruleFor (before : Array Tac) (reading : Reading) (loop : Written) (result : Ident) (clauses : Array Expr) : SearchM Move := do
  let (far, (binder, state)) := (← localName reading.loop.state[0]!, reading.pattern)
  let isNamed := loop.body.isLambda && !loop.body.bindingName!.hasMacroScopes
  let stems := #[if isNamed then toString loop.body.bindingName! else "x", "rest", "place", "inv"]
  let #[x, rest, place, inv] ← newNames stems | throwError "a name is missing"
  let holds ← `(fun $far $binder => $(← quoted (conjoin clauses)))
  let isRange := reading.loop.progress matches .range _
  let bound := if isRange then #[far] else #[far, x, rest]
  let aid (closer : Tac) : MetaM (Array Tac) := do
    if isRange then return #[← `(tactic| cases $far:ident <;> $closer)] else return #[← `(tactic| have := place_in_list $place), closer]
  let reduce ← `(tactic| dsimp only at $inv:ident ⊢)
  let reduced (intro : Tac) := #[#[intro, reduce], #[intro]]
  let openings := #[#[#[← `(tactic| dsimp only)], #[]],
    reduced (← `(tactic| rintro $[$bound:ident]* $state:rcasesPat _ $place:ident $inv:ident)),
    reduced (← `(tactic| rintro $state:rcasesPat $inv:ident))]
  let rule := mkIdent (if isRange then `range_loop else `list_loop)
  return { tactics := before ++ #[← `(tactic| revert $result:ident), ← `(tactic| refine $rule $holds ?_ ?_ ?_)]
           path := fun i path => { path with openings := openings.getD i #[], aids := path.aids.push aid, folds := false } }

/-- Name a loop's result, make it a loop over a list, and infer its invariants. -/
def byInvariant (view : View) (loop : Written) : ProveM (Array Move) := do
  let #[run, r] ← newNames #["run", "r"] | return #[]
  let equationIn (goal : MVarId) := goal.withContext do statementOf (← getFVarFromUserName run.getId)
  let typed ← `(($(← quoted loop.init) : $(← quoted (← inferType loop.init))))
  let some (naming, named) ← #[← `(_), typed].findSomeM? fun init => do
    let naming ← `(tactic| generalize $run:ident : $(← loop.pattern (← quoted loop.collection) init) = $r)
    let some #[named] := (← view.try #[naming]).map (·.branches) | return none
    return if (← equationIn named.goal).eq?.any (·.2.1 == loop.term) then some (naming, named.goal) else none
    | return #[]
  let converting ← named.withContext do rewriteAt (← equationIn named) toListRules.toArray run
  let some #[ready] := (← Step.run? named converting (← limits).light).map (·.branches) | return #[]
  let names ← authorsNames (← scene).definitions (← inferType loop.init)
  let now ← View.of ready.goal ready.key view.path
  ready.goal.withContext do
    let result ← getFVarFromUserName r.getId
    let some overList := (← equationIn ready.goal).eq?.bind (written? ·.2.1) | return #[]
    let variables ← (now.variables.erase result).filterM fun x => return !(← isTypeFormer x) && (← isClass? (← inferType x)).isNone
    let hypotheses := (now.hypotheses.filter (·.1.getId != run.getId)).map (·.2)
    overList.read result now.target names fun reading => do
      -- What a hypothesis says of the collection may be a condition of the invariant, as far as the loop has come.
      let (loop, list) := (reading.loop, overList.collection)
      let conditions := if loop.progress matches .list _ then hypotheses.filter list.occurs else #[]
      let conditional ← conditions.flatMapM fun h => loop.endings.mapM fun goal => return subst (← mkArrow h goal) list loop.state[0]!
      (← infer { loop with hints := loop.hints ++ conditional } variables hypotheses).mapM (ruleFor (#[naming] ++ converting) reading overList r ·)

@[emot_rule] def loopInvariant : Rule where
  name := "loop-invariant"
  stages := [.looping]
  priority := 90
  limit := 6
  moves view := do
    if (stepOf? view.target).any (!hasFor ·) || (← view.loops.allM (isGuarded · view.target)) then return #[]
    (firstFew (← limits).couple view.loops).flatMapM (byInvariant view)

end Emot.Prove
