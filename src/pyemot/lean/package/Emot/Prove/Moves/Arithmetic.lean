import Emot.Prove.Moves.Automation
/- Moves for arithmetic that `omega` and `grind` cannot see through. -/
namespace Emot
open Lean Meta

/-- Set the smallest values of a number apart, so that a subtraction inside a product is no longer cut off at zero. -/
@[emot_move] def smallValues : Rule where
  name := "small-values"
  cost := 0
  priority := 205
  limit := 1
  moves view := do
    let products := view.parts.filter fun e => e.isAppOfArity ``HMul.hMul 6 && e.appFn!.appArg!.hasFVar
    let differences := (products.flatMap subterms).filter (·.isAppOfArity ``HSub.hSub 6)
    let numbers ← ((← view.ofType natType).filter fun n => differences.any (has · n)).mapM (nameOf ·)
    closers <$> (firstFew (← moveLimits).calls numbers).mapM fun n =>
      return s!"obtain _ | _ | {n} := {n} <;> simp_all [Nat.mul_add] <;> {← grindCall view}"

/-- Compare machine words bit by bit. -/
@[emot_move] def bitByBit : Rule where
  name := "bits"
  cost := 0
  priority := 235
  moves view := do
    let env ← getEnv
    let compared := distinct (view.parts.filterMap fun e => e.eq?.bind (·.1.constName?))
    closers <$> (compared.filter fun word => env.contains (word ++ `toBitVec_inj)).mapM fun word => do
      let spelt := ([`xor, `land, `lor, `complement].map (word ++ ·)).filter view.all.getUsedConstants.contains
      let rules := #[s!"← {word}.toBitVec_inj", "BitVec.eq_of_getLsbD_eq_iff"] ++ (← spelt.toArray.mapM (written ·))
      return s!"simp_all [{commas rules}] <;> grind"

end Emot
