module
public meta import Emot.Prove.Rules.Automation
public meta import Emot.Prove.Rules.Schemes
public meta import Emot.Prove.Rules.Unfolding
/- The ways to begin: the one line that a person would try first, or one of the stages. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Splits into the cases of each function of the target that is a `match` on its arguments, and does not recur. -/
def firstCases (view : View) : SearchM (Array Tac) := do
  let calls ← (subterms view.target).filterM fun call => do
    let some name := call.getAppFn.constName? | return false
    unless (← isOwn name) && !view.recursive.contains name && call.getAppArgs.all (·.isFVar) do return false
    lambdaTelescope (← getConstInfo name).value! fun xs body => pure (xs.size == call.getAppNumArgs) <&&> isMatcherApp body
  (firstFew (← limits).couple calls).mapM fun call => do `(tactic| fun_cases $(← quotedCall call))

def View.isInductive (view : View) : ProveM Bool := do
  let env ← getEnv
  return !view.recursive.isEmpty || (← scene).predicates.any (!isClass env ·)

/-- Whether the project's theorems say so much of the goal's functions that their definitions are the second choice. -/
def View.isWellKnown (view : View) : SearchM Bool := return view.theorems.size > (← limits).few

/-- Whether the goal's recursion all goes by cases on constructors, as opposed to counting up to a bound. -/
def View.isAlgebraic (view : View) : ProveM Bool :=
  view.isInductive <&&> view.recursive.allM fun name => return !(← recursionOf name).endless

/--
`simp`, `omega` or `grind` with the goal's definitions and the project's theorems, perhaps after an induction.
Definitions that theorems speak of stay folded at first.
-/
@[emot_rule] def oneLine : Rule where
  name := "one-line"
  stages := [.stated]
  priority := 60
  moves view := do
    let unfolded := conjoin (#[view.all] ++ (← view.recursive.mapM (unfolding ·)))
    let definitions := distinct #[← unfoldable unfolded (← view.described), ← unfoldable unfolded]
    let forSimp ← definitions.mapM fun names => return names ++ (← view.patternDefinitions) ++ view.theorems
    -- `grind` unfolds what is reducible by itself, and refuses to be told.
    let grinds ← definitions.mapM fun names => do
      grindWith ((← names.filterM (not <$> isReducible ·)) ++ view.recursive ++ view.theorems ++ (← ownPredicates unfolded))
    let evaluating ← if view.all.hasFVar then pure #[] else pure #[← `(tactic| decide)]
    let light := #[← `(tactic| rfl)] ++ evaluating ++ #[← `(tactic| omega)] ++ (← forSimp.mapM (simpWith ·))
    let inductions ← ((← firstCases view) ++ (← followingSchemes view view.all)).mapM (chained #[·, grinds[0]!])
    let (facts, later) := (← view.invariants, if ← view.isInductive then 1 else 0)
    let line (cost : Nat) (heartbeats : Options → Nat) (tactic : Tac) : Move :=
      { tactics := facts.push tactic, cost, closes := true, unhurried := true, heartbeats }
    return light.map (line 0 (·.glance / 2)) ++ grinds.map (line later (·.glance)) ++
      (← forSimp.mapM (simpAllWith ·)).map (line later (·.glance / 2)) ++ inductions.map (line (4 * later) (·.glance * 2))

/-- Prove a structure of laws, such as a lawful instance, field by field. -/
@[emot_rule] def byFields : Rule where
  name := "laws"
  stages := [.stated]
  cost := 1
  priority := 57
  moves view := do
    let env ← getEnv
    unless view.target.getAppFn.constName?.any (fun name => isStructure env name && name != ``And && name != ``Iff) do return #[]
    return #[.of (← `(tactic| constructor <;> intros))]

/-- Follow the cases of a function whose result another takes apart, as a decoder does an encoder's. -/
@[emot_rule] def byCases : Rule where
  name := "by-cases"
  stages := [.stated]
  cost := 2
  priority := 56
  limit := 1
  allowed := (·.rules.isEmpty)
  moves view := do
    if ← view.isInductive then return #[]
    return (firstFew 1 (← firstCases view)).map ({ tactics := #[·], patience := some (← limits).patience })

/-- Reason with the equations of the goal's functions and the rules of its predicates, by induction if need be. -/
@[emot_rule] def byEquations : Rule where
  name := "equations"
  stages := [.stated]
  priority := 50
  moves view := do
    let (algebraic, inductive_) := (← view.isAlgebraic, ← view.isInductive)
    let known ← view.isWellKnown
    let wraps := !(← view.wrappers).isEmpty
    let cost := if !inductive_ then (if wraps && !known then 3 else 7) else if known then 4 else if algebraic then 0 else 2
    return #[({ cost, patience := some ((← limits).patience * if cost == 0 then 2 else 1) } : Move).into .claim]

/-- Follow the goal's shape. -/
@[emot_rule] def byShape : Rule where
  name := "shape"
  stages := [.stated]
  priority := 40
  moves view := do
    let (algebraic, inductive_) := (← view.isAlgebraic, ← view.isInductive)
    let known ← view.isWellKnown
    let cost := if algebraic then 8 else if inductive_ || known then 3 else 0
    return #[({ cost, patience := some (2 * (← limits).patience) } : Move).into .shaped]

end Emot.Prove
