module
public meta import Emot.Guess.Reachable
public meta import Emot.Prove.Rules.Equations
/- Claims about the reachable states of a machine, which induction proves only once they are made stronger. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Induct on a run, and take each step apart by the rules of its relation, or by the kinds of its event. -/
@[emot_rule] def eachStep : Rule where
  name := "steps"
  stages := [.claim]
  priority := 210
  allowed := outsideInduction
  moves view := (firstFew 1 ·) <$> view.hypotheses.filterMapM fun (h, statement) => do
    let some info := (← ownPredicate? statement).filter (·.isRec) | return none
    let (env, predicates) := (← getEnv, (← scene).predicates)
    let isStep (kind : InductiveVal) := inProject env kind.name && !kind.isRec && (kind.numCtors > 1 || kind.numIndices > 0)
    let steps ← distinct <$> info.ctors.toArray.flatMapM fun rule => Testing.withFields statement rule fun fields _ =>
      fields.filterMapM fun x => return ((← inductiveOf? (← inferType x)).filter isStep).map (·.name)
    if steps.isEmpty || !statement.appArg!.isFVar then return none
    let cases ← steps.mapM fun name => do `(grindParam| cases $(← cite name):ident)
    let others ← ((← view.grindRules).filter (!predicates.contains ·)).mapM fun name => do `(grindParam| $(← cite name):ident)
    let tactic ← `(tactic| induction $h:ident <;> grind [$(cases ++ others),*])
    return some { Move.closing #[tactic] with unhurried := true, heartbeats := (·.light) }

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
