module
public meta import Emot.Guess.Scene
/- Guesses in one standard form, so that the same lemma is never guessed twice. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- Hypotheses and a conclusion over variables of the present context. -/
structure Clause where
  hypotheses : Array Expr := #[]
  conclusion : Expr
  deriving Inhabited, BEq

def Clause.map (clause : Clause) (f : Expr → Expr) : Clause := ⟨clause.hypotheses.map f, f clause.conclusion⟩

def Clause.whole (clause : Clause) : Expr := conjoin (#[clause.conclusion] ++ clause.hypotheses)

/-- An equation is turned so that it rewrites towards a normal form. -/
def oriented (p : Expr) : GuessM Expr := do
  let some (left, right) := sides? p | return p
  if ← reduces (← treeOf right) (← treeOf left) then return mkApp2 p.appFn!.appFn! right left else return p

/-- In the order in which they are first met, each after those that its type mentions. -/
partial def variablesIn (parameters : Array Expr) (e : Expr) (found : Array Expr := #[]) : MetaM (Array Expr) :=
  (collectFVars {} e).fvarIds.foldlM (init := found) fun found x => do
    if parameters.contains (.fvar x) || found.contains (.fvar x) then return found
    return (← variablesIn parameters (← instantiateMVars (← x.getType)) found).push (.fvar x)

/-- The clause as a statement over the parameters, and the variables that it binds. -/
def Clause.close (clause : Clause) : GuessM (Expr × Array Expr) := do
  let conclusion ← oriented clause.conclusion
  let variables ← variablesIn (← scene).parameters ({ clause with conclusion }).whole
  let body := clause.hypotheses.foldr (.forallE `h · · .default) conclusion
  let statement ← variables.foldrM (init := body) fun x body =>
    return .forallE `x (← instantiateMVars (← inferType x)) (body.abstract #[x]) .default
  return (statement, variables)

def Clause.statement (clause : Clause) : GuessM Expr := return (← clause.close).1

def clauseOf (goal : MVarId) : GuessM Clause := goal.withContext do
  let clause : Clause := ⟨← (← locals).2.mapM (statementOf ·), ← targetOf goal⟩
  return ⟨← clause.hypotheses.mapM (zetaReduce ·), ← zetaReduce clause.conclusion⟩

/-- Whether `special` follows from `general` by putting terms for its variables. -/
def isInstanceOf (special general : Expr) : MetaM Bool := forallTelescope special fun xs conclusion => do
  let result ← attempt <| withNewMCtxDepth <| withReducible do
    let (slots, _, pattern) ← forallMetaTelescope general
    isDefEq pattern conclusion <&&> slots.allM fun slot => do
      (not <$> isProof slot) <||> xs.anyM fun x => do isDefEq (← inferType slot) (← inferType x)
  return result == some true

end Emot.Guess
