module
public meta import Emot.Guess.Scene
public meta import Emot.Prove.Script
/- What a rule is: it looks at a goal, and offers moves or asks for lemmas. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab

/-- What has been done to a goal, which decides the rules that look at it. -/
inductive Stage where
  /-- It is as someone stated it. -/
  | stated
  /-- It is being taken apart by its connectives, and restated in the library's terms. -/
  | shaped
  /-- Its loops have been brought into the target. -/
  | looping
  /-- It is a claim about recursive functions, ready for an induction. -/
  | claim
  /-- It is a case of such a claim, and has yet to be rewritten with their equations. -/
  | case
  /-- It is what that rewriting has left. -/
  | stuck
  /-- Premises have been chosen for it. -/
  | informed
  /-- It follows the steps of another proof. -/
  | guided
  deriving BEq, Hashable, Inhabited

/-- How a goal was reached. -/
structure Path where
  stage := Stage.stated
  cost := 0
  /-- What the next rules may cost for nothing, and what a lemma costs beyond its own price. -/
  credit := 0
  toll := 0
  rules : List String := []
  inductions := 0
  /-- Whether `grind` has failed on this goal, or on one of which it is a case. -/
  ground := false
  /-- If there are any, the proof must begin with the first of these that runs. -/
  openings : Array (Array Tac) := #[]
  /-- The goal before it was last rewritten, and how many lemmas were known then. -/
  origin : Option MVarId := none
  known := 0
  /-- Folded definitions that may now be unfolded. -/
  opened : Array Name := #[]
  /-- The statements whose proofs are under way. -/
  pending : Array Expr := #[]
  /-- Whether a fold is a loop. In what is left of a loop's proof, it belongs to the spec. -/
  folds := true
  /-- The steps of another proof that have not been passed yet. -/
  guide : Array Tac := #[]
  /-- What may help a closing tactic. -/
  aids : Array (Tac → MetaM (Array Tac)) := #[]
  deriving Inhabited

/-- A lemma that rules may use. -/
structure Known where
  name : Name
  /-- Whether `simp` may use it, and whether `grind` finds a pattern in it. -/
  rewrites : Bool
  triggers : Bool
  /-- `none` for a theorem that was in scope. -/
  source : Option Lemma := none

structure State where
  lemmas : Array Known := #[]
  /-- Those that were not found for one case, and so may serve anywhere. -/
  theorems : Array Name := #[]
  /-- The places in `lemmas` of proved statements. -/
  proved : Std.HashMap Expr Nat := {}
  /-- By goal and tactics. -/
  outcomes : Std.HashMap (UInt64 × UInt64) Outcome := {}
  /-- Whether tests have borne out a goal or a statement, by its hash. -/
  tested : Std.HashMap UInt64 Bool := {}
  /-- The project's definitions that each of them rests on, itself included. -/
  reaches : NameMap (Array Name) := {}
  /-- What `simp` needs to see through the goal's notation, once that is known. -/
  restating : Option (Array Name) := none
  /-- The premises of goals, by their topics. -/
  premises : Std.HashMap UInt64 (Array Name) := {}
  /-- Lean's `simp` set with further rules. -/
  simpSets : Std.HashMap (Array Name) SimpTheorems := {}

abbrev ProveM := StateRefT State Guess.GuessM

/-- What comes of tactics on a goal. They are not run twice. -/
def outcomeOf (goal : MVarId) (key : UInt64) (tactics : Array Tac) (heartbeats : Nat) : ProveM Outcome := do
  let place := (key, hash tactics)
  match (← get).outcomes[place]? with
  | some (.exhausted spent) => if heartbeats ≤ spent then return .exhausted spent
  | some known => return known
  | none => pure ()
  let outcome ← execute goal key tactics heartbeats
  modify fun s => { s with outcomes := s.outcomes.insert place outcome }
  return outcome

def remembered (key : UInt64) (test : ProveM Bool) : ProveM Bool := do
  if let some known := (← get).tested[key]? then return known
  let result ← test
  modify fun s => { s with tested := s.tested.insert key result }
  return result

/-- The project's definitions that `e` rests on, each after those that it calls. -/
def reachedFrom (e : Expr) : ProveM (Array Name) := distinct <$> e.getUsedConstants.flatMapM fun name => do
  if let some known := (← get).reaches.find? name then return known
  let found ← ownDefinitions (mkConst name)
  modify fun s => { s with reaches := s.reaches.insert name found }
  return found

/-- A goal as the rules see it. -/
structure View where
  goal : MVarId
  key : UInt64
  path : Path
  target : Expr
  variables : Array Expr
  hypotheses : Array (Ident × Expr)
  /-- The target and every hypothesis in one term, to look through. -/
  all : Expr
  /-- The subterms of `all`. -/
  parts : Array Expr
  /-- The project's recursive definitions that `all` rests on, each after those that it calls. -/
  recursive : Array Name
  /-- The project's theorems that may help. -/
  theorems : Array Name
  deriving Inhabited

def View.of (goal : MVarId) (key : UInt64) (path : Path) : ProveM View := goal.withContext do
  let target ← Guess.targetOf goal
  let mut (variables, hypotheses) := (#[], #[])
  for d in ← getLCtx do
    if d.isImplementationDetail then continue
    if ← isProp d.type then hypotheses := hypotheses.push (mkIdent d.userName, ← Guess.statementOf d.toExpr)
    else variables := variables.push d.toExpr
  let all := conjoin (#[target] ++ hypotheses.map (·.2))
  let recursive ← (← reachedFrom all).filterM (isRecursiveDefinition ·)
  return { goal, key, path, target, variables, hypotheses, all, parts := subterms all, recursive, theorems := (← get).theorems }

/-- Run tactics ahead of the search, which will not run them again. -/
def View.try (view : View) (tactics : Array Tac) : ProveM (Option Step) := do
  return (← outcomeOf view.goal view.key tactics (← limits).light).step?

/-- The hypotheses that no term of the goal holds, and which therefore can be rewritten, and then the target. -/
def View.places (view : View) : MetaM (Array (Place × Expr)) := do
  let context ← getLCtx
  let free := view.hypotheses.filter fun (name, _) => !(context.findFromUserName? name.getId).any (has view.all ·.toExpr)
  return (free.map fun (name, statement) => (some name, statement)).push (none, view.target)

def View.ofType (view : View) (type : Expr) : MetaM (Array Expr) :=
  view.variables.filterM fun x => return (← typeOf x) == type

def View.has (view : View) (name : Name) : Bool := view.all.getUsedConstants.contains name

structure Move where
  /-- With none, the goal only goes on to another stage. -/
  tactics : Array Tac := #[]
  /-- Beyond that of its rule. -/
  cost := 0
  /-- Counts only if no goal is left. -/
  closes := false
  /-- Loses nothing, so no later move or rule is worth trying. With a claim, that holds once the claim is proved. -/
  commits := false
  /-- May turn a true goal into a false one, so the goals that it leaves are tested. -/
  guesses := false
  /-- Leaves a goal that `grind` would see as the same one. -/
  quiet := false
  /-- Is made on the path's origin. -/
  back := false
  /-- Whether it gets all its heartbeats at once. -/
  unhurried := !closes
  heartbeats : Options → Nat := (·.heavy)
  /-- Each time that the work below it doubles beyond so many heartbeats, it costs as much more as an ordinary choice. -/
  patience : Option Nat := none
  /-- The step, where the rule has taken it by other means than running the tactics. -/
  taken : Option Step := none
  /-- The path of the goal with that number. -/
  path : Nat → Path → Path := fun _ => id
  deriving Inhabited

def Move.of (tactic : Tac) : Move := { tactics := #[tactic] }

/-- A move that only rewrites, and so ends soon or never. -/
def Move.light (tactics : Array Tac) (commits := false) : Move := { tactics, commits, heartbeats := (·.light) }

def Move.closing (tactics : Array Tac) : Move := { tactics, closes := true }

def closers (tactics : Array Tac) : Array Move := tactics.map (.closing #[·])

def Move.into (move : Move) (stage : Stage) : Move := { move with path := fun i path => { move.path i path with stage } }

/-- A lemma that a rule would like to have. It is proved for good, and stands above the theorem. -/
structure Wish where
  cost : Nat
  /-- Over the scene's parameters. It is worked out only when the search comes to it. -/
  statement : ProveM (Option Expr)
  /-- The moves that it makes possible, given its name. -/
  moves : Name → ProveM (Array Move)
  /-- Whether they come back to all else that could be tried on the goal. -/
  restarts := false

structure Rule where
  /-- As records know it. -/
  name : String
  stages : List Stage := [.shaped]
  /-- The search goes on where the sum of the costs along a path is least. -/
  cost := 0
  /-- Among equals, the highest is tried first. -/
  priority : Nat
  /-- Whether it only hands the goal to Lean's automation, which is of no use where `grind` has just failed. -/
  automatic := false
  /-- Whether passing it over, where it offers a move, has a cost. -/
  preferred := false
  /-- How often it may be used on one path. -/
  limit := 3
  /-- A shaped goal is met on many paths, and its moves are kept. So for those, only this may look at the path. -/
  allowed : Path → Bool := fun _ => true
  moves : View → ProveM (Array Move) := fun _ => pure #[]
  wishes : View → ProveM (Array Wish) := fun _ => pure #[]
  deriving Inhabited

def inInduction (path : Path) : Bool := path.inductions > 0
def outsideInduction (path : Path) : Bool := path.inductions == 0

def Move.inducting (move : Move) : Move :=
  { move with path := fun i path => { move.path i path with inductions := path.inductions + 1 } }

initialize rules : Registry ← Registry.new `emot_rule "a rule of proof search" ``Rule

end Emot.Prove
