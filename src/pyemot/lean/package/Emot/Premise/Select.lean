module
public meta import Emot.Premise.Project
public meta import Lean.LibrarySuggestions.SymbolFrequency
/-
Which theorems bear on a goal, of all that are in scope. Lean keeps, in each compiled module, its theorems by their
rarest constants. Those that the goal's constants call up are ranked beside the project's own, by the weight of what
they share with the goal and by whether proofs of similar theorems used them.
-/
public meta section
namespace Emot.Premise
open Lean Meta LibrarySuggestions

/-- The modules that the file imports for itself. A proof must not need those that only we brought in. -/
partial def visibleModules (env : Environment) : NameSet :=
  ((env.header.imports.push { module := `Init }).filter (·.module.getRoot != `Emot)).foldl visit {}
where visit (seen : NameSet) (import_ : Import) : NameSet :=
  if seen.contains import_.module then seen else
  let imports := (env.getModuleIdx? import_.module).elim #[] (env.header.moduleData[·.toNat]!.imports)
  (imports.filter (·.module.getRoot != `Emot)).foldl visit (seen.insert import_.module)

/-- What one goal is compared with. -/
structure Library where
  project : Array Fact
  visible : NameSet
  /-- How many of this file's theorems speak of each topic. Lean has counted those of the imports. -/
  counts : Std.HashMap Name Nat

def Library.here : MetaM Library := do
  let (env, project) := (← getEnv, ← projectFacts)
  let topics := (project.filter (!isImported env ·.name)).flatMap (·.topics)
  let visible : NameSet := match (← imported.get).visible with | some known => known | none => visibleModules env
  imported.modify ({ · with visible := some visible })
  return { project, visible, counts := topics.foldl (fun counts topic => counts.insert topic (counts.getD topic 0 + 1)) {} }

/-- So many theorems speak of `+`, `≤` or `∈`, which automation knows well enough. -/
def commonplace := 1800

/-- How many theorems speak of a topic. Lean does not count a few of its most basic functions. -/
def Library.count (library : Library) (topic : Name) : MetaM Nat := do
  let count ← symbolFrequency topic
  return (if count == 0 && !inProject (← getEnv) topic then commonplace / 2 else count) + library.counts.getD topic 0

/-- A rare topic says more than a common one. -/
def Library.weight (library : Library) (topic : Name) : MetaM Float :=
  return max 0.3 (Float.log (30000 / ((← library.count topic) + 3).toFloat))

def Library.weigh (library : Library) (topics : Array Name) : MetaM Float :=
  topics.foldlM (fun sum topic => return sum + (← library.weight topic)) 0

def best {α} (most : Nat) (scored : Array (α × Float)) : Array (α × Float) :=
  firstFew most ((scored.filter (·.2 > 0)).toList.mergeSort (·.2 ≥ ·.2)).toArray

/-- From 0 to 1: the weight of the topics that both have, against that of those which either has. -/
def Library.likeness (library : Library) (these those : Array Name) : MetaM Float := do
  let shared := those.filter these.contains
  if shared.isEmpty then return 0
  return (← library.weigh shared) / (← library.weigh (these ++ those.filter (!shared.contains ·)))

/-- The project's theorems that are most like a statement with these topics. Among equals, this file's last comes first. -/
def Library.neighbours (library : Library) (topics : Array Name) (most : Nat) : MetaM (Array (Fact × Float)) := do
  let env ← getEnv
  best most <$> library.project.mapM fun fact => do
    let likeness ← library.likeness topics fact.topics
    if likeness == 0 || isImported env fact.name then return (fact, 0.8 * likeness)
    let line := (← findDeclarationRangesCore? fact.name).elim 0 (·.range.pos.line)
    return (fact, likeness * (0.9 + 0.1 * line.toFloat / (max line (← getRefPosition).line + 1).toFloat))

/-- The theorems that a proof term uses, and the definitions whose equations it uses. Auxiliary theorems are looked through. -/
partial def usedBy (env : Environment) (name : Name) : Array Name :=
  let value := (env.find? name).bind (·.value? (allowOpaque := true))
  distinct <| (value.elim #[] (·.getUsedConstants)).flatMap fun used =>
    if !wasOriginallyTheorem env used then #[]
    else if let some (definition, _) := declFromEqLikeName env used then #[definition]
    else if isHidden env used && env.getModuleIdxFor? used == env.getModuleIdxFor? name && used.getPrefix == name then usedBy env used
    else if isHidden env used then #[used.getPrefix].filter env.contains
    else #[used]

/-- The imported theorems that one of the topics calls up. -/
def Library.triggered (library : Library) (topics : Array Name) (most : Nat) : MetaM (Array Fact) := do
  let env ← getEnv
  let names ← (topics.filter (!inProject env ·)).flatMapM fun topic =>
    return (((← SineQuaNon.sineQuaNonTheorems topic).map (·.1)).filter fun name =>
      (moduleOf? env name).any library.visible.contains && !inProject env name).take most |>.toArray
  (distinct names).filterMapM factFor?

/-- The `most` theorems that bear most on `e`, the best first. None rests on a theorem that is to be avoided. -/
def select (e : Expr) (most : Nat) (learns : Bool) : SearchM (Array Name) := do
  let (library, env, avoid) := (← Library.here, ← getEnv, (← read).config.avoid)
  let stated ← topicsOf e
  let bodies ← (← stated.filterM (isOwn ·)).mapM (definingTerm ·)
  let inside := (← topicsOf (conjoin bodies)).filter (!stated.contains ·)
  let mut votes : Std.HashMap Name Float := {}
  for (fact, likeness) in ← library.neighbours stated (if learns then 12 else 0) do
    for used in usedBy env fact.name do votes := votes.insert used (votes.getD used 0 + likeness * likeness)
  let voted ← (votes.keysArray.filter (!isDeniedPremise env · true)).filterMapM (factFor? ·)
  let telling ← (stated ++ inside).filterM fun topic => return isOperation env topic && (← library.count topic) < commonplace
  let facts := library.project ++ voted ++ (← library.triggered telling 1500)
  let (whole, seen) := (← library.weigh stated, ← IO.mkRef ({} : NameSet))
  let scored ← facts.filterMapM fun fact => do
    let (shared, near) := (fact.topics.filter stated.contains, fact.topics.filter inside.contains)
    let bears := (shared ++ near).any (if inProject env fact.name then isOperation env else telling.contains)
    unless bears && !(← seen.get).contains fact.name do return none
    seen.modify (·.insert fact.name)
    let common := (← library.weigh shared) + 0.6 * (← library.weigh near)
    -- What a theorem speaks of should all be in the goal, and should be much of the goal.
    let covered := common / (← library.weigh fact.topics)
    let fit := covered * covered * (min 1 (common / whole)).sqrt * if inProject env fact.name then 1.5 else 1
    return some (fact.name, fit + covered * min 1 (votes.getD fact.name 0))
  return firstFew most (((best (2 * most) scored).map (·.1)).filter fun name => !restsOn env avoid (mkConst name))

end Emot.Premise
