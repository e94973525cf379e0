module
public meta import Emot.Core
public meta import Emot.Test.Claim
/- Theorems about a function, read as a precondition and a postcondition, and its examples as inputs and outputs. -/
public meta section
namespace Emot.Testing
open Lean Meta

/-- What one theorem asks of one call. -/
structure Clause where
  /-- Its hypotheses about the inputs alone. -/
  pre : Expr
  /-- All that it says, as a function of the result. -/
  post : Expr

/-- A theorem as a clause over `inputs`. It must speak of just one call of the function, and that on variables. -/
def clause? (function : Name) (inputs : Array Expr) (statement : Expr) : MetaM (Option Clause) := orElse none do
  forallTelescope (← zetaReduce (← atSmallLevels statement)) fun variables conclusion => do
    let isCall (e : Expr) := e.isAppOfArity function inputs.size && e.getAppArgs.all (·.isFVar)
    let some call := ((← variables.mapM inferType).push conclusion).findSome? (·.find? isCall) | return none
    let arguments := call.getAppArgs
    let others := variables.filter (!arguments.contains ·)
    guard (others.size + arguments.size == variables.size)
    let env ← getEnv
    let supplied ← (← others.mapM inferType).filterM fun type =>
      pure (!restsOn env #[function] type && !others.any (type.containsFVar ·.fvarId!)) <&&> isProp type
    let claim ← mkForallFVars others conclusion
    let post ← withLocalDeclD `result (← inferType call) fun result =>
      mkLambdaFVars #[result] (claim.replace fun e => if e == call then some result else none)
    guard (!restsOn env #[function] post)
    return some ⟨(conjoin supplied).replaceFVars arguments inputs, post.replaceFVars arguments inputs⟩

/-- The arguments and the expected result of an example such as `f 1 = 2`, `f 1 == 2`, `f 1` or `!f 1`. -/
partial def example? (function : Name) (arity : Nat) (p : Expr) : Option (Array Expr × Expr) :=
  let p := p.cleanupAnnotations
  let call? (e result : Expr) :=
    if e.cleanupAnnotations.isAppOfArity function arity then some (e.cleanupAnnotations.getAppArgs, result) else none
  let either (a b : Expr) := call? a b <|> call? b a
  let denied (e : Expr) := (example? function arity e).bind fun (arguments, result) =>
    if result.isConstOf ``Bool.true then some (arguments, mkConst ``Bool.false) else none
  if let some (_, a, b) := p.eq? then
    either a b <|> if b.isConstOf ``Bool.true then example? function arity a else none
  else if p.isAppOfArity ``BEq.beq 4 then either p.appFn!.appArg! p.appArg!
  else if p.isAppOfArity ``Decidable.decide 2 then example? function arity p.appFn!.appArg!
  else if p.isAppOfArity ``Bool.not 1 || p.isAppOfArity ``Not 1 then denied p.appArg!
  else call? p (mkConst ``Bool.true)

end Emot.Testing
