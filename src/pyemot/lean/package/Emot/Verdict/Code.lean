import Emot.Verdict.Caveats

/-! Whether code is computable, is known to terminate, and is what would really run. -/

open Lean Meta

namespace Emot.Verdict

/-- General recursion. The library's finite iterators are built on `extrinsicFix`, so only direct use is refused. -/
def isFixpoint (name : Name) : Bool :=
  name == `Lean.Order.fix || (name.getPrefix == `WellFounded && name.toString.startsWith "WellFounded.extrinsicFix")

/-- `partial` functions of the library that only print. -/
def isPrinter (name : Name) : Bool :=
  [`Std.Format, `Nat.toSuperDigitsAux, `Nat.toSubDigitsAux, `Lean.Name].any
    (·.isPrefixOf ((privateToUserName? name).getD name))

/-- Whether a term holds an iterator that is not known to end. -/
def hasEndlessIterator (term : Expr) : MetaM Bool := do
  let env ← getEnv
  let some finite := [`Std.Iterators.Finite, `Std.Finite].find? (env.contains ·) | return false
  let search : StateRefT Bool MetaM Unit := forEachExpr' term fun term => do
    if ← isProof term then return false
    let type ← whnfR (← inferType term)
    let head := type.getAppFn.constName?.getD .anonymous
    let isPure := [`Std.Iter, `Std.Iterators.Iter].contains head
    if isPure || [`Std.IterM, `Std.Iterators.IterM].contains head then
      try
        let monad := if isPure then mkConst ``Id (type.getAppFn.constLevels!.take 1) else type.getAppArgs[1]!
        discard <| synthInstance (← mkAppOptM finite #[type.getAppArgs[0]!, monad, type.appArg!, none])
      catch _ => set true
    return true
  return (← search.run false).2

/-- Search everything that code calls for what might not end, or might run in place of what was proved.
What the `blank` task itself replaces is its author's choice. -/
partial def callProblem (library blank : Environment) (direct : Bool) (name : Name) :
    StateRefT NameSet MetaM (Option String) := do
  let isOwn := isLocal (← getEnv) name && (← getEnv).contains name
  let env ← if isOwn || !library.contains name then getEnv else pure library
  if name == `Lean.Loop then return some "A `while` or `repeat` loop is not known to terminate."
  if name == `ST.Prim.mkRef then return some "Code with mutable references is not known to terminate."
  if isFixpoint name then
    return if direct then some s!"Recursion through {shown name} is not known to terminate." else none
  if (← get).contains name then return none
  modify (·.insert name)
  let some info := env.find? name | return some s!"The code of {shown name} cannot be found."
  if (info matches .axiomInfo _) && (← getEnv).contains name then
    -- A `module` is shown a definition that is not exposed as an axiom.
    unless (← isProp info.type) || (← collectAxioms name).contains name do
      return some s!"The code of {shown name} is hidden from this module, so it is not known to terminate."
  let some value := valueOf? info | return none
  if info matches .thmInfo _ || info.type.getForallBody.isSort then return none
  if ← (withEnv env (isProp info.type) : MetaM Bool) then return none
  let replaced := (Compiler.getImplementedBy? env name).isSome
  let hidden := info matches .opaqueInfo _
  let twin := env.find? (name ++ `_unsafe_rec)
  if hidden && (replaced || twin.isSome) && !isPrinter name then
    return some s!"{shown name} is `partial`, so it is not known to terminate."
  if !isOwn then
    if hidden || isExtern env name then return none
    return ← value.getUsedConstants.findSomeM? (callProblem library blank false)
  let isSwapped := isReplaced env name && !(blank.contains name && isReplaced blank name)
  if isSwapped || info.isUnsafe || twin.any fun twin => !twin.isUnsafe && !twin.isPartial then
    return some s!"The code that runs for {shown name} is not the code that was proved."
  let called := (← eraseProofs value).getUsedConstants
  if let some problem ← called.findSomeM? (callProblem library blank true) then return some problem
  if called.any (`Std).isPrefixOf && (← hasEndlessIterator value) then
    return some s!"{shown name} uses an iterator that is not known to end."
  return none

/-- Where the task itself says `noncomputable`, Lean does not try to compile. Choice is refused all the same. -/
partial def choosesIn (name : Name) : StateRefT NameSet MetaM Bool := do
  if (`Classical).isPrefixOf name then return true
  if !isLocal (← getEnv) name || (← get).contains name then return false
  modify (·.insert name)
  let .defnInfo info ← getConstInfo name | return false
  if info.type.getForallBody.isSort then return false
  (← eraseProofs info.value).getUsedConstants.anyM choosesIn

def isCode (name : Name) : MetaM Bool := do
  let info ← getConstInfo name
  return (valueOf? info).isSome && !(← isProp info.type) && !(← isTypeFormerType info.type)

/-- `blank` is the environment of the task with its holes unfilled, and `library` is the session's. -/
def codeProblem (library blank : Environment) (name : Name) : MetaM (Option String) := do
  let env ← getEnv
  let computable ←
    if !isNoncomputable blank name then pure (!isNoncomputable env name)
    else if (← getConstInfo name).type.getUsedConstants.any [`Real, `Complex].contains then pure true
    else not <$> (choosesIn name).run' {}
  if !computable then return some s!"{shown name} is not computable."
  (callProblem library blank true name).run' {}

end Emot.Verdict
