module
public meta import Emot.Core
/- What the user's project already knows: its theorems, and the invariants that its structures carry. -/
public meta section
namespace Emot
open Lean Meta

/-- A theorem, and the constants that say what it is about. -/
structure Fact where
  name : Name
  topics : Array Name
  deriving Inhabited

/-- What has been worked out about imports, which stay the same for the life of a process. -/
structure Imported where
  topics : Std.HashMap Name Bool := {}
  /-- By name and statement, so that the file's own theorems can be kept too. -/
  facts : Std.HashMap (Name × UInt64) (Option Fact) := {}
  project : Option (Array Fact) := none
  visible : Option NameSet := none
  deriving Inhabited

initialize imported : IO.Ref Imported ← IO.mkRef {}

def isImported (env : Environment) (name : Name) : Bool := (env.getModuleIdxFor? name).isSome

/-- Whether a constant says what a statement is about. Logic, classes, instances and proofs do not. -/
def isTopic (name : Name) : MetaM Bool := do
  if let some known := (← imported.get).topics[name]? then return known
  let logic := [``Eq, ``Ne, ``And, ``Or, ``Not, ``Iff, ``Exists, ``True, ``False, ``OfNat.ofNat, ``Bool, ``Bool.true, ``Bool.false]
  let env ← getEnv
  let result := !(logic.contains name || isClass env name || (← isInstance name) || (← isMatcher name) ||
    (← isProp (← getConstVal name).type))
  if isImported env name then imported.modify fun i => { i with topics := i.topics.insert name result }
  return result

def topicsOf (e : Expr) : MetaM (Array Name) := e.getUsedConstants.filterM isTopic

/-- The fact, if the constant is a theorem that someone wrote and that a proof here may name, or the law of a class. -/
def factFor? (name : Name) : MetaM (Option Fact) := do
  let env ← getEnv
  unless wasOriginallyTheorem env name do return none
  let key := (name, hash (← getConstVal name).type)
  if let some known := (← imported.get).facts[key]? then return known
  let written ← pure (!isHidden env name && !Linter.isDeprecated env name) <&&>
    (not <$> isInstance name) <&&> do
      if let some field ← getProjectionFnInfo? name then pure field.fromClass else Option.isSome <$> findDeclarationRangesCore? name
  let fact ← if written then pure (some ⟨name, ← topicsOf (← getConstVal name).type⟩) else pure none
  if written || isImported env name then imported.modify fun i => { i with facts := i.facts.insert key fact }
  return fact

/-- The facts of this file, and of the project's modules that it imports. -/
def projectFacts : MetaM (Array Fact) := do
  let env ← getEnv
  let others ← (← imported.get).project.getDM do
    let modules := (env.header.moduleNames.zip env.header.moduleData).filter (!isLibraryModule env ·.1)
    modules.flatMapM (·.2.constNames.filterMapM factFor?)
  imported.modify ({ · with project := others })
  return others ++ (← (env.constants.foldStage2 (fun found name _ => found.push name) #[]).filterMapM factFor?)

/-- Whether a theorem's proof still has a hole, itself or in what it uses. -/
def isOpen (name : Name) : MetaM Bool := return (← collectAxioms name).contains ``sorryAx

/-- Whether a topic is a function or a predicate, as opposed to a type or a constructor. -/
def isOperation (env : Environment) (name : Name) : Bool := (env.find? name).any fun info =>
  !info.isCtor && (!info.type.getForallBody.isSort || info.type.getForallBody.isProp)

/--
The `most` theorems of the project that are closest to `e`. It must have half of the operations of each, of which the
project's own count four times. None rests on a theorem that is to be avoided.
-/
def relevantTheorems (e : Expr) (most := 8) : SearchM (Array Name) := do
  let facts ← projectFacts
  if facts.isEmpty then return #[]
  let (env, avoid) := (← getEnv, (← read).config.avoid)
  let bodies ← (← ownDefinitions e).mapM (definingTerm ·)
  let (stated, reached) := (← topicsOf e, NameSet.ofArray (← topicsOf (conjoin (bodies.push e))))
  let weigh (names : Array Name) := (names.map fun name => if inProject env name then 4 else 1).sum
  let scored := facts.filterMap fun fact => do
    guard (fact.topics.any reached.contains)
    let symbols := fact.topics.filter (isOperation env)
    let shared := symbols.filter reached.contains
    let overlap := 100 * weigh shared / weigh symbols
    guard (overlap ≥ 50 && (!symbols.any (inProject env) || shared.any (inProject env)))
    return (overlap + weigh (shared.filter stated.contains), fact.name)
  let sorted := (scored.qsort fun a b => a.1 > b.1 || a.1 == b.1 && a.2.lt b.2).map (·.2)
  return firstFew most ((firstFew (2 * most) sorted).filter fun name => !restsOn env avoid (mkConst name))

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
