module
public meta import Emot.Guess.Candidates
public meta import Emot.Guess.Evidence
/- A loop's invariants, inferred by running it. A row has the values of the goal's variables, and then of the state. -/
public meta section
namespace Emot.Guess
open Lean Meta Testing

partial def untuple (value : Val) : Array Val :=
  if let #[first, rest] := value.fields then #[first] ++ untuple rest else #[]

/-- The row with the `state` that a term gave, unless a part of that is not known. -/
def Loop.enter (loop : Loop) (row : Row) (state : Val) : Option Row :=
  let state := untuple state
  if state.size == loop.state.size && state.all (·.isKnown) then row.extract 0 (row.size - state.size) ++ state else none

/-- A value with one of its numbers moved, or one of its flags set as in `donor`, as `seed` chooses. -/
partial def nudged (seed : Nat) (donor : Val) : Val → Val
  | .num n => .num (if n > 0 && seed % 2 == 0 then n - 1 else n + 1)
  | v@(.con tag fields) =>
    let i := seed % fields.size
    if fields.isEmpty then (if donor matches .con _ #[] then donor else v)
    else .con tag (fields.modify i (nudged (seed / fields.size) (donor.fields.getD i .unknown)))
  | other => other

/-- States near the reached ones: with values borrowed from their run or another, nudged, or at another place. -/
def Loop.nearby (loop : Loop) (limits : Limits) (runs : Array (Array Row)) (places : Row → Val) : Array Row :=
  let all := runs.flatMap fun rows => let places := (places rows[0]!).members.toOption.getD #[]; rows.map (·, rows, places)
  let free := loop.state.size - loop.offset
  let pick {α} [Inhabited α] (xs : Array α) (n : Nat) (purpose : String) := xs[(hash (n, purpose)).toNat % xs.size]!
  distinct <| (Array.range (min limits.states (limits.several * all.size))).map fun n =>
    let (row, own, places) := all[n % all.size]!
    let first := row.size - free
    let slot := pick (Array.range' first (max free 1)) n "slot"
    let other := pick #[pick own n "own", (pick all n "any").1] n "donor"
    let moved := if places.isEmpty then #[] else #[row.set! (first - 1) (pick places n "place")]
    let donor := other.getD slot .unknown
    let changed := #[row.setIfInBounds slot donor, row.modify slot (nudged (hash n).toNat donor),
      row.extract 0 first ++ other.extract first row.size]
    pick (moved ++ changed) n "kind"

/-- More such states for one that is a structure, in which few nudges would meet the field that matters. -/
def Loop.reshuffled (loop : Loop) (limits : Limits) (reached : Array Row) : Array Row :=
  (Array.range limits.states).map fun n => (List.range (1 + n % 3)).foldl (init := reached[n % reached.size]!) fun row k =>
    let seed := (hash (n, k, "field")).toNat / 2 ^ 16
    let slot := row.size - 1 - seed % (loop.state.size - loop.offset)
    row.modify slot (nudged (seed / 2 ^ 8) (reached[seed / 2 ^ 24 % reached.size]!.getD slot .unknown))

/--
The guesses that hold in all reached states, the smallest first. One with `true` excepts the start, which also lets a
false guess hide where tests rarely get far.
-/
def holding (table : Table) (runs : Array (Array Row)) (guesses : Guesses) : SearchM (Array (Expr × Bool)) := do
  let later := (runs.flatMap (·.extract 1)).reverse
  let atStart (statement : Expr) : MetaM Bool := do
    let run ← table.program statement
    return runs.all fun rows => !(run rows[0]!).isFalse
  let mut found := #[]
  for statement in firstFew (← options).guesses guesses.all do
    if ← outOfTime then break
    unless ← holdsOn table later statement do continue
    if ← atStart statement then found := found.push (statement, false)
    else found := found ++ (← (← guesses.weaker statement).filterM (atStart ·)).map (·, true)
  return found.insertionSort (termSize ·.1 < termSize ·.1)

/-- The variables that no step changes, such as the place for an early `return`, each with its value. -/
def Loop.constants (loop : Loop) (runs : Array (Array Row)) : Array (Expr × Expr) :=
  let slots := (Array.range' loop.offset (loop.state.size - loop.offset)).filter fun i =>
    let value (row : Row) := row[row.size - loop.state.size + i]!
    runs.all fun rows => rows.all (value · == value rows[0]!)
  slots.map fun i => (loop.state[i]!, loop.initial[i]!)

/-- A statement without the conditions that it has already given. -/
partial def withoutRepeats (statement : Expr) (supplied : List Expr := []) : Expr :=
  match statement with
  | .forallE name type body info =>
    if supplied.contains type && !body.hasLooseBVar 0 then withoutRepeats (body.lowerLooseBVars 1 1) supplied
    else .forallE name type (withoutRepeats body ((type :: supplied).map (·.liftLooseBVars 0 1))) info
  | _ => statement

/-- Invariants worth a proof, each as its clauses. -/
def infer (loop : Loop) (variables hypotheses : Array Expr) : SearchM (Array (Array Expr)) := do
  let (tester, limits) := (← newTester, ← options)
  let some inputs ← tester.table variables hypotheses limits.inputs | return #[]
  let program (e : Expr) : MetaM (Row → Val) := orElse (fun _ => .unknown) (tester.program (inputs.variables ++ loop.state) e)
  let (start, next) := (← program (← tuple loop.initial), ← program loop.next)
  let step (row : Row) := (next row).fields[0]?.bind (loop.enter row)
  let runs := inputs.rows.filterMap fun row => do
    let state := untuple (start row)
    guard (state.size == loop.state.size)
    let mut rows := #[row ++ state]
    for _ in [0:limits.many] do
      let some next := step rows.back! | break
      rows := rows.push next
    return rows
  unless runs.any (·.size > 1) do return #[]
  let table : Table := ⟨tester, inputs.variables ++ loop.state, runs.flatten, ← IO.mkRef {}⟩
  let constants := loop.constants runs
  let settled ← constants.mapM fun (x, value) => mkEq x value
  let endings ← loop.endings.mapM fun goal => do
    return (← dsimp (goal.replaceFVars (constants.map (·.1)) (constants.map (·.2))) (← Simp.mkContext {})).1
  let guesses ← guesses { loop with endings } variables hypotheses
  let holding ← holding table runs { guesses with all := guesses.all.filter fun e => !constants.any (has e ·.1) }
  let (isSettled, claim) := (← program (conjoin settled), ← program loop.claim)
  let nearby := loop.nearby limits runs (← program (loop.places.getD (mkConst ``Unit.unit)))
  let further := if (← loop.state.flatMapM (fieldsOf ·)).all loop.state.contains then #[]
    else loop.reshuffled limits table.rows
  let rows := (distinct (nearby ++ further)).filter (isSettled · |>.isTrue)
  let states : States := ⟨table, rows.map fun row => (row, (step row).toArray)⟩
  let mut evidence : Evidence := ⟨← holding.mapM (states.mark ·.1), bitsOf rows (claim · |>.isFalse)⟩
  unless evidence.isEnough do
    let facts ← loop.facts variables
    evidence ← states.learn facts.modes facts.plain #[] evidence
  let (marks, kept) := (evidence.guesses, evidence.kept evidence.all)
  let plain := evidence.all.filter fun i => holding[i]?.all (!·.2)
  -- A variant of a clause that rules out no state may well be vacuous. The clause itself stands in any case.
  let echoes := guesses.echoes.filterMap fun ways => ways.findSome? fun way =>
    kept.find? fun i => marks[i]!.statement == way && (ways[0]? == some way || marks[i]!.excludes != 0)
  -- An inner loop starts from what the outer invariant allows, which tests rarely reach. What needs none of it is safest.
  let inner := loop.offset == 1 && loop.initial.any fun start => start.isFVar && hypotheses.any (has · start)
  let evident ← (if inner then plain else #[]).filterM fun i =>
    return (← simplified (marks[i]!.statement.replaceFVars loop.state loop.initial)).isTrue
  let safest := if evident.isEmpty then #[] else firstFew 1 (evidence.choices evident #[])
  let choices := distinct (safest ++ evidence.choices plain echoes ++ evidence.choices evidence.all echoes)
  debug m!"{runs.size} runs, choices {choices} of: {marks.map (·.statement)}"
  distinct <$> (choices.filter (·.size ≤ limits.clauses)).mapM fun chosen => do
    let clauses := settled ++ (← chosen.mapM fun i => withoutRepeats <$> logicView marks[i]!.statement)
    return clauses.filter fun clause => !(clause.app2? ``Or).any fun (a, b) => clauses.contains a || clauses.contains b

end Emot.Guess
