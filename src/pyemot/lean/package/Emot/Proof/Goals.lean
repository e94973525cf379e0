import Emot.Core
/- Goals and the moves between them. A move is source text, so a path of moves is already a proof. -/
namespace Emot
open Lean Meta Elab

structure Move where
  text : String
  /-- Loses nothing, so no other move is worth trying if this one leads nowhere. -/
  commits : Bool := false
  /-- Leaves a goal that automation would see as the same one. -/
  quiet : Bool := false
  /-- A `have` to prove before `text` runs, and how its proof begins. -/
  claim : Option (String × String) := none
  /-- Lines before `text` that may turn out not to be needed. -/
  aids : Array String := #[]
  /-- Counts only if no goal is left. -/
  closes : Bool := false
  deriving Inhabited

def Move.of (text : String) : Move := { text }

/-- A goal as the moves see it. -/
structure View where
  goal : MVarId
  target : Expr
  variables : Array Expr
  /-- Names and statements. -/
  hypotheses : Array (String × Expr)
  deriving Inhabited

def View.of (goal : MVarId) : MetaM View := goal.withContext do
  let mut view : View := ⟨goal, (← instantiateMVars (← goal.getType)).cleanupAnnotations, #[], #[]⟩
  for d in ← getLCtx do
    if d.isImplementationDetail then continue
    if ← isProp d.type then
      view := { view with hypotheses := view.hypotheses.push (toString d.userName, (← instantiateMVars d.type).cleanupAnnotations) }
    else view := { view with variables := view.variables.push d.toExpr }
  return view

/-- The target and every hypothesis in one term, to look through. -/
def View.all (view : View) : Expr := conjoin (#[view.target] ++ view.hypotheses.map (·.2))

/-- Whether a term of the goal holds the hypothesis of that name, which then cannot be rewritten. -/
def View.dependsOn (view : View) (name : String) : MetaM Bool :=
  return ((← getLCtx).findFromUserName? name.toName).any (has view.all ·.toExpr)

def location (places : Array String) : String := if places == #["⊢"] then "" else s!" at {spaces places}"

/-- `simp only` with just the rules that fire, at just the places where they do. -/
def rewriting (view : View) (rules : Simp.Context) : MetaM (Option String) := do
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
  return (f!"simp only [{Format.nest 2 listed}]{location places}").pretty 96

end Emot
