import Emot.Prove.Move
import Emot.Test.Tester
/-
The move search: cheapest first, by iterative deepening on the cost of a path. Goals that recur
share one node, and no move runs twice on a node.
-/
namespace Emot.Deepening
open Lean Meta Elab

/-- How a goal was reached, as far as that limits what may be tried on it. -/
structure Path where
  /-- What the rules from here on may cost. -/
  fuel : Nat
  rules : List String := []
  inductions := 0
  /-- Whether automation has just seen the same goal. -/
  quiet := false

def Path.allows (path : Path) (limits : MoveLimits) (rule : Rule) : Bool :=
  (if rule.automatic then !path.quiet else path.rules.count rule.name < rule.limit) &&
    match rule.place with
    | .anywhere => true
    | .inInduction => path.inductions > 0
    | .outsideInduction => path.inductions == 0
    | .nested => path.inductions < limits.inductions

/-- Whether `path` allows nothing that `other` does not, so that a goal which failed there fails here. -/
def Path.within (path other : Path) : Bool :=
  path.fuel ≤ other.fuel && (path.quiet || !other.quiet) && path.inductions == other.inductions &&
    other.rules.all fun rule => other.rules.count rule ≤ path.rules.count rule

structure Tables where
  rules : Array Rule
  theorems : Array Name
  tester : Testing.Tester
  /-- Whether closing moves get only a part of their heartbeats. Most that succeed do so soon. -/
  hasty := true
  views : Std.HashMap UInt64 View := {}
  moves : Std.HashMap (UInt64 × String) (Array Move) := {}
  results : Std.HashMap (UInt64 × String) (List MVarId) := {}
  /-- The paths on which a goal has failed, or is being tried. -/
  failures : Std.HashMap UInt64 (List Path) := {}
  refuted : Std.HashMap UInt64 Bool := {}

abbrev ProveM := StateRefT Tables SearchM

def runOnce (goal : MVarId) (move : Move) : ProveM (Option (List MVarId)) := do
  let text := lines (move.aids.push move.text)
  let key := (← fingerprint goal, text)
  if let some known := (← get).results[key]? then return some known
  let limits ← moveLimits
  let full := if move.light then limits.lightHeartbeats else limits.heartbeats
  let heartbeats := if move.closes && (← get).hasty then full / limits.haste else full
  let some goals ← runNew goal text heartbeats move.closes | return none
  modify fun t => { t with results := t.results.insert key goals }
  return some goals

/-- Whether a test shows that the goal is false. -/
def isRefuted (goal : MVarId) : ProveM Bool := do
  let key ← fingerprint goal
  if let some known := (← get).refuted[key]? then return known
  let refuted := match ← attempt ((← get).tester.testGoal goal) with
    | some (.fails found) => found.certain
    | _ => false
  modify fun t => { t with refuted := t.refuted.insert key refuted }
  return refuted

/-- The rule's moves for the goal with that fingerprint. -/
def movesOf (key : UInt64) (goal : MVarId) (rule : Rule) : ProveM (Array Move) := do
  if let some known := (← get).moves[(key, rule.name)]? then return known
  let view ← (← get).views[key]?.getDM do View.of goal (← get).theorems
  modify fun t => { t with views := t.views.insert key view }
  let moves ← (view.goal.withContext (tryCatchRuntimeEx (rule.moves view) fun _ => pure #[]) : SearchM _)
  modify fun t => { t with moves := t.moves.insert (key, rule.name) moves }
  return moves

/-- The goal with names for its hidden variables, so that moves can mention them. -/
def exposed (goal : MVarId) : ProveM MVarId := do
  unless (← goal.getDecl).lctx.any fun d => d.userName.hasMacroScopes && !d.isImplementationDetail do return goal
  let some [named] ← runOnce goal (.of "expose_names") | return goal
  return named

/-- Those of the aids that `text` needs to close the goal, found by dropping ever smaller runs of them. -/
def neededAids (goal : MVarId) (aids : Array String) (text : String) : SearchM (Array String) := do
  let mut kept := aids
  let mut width := aids.size
  while width > 1 do
    width := (width + 1) / 2
    let mut start := 0
    while start < kept.size && kept.size > 1 do
      let fewer := firstFew start kept ++ kept.extract (start + width) kept.size
      if ← closes goal (lines (fewer.push text)) (some (← moveLimits).lightHeartbeats) then kept := fewer
      else start := start + width
  return kept

mutual
/-- Proofs of all the goals, or none. -/
partial def proveAll (goals : List MVarId) (path : Path) : ProveM (Option (Array Proof)) :=
  OptionT.run <| goals.toArray.mapM fun goal => OptionT.mk (proveNamed goal path)

/-- Give hidden variables names first, and keep that step only if the proof needs it. -/
partial def proveNamed (goal : MVarId) (path : Path) : ProveM (Option Proof) := do
  let named ← exposed goal
  let some proof ← prove named path | return none
  if named == goal then return some proof
  let before := (← goal.getDecl).lctx
  let names := (← named.getDecl).lctx.foldl (init := #["expose_names"]) fun names d =>
    if before.usesUserName d.userName then names else names.push (toString d.userName)
  return some (if (words proof.text).any names.contains then .after "expose_names" #[proof] else proof)

/-- Prove a move's claim by the induction that `start` begins. The goal that is left has it as a hypothesis. -/
partial def proveClaim (goal : MVarId) (claim start : String) (path : Path) : ProveM (Option (Proof × MVarId)) := do
  let stated := s!"have {indented (indented claim)} :="
  let some [main, side] ← runOnce goal (.of s!"{stated} ?_") | return none
  let some cases ← runOnce side (.of start) | return none
  let fuel := max path.fuel (← moveLimits).claimFuel
  let inside := { path with fuel, inductions := path.inductions + 1, quiet := false }
  let some proofs ← proveAll cases inside | return none
  let proof := Proof.after start proofs
  return some ({ proof with text := s!"{stated} by\n  {indented proof.text}" }, main)

/-- Play one move. The flag says that no other move is worth trying. -/
partial def play (goal : MVarId) (rule : Rule) (move : Move) (path : Path) : ProveM (Option Proof × Bool) := do
  let inductions := path.inductions + if rule.inducts && move.claim.isNone then 1 else 0
  let path := { path with rules := rule.name :: path.rules, quiet := move.quiet, inductions }
  let claimed : Option (Proof × MVarId) ← match move.claim with
    | some (claim, start) => proveClaim goal claim start path
    | none => pure (some ({ text := "" }, goal))
  let some (before, goal) := claimed | return (none, false)
  let some goals ← runOnce goal move | return (none, false)
  if let ([only], none) := (goals, move.claim) then
    if (← fingerprint only) == (← fingerprint goal) then return (none, false)
  if ← pure move.guesses <&&> goals.anyM isRefuted then return (none, false)
  let some proofs ← proveAll goals path | return (none, move.commits)
  let after := Proof.after (lines ((← neededAids goal move.aids move.text).push move.text)) proofs
  let rules := #[rule.name] ++ before.rules ++ after.rules
  return (some { text := lines #[before.text, after.text], rules }, true)

/-- A proof along which the costs of the rules add up to at most the path's fuel. -/
partial def prove (goal : MVarId) (path : Path) : ProveM (Option Proof) := goal.withContext do
  let (key, limits) := (← fingerprint goal, ← moveLimits)
  let (proved, place) := ((← read).proved, hash (key, (← get).theorems, (← read).config.avoid))
  if let some (text, rules) := (← proved.get)[place]? then return some { text, rules }
  let failures := (← get).failures.getD key []
  if failures.any path.within then return none
  modify fun t => { t with failures := t.failures.insert key (path :: failures.filter (!·.within path)) }
  if failures.isEmpty then debug m!"{path.rules}\n{goal}"
  let mut detour := 0
  for rule in (← get).rules do
    let cost := rule.cost + if rule.automatic then 0 else detour
    if cost > path.fuel || !path.allows limits rule then continue
    if ← outOfTime then break
    for move in ← movesOf key goal rule do
      let (proof, final) ← play goal rule move { path with fuel := path.fuel - cost }
      if let some proof := proof then proved.modify (·.insert place (proof.text, proof.rules))
      if final then return proof
      if rule.preferred then detour := limits.detour
  return none
end

/-- What is left of a goal after the moves that lose nothing, and after a split or an induction that settles a case. -/
partial def residue (goal : MVarId) (path : Path) : ProveM (List MVarId) := do
  if (← proveNamed goal { path with fuel := 0 }).isSome then return []
  let goal ← exposed goal
  let key ← fingerprint goal
  for rule in (← get).rules.filter (path.allows (← moveLimits)) do
    for move in (← get).moves.getD (key, rule.name) #[] do
      if move.guesses || move.claim.isSome then continue
      let some goals := (← get).results[(key, move.text)]? | continue
      unless move.commits || goals.length > 1 do continue
      let inductions := path.inductions + if rule.inducts then 1 else 0
      let left ← goals.mapM (residue · { path with rules := rule.name :: path.rules, inductions })
      if move.commits || left.any (·.isEmpty) then return left.flatten
  return [goal]

/-- Follow the cheapest paths in haste, and then all paths up to `fuel`. What is left is shown to the user. -/
def deepen (goal : MVarId) (fuel : Option Nat) : SearchM (Option Proof) := do
  let rules := ((← moveRules.values Rule).map (·.2)).insertionSort (·.priority > ·.priority)
  let tables : Tables := { rules, theorems := (← View.start goal).theorems, tester := ← Testing.Tester.new }
  let upTo (fuel : Nat) := (List.range (fuel + 1)).findSomeM? fun fuel => proveNamed goal { fuel }
  StateRefT'.run' (s := tables) do
    if let some proof ← upTo (← moveLimits).earlyFuel then return some proof
    modify ({ · with hasty := fuel.isNone, failures := {} })
    if let some proof ← fuel.bindM upTo then return some proof
    leaveOpen (← residue goal { fuel := 0 })
    return none

/-- Moves that follow the goal's shape, the cheapest path first. -/
@[emot_strategy] def full : Strategy where
  name := "moves"
  phase := .thorough
  weight := 2
  run goal := do deepen goal (some (← moveLimits).fuel)

def earlyPriority := 90

/-- The cheapest paths alone, where another prover would come before the move search. -/
@[emot_strategy] def early : Strategy where
  name := "cheap-moves"
  phase := .thorough
  priority := earlyPriority
  weight := 4
  applies goal := do
    (← strategies.values Strategy).anyM fun (_, other) =>
      pure (other.phase == .thorough && full.priority < other.priority && other.priority < earlyPriority) <&&>
        other.applies goal
  run goal := do withHeartbeats (← moveLimits).earlyHeartbeats (deepen goal none)

end Emot.Deepening
