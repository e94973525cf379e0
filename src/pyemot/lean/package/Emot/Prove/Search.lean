import Emot.Prove.Minimise
/- Runs the strategies on a goal, phase by phase, and shares the budget between them. -/
namespace Emot
open Lean Meta Elab

structure SearchResult where
  proof : Option Proof := none
  /-- Whether the strategies ran out of moves, as opposed to time. -/
  exhausted := true

def Strategy.attempt (strategy : Strategy) (goal : MVarId) : SearchM SearchResult := withoutTrace do
  let proof ← tryCatchRuntimeEx (goal.withContext (strategy.run goal)) fun error => do
    debug m!"{strategy.name} failed: {error.toMessageData}"
    pure none
  return ⟨proof.map fun proof => { proof with rules := distinct (#[strategy.name] ++ proof.rules) }, !(← outOfTime)⟩

/-- Each in turn with its share. Those that were cut short start again if the others leave them more than they had. -/
partial def runStrategies (goal : MVarId) (chosen : List Strategy) : SearchM SearchResult := do
  let mut weights := (chosen.map (·.weight)).sum
  let mut unfinished := []
  for strategy in chosen do
    let outcome ← withShare strategy.weight weights (strategy.attempt goal)
    if outcome.proof.isSome then return outcome
    unless outcome.exhausted do unfinished := unfinished ++ [strategy]
    weights := weights - strategy.weight
  if unfinished.isEmpty then return {}
  if unfinished.length == chosen.length || (← outOfTime) then return { exhausted := false }
  runStrategies goal unfinished

/-- The strategies of a phase that apply to the goal, in order. -/
def strategiesFor (goal : MVarId) (phase : Phase) : MetaM (List Strategy) := do
  let all := (← strategies.values Strategy).map (·.2)
  let fitting ← all.filterM fun s => return s.phase == phase && (← attempt (goal.withContext (s.applies goal))) == true
  return fitting.toList.mergeSort (·.priority ≥ ·.priority)

/-- Run as if the theorems were not there: `simp` forgets them, and no tactic may use them. -/
def avoiding {α} (theorems : Array Name) (x : SearchM α) : SearchM α := withoutTrace do
  for name in theorems do modifyEnv (simpExtension.modifyState · (·.eraseCore (.decl name)))
  withReader (fun c => { c with config := { c.config with avoid := c.config.avoid ++ theorems } }) x

/-- The theorems in scope that are not proved yet, but for those that the goal's own statement rests on. -/
def openTheorems (goal : MVarId) : SearchM (Array Name) := goal.withContext do
  let (env, statement) := (← getEnv, (← View.of goal).all)
  (← relevantTheorems statement).filterM fun name => pure (!restsOn env #[name] statement) <&&> isOpen name

/--
Search with every strategy that is imported, or with those named in `only`, and shorten what is found.
A quick proof without the theorems that are still open is preferred to one with them.
-/
def searchProof (goal : MVarId) (only : Array String := #[]) : SearchM SearchResult := do
  let config := (← read).config
  let phase (phase : Phase) : SearchM SearchResult := do
    let chosen := (← strategiesFor goal phase).filter fun s => only.isEmpty || only.contains s.name
    let result ← (if phase == .quick then withHeartbeats config.quickHeartbeats else id) (runStrategies goal chosen)
    return { result with proof := ← result.proof.mapM (minimise goal) }
  avoiding config.avoid do
    let doubtful ← openTheorems goal
    for without in distinct #[doubtful, #[]] do
      let quick ← avoiding without (phase .quick)
      if quick.proof.isSome then return quick
    if config.effort == .quick then return { exhausted := false }
    phase .thorough

/-- The library's lemmas that a proof needs and the file has no copy of. Ask outside `SearchM`, which opens them all. -/
def libraryFor (proof : Proof) : CoreM (Array LibraryLemma) := do
  let mut named := words proof.text ++ proof.lemmas.flatMap (words ·.body)
  let mut needed := #[]
  for l in (library.getState (← getEnv)).reverse do
    unless named.contains l.name do continue
    if (← resolveGlobalName l.name.toName).any (·.1 != l.declaration) then continue
    named := named ++ words l.body
    needed := needed.push l
  return needed.reverse

/-- The `A.B` of `theorem A.B.c`, which is open in that declaration alone. -/
def declarationPrefix : TermElabM Name := do
  let declarations := (← read).macroStack.reverse.filter (·.before.isOfKind ``Parser.Command.declaration)
  let id := declarations.head?.bind (·.before.find? (·.isOfKind ``Parser.Command.declId))
  let written := id.elim .anonymous (·[0].getId.eraseMacroScopes)
  return if written.getRoot == rootNamespace then .anonymous else written.getPrefix

/-- The names and whole texts of the theorems to put above the declaration, in order. -/
def theoremsFor (proof : Proof) : TermElabM (Array (String × String)) := do
  let space ← declarationPrefix
  let own := proof.lemmas.map fun l => (toString (space ++ l.name.toName), l.body.replace " \n" "\n")
  let copies := (← libraryFor proof).map fun l => (l.name, l.body)
  return (copies ++ own).map fun (name, body) => (name, s!"theorem {name}{body}")

end Emot
