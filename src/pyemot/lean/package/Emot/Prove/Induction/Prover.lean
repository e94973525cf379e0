import Emot.Prove.Induction.Generalising
import Emot.Prove.Induction.Laws
import Emot.Prove.Induction.Naming
import Emot.Prove.Induction.Schemes
/- The prover's loop: induct, simplify and split each case, and where one is stuck, prove the lemma that it needs. -/
namespace Emot.Induction
open Lean Meta

/-- What a goal may still use. -/
structure Path where
  /-- How deep lemmas may rest on lemmas below here. -/
  depth : Nat
  /-- The statements whose proofs are under way. -/
  pending : Array Expr
  splits : Nat
  guesses : Nat
  /-- Folded definitions that have been unfolded. -/
  opened : Array Name := #[]
  /-- Whether the goal is a case of an induction. -/
  inducting := false
  /-- Whether `grind` has failed above here. It splits cases itself, so it need not see each of them. -/
  ground := false

/-- Above this depth, every kind of lemma is sought. -/
def Path.fullDepth := 2

/-- A goal, and the `simp` that changed it without closing it. -/
structure Stuck where
  origin : MVarId
  step : Option Step

def Stuck.goal (stuck : Stuck) : MVarId := stuck.step.elim stuck.origin (·.branches[0]!.goal)

/-- A proof of the origin, from one of what is left. -/
def Stuck.complete (stuck : Stuck) (script : Option Script) : Option Script :=
  stuck.step.elim script fun step => script.map (.mk step #[·])

def Step.andThen (step : Step) (prove : MVarId → ExploreM (Option Script)) : ExploreM (Option Script) := do
  let mut rest := #[]
  for branch in step.branches do
    let some script ← prove branch.goal | return none
    rest := rest.push script
  return some (.mk step rest)

def firstOf {α} (options : List (ExploreM (Option α))) : ExploreM (Option α) := options.findSomeM? id

/-- Whether `simp` has left a goal that only a new equation can move, on which `grind` would fail too. -/
def isBareEquation (goal : MVarId) : TheoryM Bool := do
  let clause ← clauseOf goal
  let some (type, _) := clause.conclusion.eq? | return false
  let some info ← inductiveOf? type | return false
  let relevant ← relevantTo clause.whole
  if (← get).lemmas.any fun known => !known.rewrites && known.triggers && relevant.contains known.name then return false
  let isPlain (h : Expr) := h.getForallBody.eq?.any (·.1 == type)
  return inProject (← getEnv) info.name && clause.hypotheses.all isPlain && clause.hypotheses.size ≤ 1 &&
    !(subterms clause.whole).any (·.isIte)

def byGrind (goal : MVarId) (path : Path) : TheoryM (Option Script) := do
  if ← isBareEquation goal then return none
  let (rules, used) := (← rulesFor goal (← grindRules path.opened), (← targetOf goal).getUsedConstants)
  let aids := (grindAids.filter (used.contains ·.1)).toArray.map (·.2)
  let facts ← growthFacts (← clauseOf goal).whole
  (distinct #[("grind", rules), (lines (facts.push "grind"), rules ++ aids)]).findSomeM? fun (tactic, rules) =>
    tryStep { goal, tactic, rules }

/-- Cut an attempt without new lemmas short, if one with them is to follow. -/
def briefly {α} (wanted : Bool) (x : ExploreM α) : ExploreM α := do
  unless wanted do return ← x
  let context ← monadLift (m := SearchM) (withHeartbeats (← limits).plainHeartbeats read)
  withTheReader Context (fun _ => context) x

/-- Ask the assistant, a strategy that knows the library and finds witnesses, to prove one case. -/
def byAssistant (goal : MVarId) : TheoryM (Option Script) := do
  let limits ← limits
  let key := (← closedGoal goal, limits.assistant, #[])
  let some (_, strategy) := (← strategies.values Strategy).find? (·.2.name == limits.assistant) | return none
  if (← get).endings.contains key || (← isBareEquation goal) then return none
  modify fun t => { t with endings := t.endings.insert key .failed }
  let unheard ← IO.mkRef #[]
  let proof ← monadLift (m := SearchM) <| withReader ({ · with openGoals := unheard }) <|
    withHeartbeats limits.assistantHeartbeats (withoutTrace (strategy.run goal))
  let some proof := proof.filter (·.lemmas.isEmpty) | return none
  modify fun t => { t with endings := t.endings.erase key }
  return some (.mk { goal, tactic := proof.text } #[])

/-- Whether the file states this itself, in a theorem that the search is to do without. A copy would only repeat it. -/
def isWithheld (statement : Expr) : TheoryM Bool := do
  (← readThe Context).config.avoid.anyM fun name => do
    let some info := (← getEnv).find? name | return false
    isInstanceOf statement info.type <&&> isInstanceOf info.type statement

/-- The folded definitions that a goal calls, and whether some call has a constructor to work on. -/
def foldedCalls (goal : MVarId) (path : Path) : TheoryM (Array Name × Bool) := do
  let folded := (← setting).folded.filter (!path.opened.contains ·)
  let whole := (← clauseOf goal).whole
  let ready ← (subterms whole).anyM fun e => do
    let some name := e.getAppFn.constName?.filter folded.contains | return false
    ((← recursionOf name).matched.filterMap (e.getAppArgs[·]?)).anyM (isConstructed ·)
  return (folded.filter whole.getUsedConstants.contains, ready)

/-- The definitions in a goal that are not recursive themselves, but call one that is. -/
def wrappersIn (goal : MVarId) : TheoryM (Array Name) := do
  ((← clauseOf goal).whole.getUsedConstants.filter (← setting).definitions.contains).filterM fun name => do
    (not <$> isRecursiveDefinition name) <&&> (← ownDefinitions (mkConst name)).anyM (isRecursiveDefinition ·)

mutual
/-- Prove a goal without induction, though its lemmas may use some. -/
partial def solve (path : Path) (goal : MVarId) : ExploreM (Option Script) := goal.withContext do
  if (← outOfTime) || (← getThe Theory).allowance == 0 then return none
  modifyThe Theory fun t => { t with allowance := t.allowance - 1 }
  let rules ← simpRules path.opened
  let step ← (← simplifyAll goal rules).elim (simplifyTarget goal rules) (pure ∘ some)
  if let some step := step then if step.branches.isEmpty then return some (.mk step #[])
  -- `simp_all` may rewrite a hypothesis so that it no longer fits the target.
  let equations ← (← locals).2.filterM fun h => return (sides? (← statementOf h).getForallBody).isSome
  unless equations.isEmpty do
    if let some direct ← simplifyTarget goal rules equations then
      if direct.branches.isEmpty then return some (.mk direct #[])
  advance path ⟨goal, step⟩

/-- Take the first split that leads to a proof. -/
partial def bySplitting (path : Path) (stuck : Stuck) (splits : Array Split) (onlyFirst := false) :
    ExploreM (Option (Option Script)) := do
  for split in splits do
    let some step ← split.run (if split.early then stuck.origin else stuck.goal) | continue
    let script ← step.andThen (solve path)
    if onlyFirst || script.isSome then return some (if split.early then script else stuck.complete script)
  return none

/-- Go on with what `simp` has left: take it apart, try `grind`, and then look for a lemma. -/
partial def advance (path : Path) (stuck : Stuck) : ExploreM (Option Script) := stuck.goal.withContext do
  let goal := stuck.goal
  debug m!"depth {path.depth}, splits {path.splits}\n{goal}"
  if let some result ← bySplitting path stuck (← logicalSteps goal) true then return result
  let (folded, ready) ← foldedCalls goal path
  let unfold := solve { path with opened := path.opened ++ folded, ground := false } stuck.origin
  if ready then return ← unfold
  let evident ← if path.splits > 0 then evidentSplits goal else pure #[]
  -- A predicate's own rules get further than `grind`, which also takes each hypothesis about it apart.
  let target ← targetOf goal
  let derives ← pure (path.splits != 0) <&&>
    if evident.isEmpty then isInvertible target else (·.isSome) <$> ownPredicate? target
  let below := { path with splits := path.splits - 1, ground := path.ground || !derives && !evident[0]?.any (·.early) }
  let byRules := do if path.splits > 0 then bySplitting below stuck (← ruleSplits goal) else pure none
  if derives && evident.isEmpty then if let some result ← byRules then return result
  if evident.isEmpty || !derives && !path.ground && !evident[0]!.early then
    if let some script ← byGrind goal path then return stuck.complete (some script)
  if let some result ← bySplitting below stuck evident true then return result
  unless derives && evident.isEmpty do if let some result ← byRules then return result
  let guessed (depth : Nat) : ExploreM (Option Script) := do
    if path.guesses == 0 then return none
    let splits := firstFew path.guesses (← guessedSplits goal)
    return (← bySplitting { below with guesses := path.guesses - 1, depth } stuck splits).join
  if path.depth == 0 then
    return ← (if folded.isEmpty then guessed 0 else unfold)
  let clause ← clauseOf goal
  let general (wanted : Bool) := stuck.complete <$> byGeneralising path goal wanted
  let isEquation := clause.conclusion.eq?.any (·.1 != boolType)
  let assisted (wanted : Bool) : ExploreM (Option Script) :=
    if wanted && path.inducting then stuck.complete <$> byAssistant goal else pure none
  let early := [guessed 0, assisted (clause.conclusion.isAppOf ``Exists), if isEquation then pure none else general true]
  if let some script ← firstOf early then return some script
  if ← proveLaw path clause then return ← solve { path with ground := false } stuck.origin
  firstOf [if isEquation then general true else pure none, if folded.isEmpty then guessed path.depth else unfold,
    assisted (path.depth > Path.fullDepth), general false]

/-- Prove one new law about the terms of a stuck goal. -/
partial def proveLaw (path : Path) (clause : Clause) : ExploreM Bool := do
  let mut failed := #[]
  for (pattern, swapping) in ← agenda clause do
    if ← outOfTime then return false
    let small := pattern.heads.size ≤ (← limits).smallPattern
    if !small && path.depth < Path.fullDepth || (← failed.anyM (isCovered pattern)) then continue
    let some law ← lawFor pattern swapping | continue
    if (← getThe Theory).proved.contains law then continue
    -- A claim that is a law itself needs induction, and no laws about its parts yet.
    if !path.inducting && !swapping && (← path.pending.back?.toArray.anyM (isInstanceOf law ·)) then return false
    if (← proveLemma path law (if small then path.depth else path.depth - 1)).isSome then return true
    unless swapping || path.pending.contains law do failed := failed.push law
  return false

/-- Prove a generalisation of the goal, and the goal from it. The others are the goal itself, with fewer hypotheses. -/
partial def byGeneralising (path : Path) (goal : MVarId) (general : Bool) : ExploreM (Option Script) := do
  let cost := if general then 1 else 2
  if path.depth ≤ cost then return none
  let hypotheses := (← clauseOf goal).hypotheses
  ((← generalisations goal).filter (·.general == general)).findSomeM? fun guess => do
    let some name ← proveLemma path guess.statement (path.depth - cost) | return none
    let missing := guess.premises.filter (!hypotheses.contains ·)
    byInstance path goal name guess missing.toList

/-- Prove the `missing` premises of a lemma's instance, and then the goal. -/
partial def byInstance (path : Path) (goal : MVarId) (name : Name) (guess : Guess) (missing : List Expr) :
    ExploreM (Option Script) := goal.withContext do
  if let premise :: others := missing then
    let some step ← Split.run { tactic := s!"have {← freshName "h"} : {indented (← source premise)} := ?_" } goal | return none
    let #[main, side] := step.branches | return none
    let some proof ← solve { path with ground := false } side.goal | return none
    return (← byInstance path main.goal name guess others).map (.mk step #[·, proof])
  if let some step ← simplifyAll goal (← simpRules path.opened) then
    if step.branches.isEmpty then return some (.mk step #[])
  let cited ← written name
  let applied := spaces (#[cited] ++ (← guess.arguments.mapM (argument ·)))
  let aids := grindAids.toArray.map (·.2)
  let options : List Step := [
    { goal, tactic := "grind", rules := #[name] },
    { goal, tactic := s!"have := {applied}\ngrind", cites := #[name] },
    { goal, tactic := s!"have := {applied}\nsimp_all", cites := #[name] },
    { goal, tactic := s!"have := {applied}\ngrind", cites := #[name], rules := (← grindRules path.opened) ++ aids }]
  options.findSomeM? (tryStep ·)

/-- The name of a tested statement, once it is proved. -/
partial def proveLemma (path : Path) (statement : Expr) (deepest : Nat) : ExploreM (Option Name) := do
  if let some name := (← getThe Theory).proved[statement]? then return some name
  if (← outcomeOf statement).refuted || (← isWithheld statement) then return none
  if path.pending.size > (← limits).nesting || (← path.pending.anyM (isInstanceOf statement ·)) then return none
  let allowance := (← getThe Theory).allowance
  for depth in distinct #[0, deepest] do
    let count := (← relevantTo statement).size
    let futile := fun (tried, known) => depth < tried || depth == tried && known == count
    if (← getThe Theory).failures[statement]?.any futile then continue
    if depth > 0 && (← getThe Theory).failures[statement]?.any (·.1 == 0) then
      unless ← survives statement do return none
    debug m!"LEMMA at depth {depth}: {statement}"
    let script ← proveClaim (← goalFor statement) depth (path.pending.push statement) (depth < deepest)
    debug m!"{if script.isSome then "PROVED" else "FAILED"} at depth {depth}: {statement}"
    modifyThe Theory ({ · with allowance })
    if let some script := script then return some (← register statement script)
    let count := (← relevantTo statement).size
    modifyThe Theory fun t => { t with failures := t.failures.insert statement (depth, count) }
  return none

/--
Prove a goal outright or by induction, after unfolding the definitions that hide its recursive calls.
If `brief`, each way is cut short on its own, so that a poor scheme cannot crowd out a good one.
-/
partial def proveClaim (goal : MVarId) (depth : Nat) (pending : Array Expr) (brief : Bool) :
    ExploreM (Option Script) := do
  let limits ← limits
  let path : Path := { depth, pending, splits := limits.splits, guesses := limits.guesses }
  let afresh (x : ExploreM (Option Script)) := do
    modifyThe Theory ({ · with allowance := limits.goals })
    briefly brief x
  let outright := afresh (solve { path with guesses := 0 } goal)
  let byInduction : ExploreM (Option Script) := do
    (← schemesFor goal).findSomeM? fun scheme => afresh do
      let some step ← scheme.run goal | return none
      debug m!"SCHEME {scheme.tactic}"
      { step with inducts := true }.andThen (solve { path with inducting := true })
  let restating := (← simpRules #[]).filter fun rule => restatements.any (·.2 == rule)
  let restated (goal : MVarId) := introducing goal fun rest => do
    proveClaim rest depth (pending.push (← rest.withContext do (← clauseOf rest).statement)) brief
  let unwrapped (wrappers : Array Name) : ExploreM (Option Script) := do
    let some step ← simplifyAll goal (wrappers ++ restating) | firstOf [outright, byInduction]
    unless step.rules.any wrappers.contains do return ← firstOf [outright, byInduction]
    step.andThen restated
  let separately : ExploreM (Option Script) := do
    unless (← targetOf goal).and?.isSome do return none
    (← Split.run { tactic := "constructor" } goal).bindM (·.andThen restated)
  let s ← setting
  let plain ← s.definitions.filterM fun name => return !(← recursionOf name).recursive
  let (described, others) := (← wrappersIn goal).partition s.folded.contains
  if !others.isEmpty then unwrapped (plain.filter (!s.folded.contains ·))
  else firstOf [separately, outright, byInduction, if described.isEmpty then pure none else unwrapped described]

/-- Introduce the premises of a goal's target, if it has any, and go on. -/
partial def introducing (goal : MVarId) (prove : MVarId → ExploreM (Option Script)) : ExploreM (Option Script) := do
  let target ← targetOf goal
  unless target.isForall do return ← prove goal
  (← (← goal.withContext (introduction target)).run goal).bindM (·.andThen prove)
end

end Emot.Induction
