module
public meta import Emot.Prove.Lemmas
public meta import Emot.Prove.Signature
/- Proofs from elsewhere: a writer's plans, scripts for goals of one shape, and lemmas about the same definitions. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The library constants that a goal rests on, which no renaming or reordering changes, and its own names. -/
def shapeOf (goal : MVarId) : MetaM (String × Array String) := goal.withContext do
  let locals ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let hypotheses ← locals.filterM (isProof ·)
  let all ← instantiateMVars (conjoin (#[← goal.getType] ++ (← hypotheses.mapM (inferType ·))))
  let bodies ← (← recursiveDefinitions all).mapM (unfolding ·)
  let env ← getEnv
  let used := (conjoin (bodies.push (← inline all))).getUsedConstants.filter (env.getModuleIdxFor? · |>.isSome)
  let names := (← (← ownDefinitions all).mapM (written ·)) ++
    (← (locals.filter (!hypotheses.contains ·) ++ hypotheses).mapM (nameOf ·))
  return (s!"{hash (used.qsort Name.lt)}-{names.size}", names)

/-- An earlier proof, with `«#n»` for its goal's `n`-th name. -/
structure KeptScript where
  shape : String
  text : String
  deriving FromJson

/-- A lemma as the memory keeps it, with `«#signature»` for the project's names. -/
structure KeptLemma where
  name : String
  binders : String
  statement : String
  proof : String
  deriving ToJson, FromJson

/-- Proofs from outside this search. -/
structure Suggested where
  /-- From the writer of the code. -/
  plans : Array String := #[]
  scripts : Array KeptScript := #[]
  /-- Each is a lemma after those that it uses, in JSON. -/
  lemmas : Array String := #[]
  /-- What is remembered may have come from anyone's export, so it is run only if this allows it. -/
  admits : Syntax → Bool := fun _ => false
  deriving TypeName

def admitted (text : String) : SearchM (Option (Array Tac)) := do
  let admits := (← limitsOf Suggested).admits
  return (← parseBlock text).filter (·.all (admits ·))

/-- A whole proof of the goal as it was before anything in it was named. -/
def asWritten (tactics : Array Tac) : Move := { tactics, closes := true, unhurried := true, back := true, heartbeats := (·.whole) }

/-- Follow the plan of the code's writer. -/
@[emot_rule] def followPlan : Rule where
  name := "plan"
  stages := [.stated]
  priority := 110
  allowed := (·.rules.isEmpty)
  moves view := do
    let intros ← if view.target.isForall then pure #[← `(tactic| intros)] else pure #[]
    return (← (← limitsOf Suggested).plans.filterMapM (parseBlock ·)).map (asWritten <| intros ++ ·)

/-- Replay the proof of an earlier goal of the same shape. -/
@[emot_rule] def replayScript : Rule where
  name := "script"
  stages := [.stated]
  priority := 100
  allowed := (·.rules.isEmpty)
  moves view := do
    let scripts := (← limitsOf Suggested).scripts
    if scripts.isEmpty then return #[]
    let (shape, names) ← shapeOf (view.path.origin.getD view.goal)
    (firstFew (← limits).few (scripts.filter (·.shape == shape))).filterMapM fun script =>
      Option.map asWritten <$> admitted (names.zipIdx.foldl (fun text (name, i) => text.replace s!"«#{i}»" name) script.text)

def placeholder (signature : UInt64) : String := s!"«#{signature}»"

/-- `text` with each of its words changed. -/
def mapWords (f : String → String) (text : String) : String :=
  let (done, word) := text.foldl (init := ("", "")) fun (done, word) c =>
    if isIdRest c then (done, word.push c) else ((done ++ f word).push c, "")
  done ++ f word

/-- The goal and its proof as a lemma, unless it rests on theorems that another file would not have. -/
def asLemma (goal : MVarId) (proof : Proof) : Elab.TermElabM (Option Lemma) := goal.withContext do
  let some declaration := (← Elab.Term.getDeclName?).filter (·.isStr) | return none
  if (← projectFacts).any fun fact => fact.name.isStr && cites proof.names fact.name.getString! then return none
  let locals ← (← getLCtx).getFVars.filterM fun x => return !(← x.fvarId!.getDecl).isImplementationDetail
  let names : Array Term ← locals.mapM fun x => do if (← x.fvarId!.getUserName).hasMacroScopes then `(_) else localName x
  let start ← if names.isEmpty then pure #[] else pure #[← `(tactic| intro $names*)]
  let step := { goal, key := 0, tactics := start, branches := #[default] }
  return some { name := s!"{declaration.getString!}_lemma", statement := ← source (← wholeGoal goal), script := ⟨step, #[proof.script]⟩ }

/-- What the memory may keep of a proof about recursive functions: its lemmas, and the goal itself. -/
def toKeep (goal : MVarId) (proof : Proof) (width : Nat) : Elab.TermElabM (Array String) := goal.withContext do
  let statement ← wholeGoal goal
  if (← recursiveDefinitions statement).isEmpty then return #[]
  let some known ← attempt (signatures statement) | return #[]
  let lemmas := proof.lemmas ++ (← asLemma goal proof).toArray
  let general (word : String) := (known.find? (·.1 == word)).elim word (placeholder ·.2)
  let rename := mapWords fun word =>
    if lemmas.any (·.name == word) then "_".intercalate ((word.splitOn "_").map general) else general word
  let kept ← lemmas.mapM fun l =>
    return (l.name, KeptLemma.mk (rename l.name) (rename l.binders) (rename l.statement) (rename (← l.script.text width)))
  lemmas.mapM fun l => do
    let group ← neededLemmas lemmas #[.mkSimple l.name] pure
    return (toJson (group.filterMap (kept.toList.lookup ·.name))).compress

/-- Prove again the remembered lemmas about just the goal's definitions, in the file's own names, and start over with them. -/
@[emot_rule] def recallLemmas : Rule where
  name := "recalled-lemmas"
  stages := [.stated]
  cost := 3
  priority := 70
  allowed := (·.rules.isEmpty)
  moves view := do
    let kept := (← limitsOf Suggested).lemmas
    if kept.isEmpty || view.recursive.isEmpty then return #[]
    let (known, limits, started) := (← signatures view.all, ← limits, ← IO.getNumHeartbeats)
    let before := (← get).lemmas.size
    for text in kept do
      let named := known.foldl (fun text (name, own) => text.replace (placeholder own) name) text
      if named == text || (named.splitOn "«#").length > 1 then continue
      let .ok (group : Array KeptLemma) := Json.parse named >>= fromJson? | continue
      for { name, binders, statement, proof } in group do
        if (← inScope name) || (← heartbeatsSince started) > limits.patience then continue
        let some tactics ← admitted proof | break
        if (← admitted s!"have {name}{theoremBody binders statement "skip"}").isNone then break
        unless ← runCommand s!"theorem {name}{theoremBody binders statement proof}" limits.whole do break
        learn ((← getCurrNamespace) ++ .mkSimple name) (some { name, binders, statement, script := .foreign tactics })
    return if (← get).lemmas.size > before then #[{ commits := true }] else #[]

end Emot.Prove
