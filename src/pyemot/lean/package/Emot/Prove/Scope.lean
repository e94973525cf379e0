import Emot.Core
/- What the user's project already knows: its theorems, and the invariants that its structures carry. -/
namespace Emot
open Lean Meta

structure ScopeLimits where
  /-- How many of the project's theorems a goal is given. -/
  theorems := 8
  /-- A function of the project counts as this many of a library's. -/
  ownWeight := 4
  /-- The percentage of a theorem's functions that the goal must have. -/
  overlap := 50
  deriving TypeName

/-- The constants of `e` that say what it is about: no types, constructors, instances or logic. -/
def symbolsOf (e : Expr) : MetaM (Array Name) := e.getUsedConstants.filterM fun name => do
  let info ← getConstInfo name
  if [``Eq, ``Ne, ``And, ``Or, ``Not, ``Iff, ``Exists, ``True, ``False, ``OfNat.ofNat].contains name then return false
  if info.isCtor || (← isInstance name) || (← isMatcher name) then return false
  return !(← isProp info.type) && (!info.type.getForallBody.isSort || info.type.getForallBody.isProp)

/-- The theorems that someone wrote in this file or in the project's modules that it imports, and its classes' laws. -/
def projectTheorems : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  let modules := (env.header.moduleNames.zip env.header.moduleData).filter (!isLibraryModule ·.1)
  let imported := (modules.flatMap (·.2.constants)).filter (!isPrivateName ·.name)
  (env.constants.foldStage2 (fun found _ info => found.push info) imported).filterM fun info => do
    unless info matches .thmInfo _ do return false
    if ((privateToUserName? info.name).getD info.name).isInternalDetail || (← isInstance info.name) then return false
    if let some field ← getProjectionFnInfo? info.name then return field.fromClass
    return (← findDeclarationRanges? info.name).isSome

/-- Whether a theorem's proof still has a hole, itself or in what it uses. -/
def isOpen (name : Name) : MetaM Bool := return restsOn (← getEnv) #[``sorryAx] (mkConst name)

/-- The project's theorems that speak of what `e` does, the closest first. None rests on one that is to be avoided. -/
def relevantTheorems (e : Expr) : SearchM (Array Name) := do
  let theorems ← projectTheorems
  if theorems.isEmpty then return #[]
  let (env, limits, avoid) := (← getEnv, ← limitsOf ScopeLimits, (← read).config.avoid)
  let bodies ← (← ownDefinitions e).mapM (definingTerm ·)
  let (stated, reached) := (← symbolsOf e, ← symbolsOf (conjoin (bodies.push e)))
  let weigh (names : Array Name) := (names.map fun name => if inProject env name then limits.ownWeight else 1).sum
  let scored ← theorems.filterMapM fun info => do
    let symbols ← symbolsOf info.type
    let shared := symbols.filter reached.contains
    let overlap := 100 * weigh shared / weigh symbols
    if overlap < limits.overlap || symbols.any (inProject env) && !shared.any (inProject env) then return none
    if restsOn env avoid (mkConst info.name) then return none
    return some (overlap + weigh (shared.filter stated.contains), info.name)
  let sorted := scored.qsort fun a b => a.1 > b.1 || a.1 == b.1 && a.2.lt b.2
  return firstFew limits.theorems (sorted.map (·.2))

/-- Proofs that the values in `e` carry: a subtype's property, and the invariants of the project's structures. -/
partial def carriedFacts (e : Expr) : MetaM (Array Expr) := do
  let values := (subterms e).filter fun t => t.isFVar || t.isApp
  distinct <$> values.flatMapM (fields · [])
where fields (value : Expr) (inside : List Name) : MetaM (Array Expr) := do
  let env ← getEnv
  let some name := (← whnfR (← inferType value)).getAppFn.constName? | return #[]
  unless isStructure env name && (name == ``Subtype || inProject env name) && !inside.contains name do return #[]
  if isClass env name || (← isProof value) || (← isConstructorApp value) then return #[]
  (getStructureFields env name).flatMapM fun field => do
    let part ← mkProjection value field
    if ← isProof part then pure #[part] else fields part (name :: inside)

/-- The project's inductive predicates in `e`. -/
def ownPredicates (e : Expr) : MetaM (Array Name) := do
  let env ← getEnv
  e.getUsedConstants.filterM fun name => pure (inProject env name && !isClass env name) <&&> isInductivePredicate name

end Emot
