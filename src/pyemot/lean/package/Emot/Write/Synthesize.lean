module
public meta import Emot.Write.Program
public meta import Emot.Write.Trial
public meta import Emot.Write.Unwritten
public meta import Emot.Write.Writer
/- The `#emot_synthesize` command: programs for a function from the theorems about it, by whatever is imported. -/
public meta section
namespace Emot
open Lean Meta Elab

/-- The families in the order to try them. The memory's order counts among the patterns alone. -/
def orderedFamilies : SearchM (Array (Name × Family)) := do
  let order := (← read).config.order
  let all := (← families.values Family).insertionSort (·.2.priority > ·.2.priority)
  let stage (wanted : Stage) := all.filter (·.2.stage == wanted)
  let patterns := (stage .pattern).insertionSort fun a b => order.idxOf a.2.name < order.idxOf b.2.name
  return stage .reading ++ patterns ++ stage .fallback

/-- The first family outside `skip` with programs that pass the tests, and the first few of those. -/
partial def solve (tester : Testing.Tester) (all : Array Family) (skip : Array String) (depth : Nat) (p : Problem)
    (outer : Option Trial := none) : SearchM (Option (String × Array Expr)) := do
  debug m!"solving {p.post}"
  let limits ← Guess.options
  let trial ← Trial.new tester { p with post := ← withWitnesses p.post } outer
  let known ← IO.mkRef none
  let pieces : SearchM Pieces := do
    if (← known.get).isNone then known.set (some (← p.pieces))
    return (← known.get).getD {}
  for family in all.filter (!skip.contains ·.name) do
    if ← outOfTime then break
    let parts : Solver := fun part => do
      if depth ≥ limits.nesting then return #[]
      return (← solve tester all (if family.nests then #[] else #[family.name]) (depth + 1) part trial).elim #[] (·.2)
    let candidates ← tryCatchRuntimeEx (family.propose p ⟨pieces, parts, tester⟩) fun error => do
      debug m!"{family.name} failed: {error.toMessageData}"
      pure #[]
    debug m!"{family.name} at depth {depth}: {candidates.size} programs"
    let candidates := firstFew limits.programs (distinct (candidates.filter (within p.inputs)))
    let kept ← trial.survivors candidates limits.candidates
    unless kept.isEmpty do return some (family.name, kept)
  return none

/-- What one family or writer has found. -/
structure Batch where
  source : String := ""
  drafts : Array Draft := #[]
  /-- The families and writers that have had their turn. -/
  spent : Array String := #[]
  deriving ToJson

/-- `x`, or `fallback` if it fails. Whatever it declares is forgotten. -/
def safely {α} (name : String) (fallback : α) (x : SearchM α) : SearchM α :=
  withoutTrace <| tryCatchRuntimeEx x fun error => do
    debug m!"{name} failed: {error.toMessageData}"
    pure fallback

def byWriters (job : Job) (chosen : Array Writer) : SearchM Batch := do
  let mut spent := #[]
  for writer in chosen do
    spent := spent.push writer.name
    let drafts ← withShare 2 3 (safely writer.name #[] (writer.write job))
    unless drafts.isEmpty do return ⟨writer.name, drafts.mapIdx fun rank draft => { draft with rank }, spent⟩
  return { spent }

/-- A family's programs, after a faster form of the first if one is found. -/
def byFamilies (job : Job) (all : Array Family) (skip : Array String) : SearchM Batch := do
  let names := all.map (·.name)
  let some (family, programs) ← solve job.tester all skip 0 job.problem | return { spent := names }
  let programs ← programs.mapM (tidied ·)
  let ways := ((← improvers.values Improver).map (·.2)).insertionSort (·.priority > ·.priority)
  let faster ← withShare 2 3 <| ways.findSomeM? fun way =>
    withShare 2 3 (safely way.name none (way.improve job programs[0]!))
  let drafts ← programs.mapIdxM fun rank program => do
    let (code, helpers) ← programSource job.function program
    return { code, helpers, rank : Draft }
  return ⟨family, faster.toArray ++ drafts, firstFew (names.idxOf family + 1) names⟩

/-- The first batch from outside `skip`: from the writers that lead, the families, or the other writers. -/
def synthesize (function : Name) (skip forgotten : Array String := #[]) (imports : Array Name := #[]) :
    SearchM Batch := do
  let theorems ← theoremsAbout function
  withProblem function theorems fun problem call => do
    let all := ((← orderedFamilies).map (·.2)).filter (!forgotten.contains ·.name)
    let tester ← Guess.newTester
    let solver : Solver := fun part => return (← solve tester all #[] 1 part).elim #[] (·.2)
    let job : Job := ⟨function, theorems, call, problem, solver, tester, imports⟩
    let unused := ((← writers.values Writer).map (·.2)).filter fun w => !(skip ++ forgotten).contains w.name
    let unused := unused.insertionSort (·.priority > ·.priority)
    let leading ← unused.filterM fun w => return (← attempt (w.leads job)) == some true
    let trailing := unused.filter fun w => !leading.any (·.name == w.name)
    let mut spent := skip
    for turn in [byWriters job leading, byFamilies job all skip, byWriters job trailing] do
      let batch ← turn
      spent := distinct (spent ++ batch.spent)
      unless batch.drafts.isEmpty do return { batch with spent }
    return { spent }

/-- The doc comment of the family or writer of that name. -/
def descriptionOf (name : String) : CoreM (Option String) := do
  let all := (← families.values Family).map (fun (d, f) => (d, f.name)) ++
    (← writers.values Writer).map fun (d, w) => (d, w.name)
  (all.find? (·.2 == name)).bindM fun (declaration, _) => do findDocString? (← getEnv) declaration

structure SynthesisRequest where
  function : String
  milliseconds : Nat
  /-- Families that were tried for the whole problem. -/
  skip : Array String
  /-- Families that have served well, best first. -/
  order : Option (Array String)
  /-- Families that the user has removed from the memory. -/
  forgotten : Option (Array String)
  /-- The modules that the task's own file imports. -/
  imports : Option (Array String)
  deriving FromJson

elab "#emot_synthesize " text:str : command => Command.liftTermElabM do
  let asked ← request SynthesisRequest text
  let function ← declared asked.function
  let config : Config := { milliseconds := some asked.milliseconds, order := asked.order.getD #[] }
  withOptions (·.setBool readableOption true) <| SearchM.startWith config do
    let batch ← synthesize function asked.skip (asked.forgotten.getD #[]) ((asked.imports.getD #[]).map (·.toName))
    let description := (← descriptionOf batch.source).getD batch.source
    report [("batch", toJson batch), ("description", toJson description), ("tried", toJson (← (← read).tried.get))]

end Emot
