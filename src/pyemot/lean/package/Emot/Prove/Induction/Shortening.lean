import Emot.Prove.Induction.Closing
/- A found proof follows the path of the search. This makes it what a person would commit. -/
namespace Emot.Induction
open Lean Meta

/-- Rules in the order in which search gave them, which can decide what `simp` does. -/
def inOrder (used : Array Name) (grinding : Bool) : TheoryM (Array Name) := do
  let all := (← setting).definitions
  let rules ← if grinding then (· ++ grindAids.toArray.map (·.2)) <$> grindRules all else simpRules all
  return rules.filter used.contains

/-- A closing `grind`, with just the rules that its proof rests on, if it closes the goal at all. -/
def narrowed (step : Step) : TheoryM (Option Script) := do
  let some constants ← step.constants | return none
  let predicates := (← setting).predicates
  -- A definition stands in any proof that mentions it. It is used as a rule only through its equations.
  let definitions := (← setting).definitions
  let rules := usedRules step.rules (constants.filter fun name => !definitions.contains name || predicates.contains name)
  if rules.size == step.rules.size then return some (.mk step #[])
  return some ((← tryStep { step with rules }).getD (.mk step #[]))

def Step.isGrind (step : Step) : Bool := step.tactic.endsWith "grind"

/-- One closing tactic after `before`, in place of a whole script. -/
def inOneLine (script : Script) (before : String) : TheoryM (Option Script) := do
  let (goal, uses) := (script.step.goal, script.uses)
  unless script.steps.any (·.isGrind) do
    if let some short ← tryStep { goal, tactic := before ++ "simp_all", rules := ← inOrder uses false } then return some short
  narrowed { goal, tactic := before ++ "grind", rules := ← inOrder uses true }

/-- What separates tactics that run on all the goals of the one before. -/
def chain := " <;> "

/-- Whether the text of a step leaves the goals that search saw. -/
def Step.replays (step : Step) : TheoryM Bool := do
  let some goals ← runText step.goal (← step.text) | return false
  return (← goals.toArray.mapM closedGoal) == (← step.branches.mapM (closedGoal ·.goal))

/-- Name a function's equations wherever `simp [f]` would do more than they did in the search. -/
partial def explicit (script : Script) : TheoryM Script := do
  let (step, rest) := (script.step, ← script.rest.mapM explicit)
  let unfolds ← step.rules.anyM (isRecursiveDefinition ·)
  unless step.tactic.startsWith "simp" && (step.tactic.splitOn chain).length == 1 && unfolds do return .mk step rest
  if ← step.replays then return .mk step rest
  let rules ← step.rules.flatMapM fun rule => do
    if ← isRecursiveDefinition rule then return (← getEqnsFor? rule).getD #[rule] else return #[rule]
  return .mk { step with rules } rest

/-- A lemma that was found in one case of a split often settles the whole goal. -/
def byLemmasAlone (script : Script) : TheoryM (Option Script) := do
  let (steps, uses) := (script.steps, script.uses)
  let found := (← get).lemmas.any fun known => known.script.isSome && uses.contains known.name
  if !found || steps.any (·.inducts) || steps.all (·.branches.size ≤ 1) then return none
  tryStep { goal := script.step.goal, tactic := "simp_all", rules := ← inOrder uses false }

/-- The script without its first step, if that only tidies hypotheses and the rest can do without. -/
def withoutTidying (script : Script) : TheoryM Script := do
  let .mk step #[.mk next rest] := script | return script
  unless step.tactic.startsWith "simp" && !next.tactic.startsWith "simp" do return script
  unless (← targetOf step.goal) == (← targetOf next.goal) do return script
  let shorter := Script.mk { next with goal := step.goal } rest
  return if ← closes step.goal (← (← explicit shorter).text) then shorter else script

partial def shortened (script : Script) : TheoryM Script := do
  let step := script.step
  if script.rest.isEmpty then
    unless step.isGrind do return script
    return (← narrowed step).getD script
  if let some short ← byLemmasAlone script then return short
  let script := Script.mk step (← script.rest.mapM shortened)
  if script.steps.any (!·.cites.isEmpty) || script.rest.any fun s => !s.rest.isEmpty || s.step.inducts then
    return ← withoutTidying script
  -- The splits that stand before the closing tactic of some case may suit all cases.
  let splits := script.rest.foldl (init := []) fun longest s =>
    let own := (s.step.tactic.splitOn chain).dropLast
    if own.length > longest.length then own else longest
  let mut openings := if step.inducts || !script.steps.any (·.isGrind) && script.rest.size > 1 then [] else [[]]
  if script.rest.size > 1 && step.rules.isEmpty then openings := openings ++ [step.tactic :: splits]
  let some short ← openings.findSomeM? fun opening => inOneLine script (String.join (opening.map (· ++ chain)))
    | withoutTidying script
  return .mk { short.step with inducts := step.inducts } #[]

end Emot.Induction
