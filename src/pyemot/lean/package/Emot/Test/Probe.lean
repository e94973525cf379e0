module
public meta import Emot.Test.Claim
public meta import Emot.Test.Data.Random
/-
Trying a claim on rows of values, which come in three ways.

Random rows find what is common. Narrowing chooses only those parts of a row that the run asks for, cheapest first, so
it covers all small cases and gets past sparse hypotheses. Mutation spreads out from rows that met the hypotheses.
For a claim about reachable states, a random row takes a random run, and narrowing goes through all runs, shortest first.
-/
public meta section
namespace Emot.Testing
open Lean Meta

structure Counterexample where
  claim : Claim
  /-- A value for each variable of the claim. -/
  row : Row
  /-- False if the failure rests on an inner quantifier that was only sampled. -/
  certain : Bool
  /-- How the row's state was reached, the last step first. -/
  run : List Event := []

structure Probe where
  options : Limits
  machine : Machine
  all : Array Shape
  claim : Claim
  hints : Array Val := #[]
  /-- The time, by `IO.monoMsNow`, at which to stop. -/
  deadline : Option Nat := none

structure Findings where
  seed : UInt64 := 1
  /-- The rows that met the hypotheses and passed. -/
  passed : Array Row := #[]
  /-- Runs that gave no answer. -/
  silent : Nat := 0
  failure : Option Counterexample := none
  /-- The partial rows that narrowing has yet to run, by cost. -/
  frontier : Array (List Row) := #[]
  holes : Nat := 0
  /-- The states that were reached by the shortest runs, and how many of them have been gone on from. -/
  queue : Array (Row × List Event) := #[]
  seen : Std.HashSet Row := {}
  visited : Nat := 0

abbrev ProbeM := ReaderT Probe (StateRefT Findings CoreM)

namespace Probe

def run (code : Code) (row : Row) : ProbeM Val := do (← read).machine.run (← read).options code row

def drawing {α} (spread : Nat) (x : Draw α) : ProbeM α := do
  let (result, seed) := (x.run ⟨(← read).all, spread, (← read).hints⟩).run (← get).seed
  modify ({ · with seed })
  return result

def finished : ProbeM Bool := do
  Core.checkInterrupted
  let { failure, silent, passed, .. } ← get
  let now ← IO.monoMsNow
  return failure.any (·.certain) || silent > (← read).options.silent + passed.size || (← read).deadline.any (· ≤ now)

/-- The ways to set the variables that hypotheses determine, or else the row as it is. -/
def completions (row : Row) : ProbeM (Array Row) := do
  let some code := (← read).claim.complete | return #[row]
  let rows := (← run code row).fields.filter (·.fit (← read).options.nodes > 0)
  return if rows.isEmpty then #[row] else rows.map (·.fields)

def completed (row : Row) : ProbeM Row := do
  let rows ← completions row
  if rows.size == 1 then return rows[0]! else drawing 0 (pick rows)

/-- Keep a row that passed, in place of an old one if the pool is full. -/
private def keep (row : Row) : ProbeM Unit := do
  let room := (← read).options.pool
  let place ← drawing 0 (roll room)
  modify fun s => { s with passed := if s.passed.size < room then s.passed.push row else s.passed.set! place row }

/-- Run the claim on a whole row, and note how it went. -/
def judge (row : Row) (events : List Event := []) : ProbeM Unit := do
  let { claim, machine, .. } ← read
  match ← run claim.check row with
  | .con 0 _ =>
    let certain := !(← machine.doubt.get)
    if certain || (← get).failure.isNone then modify ({ · with failure := some ⟨claim, row, certain, events⟩ })
  | .con 1 _ => keep row
  | .con .. => pure ()
  | _ => modify fun s => { s with silent := s.silent + 1 }

/-- The size and spread of the `n`-th random row. They grow with `n`, and keep coming back to small values. -/
def scale (largest n : Nat) : Nat × Nat :=
  (min (n / 4 + 1) (2 + n * 5 % (largest - 1)), min (n / 4 + 1) #[2, 5, 1, 3, 9, 2, largest + 3][n % 7]!)

def random (largest n : Nat) : ProbeM (Row) := do
  let (size, spread) := scale largest n
  let { claim, all, .. } ← read
  let change := (if n % 11 == 7 then List.eraseDups else id) ∘ if n % 4 == 2 then rising else id
  return claim.shapes.zipWith (arranged all change) (← drawing spread (drawRow claim.shapes size))

/-- The events that can begin a run, or follow in the state of `row`, for each rule that allows any. -/
def events (system : System) (row : Row) (begins : Bool) : ProbeM (Array (Array Event)) := do
  system.events (← read).machine (← read).options row begins

/-- Judge a drawn row. If its state has to be reached, each state of a random run takes that place. -/
def consider (row : Row) : ProbeM Unit := do
  let some system := (← read).claim.system | judge (← completed row)
  let mut (row, past) := (row, [])
  for _ in [0:1 + (← drawing 0 (roll (2 * (← read).options.size)))] do
    let options ← events system row past.isEmpty
    if options.isEmpty || (← get).failure.isSome then break
    let event ← drawing 0 do pick (← pick options)
    (row, past) := (event.row, event :: past)
    judge (← completed row) past

/-- Try a few changes of a row that passed. Later rows, which have often come further, are preferred. -/
def mutation (spread : Nat) : ProbeM Unit := do
  let { claim, options, .. } ← read
  let passed := (← get).passed
  if passed.isEmpty then return
  let (old, row) ← drawing spread do
    let old := passed[max (← roll passed.size) (← roll passed.size)]!
    return (old, ← (List.range (1 + (← roll 2))).foldlM (fun row _ => mutate claim.shapes row) old)
  if row != old && (Val.con 0 row).fit (options.size * options.size * 3) > 0 then consider row

private partial def fill (f : Nat → Nat → Draw (Option Val)) : Val → Draw Val
  | v@(.hole id shape) => (·.getD v) <$> f id shape
  | .con tag fields => .con tag <$> fields.mapM (fill f)
  | v => pure v

private partial def plug (id : Nat) (new : Val) : Val → Val
  | v@(.hole other _) => if other == id then new else v
  | .con tag fields => .con tag (fields.map (plug id new))
  | v => v

private def newHole (shape : Nat) : ProbeM Val := do
  if (← read).all[shape]!.form matches .erased then return .erased
  modifyGet fun s => (.hole s.holes shape, { s with holes := s.holes + 1 })

/-- What a hole may become, each with its cost. -/
private def choices (shape : Nat) : ProbeM (Array (Nat × Val)) := do
  let { all, options, hints, .. } ← read
  let .data constructors := all[shape]!.form
    | let small := (smallest all (options.domain / 2) shape).mapIdx fun i v => ((i + 1).log2, v)
      let special := hints.filter fun hint => match all[shape]!.form, hint with
        | .nat bound, .num n => bound.all (n < ·)
        | .int, .num _ => true
        | _, _ => false
      return small ++ (special.filter fun v => !small.any (·.2 == v)).map (2, ·)
  (Array.range constructors.size).filterMapM fun tag => do
    let fields := constructors[tag]!
    if fields.any (all[·]!.least.isNone) then return none
    let cost := if fields.isEmpty || !all[shape]!.inside.contains shape then 0 else 1
    return some (cost, .con tag (← fields.mapM newHole))

private def enqueue (cost : Nat) (row : Row) : ProbeM Unit := modify fun s =>
  { s with frontier := (s.frontier ++ Array.replicate (cost + 1 - s.frontier.size) []).modify cost (row :: ·) }

/-- Judge the next state in the order of their shortest runs, and note those that follow it. -/
private def explore (system : System) : ProbeM Bool := do
  let { claim, all, options, .. } ← read
  let follow (row : Row) (past : List Event) : ProbeM Unit := do
    for event in (← events system row past.isEmpty).flatten do
      unless (← get).seen.contains event.row do
        modify fun s => { s with seen := s.seen.insert event.row, queue := s.queue.push (event.row, event :: past) }
  if (← get).queue.isEmpty then
    let least := claim.shapes.map (all[·]!.least.get!)
    let shapes := (system.parameters.map (claim.shapes[·]!)).toList
    let settings := (Array.range options.size).flatMap (tuplesCosting all options.size shapes)
    for values in settings.extract 0 options.size do
      follow ((system.parameters.toList.zip values).foldl (fun row (i, v) => row.set! i v) least) []
  let some (row, past) := (← get).queue[(← get).visited]? | return false
  modify fun s => { s with visited := s.visited + 1 }
  let isFree (i : Nat) := !(system.parameters ++ system.state).contains i
  let others ← drawing 3 (drawRow claim.shapes 2)
  for row in distinct #[row, row.mapIdx fun i v => if isFree i then others[i]! else v] do
    for whole in firstFew options.domain (← completions row) do
      unless (← get).failure.any (·.certain) do judge whole past
  follow row past
  return true

/-- Run the cheapest partial row. False if there is none left, so that every small case has been seen. -/
def narrow : ProbeM Bool := do
  let { claim, all, .. } ← read
  if let some system := claim.system then return ← explore system
  if (← get).frontier.isEmpty then enqueue 0 (← claim.shapes.mapM newHole)
  let some cost := (← get).frontier.findIdx? (!·.isEmpty) | return false
  let row := (← get).frontier[cost]!.head!
  modify fun s => { s with frontier := s.frontier.modify cost (·.tail) }
  let whole (f : Nat → Draw (Option Val)) := drawing 3 (row.mapM (fill fun _ => f))
  match ← run claim.check row with
  | .hole id shape => for (price, v) in (← choices shape).reverse do enqueue (cost + price) (row.map (plug id v))
  | .con 0 _ => judge (← whole (pure all[·]!.least))
  | .con 1 _ => keep (← whole fun shape => do draw shape (← roll 3))
  | .con .. => pure ()
  | _ => modify fun s => { s with silent := s.silent + 1 }
  return true

/-- Run `step` up to `count` times, until `enough` rows have passed or it gives false. -/
def repeatedly (count : Nat) (enough : Option Nat) (step : Nat → ProbeM Bool) : ProbeM Unit := do
  for n in [0:count] do
    let passed := (← get).passed.size
    if enough.any (· ≤ passed) || (← finished) || !(← step n) then break

/-- A smaller counterexample, as certain as the given one. -/
def shrink (found : Counterexample) : ProbeM Counterexample := do
  let { claim, all, machine, options, .. } ← read
  if claim.system.isSome then
    modify ({ · with failure := none })
    repeatedly options.shrinks none fun _ => do
      pure ((← get).queue[(← get).visited]?.all (·.2.length < found.run.length)) <&&> narrow
    return ((← get).failure.filter fun other => other.certain && other.run.length < found.run.length).getD found
  let size (row : Row) := (Val.con 0 row).size
  let mut best := found.row
  let mut runs := options.shrinks
  let mut progress := true
  while progress do
    progress := false
    let each := (Array.range best.size).flatMap fun i => (shrinks all claim.shapes[i]! best[i]!).map (best.set! i)
    for row in each ++ together all claim.shapes best do
      if runs == 0 then break
      runs := runs - 1
      let row ← completed row
      if size row < size best && (← run claim.check row).isFalse && !(found.certain && (← machine.doubt.get)) then
        (best, progress) := (row, true)
        break
  return { found with row := best }
where
  /-- Rows in which all copies of a part shrink at once, for failures that need them to stay equal. -/
  together (all : Array Shape) (shapes : Array Nat) (row : Row) : Array Row :=
    let parts := (Array.range row.size).foldl (fun found i => partsOf all shapes[i]! row[i]! #[i] found) #[]
    parts.flatMap fun (id, v, path) =>
      let copies := (parts.filter fun (other, w, _) => other == id && w == v).map (·.2.2)
      if copies.size < 2 || copies[0]! != path then #[] else
      (shrinks all id v).map fun new => (copies.foldl (·.replace · new) (Val.con 0 row)).fields

end Probe
end Emot.Testing
