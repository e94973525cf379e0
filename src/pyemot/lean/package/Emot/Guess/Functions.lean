module
public meta import Emot.Core.Terms
/- What the defining equations say about how a function recurses. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- Positions count all of a function's arguments, the implicit ones too. -/
structure Recursion where
  arity : Nat := 0
  recursive := false
  /-- Arguments on which the equations tell cases apart. -/
  matched : Array Nat := #[]
  /-- Arguments that some recursive call changes. -/
  varying : Array Nat := #[]
  /-- Arguments from which every recursive call takes one constructor, so that structural induction fits. -/
  descending : Array Nat := #[]
  /-- Whether a recursive call builds up an argument. -/
  accumulates := false
  /-- Whether it is defined along with others, which call it in turn. -/
  takesTurns := false
  /-- Whether an equation recurses without a pattern, so that rewriting with it never ends. -/
  endless := false
  deriving Inhabited

/-- Every application in `e`, those under binders too. -/
partial def applications (e : Expr) (found : Array Expr := #[]) : Array Expr :=
  match e with
  | .app .. => e.getAppArgs.foldl (fun found a => applications a found) (applications e.getAppFn (found.push e))
  | .lam _ t b _ | .forallE _ t b _ => applications b (applications t found)
  | .letE _ _ v b _ => applications b (applications v found)
  | .mdata _ b | .proj _ _ b => applications b found
  | _ => found

/-- The fields of `e`, if it is a constructor's application, a numeral or `n + 1`. -/
def fields? (e : Expr) : MetaM (Option (Array Expr)) := do
  if e.int?.isSome || e.isLit then return some #[]
  if e.isAppOfArity ``HAdd.hAdd 6 && e.getAppArgs[0]! == natType then
    if let some offset := e.appArg!.nat? then return some #[if offset == 1 then e.appFn!.appArg! else e]
  let some (.ctorInfo info) := e.getAppFn.constName?.bind (← getEnv).find? | return none
  return some (e.getAppArgs.extract info.numParams e.getAppNumArgs)

def isConstructed (e : Expr) : MetaM Bool := return (← fields? e).isSome

def Recursion.read (name : Name) : MetaM Recursion := do
  let recursive ← isRecursiveDefinition name
  let mut result : Recursion := { recursive, takesTurns := (← getConstInfo name).all.length > 1 }
  let mut irregular : Array Nat := #[]
  for equation in (← getEqnsFor? name).getD #[] do
    (result, irregular) ← forallTelescope (← getConstInfo equation).type fun _ body => do
      let some (_, left, right) := body.eq? | return (result, irregular)
      -- Later Leans keep a body's `let`s in its equations.
      let right ← zetaReduce right
      let calls := (applications right).filter (·.isAppOf name)
      let endless := result.endless || !calls.isEmpty && left.getAppArgs.all (·.isFVar)
      let mut result := { result with arity := left.getAppNumArgs, endless }
      let mut irregular := irregular
      for i in [:left.getAppNumArgs] do
        let supplied := left.getAppArgs[i]!
        let fields ← fields? supplied
        if fields.isSome then result := { result with matched := result.matched.push i }
        -- A call that leaves an argument out may be given any.
        for passed in calls.map (·.getAppArgs.getD i right) do
          unless fields.any (·.contains passed) do irregular := irregular.push i
          if passed == supplied then continue
          let grows := passed.isApp && !passed.occurs supplied
          result := { result with varying := result.varying.push i, accumulates := result.accumulates || grows }
      return (result, irregular)
  let matched := distinct result.matched
  return { result with matched, varying := distinct result.varying, descending := matched.filter (!irregular.contains ·) }

/-- The definitions of the project that a definition calls. -/
def callees (name : Name) : MetaM (Array Name) := do
  (← unfolding name).getUsedConstants.filterM fun other => pure (other != name) <&&> isOwn other

def inductiveOf? (type : Expr) : MetaM (Option InductiveVal) := do
  let some (.inductInfo info) := (← whnfR type).getAppFn.constName?.bind (← getEnv).find? | return none
  return some info

/-- The project's inductive predicate that `p` applies. -/
def ownPredicate? (p : Expr) : MetaM (Option InductiveVal) := do
  let some info ← inductiveOf? p | return none
  return if inProject (← getEnv) info.name && info.type.getForallBody.isProp then some info else none

/-- The two sides of an equation or an equivalence. -/
def sides? (p : Expr) : Option (Expr × Expr) := (p.eq?.map (·.2)).orElse fun _ => p.iff?

def equate (left right : Expr) : MetaM Expr := do
  if right.isTrue then return left
  if right.isFalse then return mkNot left
  if ← isProp left then return mkIff left right else mkEq left right

end Emot.Guess
