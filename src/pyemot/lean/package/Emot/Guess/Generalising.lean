module
public meta import Emot.Guess.Clauses
/-
Lemmas made from a stuck goal: use its equations from right to left, put variables for its subterms, and drop the
hypotheses that it does not need. A test allows each of these steps.
-/
public meta section
namespace Emot.Guess
open Lean Meta

/-- A lemma, and its instance that the goal needs. -/
structure Generalisation where
  statement : Expr
  /-- Terms of the goal, for the lemma's variables. -/
  arguments : Array Expr
  /-- The lemma's hypotheses at those terms. -/
  premises : Array Expr
  /-- Whether it is more than the bare target. -/
  general : Bool

/-- A clause on its way to a lemma. -/
structure Draft extends Clause where
  /-- The variables that were made, each with the term of the goal that it stands for. -/
  origins : Array (Expr × Expr) := #[]
  context : LocalContext

namespace Draft

def inside {α} (draft : Draft) (x : GuessM α) : GuessM α := do withLCtx draft.context (← getLocalInstances) x

def original (draft : Draft) (e : Expr) : Expr := e.replaceFVars (draft.origins.map (·.1)) (draft.origins.map (·.2))

/-- A clause that concludes `False` passes if no test meets its hypotheses. -/
def holds (draft : Draft) : GuessM Bool := draft.inside do
  let statement ← draft.statement
  unless ← (·.isSome) <$> attempt (check statement) do return false
  if draft.conclusion.isFalse then return (← outcomeOf statement) matches .holds _
  passes statement

/-- Put `t` for `x` wherever a hypothesis says `x = t`, and drop it. -/
partial def solved (draft : Draft) : Draft :=
  let solution (h : Expr) : Option (Expr × Expr × Expr) := h.eq?.bind fun (_, a, b) =>
    if a.isFVar && !has b a then some (h, a, b) else if b.isFVar && !has a b then some (h, b, a) else none
  match draft.hypotheses.findSome? solution with
  | none => draft
  | some (h, x, t) =>
    solved { draft with toClause := Clause.map ⟨draft.hypotheses.erase h, draft.conclusion⟩ (·.replaceFVar x t) }

/-- Drop each hypothesis that `droppable` accepts and the tests can do without, the largest first. -/
def pruned (draft : Draft) (droppable : Expr → Bool := fun _ => true) : GuessM Draft := do
  let sorted := (draft.hypotheses.filter droppable).qsort (termSize · > termSize ·)
  sorted.foldlM (init := draft) fun draft h => do
    let fewer := { draft with hypotheses := draft.hypotheses.erase h }
    return if ← fewer.holds then fewer else draft

/-- A new variable in place of a term. -/
def abstracted (draft : Draft) (t : Expr) : GuessM (Draft × Expr) := draft.inside do
  let x ← mkFreshFVarId
  let context := draft.context.mkLocalDecl x `x (← typeOf t)
  let origins := draft.origins.push (.fvar x, draft.original t)
  return (⟨draft.toClause.map (subst · t (.fvar x)), origins, context⟩, .fvar x)

/-- The terms that a variable may stand for, outermost first: data, but for functions and truth values. -/
def subjects (draft : Draft) : GuessM (Array Expr) := draft.inside do
  let parameters := (← scene).parameters
  (subterms draft.whole).filterM fun t => do
    if t.isFVar || t.isRawNatLit || t.isSort then return false
    let type ← typeOf t
    if type.isSort || type.isForall || type == boolType || !within parameters type then return false
    if within parameters t && t.int?.isSome then return false
    return !(← isProp type) && (← isClass? type).isNone

/-- Put variables for as many subterms as the tests allow. -/
def generalised (start : Draft) : GuessM Draft := do
  (← start.subjects).foldlM (init := start) fun draft t => do
    unless t.occurs draft.whole do return draft
    let wider := (← draft.abstracted t).1.solved
    return if ← wider.holds then wider else draft

/-- `f a c = f b c` follows from `a = b`. -/
partial def peeled (draft : Draft) : GuessM Draft := do
  let some (left, right) := sides? draft.conclusion | return draft
  unless left.isApp && left.getAppFn == right.getAppFn && left.getAppNumArgs == right.getAppNumArgs do return draft
  let #[(a, b)] := (left.getAppArgs.zip right.getAppArgs).filter fun (a, b) => a != b | return draft
  let some conclusion ← draft.inside (attempt (equate a b)) | return draft
  let inner := { draft with conclusion }
  if ← inner.holds then inner.peeled else return draft

/-- Hypotheses that contradict each other, with the last of them turned into the conclusion. -/
def concluded (draft : Draft) : Draft := Id.run do
  let some last := draft.hypotheses.back? | return draft
  unless draft.conclusion.isFalse do return draft
  let conclusion := match last.eq? with
    | some (_, _, value) =>
      if value.isBoolTrue || value.isBoolFalse then mkApp last.appFn! (toExpr value.isBoolFalse) else negate last
    | none => negate last
  return { draft with hypotheses := draft.hypotheses.pop, conclusion }

/--
A call `g x` becomes a variable, which also takes the place of `x` in the hypotheses: from `len x = n` to
`len (rev x) = n`. What the hypotheses then say is left to prove.
-/
def transported (start : Draft) : GuessM Draft := do
  (← start.subjects).foldlM (init := start) fun draft t => draft.inside do
    unless t.occurs draft.conclusion && (← scene).isOwn t do return draft
    let type ← typeOf t
    let #[x] ← t.getAppArgs.filterM fun a => return a.isFVar && (← typeOf a) == type | return draft
    let (wider, v) ← draft.abstracted t
    if has wider.conclusion x then return draft
    let moved := { wider with hypotheses := wider.hypotheses.map (Expr.replaceFVar · x v) }
    return if ← moved.holds then moved else draft

/-- From `a ≤ v` and a conclusion about `v`, the conclusion about `a`. The same goes for any relation with a variable. -/
def tightened (start : Draft) : GuessM Draft := start.hypotheses.foldlM (init := start) fun draft h => draft.inside do
  let (relation, #[a, b]) ← splitOperands h | return draft
  unless draft.conclusion.getAppFn == relation.getAppFn && (← typeOf a) == (← typeOf b) do return draft
  let options := [(b, a), (a, b)].filter fun (v, t) => v.isFVar && !has t v && has draft.conclusion v
  let drafts := options.map fun (v, t) =>
    { draft with toClause := Clause.map ⟨draft.hypotheses.erase h, draft.conclusion⟩ (·.replaceFVar v t) }
  return (← drafts.findM? (·.holds)).getD draft

def guess? (draft : Draft) : GuessM (Option Generalisation) := draft.inside do
  let draft := draft.concluded
  if draft.hypotheses.contains draft.conclusion then return none
  let (statement, variables) ← draft.close
  unless draft.whole.getUsedConstants.any (← scene).definitions.contains && (← passes statement) do return none
  let general := !draft.hypotheses.isEmpty || variables.any fun x => draft.origins.any (·.1 == x)
  return some ⟨statement, variables.map draft.original, draft.hypotheses.map draft.original, general⟩

end Draft

/-- The conclusion after each equation among the hypotheses has rewritten it from right to left. -/
def fertilised (clause : Clause) : MetaM (Option Clause) := do
  let mut result := clause
  for h in clause.hypotheses do
    let conclusion := result.conclusion
    let rewritten ← attempt <| withNewMCtxDepth do
      let some (left, right) := sides? (← forallMetaTelescope h).2.2 | failure
      guard !(right.isMVar || (← isConstructed right) && !right.hasFVar)
      let abstract ← kabstract conclusion right
      let left ← instantiateMVars left
      guard (abstract.hasLooseBVars && !left.hasExprMVar)
      return abstract.instantiate1 left
    if let some conclusion := rewritten then result := ⟨result.hypotheses.erase h, conclusion⟩
  return if result == clause then none else some result

/-- Lemmas from which a stuck goal follows, the simplest first. -/
def generalisations (goal : MVarId) : GuessM (Array Generalisation) := goal.withContext do
  let clause ← clauseOf goal
  let mut drafts : Array Draft := #[]
  for start in (← fertilised clause).toArray.push clause do
    let mut draft : Draft := { toClause := start, context := ← getLCtx }
    draft := { draft with hypotheses := draft.hypotheses.filter fun h => !h.isForall || (sides? h.getForallBody).isNone }
    if !draft.hypotheses.isEmpty && (← outcomeOf (← draft.statement)) matches .holds 0 then
      draft := { draft with conclusion := mkConst ``False }
    unless ← draft.holds do continue
    draft ← (← draft.pruned (·.isForall)).peeled
    let bare ← draft.pruned
    drafts := drafts.push (← (← bare.generalised).pruned)
    if bare.hypotheses.size < draft.hypotheses.size then
      let conditional ← (← draft.generalised).pruned
      drafts := drafts ++ #[conditional, ← conditional.tightened]
    unless bare.hypotheses.isEmpty do drafts := drafts.push (← (← (← bare.transported).generalised).pruned)
  let guesses ← drafts.filterMapM (·.guess?)
  let different := guesses.foldl (init := #[]) fun kept (guess : Generalisation) =>
    if kept.any (Generalisation.statement · == guess.statement) then kept else kept.push guess
  let weight (guess : Generalisation) := (if guess.general then 1 else 2) * termSize guess.statement
  return (different.toList.mergeSort (weight · ≤ weight ·)).toArray

/--
The goal with any list in the place of `[]`, and perhaps after one other list: from `read (write x) = (x, [])` to
`read (write x ++ rest) = (x, rest)`. Induction needs that, since each part is followed by others.
-/
def continued (goal : MVarId) : GuessM (Array Generalisation) := goal.withContext do
  let start : Draft := { toClause := ← clauseOf goal, context := ← getLCtx }
  let parts := subterms start.conclusion
  (parts.filter (·.isAppOfArity ``List.nil 1)).filterMapM fun empty => do
    let (draft, rest) ← start.abstracted empty
    let others ← parts.filterM fun t => pure (t.hasFVar && !empty.occurs t) <&&> return (← typeOf t) == (← typeOf empty)
    let appended ← others.mapM fun t => draft.inside do
      return { draft with conclusion := subst draft.conclusion t (← mkAppM ``HAppend.hAppend #[t, rest]) }
    let some wider ← (#[draft] ++ appended).findM? (·.holds) | return none
    wider.guess?

end Emot.Guess
