import Emot.Prove.Move
/- Moves that follow a goal's connectives and branches. -/
namespace Emot
open Lean Meta

/-- Introduce variables and hypotheses. -/
@[emot_move] def introduce : Rule where
  name := "introduce"
  cost := 0
  priority := 240
  limit := 8
  moves view := do
    let stems ← if view.target.not?.isSome then pure #["h"] else
      forallTelescope view.target fun xs _ => xs.mapM fun x => do
        let supplied ← x.fvarId!.getUserName
        return if ← isProof x then "h" else if supplied.hasMacroScopes then "x" else toString supplied
    if stems.isEmpty then return #[]
    -- An invariant is inferred only for a call that is still in the target.
    let commits := (← recursiveCalls view.target).all (·.occurs view.target.getForallBody)
    return #[{ text := s!"intro {spaces (← freshNames stems)}", commits, quiet := true }]

/-- Names for the parts of a conjunction or of a claim that something exists. -/
def partNames : Expr → Array String
  | .app (.app (.const ``And _) _) rest => #["h"] ++ partNames rest
  | .app (.app (.const ``Exists _) _) (.lam name _ rest _) => #[toString name.eraseMacroScopes] ++ partNames rest
  | _ => #["h"]

/-- Take apart a hypothesis that is a conjunction or says that something exists. -/
@[emot_move] def destructure : Rule where
  name := "destructure"
  cost := 0
  priority := 230
  limit := 12
  moves view := do
    for (name, statement) in view.hypotheses do
      let stems := partNames statement
      if stems.size > 1 && !(← view.dependsOn name) then
        return #[{ text := s!"obtain ⟨{commas (← freshNames stems)}⟩ := {name}", commits := true, quiet := true }]
    return #[]

def conjunctionSize : Expr → Nat
  | .app (.app (.const ``And _) _) rest => conjunctionSize rest + 1
  | _ => 1

/-- Prove each part of a conjunction or an equivalence by itself. -/
@[emot_move] def divide : Rule where
  name := "divide"
  cost := 0
  priority := 150
  limit := 6
  moves view := do
    let count := if view.target.iff?.isSome then 2 else conjunctionSize view.target
    if count == 1 then return #[]
    let text := if count == 2 then "constructor" else s!"refine ⟨{commas ((Array.range count).map fun _ => "?_")}⟩"
    return #[{ text, commits := (← recursiveCalls view.target).isEmpty }]

/-- The outermost `if` or `match` in `e`. -/
def branching? (e : Expr) : MetaM (Option Expr) :=
  (subterms e).findM? fun t => pure (t.isAppOf ``ite || t.isAppOf ``dite) <||> isMatcherApp t

/-- Split a conditional, a match or a disjunction. -/
@[emot_move] def splitCases : Rule where
  name := "split"
  cost := 1
  priority := 110
  moves view := do
    if (← branching? view.target).isSome then return #[.of "split"]
    for (name, statement) in view.hypotheses do
      if statement.isAppOfArity ``Or 2 then return #[.of s!"rcases {name} with {name} | {name}"]
      if (← branching? statement).isSome then return #[.of s!"split at {name}"]
    return #[]

/-- Split a branch of the code that has a loop inside, so that the loop can be treated alone. -/
@[emot_move] def isolateLoop : Rule where
  name := "isolate"
  cost := 0
  priority := 220
  limit := 2
  preferred := true
  place := .outsideInduction
  moves view := do
    let some branching ← branching? view.target | return #[]
    return if (← recursiveDefinitions branching).isEmpty then #[] else #[.of "split"]

/-- Split a claim that is itself a `match`. -/
@[emot_move] def splitClaim : Rule where
  name := "cases"
  cost := 0
  priority := 310
  preferred := true
  moves view := do
    let some m ← matchMatcherApp? view.target | return #[]
    return if m.discrs.all (·.isFVar) then #[.of "split"] else #[]

/-- Prove one side of a disjunction. -/
@[emot_move] def disjunction : Rule where
  name := "disjunction"
  cost := 2
  priority := 40
  moves view :=
    return if view.target.isAppOfArity ``Or 2 then #["right", "left"].map ({ text := ·, guesses := true }) else #[]

/-- The same at no cost where a side is universal, since its variable must be introduced before anything helps. -/
@[emot_move] def universalSide : Rule where
  name := "side"
  cost := 0
  priority := 145
  limit := 1
  moves view := do
    unless view.target.isAppOfArity ``Or 2 && (view.target.find? (·.isForall)).isSome do return #[]
    return #["right", "left"].map ({ text := ·, guesses := true, quiet := true })

/-- Suppose that nothing of the kind exists. -/
@[emot_move] def contradict : Rule where
  name := "contradict"
  cost := 2
  priority := 30
  limit := 1
  moves view := do
    unless view.parts.any (·.isAppOf ``Exists) do return #[]
    let suppose := s!"refine Classical.byContradiction fun {← freshName "h"} => ?_"
    let push := "simp only [not_exists, not_and, not_or] at *"
    return #[.of (if view.target.isConstOf ``False then push else lines #[suppose, push])]

end Emot
