import Emot.Prove.Moves.Automation
/- Moves that start an induction, and that use its hypotheses. -/
namespace Emot
open Lean Meta

/-- Induction that follows the recursion of a function. -/
@[emot_move] def followRecursion : Rule where
  name := "recursion"
  cost := 1
  priority := 170
  inducts := true
  moves view := do
    (firstFew (← moveLimits).calls (← recursiveCalls view.target)).filterMapM fun call => do
      if call.getAppArgs.all (!·.isFVar) then return none
      return some (.of s!"fun_induction {indented (← source call)}")

/-- Induction on a number that a recursion counts down. Its cases have no `n - 1`, which automation handles badly. -/
@[emot_move] def countDown : Rule where
  name := "count-down"
  cost := 0
  priority := 195
  inducts := true
  moves view := do
    let arguments := ((← recursiveCalls view.target).map (·.getAppArgs)).filter (·.all (·.isFVar)) |>.flatten
    let numbers := firstFew (← moveLimits).calls ((← view.ofType natType).filter arguments.contains)
    let grind := "grind" ++ (← bracketed (view.recursive ++ view.theorems))
    closers <$> numbers.mapM fun n => return s!"induction {← nameOf n} <;> {grind}"

/-- Induction on a variable that a recursive function takes. -/
@[emot_move] def structural : Rule where
  name := "induction"
  cost := 2
  priority := 10
  inducts := true
  moves view := do
    let calls := (← recursiveCalls view.target) ++ (subterms view.target).filter fun e =>
      [``List.foldl, ``List.foldr, ``List.sum, ``List.range].any e.isAppOf
    let mut moves := #[]
    for x in view.variables do
      let type ← typeOf x
      let some name := type.getAppFn.constName? | continue
      let .inductInfo info ← getConstInfo name | continue
      unless info.isRec && calls.any (has · x) do continue
      let others ← view.variables.filterM fun y =>
        return y != x && calls.any (·.getAppArgs.contains y) && !(← isType y)
      let names ← others.mapM (nameOf ·)
      let general := if others.isEmpty then "" else s!" generalizing {spaces names}"
      moves := moves.push (.of s!"induction {← nameOf x}{general}")
      if name == ``List && calls.any (·.isAppOf ``List.foldl) then
        moves := moves.push (.of s!"induction {← nameOf x} using snoc_induction")
    return moves

/-- Induction on the derivation of a hypothesis, whose predicate the project defines. -/
@[emot_move] def onDerivation : Rule where
  name := "derivation"
  cost := 1
  priority := 175
  inducts := true
  moves view := do
    let predicates ← ownPredicates view.all
    return (view.hypotheses.filter fun (_, h) => predicates.any h.isAppOf).map (.of s!"induction {·.1}")

/-- Whether a statement ends in `target`, whatever its variables are. -/
def concludes (target : Expr) : Expr → Bool
  | .forallE _ _ rest _ => rest == target || concludes target rest
  | _ => false

/-- ` (seen ++ [x])`, where a hypothesis says that a list is `seen ++ x :: rest`. -/
def grownPart (view : View) : SearchM String := do
  let parts := view.hypotheses.findSome? fun (_, h) => do
    let (_, _, joined) ← h.eq?
    guard (joined.isAppOfArity ``HAppend.hAppend 6)
    let (_, x, _) ← joined.appArg!.app3? ``List.cons
    return (joined.appFn!.appArg!, x)
  let some (seen, x) := parts | return ""
  return s!" ({← argument seen} ++ [{← source x}])"

/-- Prove the step of a loop from the induction hypothesis, one invariant at a time. -/
@[emot_move] def useHypothesis : Rule where
  name := "hypothesis"
  cost := 0
  priority := 340
  preferred := true
  place := .inInduction
  moves view := do
    if (← recursiveDefinitions view.target).isEmpty then return #[]
    let fitting := view.hypotheses.findRev? (concludes view.target ·.2)
    fitting.toArray.mapM fun (name, statement) => do
      let longer ← if statement.isArrow then pure "" else grownPart view
      return .of s!"apply {name}{longer} <;> clear {name}"

/-- State the hypotheses about a function at each call of it in the goal. -/
@[emot_move] def useLemmas : Rule where
  name := "use-lemmas"
  cost := 0
  priority := 210
  moves view := do
    let calls ← recursiveCalls view.all
    let mut aids := #[]
    for (name, statement) in view.hypotheses do
      let about ← forallTelescope statement fun xs body => do
        return (← recursiveCalls body).find? fun call => call.getAppArgs == firstFew call.getAppNumArgs xs
      let some about := about | continue
      for call in calls.filter (·.getAppFn == about.getAppFn) do
        aids := aids.push s!"have := {name} {spaces (← call.getAppArgs.mapM (argument ·))}"
    if aids.isEmpty then return #[]
    let texts := distinct #["grind", "grind" ++ (← bracketed (← topicalFor view))]
    let few := firstFew (← moveLimits).hints aids
    return texts.map ({ text := ·, aids := few, closes := true })

end Emot
