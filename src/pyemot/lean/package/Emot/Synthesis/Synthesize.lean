import Emot.Synthesis.Family
import Emot.Synthesis.Program
import Emot.Testing.Runner
/- The `#emot_synthesize` command: programs for a function from the theorems about it, by the families imported. -/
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
partial def solve (all : Array Family) (skip : Array String) (depth : Nat) (p : Problem) :
    SearchM (Option (String × Array Expr)) := do
  debug m!"solving {p.post}"
  let limits ← synthesisLimits
  let trial ← Trial.new p
  let known ← IO.mkRef none
  let pieces : SearchM Pieces := do
    if (← known.get).isNone then known.set (some (← p.pieces))
    return (← known.get).getD {}
  for family in all.filter (!skip.contains ·.name) do
    if ← outOfTime then break
    let parts : Solver := fun part => do
      if depth ≥ limits.depth then return #[]
      return (← solve all (if family.nests then #[] else #[family.name]) (depth + 1) part).elim #[] (·.2)
    let candidates ← tryCatchRuntimeEx (family.propose p ⟨pieces, parts⟩) fun error => do
      debug m!"{family.name} failed: {error.toMessageData}"
      pure #[]
    debug m!"{family.name} at depth {depth}: {candidates.size} programs"
    let candidates := firstFew limits.candidates (distinct (candidates.filter (within p.inputs)))
    let kept ← trial.survivors candidates limits.survivors
    unless kept.isEmpty do return some (family.name, kept)
  return none

structure SynthesisRequest where
  function : String
  milliseconds : Nat
  /-- Families that were tried for the whole problem. -/
  skip : Array String
  /-- Families that have served well, best first. -/
  order : Option (Array String)
  /-- Families that the user has removed from the memory. -/
  forgotten : Option (Array String)
  deriving FromJson

elab "#emot_synthesize " text:str : command => Command.liftTermElabM do
  let asked ← request SynthesisRequest text
  let function ← declared asked.function
  SearchM.startWith { milliseconds := some asked.milliseconds, order := asked.order.getD #[] } do
    withProblem function (← theoremsAbout function) fun p _ => do
      let all := (← orderedFamilies).filter fun (_, family) => !(asked.forgotten.getD #[]).contains family.name
      let (family, programs) := (← solve (all.map (·.2)) asked.skip 0 p).getD ("", #[])
      let candidates ← programs.mapM fun program => do
        let (code, helpers) ← programSource function program
        return Json.mkObj [("code", toJson code), ("helpers", toJson helpers), ("slow", toJson (← maybeSlow program))]
      let names := all.map (·.2.name)
      let described ← (all.filter (·.2.name == family)).mapM fun (declaration, _) => do
        return (family, toJson (← findDocString? (← getEnv) declaration))
      report [("family", toJson family), ("candidates", toJson candidates), ("tried", toJson (← (← read).tried.get)),
        ("skip", toJson (firstFew (names.idxOf family + 1) names)), ("descriptions", Json.mkObj described.toList)]

end Emot
