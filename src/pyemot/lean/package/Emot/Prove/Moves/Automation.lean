import Emot.Library.Roles
import Emot.Prove.Move
/- Moves that hand a goal to Lean's automation. -/
namespace Emot
open Lean Meta

/-- The lemmas for a step of an induction whose left sides occur in the goal. -/
def stepsFor (view : View) : MetaM (Array Name) := do
  (← stepLemmas.names).filterM fun name => do
    let found ← matchLemma name (fun _ conclusion => pure #[conclusion.appFn!.appArg!]) view.parts
    found.anyM (·.allM fun x => pure x.isFVar <||> pure x.hasMVar <||> return (← inferType x) != natType)

/-- `grind`, with the goal's definitions by cases, the project's theorems and the lemmas for a step. -/
def grindCall (view : View) : MetaM String := do
  let known := view.theorems ++ (← ownPredicates view.all)
  return "grind" ++ (← bracketed ((← view.patternDefinitions) ++ known ++ (← stepsFor view)))

/-- The lemmas that are about one of the goal's constants. -/
def topicalFor (view : View) : MetaM (Array Name) := do
  let used := view.all.getUsedConstants
  return distinct (((topicalLemmas.getState (← getEnv)).filter (used.contains ·.1)).map (·.2))

/-- A library's functions that only guard or pick another's value, such as `xs.back!`. Few lemmas speak of them. -/
def wrappersIn (view : View) : MetaM (Array Name) := view.all.getUsedConstants.filterM fun name => do
  let .defnInfo info ← getConstInfo name | return false
  if inProject (← getEnv) name || (← isInstance name) then return false
  lambdaTelescope info.value fun _ body => pure ([``ite, ``dite, ``GetElem?.getElem!].any body.isAppOf)

/-- Close the goal by `simp`, by `omega` or by evaluating it. -/
@[emot_move] def simple : Rule where
  name := "simple"
  cost := 0
  priority := 330
  automatic := true
  moves view := do
    let evaluating := if view.all.hasFVar then #[] else #["decide +kernel"]
    return #[{ text := "simp", closes := true, light := true }] ++ closers (#["omega"] ++ evaluating)

/-- Close the goal by `grind`. -/
@[emot_move] def automation : Rule where
  name := "automation"
  cost := 0
  priority := 260
  automatic := true
  moves view := return closers #[← grindCall view]

/-- Unfold recursion a few times, which is enough where the arguments are known. -/
@[emot_move] def unroll : Rule where
  name := "unroll"
  cost := 1
  priority := 160
  automatic := true
  moves view := do
    if view.recursive.size == (← view.patternDefinitions).size then return #[]
    return closers #["grind" ++ (← bracketed (view.recursive ++ view.theorems))]

/-- Simplify the goal with its hypotheses. -/
@[emot_move] def simplify : Rule where
  name := "simplify"
  cost := 1
  priority := 100
  limit := 1
  moves view := do
    let definitions ← view.patternDefinitions
    let lists ← (distinct #[definitions ++ view.theorems, definitions]).mapM (bracketed ·)
    return lists.flatMap fun list => #[s!"simp_all{list}", s!"simp{list}"].map ({ text := ·, light := true })

/-- Try the tactics of Mathlib and Aesop, where the project has them. -/
@[emot_move] def extras : Rule where
  name := "extras"
  cost := 1
  priority := 50
  moves _ := return closers #["ring", "nlinarith", "aesop"]

end Emot
