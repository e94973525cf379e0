module
public meta import Emot.Guess.Solve
/- Terms that may prove a claim of existence. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- Values for `x` that `claim` suggests: its equations and bounds solved, and quotients by what multiplies `x`. -/
def witnesses (variables : Array Expr) (x claim : Expr) : MetaM (Array Expr) := do
  let type ← typeOf x
  let solved := (← casesOf x claim) ++ (← casesOf x claim (bounds := true))
  let factors ← IO.mkRef #[]
  claim.forEach fun e => do
    if e.isAppOfArity ``HMul.hMul 6 then
      let (a, b) := (e.appFn!.appArg!, e.appArg!)
      if a == x || b == x then factors.modify (·.push (if a == x then b else a))
  let quotients ← (← factors.get).flatMapM fun factor => do
    (← variables.filterM fun n => return (← typeOf n) == type).filterMapM fun n => app? ``HDiv.hDiv #[n, factor]
  return (quotients ++ solved.map (·.value)).filter fun e => !e.hasLooseBVars && !has e x

end Emot.Guess
