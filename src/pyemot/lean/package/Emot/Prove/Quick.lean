import Emot.Prove.View
/- The one-line proofs that a person would try first. -/
namespace Emot
open Lean Meta

structure QuickLimits where
  /-- For `rfl`, `decide`, `omega` and `simp`. -/
  lightHeartbeats := 300
  /-- For `grind`, alone and on all the cases of an induction. -/
  heartbeats := 800
  inductionHeartbeats := 1500
  /-- Calls, variables and derivations that are inducted on, of each kind. -/
  inductions := 2
  deriving TypeName

/-- Splits into the cases of each function of the target that is a `match` on its arguments, and does not recur. -/
def firstCases (view : View) : SearchM (Array String) := do
  let calls ← (subterms view.target).filterM fun call => do
    let some name := call.getAppFn.constName? | return false
    unless (← isOwn name) && !view.recursive.contains name && call.getAppArgs.all (·.isFVar) do return false
    lambdaTelescope (← getConstInfo name).value! fun xs body =>
      pure (xs.size == call.getAppNumArgs) <&&> isMatcherApp body
  calls.mapM fun call => return s!"fun_cases {← source call}"

/-- Ways to start: on a derivation, along a function's recursion, or on a variable that a recursive function takes. -/
def firstInductions (view : View) (most : Nat) : SearchM (Array String) := do
  let predicates ← ownPredicates view.all
  let derivations := (view.hypotheses.filter fun (_, h) => predicates.any h.isAppOf).map (s!"induction {·.1}")
  let calls ← recursiveCalls view.all
  let followed ← (calls.filter (·.getAppArgs.any (·.isFVar))).mapM fun call =>
    return s!"fun_induction {indented (← source call)}"
  let structural ← view.variables.filterMapM fun x => do
    let some name := (← typeOf x).getAppFn.constName? | return none
    let .inductInfo { isRec := true, .. } ← getConstInfo name | return none
    unless calls.any (·.getAppArgs.contains x) do return none
    let others ← view.variables.filterM fun y => return y != x && calls.any (has · y) && !(← isTypeFormer y) &&
      (← isClass? (← inferType y)).isNone
    let names ← others.mapM (nameOf ·)
    let general := if others.isEmpty then "" else s!" generalizing {spaces names}"
    return some s!"induction {← nameOf x}{general}"
  return #[derivations, ← firstCases view, followed, structural].flatMap (firstFew most)

/-- The tactics to try, each with its heartbeats. Definitions that theorems speak of stay folded at first. -/
def oneLiners (view : View) (limits : QuickLimits) : SearchM (Array (String × Nat)) := do
  let unfolded := conjoin (#[view.all] ++ (← view.recursive.mapM (unfolding ·)))
  let byCases ← view.patternDefinitions
  let definitions := distinct #[← unfoldable unfolded (← view.described), ← unfoldable unfolded]
  let forSimp ← definitions.mapM fun names => bracketed (names ++ byCases ++ view.theorems)
  let forGrind ← definitions.mapM fun names => do
    -- `grind` unfolds what is reducible by itself, and refuses to be told.
    let folded ← names.filterM (not <$> isReducible ·)
    bracketed (folded ++ view.recursive ++ view.theorems ++ (← ownPredicates unfolded))
  let evaluating := if view.all.hasFVar then #[] else #["decide"]
  let light := #["rfl"] ++ evaluating ++ #["omega"] ++ forSimp.map ("simp" ++ ·)
  let inductions := (← firstInductions view limits.inductions).flatMap fun start =>
    #[s!"{start} <;> grind{forGrind[0]!}", s!"{start} <;> simp_all{forSimp[0]!}"]
  return (distinct light).map (·, limits.lightHeartbeats) ++ forGrind.map ("grind" ++ ·, limits.heartbeats) ++
    forSimp.map ("simp_all" ++ ·, limits.lightHeartbeats) ++ inductions.map (·, limits.inductionHeartbeats)

/-- `simp`, `omega` or `grind` with the goal's definitions and the project's theorems, perhaps after an induction. -/
@[emot_strategy] def quick : Strategy where
  name := "one-line"
  phase := .quick
  priority := 60
  weight := 4
  run goal := do
    let view ← View.start goal
    let facts ← view.invariants
    (← oneLiners view (← limitsOf QuickLimits)).findSomeM? fun (tactic, heartbeats) => do
      let text := lines (facts.push tactic)
      return if (← runNew goal text heartbeats (closing := true)).isSome then some { text } else none

end Emot
