import Emot.Prove.Loops.Loop
/- The goals that a loop's rule leaves, and the tactics that close one at a stroke. -/
namespace Emot.Loops
open Lean Meta

def targetOf (goal : MVarId) : MetaM Expr := return (← instantiateMVars (← goal.getType)).cleanupAnnotations

/-- The data variables and the hypotheses in scope. -/
def scope : MetaM (Array Expr × Array Expr) := do
  let visible ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let data ← visible.filterM fun x => return !(← isProof x <||> isTypeFormer x) && (← isClass? (← inferType x)).isNone
  return (data, ← visible.filterM (isProof ·))

def statementOf (h : Expr) : MetaM Expr := do instantiateMVars (← inferType h)

/-- The hypotheses and the target in one term, to look through. -/
def everything (goal : MVarId) : MetaM Expr := return conjoin ((← (← scope).2.mapM statementOf).push (← targetOf goal))

/-- The loop's body, where the target is a rule's step. -/
def stepOf? (target : Expr) : Option Expr := do
  guard (target.isForall && target.bindingDomain!.isAppOf ``ForInStep && target.bindingBody!.isForall)
  return (← target.bindingBody!.bindingDomain!.eq?).2.1

/-- What goes on through the proof of one goal. -/
structure Course where
  /-- The definitions that were unfolded, which have the author's names for the state. -/
  definitions : Array Name
  /-- How many case splits may still be made. -/
  splits : Nat
  /-- Whether folds are the goal's loops, or belong to its spec. -/
  folds : Bool
  /-- What may help, as text to put before a closing tactic. -/
  aids : Array String := #[]

/-- Functions of a growing part, each with the lemmas that say how it grows. -/
def growth : Array (Name × Array Name) := #[
  (``List.take, #[`take_succ_eq, `List.take_of_length_le]), (``List.range, #[`List.range_succ]),
  (``List.takeWhile, #[`List.takeWhile_append_of_pos])]

/-- `grind` with the goal's definitions, and then with the lemmas on what grows in it. -/
def grinds (all : Expr) : MetaM (Array String) := do
  let definitions ← ownDefinitions all
  let hints ← ((growth.filter (all.getUsedConstants.contains ·.1)).flatMap (·.2)).filterMapM lemma?
  (distinct #[definitions, definitions ++ hints]).mapM fun names => return s!"grind{← bracketed names}"

/-- Close a step without splitting its cases. -/
def wholeStep (goal : MVarId) : SearchM (Option Proof) := do
  let all ← everything goal
  let text := (← grinds all)[0]!
  return if ← pure (!hasFor all) <&&> closes goal text (← limits).stepHeartbeats then some { text } else none

/-- Close a goal that has no loop left. -/
def stroke (goal : MVarId) (course : Course) : SearchM (Option Proof) := do
  let all ← everything goal
  let grinds ← grinds all
  let simplified := s!"simp_all{← bracketed (← ownDefinitions all)} <;> {grinds.back!}"
  let texts := #["simp", grinds[0]!] ++ course.aids.map (· ++ grinds[0]!) ++ #[grinds.back!, simplified]
  let heartbeats := (← limits).heartbeats
  return (← (distinct texts).findM? (closes goal · heartbeats)).map ({ text := · })

end Emot.Loops
