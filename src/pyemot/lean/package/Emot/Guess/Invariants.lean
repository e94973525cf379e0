module
public meta import Emot.Guess.Candidates
public meta import Emot.Test.Tester
/-
Invariants, inferred by running the loop.

A guess must hold in every state that the loop reaches. Of those, enough are chosen to rule out each nearby state
from which the goal would fail, or from which a step would break the ones chosen so far.
-/
public meta section
namespace Emot.Guess
open Lean Meta Testing

/-- The values of the goal's variables, and then those of the state. -/
abbrev Row := Array Val

structure Run where
  table : Table
  loop : Loop
  machine : Machine

def Run.program (run : Run) (e : Expr) : MetaM (Row → MetaM Val) := do
  let some code ← attempt (run.table.translate run.loop.state e) | return fun _ => pure .unknown
  return fun row => run.machine.run run.table.tester.options code row

partial def untuple (value : Val) : Array Val :=
  if let #[first, rest] := value.fields then #[first] ++ untuple rest else #[]

def Run.inputs (run : Run) (row : Row) : Row := row.extract 0 (row.size - run.loop.state.size)

def Run.stepper (run : Run) : MetaM (Row → MetaM (Option Row)) := do
  let next ← run.program run.loop.next
  return fun row => do
    let some state := (← next row).fields[0]?.map untuple | return none
    return if state.size == run.loop.state.size && state.all (·.isKnown) then some (run.inputs row ++ state) else none

/-- For each input, the states that the loop passes through. -/
def Run.reached (run : Run) (step : Row → MetaM (Option Row)) : SearchM (Array (Array Row)) := do
  let start ← run.program (← tuple run.loop.initial)
  let steps := (← options).steps
  run.table.rows.filterMapM fun inputs => do
    let state := untuple (← start (inputs ++ run.loop.state.map fun _ => .unknown))
    unless state.size == run.loop.state.size do return none
    let mut rows := #[inputs ++ state]
    for _ in [0:steps] do
      let some next ← step rows.back! | break
      rows := rows.push next
    return some rows

/-- A value with one of its numbers moved or one of its parts cut off, as `seed` chooses. -/
partial def nudged (seed : Nat) : Val → Val
  | .num n => .num (if n > 0 && seed % 2 == 0 then n - 1 else n + 1)
  | .con tag fields =>
    if fields.isEmpty then .con tag fields
    else .con tag (fields.modify (seed % fields.size) (nudged (seed / fields.size)))
  | other => other

/-- States near the reached ones: with values borrowed from their run or another, nudged, or at another place. -/
def Run.nearby (run : Run) (runs : Array (Array Row)) : SearchM (Array Row) := do
  let limits ← options
  let places ← run.program (run.loop.places.getD (mkConst ``Unit.unit))
  let all ← runs.flatMapM fun rows => do
    let places := (← places rows[0]!).members.toOption.getD #[]
    return rows.map (·, rows, places)
  let free := run.loop.state.size - run.loop.offset
  let pick {α} [Inhabited α] (xs : Array α) (n : Nat) (purpose : String) := xs[(hash (n, purpose)).toNat % xs.size]!
  return distinct <| (Array.range (min limits.states (limits.neighbours * all.size))).map fun n =>
    let (row, own, places) := all[n % all.size]!
    let first := row.size - free
    let slot := pick (Array.range' first (max free 1)) n "slot"
    let other := pick #[pick own n "own", (pick all n "any").1] n "donor"
    let moved := if places.isEmpty then #[] else #[row.set! (first - 1) (pick places n "place")]
    let changed := #[row.setIfInBounds slot (other.getD slot .unknown), row.modify slot (nudged (hash n).toNat),
      row.extract 0 first ++ other.extract first row.size]
    pick (moved ++ changed) n "kind"

structure Tested where
  statement : Expr
  /-- Whether it excepts the start, which also lets a false guess hide where tests rarely get far. -/
  weak : Bool
  value : Row → MetaM Val

def Tested.fails (guess : Tested) (row : Row) : MetaM Bool := return (← guess.value row).isFalse

/-- The guesses that hold in all reached states, the smallest first. -/
def Run.holding (run : Run) (runs : Array (Array Row)) (guesses : Guesses) : SearchM (Array Tested) := do
  let starts := runs.map (·[0]!)
  let later := (runs.flatMap fun rows => rows.extract 1 rows.size).reverse
  let holds (guess : Tested) (rows : Array Row) := rows.allM fun row => return !(← guess.fails row)
  let mut found := #[]
  for statement in guesses.all.extract 0 (← options).guesses do
    if ← outOfTime then break
    let guess : Tested := ⟨statement, false, ← run.program statement⟩
    unless ← holds guess later <&&> later.anyM (Val.isTrue <$> guess.value ·) do continue
    if ← holds guess starts then found := found.push guess
    else for weak in ← guesses.weaker statement do
      let guess : Tested := ⟨weak, true, ← run.program weak⟩
      if ← holds guess starts then found := found.push guess
  return found.insertionSort (termSize ·.statement < termSize ·.statement)

/-- What the tests say of the nearby states, by their numbers. -/
structure Evidence where
  /-- For each guess, the states that it rules out, as bits. -/
  excludes : Array Nat
  /-- For each guess, the states whose successor it rules out. -/
  breaks : Array Nat
  /-- The states from which the goal fails. -/
  doomed : Nat

/-- A bit for each row that passes a test, the first row's highest. -/
partial def bitsOf {α} (rows : Array α) (test : α → MetaM Bool) : MetaM Nat := do
  if rows.size ≤ 60 then return ← rows.foldlM (init := 0) fun bits row => return 2 * bits + (← test row).toNat
  let half := rows.size / 2
  return (← bitsOf (rows.extract 0 half) test) <<< (rows.size - half) ||| (← bitsOf (rows.extract half) test)

def without (bits removed : Nat) : Nat := bits ^^^ (bits &&& removed)

partial def countBits (bits : Nat) : Nat :=
  if bits == 0 then 0
  else if bits.log2 < 60 then 1 + countBits (bits &&& (bits - 1))
  else let half := bits.log2 / 2; countBits (bits >>> half) + countBits (bits &&& (1 <<< half - 1))

/-- The states that show the chosen guesses not to be enough, or not to be kept. -/
def Evidence.against (evidence : Evidence) (chosen : Array Nat) : Nat :=
  let union (sets : Array Nat) := chosen.foldl (· ||| sets[·]!) 0
  without (evidence.doomed ||| union evidence.breaks) (union evidence.excludes)

/-- The largest set of guesses that each step keeps. -/
partial def Evidence.kept (evidence : Evidence) (chosen : Array Nat) : Array Nat :=
  let excluded := chosen.foldl (· ||| evidence.excludes[·]!) 0
  let fewer := chosen.filter fun i => without evidence.breaks[i]! excluded == 0
  if fewer.size == chosen.size then chosen else evidence.kept fewer

/-- Drop each guess, the largest first, that `spare` can do without. -/
def thinned (chosen : Array Nat) (spare : Array Nat → Nat → Bool) : Array Nat :=
  chosen.foldr (init := chosen) fun i left => if spare (left.erase i) i then left.erase i else left

/-- Add the guess that rules out most of what speaks against the chosen ones, until nothing does. -/
partial def Evidence.cover (evidence : Evidence) (options fixed chosen : Array Nat) : Array Nat :=
  let wanted := evidence.against chosen
  let gains := options.map fun i => (i, countBits (evidence.excludes[i]! &&& wanted))
  match gains.foldl (fun best gain => if gain.2 > best.2 then gain else best) (0, 0) with
  | (_, 0) => thinned (chosen.qsort (· < ·)) fun rest i =>
    !fixed.contains i && without (evidence.against rest) wanted == 0
  | (best, _) => evidence.cover options fixed (chosen.push best)

/-- Choices among `options` that the tests accept: the goal's `echoes` with what they need, the fewest clauses, the
smallest, and all that say something new. -/
def Evidence.choices (evidence : Evidence) (options echoes : Array Nat) : Array (Array Nat) :=
  let kept := evidence.kept options
  let smallest := thinned kept fun rest _ => evidence.against rest == 0
  let implied (rest : Array Nat) (i : Nat) :=
    without evidence.excludes[i]! (rest.foldl (· ||| evidence.excludes[·]!) 0) == 0
  if evidence.against kept != 0 then #[] else
    #[evidence.cover kept echoes echoes, evidence.cover kept #[] #[], smallest, thinned kept implied]
      |>.map (·.qsort (· < ·))

/-- The variables that no step changes, such as the place for an early `return`, each with its value. -/
def Run.constants (run : Run) (runs : Array (Array Row)) : Array (Expr × Expr) :=
  let loop := run.loop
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
  let (tester, limits) := (← Tester.new, ← options)
  let some table ← tester.table variables hypotheses limits.inputs | return #[]
  let run : Run := { table, loop, machine := ← tester.machine }
  let step ← run.stepper
  let runs ← run.reached step
  unless runs.any (·.size > 1) do return #[]
  let constants := run.constants runs
  let settled ← constants.mapM fun (x, value) => mkEq x value
  let endings ← loop.endings.mapM fun goal => do
    return (← dsimp (goal.replaceFVars (constants.map (·.1)) (constants.map (·.2))) (← Simp.mkContext {})).1
  let guesses ← guesses { loop with endings } variables hypotheses
  let holding ← run.holding runs { guesses with all := guesses.all.filter fun e => !constants.any (has e ·.1) }
  let isSettled ← run.program (conjoin settled)
  let rows ← (← run.nearby runs).filterM (Val.isTrue <$> isSettled ·)
  let successors ← rows.mapM (step ·)
  let claim ← run.program loop.claim
  let evidence : Evidence := {
    doomed := ← bitsOf rows fun row => return (← claim row).isFalse
    excludes := ← holding.mapM fun guess => bitsOf rows guess.fails
    breaks := ← holding.mapM fun guess => bitsOf successors (·.elim (pure false) guess.fails) }
  let all := Array.range holding.size
  let plain := all.filter fun i => holding[i]?.any (!·.weak)
  let kept := evidence.kept all
  -- A variant of a clause that rules out no state may well be vacuous. The clause itself stands in any case.
  let echoes := guesses.echoes.filterMap fun ways => ways.findSome? fun way =>
    kept.find? fun i => holding[i]?.any (·.statement == way) && (ways[0]? == some way || evidence.excludes[i]! != 0)
  -- An inner loop starts from what the outer invariant allows, which tests rarely reach. What needs none of it is safest.
  let inner := loop.offset == 1 && loop.initial.any fun start => start.isFVar && hypotheses.any (has · start)
  let simplified ← Simp.mkContext {} #[← getSimpTheorems] (← getSimpCongrTheorems)
  let evident ← (if inner then plain else #[]).filterM fun i => holding[i]?.toArray.anyM fun guess =>
    return (← rewriteWith simplified (guess.statement.replaceFVars loop.state loop.initial)).isTrue
  let safest := if evident.isEmpty then #[] else firstFew 1 (evidence.choices evident #[])
  let choices := distinct (safest ++ evidence.choices plain echoes ++ evidence.choices all echoes)
  debug m!"{table.rows.size} runs, choices {choices} of: {holding.map (·.statement)}"
  distinct <$> (choices.filter (·.size ≤ limits.clauses)).mapM fun chosen => do
    let clauses := settled ++ (← (chosen.filterMap (holding[·]?)).mapM (withoutRepeats <$> logicView ·.statement))
    return clauses.filter fun clause => !(clause.app2? ``Or).any fun (a, b) => clauses.contains a || clauses.contains b

end Emot.Guess
