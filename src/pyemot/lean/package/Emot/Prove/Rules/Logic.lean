module
public meta import Emot.Prove.Rule
/- Rules that follow a goal's connectives and branches. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- `intro`, with the names that the premises have or else with customary ones. -/
def introduction (target : Expr) : MetaM (Option Tac) := do
  let context ← getLCtx
  let stems ← if target.not?.isSome then pure #[["h"]] else forallTelescope target fun xs _ => xs.mapM fun x => do
    let own ← x.fvarId!.getUserName
    if own.hasMacroScopes || (← isProof x) then stemsFor (← inferType x) else pure [toString own]
  let names ← stems.foldlM (init := #[]) fun (names : Array String) stems =>
    names.push <$> unusedStem stems fun name => names.contains name || context.usesUserName (.mkSimple name)
  if names.isEmpty then return none
  `(tactic| intro $[$(names.map (mkIdent <| .mkSimple ·)):ident]*)

@[emot_rule] def introduce : Rule where
  name := "introduce"
  priority := 240
  limit := 8
  moves view := do
    -- An invariant is inferred only for a call that is still in the target.
    let commits := (← recursiveCalls view.target).all (·.occurs view.target.getForallBody)
    return (← introduction view.target).toArray.map ({ tactics := #[·], commits, quiet := true })

/-- Stems for the names of the parts of a conjunction, or of a claim that something exists. -/
def partNames : Expr → Array String
  | .app (.app (.const ``And _) _) rest => #["h"] ++ partNames rest
  | .app (.app (.const ``Exists _) _) (.lam name _ rest _) => #[toString name.eraseMacroScopes] ++ partNames rest
  | _ => #["h"]

/-- Take apart the hypotheses that are conjunctions or say that something exists. -/
def destructuring (view : View) : MetaM (Array Tac) := do
  let compound := (← view.places).filterMap fun (place, p) => (place.map (·, partNames p)).filter (·.2.size > 1)
  let mut (names, steps) := (← newNames (compound.flatMap (·.2)), #[])
  for (name, stems) in compound do
    steps := steps.push (← `(tactic| obtain ⟨$[$(firstFew stems.size names):ident],*⟩ := $name))
    names := names.extract stems.size
  return steps

/-- Ways to use the hypotheses that give a variable's value: all at once, or else one of them. -/
def substitutions (view : View) : MetaM (Array (Array Tac)) := do
  let solved := view.hypotheses.filter fun (_, p) => p.eq?.any fun (_, a, b) => a.isFVar && !has b a || b.isFVar && !has a b
  let together ← if solved.size > 1 then pure #[#[← `(tactic| subst_vars)]] else pure #[]
  return together ++ (← solved.mapM fun (name, _) => return #[← `(tactic| subst $name:ident)])

@[emot_rule] def destructure : Rule where
  name := "destructure"
  priority := 230
  limit := 8
  moves view := do
    let tactics ← destructuring view
    return if tactics.isEmpty then #[] else #[{ tactics, commits := true, quiet := true }]

def conjunctionSize : Expr → Nat
  | .app (.app (.const ``And _) _) rest => conjunctionSize rest + 1
  | _ => 1

/-- Prove each part of a conjunction or an equivalence by itself. -/
@[emot_rule] def divide : Rule where
  name := "divide"
  priority := 150
  limit := 6
  moves view := do
    let count := if view.target.iff?.isSome then 2 else conjunctionSize view.target
    if count == 1 then return #[]
    let holes : Array Term := .replicate count (← `(?_))
    let tactic ← if count == 2 then `(tactic| constructor) else `(tactic| refine ⟨$holes,*⟩)
    return #[{ tactics := #[tactic], commits := (← recursiveCalls view.target).isEmpty }]

/-- The outermost `if` or `match` in `e`. -/
def branching? (e : Expr) : MetaM (Option Expr) :=
  (subterms e).findM? fun t => pure (t.isAppOf ``ite || t.isAppOf ``dite) <||> isMatcherApp t

def splitAt (place : Place) : MetaM Tac := do `(tactic| split $[$(← locationOf #[place]):location]?)

def eitherCase (name : Ident) : MetaM Tac := `(tactic| rcases $name:ident with $name:ident | $name:ident)

/-- Split a conditional, a match or a disjunction. -/
@[emot_rule] def splitCases : Rule where
  name := "split"
  cost := 10
  priority := 110
  moves view := do
    if (← branching? view.target).isSome then return #[.of (← splitAt none)]
    for (name, statement) in view.hypotheses do
      if statement.isAppOfArity ``Or 2 then return #[.of (← eitherCase name)]
      if (← branching? statement).isSome then return #[.of (← splitAt name)]
    return #[]

/-- Split a branch of the code that has a loop inside, so that the loop can be treated alone. -/
@[emot_rule] def isolateLoop : Rule where
  name := "isolate"
  priority := 220
  limit := 2
  preferred := true
  allowed := outsideInduction
  moves view := do
    let some branching ← branching? view.target | return #[]
    if (← recursiveDefinitions branching).isEmpty then return #[]
    return #[.of (← splitAt none)]

/-- Split a claim that is itself a `match`. -/
@[emot_rule] def splitClaim : Rule where
  name := "cases"
  priority := 310
  preferred := true
  moves view := do
    unless (← matchMatcherApp? view.target).any (·.discrs.all (·.isFVar)) do return #[]
    return #[.of (← splitAt none)]

/-- Prove one side of a disjunction. That is free where a side is universal, since nothing helps before it is entered. -/
@[emot_rule] def disjunction : Rule where
  name := "side"
  priority := 145
  moves view := do
    unless view.target.isAppOfArity ``Or 2 do return #[]
    let quiet := (view.target.find? (·.isForall)).isSome
    return #[← `(tactic| right), ← `(tactic| left)].map ({ tactics := #[·], guesses := true, quiet, cost := if quiet then 0 else 20 })

/-- Suppose that nothing of the kind exists. -/
@[emot_rule] def contradict : Rule where
  name := "contradict"
  cost := 20
  priority := 30
  limit := 1
  moves view := do
    unless view.parts.any (·.isAppOf ``Exists) do return #[]
    let suppose ← `(tactic| refine Classical.byContradiction fun $(← newName "h"):ident => ?_)
    let push ← `(tactic| simp only [not_exists, not_and, not_or] at *)
    return #[{ tactics := if view.target.isFalse then #[push] else #[suppose, push] }]

end Emot.Prove
