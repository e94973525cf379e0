module
public meta import Emot.Prove.Lemmas
/-
The search. It grows one tree: a goal has choices, of which one must lead to a proof, and a move leaves goals, which are
proved from left to right. Each turn goes down to the cheapest choice in the whole tree, the earliest among equals, and
does one piece of work there.
-/
public meta section
namespace Emot.Prove
open Lean Meta

inductive Work (Node : Type) where
  | ask
  | play (move : Move) (hasty : Bool)
  | wish (wish : Wish)
  /-- Prove the goals that a move has left, of which `done` are proved and `next` is the next. -/
  | goals (move : Move) (step : Step) (path : Path) (done : Array Script) (next : Node)
  | lemma_ (wish : Wish) (statement : Expr) (proof : Node)

structure Choice (Node : Type) where
  rule : Rule
  /-- The least cost at which there is work to do below it. With `none`, it has failed. -/
  level : Option Nat
  work : Work Node
  spent := 0

structure Node where
  view : View
  choices : Array (Choice Node)
  deriving Inhabited

/-- What the branches of the tree share, by the fingerprints of goals. -/
structure Tables where
  rules : Array Rule
  scripts : Std.HashMap UInt64 Script := {}
  moves : Std.HashMap (UInt64 × String × Nat) (Array Move) := {}
  /-- The paths on which a shaped goal has been met. -/
  met : Std.HashMap UInt64 (List Path) := {}
  /-- How many cases have been proved of inductions on the goal, or on a stronger form of it. Each halves what their approach has spent. -/
  settled := 0
  /-- Heartbeats that no approach is charged: most of those for rewriting cases, which are as many as the definitions are large. -/
  excused := 0

abbrev TreeM := StateRefT Tables ProveM

def Path.allows (path : Path) (rule : Rule) : Bool :=
  rule.stages.contains path.stage && rule.allowed path &&
    if rule.automatic then !path.ground else path.rules.count rule.name < rule.limit

/-- Whether `path` allows nothing that `other` does not. -/
def Path.within (path other : Path) : Bool :=
  other.cost ≤ path.cost && path.credit ≤ other.credit && (path.ground || !other.ground) &&
    path.inductions == other.inductions

def Path.price (path : Path) (cost : Nat) : Nat := path.cost + (cost - path.credit)

def affordable (level : Nat) : SearchM (Option Nat) := return if level ≤ (← limits).dearest then some level else none

/-- The position and the level of the cheapest choice. -/
def Node.cheapest (node : Node) : Option (Nat × Nat) :=
  node.choices.zipIdx.foldl (init := none) fun best (choice, i) =>
    choice.level.elim best fun level => if best.all (level < ·.2) then some (i, level) else best

def opening : Rule :=
  { name := "", priority := 0, moves := fun view => return view.path.openings.map ({ tactics := ·, commits := true }) }

def Node.new (branch : Branch) (path : Path) : TreeM Node := do
  let mut path := path
  let limits ← limits
  if path.stage == .shaped && path.openings.isEmpty then
    let (earlier, here) := ((← get).met.getD branch.key [], path)
    modify fun t => { t with met := t.met.insert branch.key (here :: earlier) }
    path := { path with cost := path.cost + limits.repetition * (earlier.filter here.within).length }
  let fits (rule : Rule) := path.allows rule && (!path.rules.isEmpty || path.stage != .stated || limits.only.isEmpty ||
    limits.only.contains rule.name)
  let all := (← get).rules
  let rules := if path.openings.isEmpty then all.filter fits else #[opening]
  let choices ← rules.mapM fun rule => return { rule, level := ← affordable (path.price rule.cost), work := .ask }
  debug m!"{path.cost} {path.rules}\n{branch.goal}"
  return { view := ← View.of branch.goal branch.key path, choices }

def isRefuted (branch : Branch) : ProveM Bool := not <$> remembered branch.key do
  return !((← attempt ((← Guess.scene).tester.testGoal branch.goal)) matches some (.fails { certain := true, .. }))

/-- A rule's error costs only what it would have offered. So does work that never looks at the budget. -/
def offered {α} (rule : Rule) (x : ProveM (Array α)) : ProveM (Array α) := do
  let maxHeartbeats := 2 * (← limits).whole * heartbeatUnit
  tryCatchRuntimeEx (withTheReader Core.Context ({ · with maxHeartbeats }) (withCurrHeartbeats x)) fun error => do
    debug m!"{rule.name} failed: {error.toMessageData}"
    return #[]

def movesOf (rule : Rule) (view : View) : TreeM (Array Move) := do
  let key := (view.key, rule.name, view.theorems.size)
  let kept := view.path.stage == .shaped && view.path.openings.isEmpty
  if kept then if let some known := (← get).moves[key]? then return known
  let moves ← offered rule (rule.moves view)
  if kept then modify fun t => { t with moves := t.moves.insert key moves }
  return moves

def plays (rule : Rule) (level : Nat) (moves : Array Move) : SearchM (Array (Choice Node)) :=
  moves.mapM fun move => return { rule, level := ← affordable (level + move.cost), work := .play move !move.unhurried }

/-- What comes of one piece of work on a choice. -/
inductive Result where
  | proved (script : Script)
  /-- These take its place, and `later` is done to the choices after it. -/
  | choices (new : Array (Choice Node)) (later : Choice Node → Option (Choice Node) := some)
  /-- These take the place of all the goal's choices. -/
  | only (new : Array (Choice Node))
  deriving Inhabited

def Choice.below (choice : Choice Node) (node : Node) (patience : Option Nat) (work : Work Node) : Choice Node :=
  let penalty := patience.elim 0 fun patience => 10 * (1 + choice.spent / patience).log2
  { choice with level := node.cheapest.map (·.2 + penalty), work }

/-- Go on to the first goal of a step that has no proof yet. -/
partial def proceed (choice : Choice Node) (move : Move) (step : Step) (path : Path) (done : Array Script) : TreeM Result := do
  let some branch := step.branches[done.size]? | return .proved (.after step done)
  if let some known := (← get).scripts[branch.key]? then return ← proceed choice move step path (done.push known)
  let node ← Node.new branch (move.path done.size path)
  let commits := move.commits && (!step.claims || !done.isEmpty)
  return .choices #[choice.below node move.patience (.goals move step path done node)] (if commits then fun _ => none else some)

def play (view : View) (choice : Choice Node) (level : Nat) (move : Move) (hasty : Bool) : TreeM Result := do
  let (limits, path) := (← limits, view.path)
  let goal := if move.back then path.origin.getD view.goal else view.goal
  let key ← if move.back then fingerprint goal else pure view.key
  let heartbeats := move.heartbeats limits / if hasty then limits.haste else 1
  match ← move.taken.elim (outcomeOf goal key move.tactics heartbeats) (pure <| .done ·) with
  | .failed => return .choices #[]
  | .exhausted _ =>
    return .choices (if hasty then #[{ choice with level := some (level + limits.retry), work := .play move false }] else #[])
  | .done step =>
    let idle := !move.tactics.isEmpty && step.branches.any (·.key == key)
    if idle || move.closes && !step.branches.isEmpty then return .choices #[]
    if ← pure move.guesses <&&> step.branches.anyM (isRefuted ·) then return .choices #[]
    let ground := path.ground && path.stage != .shaped || move.quiet
    let path := { path with
      cost := level, credit := path.credit - choice.rule.cost, rules := choice.rule.name :: path.rules, ground, openings := #[] }
    proceed choice move { step with rules := [choice.rule.name] } path #[]

def granted (view : View) (choice : Choice Node) (wish : Wish) (name : Name) : TreeM Result := do
  let new ← plays choice.rule view.path.cost (← offered choice.rule (wish.moves name))
  return if wish.restarts then .only new else .choices new

mutual
partial def Choice.advance (view : View) (choice : Choice Node) (level : Nat) : TreeM Result := do
  let (rule, started, { settled, excused, .. }) := (choice.rule, ← IO.getNumHeartbeats, ← get)
  let charged : TreeM (Choice Node) := do
    let spent := (← heartbeatsSince started) - ((← get).excused - excused)
    return { choice with spent := (choice.spent + spent) >>> ((← get).settled - settled) }
  match choice.work with
  | .ask =>
    let (moves, detour) := (← movesOf rule view, (← limits).detour)
    let asked ← heartbeatsSince started
    if view.path.stage == .case then modify fun t => { t with excused := t.excused + asked * 3 / 4 }
    let wishes ← (← offered rule (rule.wishes view)).mapM fun wish =>
      return { rule, level := ← affordable (level + view.path.toll + wish.cost), work := .wish wish }
    let dearer (other : Choice Node) := if other.rule.automatic then other else
      { other with level := other.level.map (max · (view.path.price (other.rule.cost + detour))) }
    return .choices ((← plays rule level moves) ++ wishes) (if rule.preferred && !moves.isEmpty then some ∘ dearer else some)
  | .play move hasty => play view choice level move hasty
  | .wish wish =>
    let #[statement] ← offered rule (Option.toArray <$> wish.statement) | return .choices #[]
    if let some name ← provedAs? statement then return ← granted view choice wish name
    unless ← isWorthProving statement view.path do return .choices #[]
    debug m!"LEMMA at {level}: {statement}"
    let path := { stage := .claim, cost := level, pending := view.path.pending.push statement }
    let node ← Node.new (← goalFor statement) path
    return .choices #[choice.below node none (.lemma_ wish statement node)]
  | .lemma_ wish statement node =>
    if let some name ← provedAs? statement then return ← granted view choice wish name
    match ← node.advance with
    | .inr node => return .choices #[choice.below node none (.lemma_ wish statement node)]
    | .inl script =>
      debug m!"PROVED: {statement}"
      granted view choice wish (← (← provedAs? statement).getDM (register statement script))
  | .goals move step path done node =>
    match ← node.advance with
    | .inl script =>
      if step.tactics.any isInduction && path.pending.size ≤ 1 then modify fun t => { t with settled := t.settled + 1 }
      proceed (← charged) move step path (done.push script)
    | .inr node => return .choices #[(← charged).below node move.patience (.goals move step path done node)]

/-- One turn: a proof of the goal, or else the tree as it then is. -/
partial def Node.advance (node : Node) : TreeM (Script ⊕ Node) := node.view.goal.withContext do
  if let some known := (← get).scripts[node.view.key]? then return .inl known
  let some (i, level) := node.cheapest | return .inr node
  let some choice := node.choices[i]? | return .inr node
  match ← choice.advance node.view level with
  | .proved script =>
    modify fun t => { t with scripts := t.scripts.insert script.step.key script }
    return .inl script
  | .only choices => return .inr { node with choices }
  | .choices new later =>
    return .inr { node with choices := firstFew i node.choices ++ new ++ (node.choices.extract (i + 1)).filterMap later }
end

/-- Search until there is a proof, no choice up to the level `most`, or no time. -/
partial def Node.grow (node : Node) (most : Option Nat := none) : TreeM (Script ⊕ Node) := do
  if node.cheapest.all (fun (_, level) => most.any (· < level)) || (← outOfTime) then return .inr node
  match ← node.advance with
  | .inl script => return .inl script
  | .inr node => node.grow most

/-- What is left of a goal after the moves that lose nothing, and after a split or an induction that settles a case. -/
partial def Node.residue (node : Node) : TreeM (Array MVarId) := do
  let begun := node.choices.filterMap fun choice => match choice.work with
    | .goals move step path done next => if move.guesses || step.claims then none else some (move, step, path, done, next)
    | _ => none
  for (move, step, path, done, next) in begun do
    unless move.commits || move.tactics.isEmpty || !done.isEmpty do continue
    let later ← (step.branches.zipIdx.extract (done.size + 1)).flatMapM fun (branch, i) => do
      let path := move.path i path
      (← (← Node.new branch path).grow path.cost).elim (fun _ => pure #[]) residue
    let left := (← next.residue) ++ later
    unless move.tactics.isEmpty && left == #[node.view.goal] do return left
  return #[node.view.goal]

end Emot.Prove
