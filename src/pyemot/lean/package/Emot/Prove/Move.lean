import Emot.Prove.View
/- What a move is. A move is source text, so a path of moves is already a proof. -/
namespace Emot
open Lean Meta

structure MoveLimits where
  /-- The dearest path that is followed, and the dearest that is followed before other strategies have their turn. -/
  fuel := 4
  earlyFuel := 1
  /-- For that early search as a whole. -/
  earlyHeartbeats := 30000
  /-- The least for the cases of a claim. It has passed its tests, and so deserves more than other paths. -/
  claimFuel := 1
  /-- For one move, and for one that only rewrites. -/
  heartbeats := 9000
  lightHeartbeats := 4000
  /-- On the cheapest paths, a move that must close its goal first gets one part in so many of that. -/
  haste := 4
  /-- What it costs to pass over a preferred move. -/
  detour := 2
  /-- How many inductions may enclose a goal. -/
  inductions := 2
  /-- Terms that are tried as a witness or an instance, and as each of two. -/
  terms := 7
  pairedTerms := 4
  /-- Numerals that are tried as a witness in a goal with no variables. -/
  numerals := 4
  /-- Instances that are stated at once: of hypotheses, and of lemmas. -/
  instances := 30
  hints := 12
  /-- Variables at which a hypothesis is stated, one at a time. -/
  specialisations := 3
  /-- Familiar terms that are described, one at a time. -/
  descriptions := 2
  /-- The longest term that a proof quotes, where a pattern would do. -/
  quotedLength := 60
  /-- Recursive calls whose recursion is followed, one at a time. -/
  calls := 2
  /-- Guesses at a function's closed form: those that are joined with an accumulator, and all. -/
  joinedForms := 8
  forms := 60
  /-- Inputs on which a guess is tested. -/
  samples := 80
  deriving TypeName

def moveLimits : SearchM MoveLimits := limitsOf MoveLimits

structure Move where
  text : String
  /-- Loses nothing, so no other move is worth trying if this one leads nowhere. -/
  commits : Bool := false
  /-- Leaves a goal that automation would see as the same one. -/
  quiet : Bool := false
  /-- Only rewrites, so it ends soon or never. -/
  light : Bool := false
  /-- May turn a true goal into a false one. -/
  guesses : Bool := false
  /-- A `have` to prove before `text` runs, and how its proof begins. -/
  claim : Option (String × String) := none
  /-- Lines before `text` that may turn out not to be needed. -/
  aids : Array String := #[]
  /-- Counts only if no goal is left. -/
  closes : Bool := false
  deriving Inhabited

def Move.of (text : String) : Move := { text }

def closers (texts : Array String) : Array Move := texts.map ({ text := ·, closes := true })

abbrev Moves := View → SearchM (Array Move)

/-- Where on a path a rule is tried. -/
inductive Place | anywhere | inInduction | outsideInduction
  /-- Also inside other inductions, up to the limit. -/
  | nested
  deriving BEq

/-- A source of moves. -/
structure Rule where
  /-- As reports and the memory know it. -/
  name : String
  /-- The search deepens on the sum of the costs along a path. -/
  cost : Nat
  /-- The highest is tried first. -/
  priority : Nat
  /-- Whether the rule is automation, which need not see a goal again after a quiet move. -/
  automatic : Bool := false
  /-- Whether passing it over, where it applies, has a cost. -/
  preferred : Bool := false
  /-- How often it may be used on one path. -/
  limit : Nat := 3
  /-- Whether it starts an induction. A claim counts as one inside its own proof. -/
  inducts : Bool := false
  place : Place := if inducts then .outsideInduction else .anywhere
  moves : Moves

initialize moveRules : Registry ← Registry.new `emot_move "a source of moves for proof search" ``Rule

/-- The `i` of `xs[i]`, `xs[i]!` or `xs[i]?`. -/
def positionRead? (e : Expr) : Option Expr :=
  match_expr e with
  | getElem! _ _ _ _ _ _ _ i => some i
  | getElem? _ _ _ _ _ _ i => some i
  | getElem _ _ _ _ _ _ i _ => some i
  | _ => none

/-- `simp only` with just the rules that fire, at just the places where they do. -/
def rewriting (view : View) (rules : Simp.Context) : SearchM (Option String) := do
  let mut used := #[]
  let mut places := #[]
  for (place, statement) in view.hypotheses.push ("⊢", view.target) do
    let some (result, statistics) ← attempt (simp statement rules #[← Simp.getSimprocs]) | continue
    if result.expr == statement then continue
    if ← view.dependsOn place then continue
    places := places.push place
    for origin in statistics.usedTheorems.toArray do
      if let .decl name .. := origin then
        if name != ``eq_self && !(← Simp.isSimproc name) then used := used.push (← written name)
  if places.isEmpty then return none
  let listed := Format.fill (Format.joinSep (distinct used).toList ("," ++ .line))
  return (f!"simp only [{Format.nest 2 listed}]{location places}").pretty (← read).config.width

/-- The lemma's data variables where `pattern`, a part of its statement, is `term`. They are found by unification. -/
def matchLemma (name : Name) (pattern : Array Expr → Expr → MetaM (Array Expr)) (terms : Array Expr) :
    MetaM (Array (Array Expr)) := withNewMCtxDepth do
  let (xs, _, conclusion) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
  let data ← xs.filterM fun x => return !(← isProof x)
  (← pattern xs conclusion).flatMapM fun part => do
    (terms.filter fun t => t.getAppFn.constName? == part.getAppFn.constName? && t.getAppNumArgs == part.getAppNumArgs)
      |>.filterMapM fun term => withoutModifyingMCtx do
        unless (← attempt (withReducibleAndInstances (isDefEq part term))) == some true do return none
        some <$> data.mapM instantiateMVars

end Emot
