module
public meta import Emot.Guess.Evidence
public meta import Emot.Guess.Generalising
public meta import Emot.Guess.States
/- Invariants of a state machine that are strong enough for induction. -/
public meta section
namespace Emot.Guess
open Lean Meta Testing

/-- The states that the shortest runs and random ones reach, and those that differ from one in a few parts. -/
private def statesOf? (claim : Claim) (system : System) (variables : Array Expr) (hints : Array Val) :
    GuessM (Option States) := do
  let (tester, limits) := ((← scene).tester, ← options)
  let shortest ← tester.smallest claim (limits.states / 4)
  let reached := distinct (shortest.passed ++ (← tester.sample claim (limits.states / 4) hints).passed)
  if reached.isEmpty then return none
  let changes : Draw _ := (Array.range (limits.states / 2)).mapM fun n => do
    let row ← pick reached
    let changed ← (List.range (1 + n % 3)).foldlM (init := system.state.map (row[·]!)) fun values _ =>
      mutate (system.state.map (claim.shapes[·]!)) values
    return (system.state.zip changed).foldl (fun row (i, v) => row.set! i v) row
  let machine ← tester.machine
  let nearby ← (distinct (Id.run ((changes.run ⟨(← tester.shapes.get).all, limits.few, hints⟩).run' 1))).mapM fun row =>
    return (row, (← system.events machine limits row).flatMap fun events =>
      firstFew limits.several ((distinct (events.map (·.row))).erase row))
  return some ⟨⟨tester, variables, reached, ← IO.mkRef {}⟩, nearby⟩

/-- Guesses about a state's fields and what the project's functions make of them, given the machine's parameters. -/
private def factsAbout (state parameters : Array Expr) (hints : Array Val) : GuessM Facts := do
  let fields ← state.flatMapM (fieldsOf ·)
  let calls ← (← scene).definitions.flatMapM fun name => (distinct (fields ++ state)).filterMapM fun x => do
    (← app? name #[x]).filterM fun e => return !(← typeOf e).isForall
  let (named, numbers) := (← calls.filterM (isProp ·), #[0, 1] ++ hints.filterMap (Val.number · |>.toOption))
  let numerals ← (firstFew (← options).several numbers).flatMapM fun n => #[natType, intType].mapM (mkNumeral · n)
  let facts ← factsOf (fields ++ calls.filter (!named.contains ·)) ((← parameters.flatMapM (fieldsOf ·)) ++ numerals)
  return { facts with plain := named ++ facts.plain }

/-- Claims that imply the `clauses`, and that no nearby state speaks against. Dearer guesses come in only if need be. -/
private def States.strengthen (states : States) (clauses : Array Expr) (facts : Facts) : GuessM (Array Expr) := do
  let (own, limits) := (← clauses.mapM (states.mark ·), ← options)
  let mut evidence : Evidence := ⟨own, own.foldl (· ||| ·.excludes) 0⟩
  for more in [pure (facts.modes ++ facts.modes.map mkNot ++ facts.plain), facts.sums] do
    if evidence.isEnough then break
    for guess in (distinct (← more)).insertionSort (termSize · < termSize ·) do
      if ← outOfTime then return #[]
      unless ← holdsOn states.table states.table.rows guess do continue
      let marked ← states.mark guess (needed := false)
      if marked.excludes != 0 then evidence := { evidence with guesses := evidence.guesses.push marked }
  evidence ← states.learn facts.modes facts.plain (Array.range own.size) evidence
  let found := (distinct (evidence.choices evidence.all (Array.range own.size))).filter (·.size ≤ limits.clauses)
  return (firstFew limits.solutions found).map fun chosen => conjoin (chosen.map (evidence.guesses[·]!.statement))

/--
For a hypothesis `h` that a state is reachable: lemmas about all such states which imply the goal, and whose claim
tests find that every rule keeps. The likeliest is first.
-/
def strengthened (goal : MVarId) (h : Expr) : GuessM (Array Generalisation) := goal.withContext do
  let ({ tester, predicates, .. }, p, (variables, hypotheses)) := (← scene, ← statementOf h, ← locals)
  let (some info, context) := (← relation? p, ← variablesOf #[p]) | return #[]
  let settled ← (hypotheses.erase h).filterM fun fact =>
    return within (context.filter (!(p.getAppArgs.extract info.numParams).contains ·)) (← statementOf fact)
  let rest := (← getLCtx).getFVars.filter fun x => (variables ++ hypotheses).contains x && !(context ++ settled.push h).contains x
  let (target, premises) := (← mkForallFVars rest (← targetOf goal), ← settled.mapM (statementOf ·))
  let reachable ← mkForallFVars context (← mkArrowN (premises.push p) (mkConst ``True))
  let some claim@{ system := some system, .. } ← attempt (Claim.new tester.toStore reachable) | return #[]
  let drawn := (context.zip claim.chosen).filterMap fun (x, choice) => if choice.isNone then some x else none
  let rules ← predicates.flatMapM fun name => return (← getConstInfoInduct name).ctors.toArray
  let hints ← literalsOf (conjoin ((← rules.mapM fun rule => return (← getConstInfo rule).type).push target))
  let some states ← statesOf? claim system drawn hints | return #[]
  let (own, state) := (conjuncts (← inline target), system.state.map (drawn[·]!))
  unless ← own.allM (holdsOn states.table states.table.rows ·) do return #[]
  let claims ← states.strengthen own (← factsAbout state (drawn.filter (!state.contains ·)) hints)
  debug m!"{states.table.rows.size} states reached, {states.nearby.size} nearby, invariants: {claims}"
  claims.mapM fun claimed => do
    unless system.prepends do
      let (statement, arguments) ← Clause.close ⟨premises.push p, claimed⟩
      return ⟨statement, arguments, premises.push p, claimed != conjoin own⟩
    -- Such a predicate carries the claim over from its first state to its last.
    let origin := p.appFn!.appArg!
    withLocalDeclD `first (← inferType origin) fun first => do
      let supposed := premises ++ #[mkApp2 p.appFn!.appFn! first p.appArg!, claimed.replaceFVars state #[first]]
      let (statement, arguments) ← Clause.close ⟨supposed, claimed⟩
      return ⟨statement, arguments.map (·.replaceFVar first origin), supposed.map (·.replaceFVar first origin), true⟩

end Emot.Guess
