module
public meta import Emot.Guess.Reachable
public meta import Emot.Prove.Rules.Equations
/- Claims about the reachable states of a machine, which induction proves only once they are made stronger. -/
public meta section
namespace Emot.Prove
open Lean Meta Guess

/-- Prove an invariant that implies the goal, and that every step keeps. -/
@[emot_rule] def strengthen : Rule where
  name := "invariant"
  stages := [.claim]
  priority := 110
  limit := 1
  wishes view := do
    unless view.path.pending.isEmpty && outsideInduction view.path do return #[]
    let some h ← (← locals).2.findM? fun h => return (← ownPredicate? (← statementOf h)).any (·.isRec) | return #[]
    let guesses ← strengthened view.goal h
    unless guesses[0]?.any (·.general) do return #[]
    return guesses.mapIdx fun cost guess => { cost := 4 * cost, statement := pure guess.statement, moves := byInstance view guess }

end Emot.Prove
