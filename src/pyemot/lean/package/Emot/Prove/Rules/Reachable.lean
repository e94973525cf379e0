module
public meta import Emot.Guess.Reachable
public meta import Emot.Prove.Rules.Equations
/- Claims about the reachable states of a machine, which induction proves only once they are made stronger. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The type of `x`, if the project declares it as a choice: an enumeration, an event or a relation with no recursion. -/
def choiceOf? (x : Expr) : MetaM (Option Name) := do
  let some info ← inductiveOf? (← inferType x) | return none
  return if inProject (← getEnv) info.name && !info.isRec && (info.numCtors > 1 || info.numIndices > 0) then info.name else none

/-- Induct on a run, and take each step apart by its relation's rules or its event. Then the state's enumerations too. -/
@[emot_rule] def eachStep : Rule where
  name := "steps"
  stages := [.claim]
  priority := 210
  allowed := outsideInduction
  moves view := do
    let runs ← view.hypotheses.filterMapM fun (h, p) => return ((← ownPredicate? p).filter (·.isRec)).map (h, p, ·)
    let some (h, statement, info) := runs.find? fun (_, p, _) => p.isApp && p.appArg!.isFVar | return #[]
    let steps ← info.ctors.toArray.flatMapM fun rule =>
      Testing.withFields statement rule fun fields _ => fields.filterMapM choiceOf?
    if steps.isEmpty then return #[]
    let (state, predicates) := (statement.appArg!, (← scene).predicates)
    let modes ← ((← fieldsOf state).erase state).filterMapM (choiceOf? ·)
    -- `grind` splits only variables, so the state must be taken apart before its fields can be.
    let whole := ((← typeOf state).getAppFn.constName?.filter fun _ => !modes.isEmpty).toArray
    let others ← ((← view.grindRules).filter (!predicates.contains ·)).mapM fun name => do `(grindParam| $(← cite name):ident)
    (distinct #[distinct steps, distinct (steps ++ whole ++ modes)]).mapM fun split => do
      let cases ← split.mapM fun name => do `(grindParam| cases $(← cite name):ident)
      let items := cases ++ others
      let tactic ← `(tactic| induction $h:ident <;> grind [$items,*])
      return { Move.closing #[tactic] with unhurried := true, heartbeats := (·.light) }

/-- Prove an invariant that implies the goal, and that every step keeps. -/
@[emot_rule] def strengthen : Rule where
  name := "invariant"
  stages := [.claim]
  priority := 205
  limit := 1
  wishes view := do
    unless view.path.pending.isEmpty && outsideInduction view.path do return #[]
    let some h ← (← locals).2.findM? fun h => return (← ownPredicate? (← statementOf h)).any (·.isRec) | return #[]
    let guesses ← strengthened view.goal h
    unless guesses[0]?.any (·.general) do return #[]
    return guesses.mapIdx fun cost guess => { cost := 4 * cost, statement := pure guess.statement, moves := byInstance view guess }

end Emot.Prove
