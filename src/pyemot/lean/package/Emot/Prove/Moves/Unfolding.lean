import Emot.Prove.Move
/- Moves that put a goal in plainer words. -/
namespace Emot
open Lean Meta

/-- Ways to unfold the project's definitions, but for those in `kept`. -/
def unfoldings (view : View) (kept : Array Name) : SearchM (Array String) := do
  let mut places := #[]
  for (place, statement) in view.hypotheses.push ("⊢", view.target) do
    if ← view.dependsOn place then continue
    let names ← unfoldable statement kept
    unless names.isEmpty || place != "⊢" && (← inline statement).isConstOf ``True do
      places := places.push (place, names)
  if places.isEmpty then return #[]
  let names := distinct (places.flatMap (·.2))
  let simple := s!"simp only{← bracketed names}{location (places.map (·.1))}"
  -- `simp` may leave a definition inside a `Decidable` instance, where it blocks later rewriting.
  let stale (goal : MVarId) := return (← instantiateMVars (← goal.getType)).getUsedConstants.any names.contains
  unless ← ((← runText view.goal simple).getD [view.goal]).anyM stale do return #[simple]
  let steps ← places.mapM fun (place, names) =>
    return s!"delta {spaces (← names.mapM (written ·))}{location #[place]}"
  return #[lines (steps.push s!"dsimp only{location (places.map (·.1))}"), lines steps, simple]

/-- Unfold the definitions that no theorem in scope speaks of. -/
@[emot_move] def unfoldOwn : Rule where
  name := "unfold"
  cost := 0
  priority := 360
  limit := 6
  moves view := return (← unfoldings view (← view.described)).map ({ text := ·, commits := true, light := true })

/-- Unfold the others too, where their theorems were not enough. -/
@[emot_move] def unfoldDescribed : Rule where
  name := "open"
  cost := 0
  priority := 225
  limit := 2
  moves view := do
    if view.theorems.isEmpty then return #[]
    return (firstFew 1 (← unfoldings view #[])).map ({ text := ·, light := true })

/-- State the invariants that the goal's values carry. -/
@[emot_move] def stateInvariants : Rule where
  name := "fields"
  cost := 0
  priority := 370
  limit := 2
  moves view := do
    let facts ← view.invariants
    return if facts.isEmpty then #[] else #[{ text := lines facts, commits := true }]

/-- Put the values of local definitions in their place. -/
@[emot_move] def unfoldLets : Rule where
  name := "lets"
  cost := 0
  priority := 350
  moves view := do
    let used ← view.variables.filterM fun x => return (← x.fvarId!.getDecl).isLet && has view.all x
    if used.isEmpty then return #[]
    return #[{ text := s!"simp only [{commas (← used.mapM (nameOf ·))}] at *", commits := true, light := true }]

/-- Turn Boolean tests into propositions. -/
@[emot_move] def normalise : Rule where
  name := "normalise"
  cost := 0
  priority := 320
  limit := 8
  moves view := return (← rewriting view (← read).logic).toArray.map ({ text := ·, commits := true, light := true })

end Emot
