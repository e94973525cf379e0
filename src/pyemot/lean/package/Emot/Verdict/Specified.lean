import Emot.Verdict.Axioms
import Emot.Verdict.Meaning

/-! Whether anything constrains a hole for data. Where nothing does, any junk would pass for a solution. -/

open Lean Meta

namespace Emot.Verdict

/-- Something that a submission must prove, and the declaration that says so. -/
structure Claim where
  source : Name
  statement : Expr
  deriving Inhabited

/-- The library's types whose proofs say something of the author's, unlike those of `Fin` or `String`. -/
def refinementTypes := [``Subtype, ``Decidable, ``PSigma, ``PProd, ``PSum, ``PLift]

/-- Whether a type is a specification. An invariant that ignores a function's arguments is not: it would let
`insert tree x` be `tree`. -/
partial def isSpecification (type : Expr) : MetaM Bool := forallTelescopeReducing type fun _ result => do
  let env ← getEnv
  let result ← whnf result
  if result.isAppOfArity ``Prod 2 then return ← result.getAppArgs.allM isSpecification
  let some (.inductInfo info) := result.getAppFn.constName?.bind env.find? | return false
  if isFromCore env info.name && !isClass env info.name && !refinementTypes.contains info.name then return false
  let hasProofs ← info.ctors.allM fun name => do
    let constructor ← inferType (mkConst name result.getAppFn.constLevels!)
    let fields ← instantiateForall constructor (result.getAppArgs.extract 0 info.numParams)
    forallTelescopeReducing fields fun fields _ => fields.anyM isProof
  let arguments ← (← getLCtx).getFVars.filterM fun value => do
    return !(← isType value) && !(← isProof value) && (← isClass? (← inferType value)).isNone
  return hasProofs && (isFromCore env info.name || isClass env info.name || arguments.isEmpty
    || arguments.any (·.occurs result))

def isPredicate (type : Expr) : MetaM Bool :=
  forallTelescopeReducing type fun _ result => do
    let result ← whnf result
    return result.isProp || result.isConstOf ``Bool

/-- A call of one of the file's definitions, with the body in its place. -/
def unfoldOwn? (call : Expr) : MetaM (Option Expr) := do
  let env ← getEnv
  let .const name levels := call.getAppFn | return none
  let some (.defnInfo info) := env.find? name | return none
  unless isLocal env name && !env.isProjectionFn name do return none
  return some (((bodyOf env info).instantiateLevelParams info.levelParams levels).beta call.getAppArgs)

/-- How many definitions deep arguments are followed. Below that, a whole body counts as used. -/
def deepestUnfolding := 12

/-- Reduce what needs no computing: `let`, a `match` on constructors, and a field of a written-out structure. -/
partial def simplify (term : Expr) (fuel := deepestUnfolding) : MetaM Expr := do
  let term ← withReducible (whnfCore term)
  let projection ← match term.getAppFn.constName?.any (← getEnv).isProjectionFn with
    | true => do pure ((← delta? term).getD term)
    | false => pure term
  let .proj _ index whole := projection.getAppFn | return term
  let mut whole := whole
  for _ in [:fuel] do
    whole ← simplify whole (fuel - 1)
    if let some field ← projectCore? whole index then return ← simplify (field.beta projection.getAppArgs) (fuel - 1)
    let some body ← unfoldOwn? whole | break
    whole := body
  return term

/-- The `sorry` that a term comes to, if it is nothing more. -/
def bareSorry? (term : Expr) : MetaM (Option Expr) := do
  let mut term := term
  for _ in [:deepestUnfolding] do
    term ← simplify term
    if term.isAppOf ``sorryAx then return some term
    if let some (_, inner, .const ``Bool.true _) := term.eq? then term := inner
    else if let some body ← unfoldOwn? term then term := body
    else break
  return none

/-- Whether a formula only says that two different holes agree, both of them `free`. One constant would do for both. -/
def equatesHoles (free : Expr → Option Nat) (formula : Expr) : MetaM Bool := do
  let some (left, right) := formula.iff? <|> formula.eq?.map (·.2) | return false
  let some left := (← bareSorry? left).bind free | return false
  return ((← bareSorry? right).bind free).any (· != left)

def binder? : Expr → Option (Name × Expr × Expr × BinderInfo)
  | .lam name type body info | .forallE name type body info => some (name, type, body, info)
  | _ => none

structure Reach where
  seen : Std.HashSet Expr := {}
  sorries : Array Expr := #[]

/-- Gather each `sorry` that a term's value can depend on. A `loose` formula says nothing. -/
partial def reach (loose : Expr → UsesM Bool) (unfolding : List Name) (term : Expr) : StateRefT Reach UsesM Unit := do
  let go := reach loose unfolding
  if (← get).seen.contains term then return
  modify fun state => { state with seen := state.seen.insert term }
  unless ← termRestsOnSorry term do return
  if (← isProof term) || ((← isTypeFormer term) && !(← isPredicate (← inferType term))) then return
  let term ← simplify term
  if ← loose term then return
  if let some (name, type, body, info) := binder? term then
    go type
    return ← withLocalDecl name info type fun value => go (body.instantiate1 value)
  if let some (_, left, right) := term.eq? then
    if left == right then return
  match term.getAppFn with
  | .proj _ _ whole => go whole
  | .const ``sorryAx _ => modify fun state => { state with sorries := state.sorries.push term }
  | .const name levels =>
    if isLocal (← getEnv) name then
      let followsArguments := !unfolding.contains name && unfolding.length < deepestUnfolding
      if let some body ← unfoldOwn? (if followsArguments then term else term.getAppFn) then
        reach loose (name :: unfolding) body
        -- A hole in the body, or in one of its helpers, may come to use any argument.
        let hasHole ← (← usesOf name).anyM fun used =>
          pure (used == ``sorryAx) <||> pure (isUnder name used) <&&> restsOnSorry used
        if followsArguments && !hasHole then return
      if let .inductInfo type ← getConstInfo name then
        for constructor in type.ctors do go (← inferType (mkConst constructor levels))
  | _ => pure ()
  term.getAppArgs.forM go

def sorriesUnder (loose : Expr → UsesM Bool) (term : Expr) : UsesM (Array Expr) :=
  return (← (reach loose [] term).run {}).2.sorries

/-- The variables that one side of an equation names, as in `f x = result` or `f x = (low, high)`. -/
partial def namesResult (side : Expr) : Option (Array Expr) :=
  if side.isFVar then some #[side]
  else if side.isAppOfArity ``Prod.mk 4 then return (← namesResult side.appFn!.appArg!) ++ (← namesResult side.appArg!)
  else none

/-- The term that a hypothesis only gives a name to, if the conclusion speaks of that name. -/
def namedBy (hypothesis conclusion : Expr) : Option Expr := do
  let (_, left, right) ← hypothesis.eq?
  [(left, right), (right, left)].findSome? fun (names, value) => do
    guard ((← namesResult names).any fun name => name.occurs conclusion && !name.occurs value)
    return value

/-- Split a statement into its hypotheses and what it concludes, through definitions that only abbreviate it. -/
partial def withConclusion (statement : Expr) (next : Array Expr → Expr → UsesM α)
    (hypotheses : Array Expr := #[]) (fuel := deepestUnfolding) : UsesM α := do
  let statement ← withReducible (whnfCore statement)
  if let .forallE name type body info := statement then
    let hypotheses := if ← isProp type then hypotheses.push type else hypotheses
    return ← withLocalDecl name info type fun value => withConclusion (body.instantiate1 value) next hypotheses fuel
  if fuel > 0 && !(← statement.getAppArgs.anyM termRestsOnSorry) then
    if let some body ← unfoldOwn? statement then
      unless body.hasSorry do return ← withConclusion body next hypotheses (fuel - 1)
  let names := hypotheses.filterMap (namedBy · statement)
  let conclusion ← names.foldlM (init := statement) fun conclusion (value : Expr) => do
    return mkAnd conclusion (← mkAppM ``HEq #[value, value])
  next hypotheses conclusion

/-- Each `sorry` that a claim concludes something about. -/
def concludesAbout (loose : Expr → UsesM Bool) (claim : Claim) : UsesM (Array Expr) :=
  withConclusion claim.statement fun _ conclusion => sorriesUnder loose conclusion

/-- The proofs that the values in a body must come with, as in `⟨sorry, sorry⟩` or the laws of an instance. -/
def fieldClaims (source : Name) (body : Expr) : MetaM (Array Claim) := do
  let search : StateRefT (Array Claim) MetaM Unit := forEachExpr' body fun term => do
    if !term.hasSorry || (← isProof term) then return false
    let some (.ctorInfo constructor) := term.getAppFn.constName?.bind (← getEnv).find? | return true
    if term.getAppNumArgs == constructor.numParams + constructor.numFields then
      let proofs ← term.getAppArgs.filterM fun field => pure field.hasSorry <&&> isProof field
      if ← pure (!proofs.isEmpty) <&&> isSpecification (← inferType term) then
        for proof in proofs do
          let statement ← mkForallFVars (← getLCtx).getFVars (← inferType proof) (usedOnly := true)
          modify (·.push { source, statement })
    return true
  return (← search.run #[]).2

end Emot.Verdict
