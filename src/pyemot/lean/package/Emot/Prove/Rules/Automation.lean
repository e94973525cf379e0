module
public meta import Emot.Guess.Candidates
public meta import Emot.Library.Roles
public meta import Emot.Prove.Rule
/- Rules that hand a goal to Lean's automation. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The lemma's data variables where `pattern`, a part of its statement, is one of the terms. They are found by unification. -/
def matchLemma (name : Name) (pattern : Array Expr → Expr → MetaM (Array Expr)) (terms : Array Expr) :
    MetaM (Array (Array Expr)) := withNewMCtxDepth do
  let (xs, _, conclusion) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
  let data ← xs.filterM fun x => return !(← isProof x)
  (← pattern xs conclusion).flatMapM fun part => do
    (terms.filter fun t => t.getAppFn.constName? == part.getAppFn.constName? && t.getAppNumArgs == part.getAppNumArgs)
      |>.filterMapM fun term => withoutModifyingMCtx do
        unless (← attempt (withReducibleAndInstances (isDefEq part term))) == some true do return none
        some <$> data.mapM instantiateMVars

/-- The positions at which the goal reads a sequence. -/
def View.positions (view : View) : Array Expr := distinct (view.parts.filterMap positionIn?)

/-- The recursive definitions that go by cases on constructors, so that rewriting with them ends. -/
def View.patternDefinitions (view : View) : MetaM (Array Name) :=
  view.recursive.filterM fun name => return (← getEqnsFor? name).any (·.size > 1)

/-- The lemmas for a step of an induction whose left sides occur in the goal. -/
def stepsFor (view : View) : MetaM (Array Name) := do
  (← stepLemmas.names).filterM fun name => do
    let found ← matchLemma name (fun _ conclusion => pure #[conclusion.appFn!.appArg!]) view.parts
    found.anyM (·.allM fun x => pure x.isFVar <||> pure x.hasMVar <||> return (← inferType x) != natType)

/-- `grind`, with the goal's definitions by cases, the project's theorems and the lemmas for a step. -/
def View.grind (view : View) : MetaM Tac := do
  grindWith ((← view.patternDefinitions) ++ view.theorems ++ (← ownPredicates view.all) ++ (← stepsFor view))

/-- The library's lemmas that are about one of the constants of `e`. -/
def topicalFor (e : Expr) : MetaM (Array Name) := do
  let used := e.getUsedConstants
  return distinct (((topicalLemmas.getState (← getEnv)).filter (used.contains ·.1)).map (·.2))

/-- Close the goal by `simp`, by `omega` or by evaluating it. -/
@[emot_rule] def simple : Rule where
  name := "simple"
  priority := 330
  automatic := true
  moves view := do
    let evaluating ← if view.all.hasFVar then pure #[] else pure #[← `(tactic| decide +kernel)]
    return #[{ Move.closing #[← `(tactic| simp)] with heartbeats := (·.light) }] ++ closers (#[← `(tactic| omega)] ++ evaluating)

@[emot_rule] def automation : Rule where
  name := "automation"
  priority := 260
  automatic := true
  moves view := return closers #[← view.grind]

/-- Unfold recursion a few times, which is enough where the arguments are known. -/
@[emot_rule] def unroll : Rule where
  name := "unroll"
  cost := 10
  priority := 160
  automatic := true
  moves view := do
    if view.recursive.size == (← view.patternDefinitions).size then return #[]
    return closers #[← grindWith (view.recursive ++ view.theorems)]

/-- Simplify the goal with its hypotheses. -/
@[emot_rule] def simplify : Rule where
  name := "simplify"
  cost := 10
  priority := 100
  limit := 1
  moves view := do
    let definitions ← view.patternDefinitions
    (distinct #[definitions ++ view.theorems, definitions]).flatMapM fun rules =>
      return #[.light #[← simpAllWith rules], .light #[← simpWith rules]]

/-- Try the tactics of Mathlib and Aesop, where the project has them. -/
@[emot_rule] def extras : Rule where
  name := "extras"
  cost := 10
  priority := 50
  moves _ := return (← #["ring", "nlinarith", "aesop"].filterMapM (parseBlock ·)).map .closing

/-- Set the smallest values of a number apart, so that a subtraction inside a product is no longer cut off at zero. -/
@[emot_rule] def smallValues : Rule where
  name := "small-values"
  priority := 205
  limit := 1
  moves view := do
    let products := view.parts.filter fun e => e.isAppOfArity ``HMul.hMul 6 && e.appFn!.appArg!.hasFVar
    let differences := (products.flatMap subterms).filter (·.isAppOfArity ``HSub.hSub 6)
    let numbers ← ((← view.ofType natType).filter fun n => differences.any (has · n)).mapM (localName ·)
    closers <$> (firstFew (← limits).couple numbers).mapM fun n => do
      chained #[← `(tactic| obtain _ | _ | $n:ident := $n), ← `(tactic| simp_all [Nat.mul_add]), ← view.grind]

end Emot.Prove
