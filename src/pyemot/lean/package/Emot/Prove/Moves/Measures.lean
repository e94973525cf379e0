import Emot.Prove.Moves.Automation
import Emot.Test.Tester
/- Inequalities between the numbers that a goal derives from one list: guessed, tested, and proved by induction. -/
namespace Emot
open Lean Meta

structure MeasureLimits where
  /-- Numbers of one list that are compared. -/
  measures := 4
  /-- Inequalities that are proved. -/
  bounds := 4
  /-- For the proof of one. -/
  heartbeats := 1500
  deriving TypeName

/-- Whether `e` is functions applied, one after the other, to `list`. -/
def derivesFrom (list : Expr) : Expr → Bool
  | .app f a => !list.occurs f && (a == list || derivesFrom list a)
  | _ => false

/-- `a + b ≤ c` for all the measures, then `a ≤ c`. A sum may need that the arguments of `a` and `b` differ. -/
def boundGuesses (measures : Array Expr) : MetaM (Array Expr) := do
  let mut sums := #[]
  let mut singles := #[]
  for c in measures do
    for a in measures.filter (· != c) do
      singles := singles.push (← mkLe a c)
      for b in measures.filter fun b => b != c && Expr.lt a b do
        let bound ← mkLe (← mkAdd a b) c
        let differing := (a.getAppArgs.zip b.getAppArgs).filter fun (x, y) => x != y && !x.isLambda
        let apart ← differing.filterMapM fun (x, y) => app? ``Ne #[x, y]
        sums := sums.push (← mkArrowN (if a.getAppFn == b.getAppFn then apart else #[]) bound)
  return sums ++ singles

/-- Bound a list's counts, sums and sizes by one another. -/
@[emot_move] def boundMeasures : Rule where
  name := "measures"
  cost := 1
  priority := 135
  limit := 1
  moves view := do
    let limits ← limitsOf MeasureLimits
    let mut aids := #[]
    for list in ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``List do
      let stated ← (view.parts.filter (derivesFrom list)).filterM fun e => return (← typeOf e) == natType
      let measures := firstFew limits.measures (stated.filter fun e => !(e.isAppOfArity ``HAdd.hAdd 6))
      if measures.size < 2 then continue
      let (tester, rest) := (← Testing.Tester.new, ← freshName "rest")
      for guess in ← boundGuesses measures do
        if aids.size ≥ limits.bounds || (← tester.test guess).refuted then continue
        let proof := s!"generalize {← nameOf list} = {rest}\ninduction {rest} <;> {← grindCall view}"
        let aid := s!"have : {indented (indented (← source guess))} := by\n  {indented proof}"
        if (← runNew view.goal aid limits.heartbeats).isSome then aids := aids.push aid
    if aids.isEmpty then return #[]
    return #[{ text := ← grindCall view, aids, closes := true }]

end Emot
