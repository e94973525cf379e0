import Emot.Proof.Facts
import Emot.Proof.Invariants
/-
The move search: cheapest-first search over goals, by iterative deepening on the cost of a
path. Goals that recur share one node, and no move runs twice on a node.
-/
namespace Emot
open Lean Meta Elab

structure Rule where
  name : String
  cost : Nat
  moves : Moves
  /-- Whether the rule is automation, which need not see a goal again after a quiet move. -/
  automatic : Bool := false
  /-- Whether passing it over, where it applies, costs 2. -/
  preferred : Bool := false
  /-- How often it may be used on one path. -/
  limit : Nat := 3
  /-- Whether it starts an induction. A path has at most two, and a guessed lemma counts as one inside its proof. -/
  inducts : Bool := false

def rules : Array Rule := #[
  { name := "unfold", cost := 0, moves := unfoldOwn, limit := 6 },
  { name := "lets", cost := 0, moves := unfoldLets },
  { name := "hypothesis", cost := 0, moves := useHypothesis, preferred := true },
  { name := "simple", cost := 0, moves := simple, automatic := true },
  { name := "normalise", cost := 0, moves := normalise, limit := 8 },
  { name := "cases", cost := 0, moves := splitClaim, preferred := true },
  { name := "partition", cost := 0, moves := partition },
  { name := "describe", cost := 0, moves := describe opaqueTerms 1, preferred := true },
  { name := "entry", cost := 0, moves := readEntry, preferred := true },
  { name := "inhabit", cost := 0, moves := inhabit, preferred := true },
  { name := "automation", cost := 0, moves := automation, automatic := true },
  { name := "range", cost := 1, moves := sliceByPosition, limit := 1 },
  { name := "introduce", cost := 0, moves := introduce, limit := 8 },
  { name := "destructure", cost := 0, moves := destructure, limit := 12 },
  { name := "isolate", cost := 0, moves := isolateLoop, limit := 2, preferred := true },
  { name := "use-lemmas", cost := 0, moves := useLemmas },
  { name := "counted", cost := 0, moves := loopByPosition, limit := 1, preferred := true },
  { name := "conjecture", cost := 0, moves := conjecture, limit := 8, inducts := true },
  { name := "invariant", cost := 0, moves := generalise, inducts := true },
  { name := "recursion", cost := 1, moves := followRecursion, inducts := true },
  { name := "unroll", cost := 1, moves := unroll, automatic := true },
  { name := "divide", cost := 0, moves := divide, limit := 6 },
  { name := "lemmas", cost := 1, moves := withLemmas },
  { name := "positions", cost := 1, moves := byPosition, limit := 2 },
  { name := "instantiate", cost := 1, moves := instantiate },
  { name := "split", cost := 1, moves := splitCases },
  { name := "simplify", cost := 1, moves := simplify, limit := 1 },
  { name := "tabulate", cost := 1, moves := describe familiarTerms 2 },
  { name := "witness", cost := 1, moves := witness },
  { name := "specialise", cost := 1, moves := specialise, limit := 2 },
  { name := "extras", cost := 1, moves := extras },
  { name := "disjunction", cost := 2, moves := disjunction },
  { name := "contradict", cost := 2, moves := contradict, limit := 1 },
  { name := "lists", cost := 2, moves := arraysAsLists, limit := 1 },
  { name := "extensionality", cost := 1, moves := extensionality, limit := 1 },
  { name := "induction", cost := 2, moves := structural, inducts := true }]

structure Tables where
  rules : Array Rule
  moves : Std.HashMap (UInt64 × String) (Array Move) := {}
  results : Std.HashMap (UInt64 × String) (Option (List MVarId)) := {}
  proofs : Std.HashMap UInt64 Proof := {}
  /-- The most fuel with which a goal has failed. -/
  failures : Std.HashMap UInt64 Nat := {}

abbrev ProveM := StateRefT Tables SearchM

/-- Equal for goals that read the same, names included. -/
def fingerprint (goal : MVarId) : MetaM UInt64 := goal.withContext do
  let context ← getLCtx
  let xs := context.getFVars
  let one (e : Expr) := return hash ((← instantiateMVars e).abstract xs)
  context.foldlM (init := ← one (← goal.getType)) fun sum d =>
    return mixHash sum (mixHash (hash d.userName.eraseMacroScopes) (← one d.type))

def runOnce (goal : MVarId) (text : String) : ProveM (Option (List MVarId)) := do
  let key := (← fingerprint goal, text)
  if let some known := (← get).results[key]? then return known
  let result ← runText goal text (some (if text.startsWith "simp" then 4000 else 9000))
  modify fun t => { t with results := t.results.insert key result }
  return result

/-- Those of the aids that `text` needs to close the goal, found by dropping ever smaller runs of them. -/
def neededAids (goal : MVarId) (aids : Array String) (text : String) : SearchM (Array String) := do
  let mut kept := aids
  let mut width := aids.size
  while width > 1 do
    width := (width + 1) / 2
    let mut start := 0
    while start < kept.size && kept.size > 1 do
      let fewer := firstFew start kept ++ kept.extract (start + width) kept.size
      if (← runText goal (lines (fewer.push text)) (some 6000)) matches some [] then kept := fewer else start := start + width
  return kept

mutual
/-- Proofs of all the goals, or none. -/
partial def proveAll (goals : List MVarId) (fuel : Nat) (path : List String) (quiet := false) : ProveM (Option (Array Proof)) :=
  OptionT.run <| goals.toArray.mapM fun goal => OptionT.mk (proveNamed goal fuel path quiet)

/-- Give hidden variables names first, and keep that step only if the proof needs it. -/
partial def proveNamed (goal : MVarId) (fuel : Nat) (path : List String) (quiet : Bool) : ProveM (Option Proof) := do
  let hidden := (← goal.getDecl).lctx.any fun d => d.userName.hasMacroScopes && !d.isImplementationDetail
  let some [named] ← if hidden then runOnce goal "expose_names" else pure none | prove goal fuel path quiet
  let some proof ← prove named fuel path quiet | return none
  let before := (← goal.getDecl).lctx
  let exposed := (← named.getDecl).lctx.foldl (init := #["expose_names"]) fun names d =>
    if before.usesUserName d.userName then names else names.push (toString d.userName)
  unless (words proof.text).any exposed.contains do return proof
  return some { proof with text := lines #["expose_names", proof.text] }

/-- Play one move. The flag says that no other move is worth trying. -/
partial def play (goal : MVarId) (rule : Rule) (move : Move) (fuel : Nat) (path : List String) : ProveM (Option Proof × Bool) := do
  let mut goal := goal
  let mut before : Proof := { text := "", rules := #[rule.name] }
  let mut path := rule.name :: path
  if let some (claim, start) := move.claim then
    let some [main, side] ← runOnce goal s!"have {indented (indented claim)} := ?_" | return (none, false)
    let some cases ← runOnce side start | return (none, false)
    let some proofs ← proveAll cases fuel ("inducting" :: path) | return (none, false)
    before := ⟨s!"have {indented (indented claim)} := by\n  {indented (sequence start proofs)}", #[], before.rules ++ proofs.flatMap (·.rules)⟩
    goal := main
  else if rule.inducts then path := "inducting" :: path
  let some goals ← runOnce goal (lines (move.aids.push move.text)) | return (none, false)
  if move.closes && !goals.isEmpty then return (none, false)
  if let ([only], none) := (goals, move.claim) then
    if (← fingerprint only) == (← fingerprint goal) then return (none, false)
  let some proofs ← proveAll goals fuel path move.quiet | return (none, move.commits)
  let step := lines ((← neededAids goal move.aids move.text).push move.text)
  return (some ⟨lines #[before.text, sequence step proofs], #[], before.rules ++ proofs.flatMap (·.rules)⟩, true)

/-- A proof along which the costs of the rules add up to at most `fuel`. -/
partial def prove (goal : MVarId) (fuel : Nat) (path : List String) (quiet : Bool) : ProveM (Option Proof) := goal.withContext do
  let key ← fingerprint goal
  if let some proof := (← get).proofs[key]? then return proof
  if (← get).failures[key]?.any (fuel ≤ ·) then return none
  modify fun t => { t with failures := t.failures.insert key fuel }
  let view ← View.of goal
  unless (← get).moves.contains (key, "unfold") do debug m!"{path}\n{goal}"
  let mut detour := 0
  for rule in (← get).rules do
    let cost := rule.cost + if rule.automatic then 0 else detour
    if ← outOfTime then break
    if cost > fuel || rule.automatic && quiet || path.count rule.name ≥ rule.limit && !rule.automatic then continue
    if rule.inducts && path.contains "inducting" && (rule.name != "invariant" || path.count "inducting" > 1) then continue
    let moves ← (← get).moves[(key, rule.name)]?.elim (tryCatchRuntimeEx (rule.moves view) fun _ => pure #[] : SearchM _) pure
    modify fun t => { t with moves := t.moves.insert (key, rule.name) moves }
    for move in moves do
      let (proof, final) ← play goal rule move (fuel - cost) path
      if let some proof := proof then modify fun t => { t with proofs := t.proofs.insert key proof }
      if final then return proof
      if rule.preferred then detour := 2
  return none
end

/-- Rules of cost 1 in the order asked for. The others keep their places. -/
def ordered (order : Array String) : Array Rule :=
  let movable (rule : Rule) := rule.cost == 1 && !rule.inducts && !["range", "unroll"].contains rule.name
  let rank (rule : Rule) := (order.findIdx? (· == rule.name)).getD order.size
  rules.filter (fun r => r.cost < 2 && !movable r) ++ (rules.filter movable).insertionSort (rank · < rank ·) ++ rules.filter (·.cost ≥ 2)

/-- Moves that follow the goal's shape, cheapest path first. -/
@[emot_strategy] def moveSearch : Strategy where
  name := "moves"
  phase := .thorough
  run goal := do
    StateRefT'.run' (s := { rules := ordered (← read).config.order : Tables }) do
      (List.range 5).findSomeM? fun fuel => proveNamed goal fuel [] false

/-- The moves that cost nothing. -/
@[emot_strategy] def freeMoves : Strategy where
  name := "free-moves"
  phase := .quick
  run goal := StateRefT'.run' (s := { rules : Tables }) (proveNamed goal 0 [] false)

end Emot
