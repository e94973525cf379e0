import Emot.Prove.Induction.Theory
/- The steps that take a simplified goal apart: logic, case splits that it shows, and those that unblock a call. -/
namespace Emot.Induction
open Lean Meta

/-- A tactic that leaves goals. -/
structure Split where
  tactic : String
  alternatives := false
  /-- Whether it can run before the goal is simplified, which keeps the hypotheses as they were. -/
  early := false
  deriving BEq, Hashable, Inhabited

def Split.run (split : Split) (goal : MVarId) : TheoryM (Option Step) :=
  onceOnly goal split.tactic #[] do Step.run goal split.tactic (← limits).splitHeartbeats split.alternatives

def casesOn (x : Expr) : MetaM Split := return ⟨s!"cases {← nameOf x}", ← hasPlainConstructors x, true⟩

/-- Names for the premises of a target. -/
def premiseNames (target : Expr) : MetaM (Array String) := forallTelescope target fun xs _ => do
  let mut names := #[]
  for x in xs do
    let supplied ← x.fvarId!.getUserName
    let stems ← if supplied.hasMacroScopes || (← isProof x) then stemsFor (← inferType x) else pure [toString supplied]
    let earlier := xs.foldl (·.erase ·.fvarId!) (← getLCtx)
    let chosen := names
    let taken (name : String) := chosen.contains name || earlier.usesUserName (.mkSimple name)
    names := names.push (← firstUnused ((stems.find? (!taken ·)).getD stems.head!) (pure <| taken ·))
  return names

def introduction (target : Expr) : MetaM Split := return { tactic := s!"intro {spaces (← premiseNames target)}" }

/-- Whether a hypothesis applies one of the project's inductive predicates to a constructor. -/
def isInvertible (p : Expr) : MetaM Bool := do
  let some info ← ownPredicate? p | return false
  pure (info.numIndices == 0 && !info.isRec) <||> (p.getAppArgs.extract info.numParams p.getAppNumArgs).anyM isConstructed

/-- Stems for the names of the witnesses and conjuncts of a hypothesis. -/
partial def partsOf (p : Expr) : Array String :=
  if let some (_, rest) := p.and? then #["h"] ++ partsOf rest
  else if let some (_, .lam _ _ body _) := p.app2? ``Exists then #["w"] ++ partsOf body
  else #["h"]

/-- Steps that lose nothing and leave one goal, or one for each rule that fits. -/
def logicalSteps (goal : MVarId) : TheoryM (Array Split) := do
  let target ← targetOf goal
  if target.isForall then return #[← introduction target]
  let mut found : Array Split := #[]
  let mut compound := #[]
  let mut wanted := #[]
  for h in (← locals).2 do
    let (p, name) := (← statementOf h, ← nameOf h)
    if let some (_, a, b) := p.eq? then
      if a.isFVar && !has b a || b.isFVar && !has a b then found := found.push { tactic := s!"subst {name}" }
    let stems := partsOf p
    if stems.size > 1 then (compound, wanted) := (compound.push (name, stems.size), wanted ++ stems)
  if compound.isEmpty then return found
  let mut names := (← freshNames wanted).toList
  let mut steps := #[]
  for (name, count) in compound do
    steps := steps.push s!"obtain ⟨{commas (names.take count).toArray}⟩ := {name}"
    names := names.drop count
  return found.push { tactic := lines steps }

/-- The variables that stop `e` from reducing to constructors, innermost on its path of evaluation. -/
partial def blockers (e : Expr) : TheoryM (Array Expr) := do
  if e.isFVar then return if (← inductiveOf? (← inferType e)).any (·.name != ``Int) then #[e] else #[]
  if let some fields ← fields? e then
    let type ← typeOf e
    return ← (← fields.filterM fun f => return f != e && (← typeOf f) == type).flatMapM blockers
  let some name := e.getAppFn.constName? | return #[]
  unless ← isRecursiveDefinition name <||> pure ((← setting).isOwn e) do return #[]
  let arguments := (← recursionOf name).matched.filterMap (e.getAppArgs[·]?)
  let (constructed, waiting) := (← arguments.filterM (isConstructed ·), ← arguments.filterM (not <$> isConstructed ·))
  (waiting ++ constructed).flatMapM blockers

/-- Splits for the first `if` or `match` in `p`, which stands at `place`. -/
def branchingIn (p : Expr) (place : String) (matchesToo := true) : TheoryM (Array Split) := do
  let plain : Split := { tactic := s!"split{place}" }
  let terms := subterms p
  if terms.any fun e => e.isIte || e.isDIte then return #[plain]
  if let some test := terms.find? (·.isAppOfArity ``cond 4) then
    return #[{ tactic := s!"cases {← freshName "h"} : {← source test.getAppArgs[1]!}" }]
  unless matchesToo do return #[]
  for e in terms do
    let some matcher ← matchMatcherApp? e | continue
    let some subject ← matcher.discrs.findM? (not <$> isConstructed ·) | return #[plain]
    let some info ← inductiveOf? (← inferType subject) | return #[plain]
    let some x := (← blockers subject)[0]? | return #[plain]
    let hasDefault := matcher.discrs.size > 1 || matcher.alts.size < info.numCtors
    if hasDefault && (info.isRec || !subject.isFVar) then return #[plain, ← casesOn x]
    if subject.isFVar || info.isRec && (← setting).isOwn subject then return #[← casesOn x, plain]
    return #[plain]
  return #[]

/-- The variables that calls such as `take (n + 1) xs` wait for, having got the first constructor that they need. -/
def secondArguments (p : Expr) : TheoryM (Array Expr) := (subterms p).filterMapM fun e => do
  unless (← setting).isOwn e do return none
  let recursion ← recursionOf e.getAppFn.constName!
  let first :: others := (recursion.matched.filterMap (e.getAppArgs[·]?)).toList | return none
  unless recursion.recursive && (← isConstructed first) do return none
  -- A flag is never used up, so the splits would not end.
  unless (← inductiveOf? (← inferType first)).any (·.isRec) do return none
  others.findM? fun x => pure x.isFVar <&&> return !(← blockers x).isEmpty

/-- The variables for records, such as `p` in `lookup k (p :: ps)`, whose fields a call waits for. -/
def waitingRecords (p : Expr) : TheoryM (Array Expr) := (subterms p).flatMapM fun e => do
  unless (← setting).isOwn e do return #[]
  let arguments := (← recursionOf e.getAppFn.constName!).matched.filterMap (e.getAppArgs[·]?)
  let parts ← arguments.flatMapM fun argument => return (← fields? argument).getD #[]
  (parts.filter (·.isFVar)).filterM fun x =>
    return (← inductiveOf? (← inferType x)).any fun info => info.numCtors == 1 && !info.isRec

/-- Splits that the goal plainly asks for. Only the first that runs is needed. -/
def evidentSplits (goal : MVarId) : TheoryM (Array Split) := do
  let target ← targetOf goal
  let mut found := #[]
  for h in (← locals).2 do
    if ← isInvertible (← statementOf h) then found := found.push { tactic := s!"cases {← nameOf h}" }
  found := found ++ (← branchingIn target "")
  found := found ++ (← ((← secondArguments target) ++ (← waitingRecords target)).mapM (casesOn ·))
  if target.and?.isSome then found := found.push { tactic := "constructor" }
  for h in (← locals).2 do
    let (p, name) := (← statementOf h, ← nameOf h)
    if p.isAppOfArity ``Or 2 then found := found.push { tactic := s!"rcases {name} with {name} | {name}" }
    unless p.isForall do found := found ++ (← branchingIn p s!" at {name}" (matchesToo := false))
    unless p.isForall do found := found ++ (← (← secondArguments p).mapM (casesOn ·))
  return found

/-- The rules of an inductive predicate that may prove the target. -/
def ruleSplits (goal : MVarId) : TheoryM (Array Split) := do
  let some info ← ownPredicate? (← targetOf goal) | return #[]
  info.ctors.toArray.mapM fun rule => return { tactic := s!"apply {← written rule}" }

/-- Calls that lack one more constructor to take a step, wait for their turn, or are said to equal a constructor. -/
def waitingCalls (p : Expr) : TheoryM (Array Expr) := do
  let mut calls := #[]
  if let some (type, a, b) := p.eq? then
    if type != boolType then
      if ← isConstructed a then calls := calls.push b
      if ← isConstructed b then calls := calls.push a
  for e in subterms p do
    let some name := e.getAppFn.constName? | continue
    unless (← setting).isOwn e || (← isRecursiveDefinition name) do continue
    let recursion ← recursionOf name
    let matched := recursion.matched.filterMap (e.getAppArgs[·]?)
    if ← pure recursion.takesTurns <||> matched.anyM (isConstructed ·) then calls := calls.push e
  calls.filterM (not <$> isConstructed ·)

/-- Splits that may or may not help, the likeliest first. -/
def guessedSplits (goal : MVarId) : TheoryM (Array Split) := do
  let target ← targetOf goal
  let mut found := #[]
  let mut waiting ← waitingCalls target
  for h in (← locals).2 do
    let p ← statementOf h
    if p.isForall then continue
    found := found ++ firstFew 1 (← branchingIn p s!" at {← nameOf h}")
    waiting := waiting ++ (← waitingCalls p)
  for call in waiting do
    if let some x := (← blockers call)[0]? then found := found.push (← casesOn x)
  for x in (← locals).1 do
    let some info ← inductiveOf? (← inferType x) | continue
    if !info.isRec && has target x && (inProject (← getEnv) info.name || info.name == ``Prod) then
      found := found.push (← casesOn x)
  for e in subterms target do
    if (← setting).isOwn e && (← whnfR (← inferType e)).isAppOf ``Option then
      found := found.push { tactic := s!"cases {← freshName "h"} : {indented (← source e)}" }
  for name in target.getUsedConstants.filter (← setting).definitions.contains do
    if (← recursionOf name).endless then found := found.push { tactic := s!"rw [{← written name}]" }
  if target.iff?.isSome then found := found.push { tactic := "constructor" }
  return distinct found

end Emot.Induction
