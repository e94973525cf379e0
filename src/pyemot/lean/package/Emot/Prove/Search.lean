module
public meta import Emot.Prove.BestFirst
public meta import Emot.Prove.Shorten
/- From a goal to a proof that has been checked as it will be printed, with whatever rules are imported. -/
public meta section
namespace Emot.Prove
open Lean Meta Elab

structure SearchResult where
  proof : Option Proof := none
  /-- Whether search ran out of choices, as opposed to time. -/
  exhausted := true
  /-- With no proof, what was left, as Lean prints it. -/
  left : Array String := #[]

/-- Run as if the theorems were not there: `simp` forgets them, and no tactic may use them. -/
def avoiding {α} (theorems : Array Name) (x : SearchM α) : SearchM α := withoutTrace do
  for name in theorems do modifyEnv (simpExtension.modifyState · (·.eraseCore (.decl name)))
  withReader (fun c => { c with config := { c.config with avoid := c.config.avoid ++ theorems } }) x

def Lemma.declare (l : Lemma) : SearchM Bool := do
  let config := (← read).config
  runCommand s!"theorem {l.name}{← l.body config.width}" config.proofHeartbeats

/-- Whether the text of a proof, lemmas and all, closes the goal. This takes what time it needs. -/
def Proof.checks (proof : Proof) (goal : MVarId) : SearchM Bool := withoutTrace do
  withReader ({ · with deadline := none, lastHeartbeat := none }) do
    let config := (← read).config
    let text ← proof.script.text config.width
    let some tactics ← parseBlock text | return false
    let checked ← proof.lemmas.allM (·.declare) <&&> closes goal tactics config.proofHeartbeats
    unless checked do debug m!"DOES NOT CHECK\n{lines (← proof.lemmas.mapM (·.body config.width))}\n{text}"
    return checked

/-- The proof as it was found and as it was shortened, or else the tree's last state. -/
def explore (goal : MVarId) (theorems : Array Name) (barred : Array String) : SearchM (Array Proof × SearchResult) := withoutTrace do
  modifyEnv (·.unlockAsync)
  let named ← Branch.of goal
  let rules := (((← rules.values Rule).map (·.2)).filter (!barred.contains ·.name)).insertionSort (·.priority > ·.priority)
  let search : TreeM (Array Proof × SearchResult) := do
    for name in theorems do learn name
    match ← (← Node.new named { origin := goal }).grow with
    | .inr node =>
      let width := (← readThe Context).config.width
      let left ← (← node.residue).mapM fun goal => return (← ppGoal goal).pretty width
      return (#[], { exhausted := node.cheapest.isNone && !(← outOfTime), left })
    | .inl script =>
      let script := Script.after { goal, key := ← fingerprint goal, tactics := #[], branches := #[named] } #[script]
      let lemmas ← neededLemmas ((← getThe State).lemmas.filterMap (·.source)) script.names pure
      let rules := distinct ((script.steps ++ lemmas.flatMap (·.script.steps)).flatMap (·.rules.toArray)) |>.filter (· != "")
      let proof : Proof := { script, lemmas, rules }
      return (#[← proof.shortened, proof], {})
  ((search.run' { rules }).run' {}).run (← Guess.Scene.of named.goal)

/-- If a proof does not work as it is printed, search begins again without the rule that began it. -/
partial def searchWith (goal : MVarId) (theorems : Array Name) (barred : Array String := #[]) : SearchM SearchResult := do
  let (proofs, result) ← explore goal theorems barred
  -- A tactic that stands alone has been run in its last form.
  let hasRun (proof : Proof) := proof.lemmas.isEmpty && proof.script.rest.isEmpty && proof.script.step.term.isSome &&
    proof.script.tactics.size == 1
  if let some proof ← proofs.findM? fun proof => pure (hasRun proof) <||> proof.checks goal then return { proof }
  let some first := proofs.back?.bind (·.rules[0]?) | return result
  searchWith goal theorems (barred.push first)

/--
Search for a proof, and shorten it. A theorem that still rests on `sorry` is not used if a test refutes it, and a quick
proof without any such theorem is preferred.
-/
def searchAsStated (goal : MVarId) : SearchM SearchResult := goal.withContext do
  let (config, statement) := ((← read).config, ← Guess.wholeGoal goal)
  let (env, briefly) := (← getEnv, withHeartbeats (α := SearchResult) config.quickHeartbeats)
  let without (theorems : Array Name) := avoiding theorems do searchWith goal (← relevantTheorems statement)
  avoiding config.avoid do
    let doubtful ← (← relevantTheorems statement).filterM fun name => pure (!restsOn env #[name] statement) <&&> isOpen name
    unless doubtful.isEmpty do
      let result ← briefly (without doubtful)
      if result.proof.isSome then return result
    let tester ← Guess.newTester
    let false_ ← doubtful.filterM fun name => return (← tester.test (← getConstInfo name).type).refuted
    (if config.quick then briefly else id) (without false_)

/-- Search after the tactics of `opening`, if they leave one goal. The theorems that they name would only distract. -/
def searchAfter (goal : MVarId) (opening : Array Tac) : SearchM SearchResult := goal.withContext do
  if opening.isEmpty then return ← searchAsStated goal
  let some step ← Step.run? goal opening (← limits).heavy | searchAsStated goal
  let #[rest] := step.branches | if step.branches.isEmpty then return { proof := some { script := { step } } } else searchAsStated goal
  let env ← getEnv
  let named ← (opening.flatMap (identifiers ·)).filterMapM (constant? ·)
  let result ← avoiding (named.filter fun name => inProject env name && wasOriginallyTheorem env name) (searchAsStated rest.goal)
  return { result with proof := result.proof.map fun proof => { proof with script := ⟨step, #[proof.script]⟩ } }

/--
Search for a proof. A named claim about a record of functions is first restated with the few that it takes from there,
since all that a goal rests on is given to every rule. It is not if theorems speak of it by its name.
-/
def searchProof (goal : MVarId) : SearchM SearchResult := goal.withContext do
  let (env, target) := (← getEnv, ← Guess.targetOf goal)
  let isRecord (name : Name) := isOwn name <&&> return (← getConstVal name).type.constName?.any (isStructure env)
  let records ← (target.getAppArgs.filterMap (·.constName?)).filterM (isRecord ·)
  let claim ← target.getAppFn.constName?.toArray.filterM fun name => isOwn name <&&> not <$> isRecursiveDefinition name
  if records.isEmpty || claim.isEmpty then return ← searchAsStated goal
  let opening ← simpOnly ((claim ++ records).map (·, false)) #[none]
  let isKnown := (← projectFacts).any (·.topics.contains claim[0]!)
  if isKnown then searchAsStated goal else searchAfter goal #[opening]

end Emot.Prove
