module
public meta import Emot.Premise.Select
public meta import Emot.Prove.Rules.Instances
public meta import Emot.Prove.Rules.Logic
public meta import Emot.Prove.Rules.Stated
/- Rules that use the chosen premises: backwards, forwards, as rewrites, and as hints for automation. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- The theorems that bear on the goal, the best first. They are chosen again when its topics change. -/
def View.premises (view : View) : ProveM (Array Name) := do
  let key := hash ((← topicsOf view.all).qsort Name.lt)
  if let some known := (← get).premises[key]? then return known
  let chosen ← Premise.select view.all (5 * (← limits).facts) (← limits).learns
  debug m!"premises: {firstFew 24 chosen}"
  modify fun s => { s with premises := s.premises.insert key chosen }
  return chosen

/-- Run `k` on a theorem's variables, as yet unknown, and its conclusion. Nothing that it finds out lasts. -/
def withTheorem {α} (name : Name) (k : Expr → Array Expr → Expr → MetaM (Array α)) : MetaM (Array α) :=
  (·.getD #[]) <$> attempt (heartbeats := 200) (withNewMCtxDepth do
    let head ← mkConstWithFreshMVarLevels name
    let (xs, _, conclusion) ← forallMetaTelescope (← inferType head)
    k head xs conclusion)

def fits (pattern e : Expr) : MetaM Bool := withoutModifyingMCtx (withReducibleAndInstances (isDefEq pattern e))

/-- Whether `rw` would find the pattern. Left to unfold definitions, the test can take as long as a proof. -/
def occursIn (e pattern : Expr) : MetaM Bool :=
  withoutModifyingMCtx <| withReducibleAndInstances <| (·.hasLooseBVars) <$> kabstract e pattern

/-- Whether the goal is worth turning into another. One that the other stages have left is only worth closing. -/
def Path.turnable (path : Path) : Bool := !path.rules.any [byEquations.name, byShape.name].contains

/-- A rule for goals that have premises. None are chosen before the search has come this far. -/
def premiseRule (name : String) (priority : Nat) (moves : View → Array Name → ProveM (Array Move)) : Rule where
  name; priority
  stages := [.informed]
  moves view := do
    let premises ← view.premises
    if premises.isEmpty then return #[]
    return (← moves view premises).filter (·.closes || view.path.turnable)

/--
Go on with the premises. That costs more where other rules are at home, and for code of which the project has no
theorem yet, since that must be unfolded first.
-/
@[emot_rule] def consult : Rule where
  name := "premises"
  stages := [.stated, .shaped, .stuck]
  priority := 45
  allowed path := path.stage != .shaped || path.cost ≤ 10
  moves view := do
    let (env, facts) := (← getEnv, ← projectFacts)
    let own := (← topicsOf (← scene).statement).filter (inProject env)
    let alone := facts.isEmpty || !own.isEmpty && !facts.any (·.topics.any own.contains)
    let stated := view.path.stage == .stated
    if alone && (← topicsOf view.all).all (inProject env) then return #[]
    if !stated && (view.target.isForall || view.target.and?.isSome) then return #[]
    let known ← view.isWellKnown
    let code := alone && !(← scene).definitions.isEmpty
    let cost := (if code then 14 else 0) + if stated then (if known then 0 else 1) else if view.path.stage == .stuck then 4 + view.path.toll else 12
    let leads := !alone && (known || own.isEmpty)
    let patience := (← limits).patience * (if !stated then 1 else if leads then 16 else 4) / 4
    return #[({ cost, patience } : Move).into .informed]

/-- What a step with a premise costs more if that is a library's, of which there are many that fit and few that help. -/
def strangeness (name : Name) : CoreM Nat := return if inProject (← getEnv) name then 0 else 16

/-- Apply a premise whose conclusion is the target, turned round or as one direction of an equivalence. -/
@[emot_rule] def backwards : Rule := premiseRule "backwards" 100 fun view premises => do
  let (limits, target) := (← limits, view.target)
  let mirrored := (sides? target).map fun (a, b) => mkApp2 target.appFn!.appFn! b a
  let uses ← premises.zipIdx.flatMapM fun (name, rank) => do
    let cited ← cite name
    Array.map (name, ·) <$> withTheorem name fun _ _ conclusion => do
      -- The project's best premises may also fit up to unfolding.
      let unfolds := rank < limits.facts / 2 && inProject (← getEnv) name
      let fits (pattern e : Expr) := if unfolds then withoutModifyingMCtx (isDefEq pattern e) else
        pure (!pattern.getAppFn.isMVar) <&&> fits pattern e
      if ← fits conclusion target then return #[#[← `(tactic| apply $cited)]]
      if ← mirrored.toArray.anyM (fits conclusion) then return #[#[← `(tactic| symm), ← `(tactic| apply $cited)]]
      let some (left, right) := conclusion.iff? | return #[]
      if ← fits left target then return #[#[← `(tactic| apply ($cited ..).2)]]
      if ← fits right target then return #[#[← `(tactic| apply ($cited ..).1)]]
      return #[]
  let uses := firstFew (2 * limits.several) uses
  let finished ← uses.flatMapM fun (_, use) => return #[use, use.pop.push (← `(tactic| $(use.back!) <;> assumption))]
  let composed ← `(tactic| solve_by_elim (maxDepth := 4) [$[$(← (firstFew limits.several premises).mapM (cite ·)):ident],*])
  let quick (tactics : Array Tac) : Move := { tactics, closes := true, unhurried := true, heartbeats := (·.glance) }
  return finished.map quick ++ #[{ quick #[composed] with cost := 3 }] ++
    (← (firstFew limits.few uses).mapIdxM fun i (name, tactics) =>
      return { tactics, guesses := true, cost := 3 + i + (← strangeness name) })

/-- The project's definitions that the goal itself mentions, which automation can unfold without end or harm. -/
def View.unfoldings (view : View) : ProveM (Array Name) := do
  (← view.all.getUsedConstants.filterM (isOwn ·)).filterM fun name => do
    let type := (← getConstInfo name).type.getForallBody
    return !(← recursionOf name).endless && (!type.isSort || type.isProp)

/-- Introduce what the goal assumes, so that premises can be fitted to it. -/
@[emot_rule] def assume : Rule where
  name := "assume"
  stages := [.informed]
  priority := 93
  limit := 8
  allowed := (·.turnable)
  moves view := do
    let ways := #[(← introduction view.target).toArray, ← destructuring view] ++ (← substitutions view)
    return (ways.filter (!·.isEmpty)).map (.light · true)

/-- A step may have left nothing that needs a premise. -/
@[emot_rule] def finish : Rule where
  name := "finish"
  stages := [.informed, .guided]
  priority := 92
  allowed := (·.turnable)
  moves _ := return #[← `(tactic| rfl), ← `(tactic| assumption), ← `(tactic| omega), ← simpAllWith #[], ← grindWith #[]].map fun tactic =>
    { tactics := #[tactic], closes := true, unhurried := true, heartbeats := (·.glance / 2) }

/-- Take one step into the goal, and choose the premises again. -/
@[emot_rule] def stepIn : Rule where
  name := "step-in"
  stages := [.informed]
  priority := 91
  limit := 4
  allowed := (·.turnable)
  moves view := do
    let (definitions, target) := (← view.unfoldings, view.target)
    if (← projectFacts).isEmpty then return #[]
    let wanted := [(target.iff?.isSome || target.and?.isSome, 2, ← `(tactic| constructor)),
      (!definitions.isEmpty, 2, ← simpAllWith definitions), (true, 4, ← simpAllWith #[]),
      ((← branching? target).isSome, 3, ← splitAt none), (target.eq?.isSome, 5, ← `(tactic| ext))]
    let singles ← if definitions.size < 2 then pure #[] else (firstFew (← limits).few definitions).mapM fun name =>
      return (5, ← `(tactic| simp only [$(← cite name):ident] at *))
    let steps := (wanted.toArray.filter (·.1)).map (·.2) ++ singles
    return steps.map fun (cost, tactic) => { Move.light #[tactic] with cost }

/-- Whether `simp` can rewrite with a premise and come to an end. -/
def isSafeRewrite (name : Name) : ProveM Bool := remembered (hash (name, "simp")) do
  return (← attempt (heartbeats := 200) <| forallTelescope (← getConstInfo name).type fun xs conclusion => do
    let (left, right) := (sides? conclusion).getD (conclusion, mkConst ``True)
    let fixed ← xs.allM fun x => pure (has left x) <||> isProof x <||> isType x <||> return (← x.fvarId!.getBinderInfo).isInstImplicit
    guard (fixed && !left.getAppFn.isFVar && !(← isConstructed left))
    let loops ← withTheorem name fun _ _ general => do
      let some (pattern, _) := sides? general | return #[]
      return if !(← fits pattern right) && (← occursIn right pattern) then #[()] else #[]
    guard loops.isEmpty).isSome

/-- A premise for `grind`, with the side that calls it up. Left to itself, `grind` would try all sides at each call. -/
def hintFor (name : Name) : MetaM (Option (TSyntax ``grindParam)) := do
  let (cited, priorities) := (← cite name, ← Grind.getGlobalSymbolPriorities)
  let ways := #[(Grind.EMatchTheoremKind.eqLhs false, ← `(grindParam| = $cited:ident)), (.fwd, ← `(grindParam| → $cited:ident)),
    (.bwd false, ← `(grindParam| ← $cited:ident)), (.default false, ← `(grindParam| . $cited:ident))]
  return (← ways.findM? fun (kind, _) => Option.isSome <$> attempt (Grind.mkEMatchTheoremForDecl name kind priorities) 200).map (·.2)

/-- Give `simp` and `grind` ever more of the premises, with the goal's definitions and without. -/
@[emot_rule] def hinted : Rule := premiseRule "hinted" 90 fun view premises => do
  let limits ← limits
  let (definitions, simpSet) := (← view.unfoldings, ← getSimpTheorems)
  let rewrites ← (firstFew (2 * limits.facts) premises).filterM fun name => pure (!simpSet.isLemma (.decl name)) <&&> isSafeRewrite name
  let hints ← (firstFew limits.facts premises).filterMapM (hintFor ·)
  let unfolded ← definitions.filterM (not <$> isReducible ·)
  let line (cost : Nat) (tactic : Tac) : Move := { tactics := #[tactic], cost, closes := true, heartbeats := (·.light) }
  let sized (cost : Nat) (most : Nat) : ProveM (Array Move) := do
    let simps ← (distinct #[#[], definitions]).mapM fun own => simpAllWith (own ++ firstFew most rewrites)
    let grinds ← (distinct #[#[], unfolded]).mapM fun own => do
      let own ← own.mapM fun name => do `(grindParam| $(← cite name):ident)
      let items := own ++ firstFew most hints
      `(tactic| grind [$items,*])
    return simps.map (line cost) ++ grinds.map fun grind => { line (cost + 1) grind with heartbeats := (·.perCase) }
  -- One rewrite can undo another, so the best are also tried one at a time.
  let singles ← (firstFew limits.several rewrites).mapM fun name => simpWith (definitions.push name)
  return (← sized 0 limits.few) ++ (← sized 2 (limits.several + 3)) ++ singles.map (line 3) ++ (← sized 6 limits.facts)

/-- The uses of a premise that a hypothesis or a term of the goal fixes. -/
def instancesOf (view : View) (name : Name) : MetaM (Array Expr) := withTheorem name fun head xs conclusion => do
  let assumptions ← xs.filterM (isProof ·)
  let proofs ← view.hypotheses.mapM (getFVarFromUserName ·.1.getId)
  let complete (filling : Bool) : MetaM (Option Expr) := do
    for x in xs do
      if ← x.mvarId!.isAssigned then continue
      if (← isClass? (← inferType x)).isSome then
        if let .some found ← trySynthInstance (← inferType x) then discard (isDefEq x found)
      else if ← pure (!(← instantiateMVars (← inferType x)).hasExprMVar || assumptions.any (· != x)) <&&> isProof x then
        discard <| proofs.anyM fun h => withReducibleAndInstances (isDefEq x h)
      else if filling && !(← instantiateMVars (← inferType x)).hasMVar then
        if let some value ← attempt (blank (← typeOf x)) then discard (isDefEq x value)
    let known := (← xs.mapM instantiateMVars).takeWhile (!·.hasMVar)
    let use ← instantiateMVars (mkAppN head known)
    return if use.hasMVar || !(← (xs.extract known.size).allM (isProof ·)) then none else some use
  let fixing (filling : Bool) (pattern e : Expr) := withoutModifyingMCtx do
    if ← withReducibleAndInstances (isDefEq pattern e) then complete filling else pure none
  let values ← xs.filterM fun x => return !(← isType x) && (← isClass? (← inferType x)).isNone
  let env ← getEnv
  let byPatterns (filling : Bool) (patterns : Array Expr) := patterns.flatMapM fun pattern =>
    (view.parts.filter (·.getAppFn.constName? == pattern.getAppFn.constName?)).filterMapM (fixing filling pattern)
  let mut byTerms ← byPatterns false (← triggers values conclusion)
  -- A call of one of the project's functions may fix only some variables. The others get their plainest values.
  if byTerms.isEmpty then
    byTerms ← byPatterns true ((← values.flatMapM (triggers #[·] conclusion)).filter (·.getAppFn.constName?.any (inProject env)))
  let byHypotheses ← assumptions.flatMapM fun x => do
    if (← inferType x).getAppFn.isMVar then pure #[] else proofs.filterMapM (fixing false x)
  return firstFew 3 (distinct (byHypotheses ++ byTerms))

/-- State the premises at the goal's hypotheses and terms. -/
@[emot_rule] def forwards : Rule := premiseRule "forwards" 80 fun view premises => do
  let limits ← limits
  let uses := firstFew (2 * limits.several) (← (firstFew limits.facts premises).flatMapM (instancesOf view ·))
  if uses.isEmpty then return #[]
  let statements ← uses.mapM (inferType ·)
  let definitions ← (← (conjoin (statements.push view.all)).getUsedConstants.filterM (isOwn ·)).filterM fun name =>
    return !(← isReducible name) && !(← recursionOf name).endless
  let facts ← uses.mapM fun use => do stating (← quoted use)
  let line (cost : Nat) (tactics : Array Tac) : Move := { tactics, cost, closes := true, heartbeats := (·.light) }
  let singles ← (firstFew limits.few uses).mapM fun use => do
    return line 1 #[← `(tactic| simpa [$[$(← definitions.mapM (cite ·)):ident],*] using $(← quoted use))]
  return singles ++ #[line 1 (facts.push (← grindWith definitions)), line 3 (facts.push (← simpAllWith definitions))]

/-- Rewrite the target once with a premise, in either direction, and look again. -/
@[emot_rule] def rewriteOnce : Rule := premiseRule "rewrite-once" 70 fun view premises => do
  let limits ← limits
  let rewrites ← (firstFew (2 * limits.facts) premises).flatMapM fun name => do
    let cited ← cite name
    Array.map (name, ·) <$> withTheorem name fun _ _ conclusion => do
      let some (left, right) := sides? conclusion | return #[]
      let occurs (pattern : Expr) := do
        pure (pattern.getAppFn.isConst && pattern.hasMVar && !(← isConstructed pattern)) <&&> occursIn view.target pattern
      (#[(left, ← `(tactic| rw [$cited:ident])), (right, ← `(tactic| rw [← $cited:ident]))].filterM (occurs ·.1)) <&> (·.map (·.2))
  (firstFew (limits.few + 1) rewrites).mapIdxM fun i (name, tactic) =>
    return { Move.light #[tactic] with cost := 5 + 2 * i + (← strangeness name) }

end Emot.Prove
