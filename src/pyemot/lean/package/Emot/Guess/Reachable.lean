module
public meta import Emot.Guess.Generalising
public meta import Emot.Guess.Invariants
/-
Invariants of a state machine that are strong enough for induction.

As for a loop, a guess must hold in every state that runs reach. Enough of those are kept to rule out each nearby state
in which the goal fails, or from which a step breaks the ones kept so far.
-/
public meta section
namespace Emot.Guess
open Lean Meta Testing

/-- States of a machine, as rows of a table. -/
private structure States where
  /-- Its rows are the states that runs have reached. -/
  table : Table
  /-- Each differs from a reached one in a part or two. -/
  nearby : Array Row
  /-- Positions in `nearby`, each with a state that follows. -/
  steps : Array (Nat × Row)

private def States.of? (claim : Claim) (system : System) (variables : Array Expr) (hints : Array Val) :
    GuessM (Option States) := do
  let (tester, limits) := ((← scene).tester, ← options)
  let reached := distinct (← tester.sample claim (limits.states / 2) hints).passed
  if reached.isEmpty then return none
  let changes : Draw _ := (Array.range (limits.states / 2)).mapM fun n => do
    let row ← pick reached
    let changed ← (List.range (1 + n % 2)).foldlM (init := system.state.map (row[·]!)) fun values _ =>
      mutate (system.state.map (claim.shapes[·]!)) values
    return (system.state.zip changed).foldl (fun row (i, v) => row.set! i v) row
  let nearby := distinct (Id.run ((changes.run ⟨(← tester.shapes.get).all, limits.few, hints⟩).run' 1))
  let machine ← tester.machine
  let steps ← (Array.range nearby.size).flatMapM fun i => do
    let next := (← system.events machine tester.options nearby[i]!).flatMap fun events =>
      firstFew limits.solutions ((distinct (events.map (·.row))).erase nearby[i]!)
    return (if next.isEmpty then #[nearby[i]!] else next).map (i, ·)
  return some ⟨⟨tester, variables, reached, ← IO.mkRef {}⟩, nearby, steps⟩

/-- A statement, with the states in which it fails as bits: those reached, and those before and after each step. -/
private structure Marked where
  statement : Expr
  reached : Nat := 0
  before : Nat := 0
  after : Nat := 0
  deriving Inhabited

/-- With `always`, nothing comes of a statement that fails in a reached state. -/
private def States.mark (states : States) (always : Bool) (statement : Expr) : GuessM (Option Marked) := do
  let (run, reached) := (← states.table.program statement, states.table.rows)
  let fails (row : Row) := (run row).isFalse
  if (← outOfTime) || always && reached.any fails || !reached.any (run · |>.isKnown) then return none
  let near := states.nearby.map fails
  unless near.any id do return some { statement }
  return some {
    statement, reached := ← if always then pure 0 else bitsOf reached (pure <| fails ·)
    before := ← bitsOf states.steps (pure near[·.1]!), after := ← bitsOf states.steps (pure <| fails ·.2) }

/-- The facts that hold in every reached state of one mode, each under that mode. -/
private def States.conditional (states : States) (facts : Facts) : GuessM (Array Marked) := do
  let (everyReached, everyStep) := (2 ^ states.table.rows.size - 1, 2 ^ states.steps.size - 1)
  let modes := (← facts.modes.filterMapM (states.mark false)).flatMap fun m =>
    #[m, ⟨mkNot m.statement, m.reached ^^^ everyReached, m.before ^^^ everyStep, m.after ^^^ everyStep⟩]
  let sometimes := (modes ++ (← facts.plain.filterMapM (states.mark false))).filter (·.reached != 0)
  return modes.flatMap fun mode => sometimes.filterMap fun fact => do
    guard (without fact.reached mode.reached == 0 && mode.reached != everyReached)
    return { statement := .forallE `h mode.statement fact.statement .default
             before := without fact.before mode.before, after := without fact.after mode.after }

/-- Claims that are made of the goal's `own` clauses and of guesses, and that no nearby state speaks against. -/
private def choices (own guesses : Array Marked) : GuessM (Array Expr) := do
  let all := own ++ (guesses.filter (·.before != 0)).insertionSort (termSize ·.statement < termSize ·.statement)
  let evidence : Evidence := ⟨all.map (·.before), all.map (·.after), own.foldl (· ||| ·.before) 0⟩
  let (limits, found) := (← options, distinct (evidence.choices (Array.range all.size) (Array.range own.size)))
  return (firstFew limits.solutions (found.filter (·.size ≤ limits.clauses))).map fun chosen =>
    conjoin (chosen.map (all[·]!.statement))

/-- Guesses about a state's fields and what the project's functions make of them, given the machine's parameters. -/
private def factsAbout (state parameters : Array Expr) (hints : Array Val) : GuessM Facts := do
  let fields ← state.flatMapM (fieldsOf ·)
  let calls ← (← scene).definitions.flatMapM fun name => (distinct (fields ++ state)).filterMapM fun x => do
    (← app? name #[x]).filterM fun e => return !(← typeOf e).isForall
  let (named, numbers) := (← calls.filterM (isProp ·), #[0, 1] ++ hints.filterMap (Val.number · |>.toOption))
  let numerals ← (firstFew (← options).several numbers).flatMapM fun n => #[natType, intType].mapM (mkNumeral · n)
  let facts ← factsOf (fields ++ calls.filter (!named.contains ·)) ((← parameters.flatMapM (fieldsOf ·)) ++ numerals)
  return { facts with plain := named ++ facts.plain }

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
  let some states ← States.of? claim system drawn hints | return #[]
  let some own := (← (conjuncts (← inline target)).mapM (states.mark true)).mapM id | return #[]
  let state := system.state.map (drawn[·]!)
  let facts ← factsAbout state (drawn.filter (!state.contains ·)) hints
  -- What is to be shown of a use of the predicate: the claim, or that the claim carries over from its first state.
  let meaning (claimed use : Expr) : Expr :=
    let of (values : Array Expr) := claimed.replaceFVars state values
    if system.prepends then .forallE `h (of #[use.appFn!.appArg!]) (of #[use.appArg!]) .default
    else of (use.getAppArgs.extract info.numParams)
  let isKept (claimed : Expr) : GuessM Bool := do
    let kept ← info.ctors.toArray.mapM fun rule => withFields p rule fun fields conclusion => do
      Core.transform (← mkForallFVars fields conclusion) (post := fun e =>
        return .done (if e.isAppOfArity info.name p.getAppNumArgs then meaning claimed e else e))
    (kept.push (← mkArrow claimed target)).allM fun statement => return !(← outcomeOf (← mkArrowN premises statement)).refuted
  let lemmaFor (claimed : Expr) : GuessM Generalisation := do
    let general := claimed != conjoin (own.map (·.statement))
    unless system.prepends do
      let (statement, arguments) ← Clause.close ⟨premises.push p, claimed⟩
      return ⟨statement, arguments, premises.push p, general⟩
    let origin := p.appFn!.appArg!
    withLocalDeclD `first (← inferType origin) fun first => do
      let supposed := premises ++ #[mkApp2 p.appFn!.appFn! first p.appArg!, claimed.replaceFVars state #[first]]
      let (statement, arguments) ← Clause.close ⟨supposed, claimed⟩
      return ⟨statement, arguments.map (·.replaceFVar first origin), supposed.map (·.replaceFVar first origin), true⟩
  let holding (guesses : Array Expr) := (distinct guesses).filterMapM (states.mark true)
  let mut guesses := #[]
  for more in [holding (facts.modes ++ facts.modes.map mkNot ++ facts.plain), holding facts.sums, states.conditional facts] do
    guesses := guesses ++ (← more)
    let found ← (← choices own guesses).filterM isKept
    unless found.isEmpty do return ← found.mapM lemmaFor
  return #[]

end Emot.Guess
