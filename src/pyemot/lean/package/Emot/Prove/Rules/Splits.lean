module
public meta import Emot.Prove.Rules.Logic
/- The case splits that a rewritten goal shows, and those that let a call take a step. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Whether a hypothesis applies one of the project's inductive predicates to a constructor. -/
def isInvertible (p : Expr) : MetaM Bool := do
  let some info ← ownPredicate? p | return false
  if isClass (← getEnv) info.name then return false
  pure (info.numIndices == 0 && !info.isRec) <||> (p.getAppArgs.extract info.numParams p.getAppNumArgs).anyM isConstructed

/-- Whether taking such a hypothesis apart comes to an end: it does not if only a flag or a tag is known. -/
def isUsedUp (p : Expr) : MetaM Bool := do
  let some info ← ownPredicate? p | return false
  pure !info.isRec <||> (p.getAppArgs.extract info.numParams).anyM fun index =>
    isConstructed index <&&> return (← inductiveOf? (← inferType index)).any fun type => type.isRec || type.numCtors == 1

/-- The variables that stop `e` from reducing to constructors, innermost on its path of evaluation. -/
partial def blockers (e : Expr) : GuessM (Array Expr) := do
  if e.isFVar then return if (← inductiveOf? (← inferType e)).any (·.name != ``Int) then #[e] else #[]
  if let some fields ← fields? e then
    let type ← typeOf e
    return ← (← fields.filterM fun f => return f != e && (← typeOf f) == type).flatMapM blockers
  let some name := e.getAppFn.constName? | return #[]
  unless ← isRecursiveDefinition name <||> pure ((← scene).isOwn e) do return #[]
  let arguments := (← recursionOf name).matched.filterMap (e.getAppArgs[·]?)
  let (constructed, waiting) := (← arguments.filterM (isConstructed ·), ← arguments.filterM (not <$> isConstructed ·))
  (waiting ++ constructed).flatMapM blockers

/-- This can be done before the goal is rewritten, which keeps the hypotheses as they were. -/
def casesOn (x : Expr) : MetaM Move := return { tactics := #[← `(tactic| cases $(← localName x):ident)], back := true }

def casesOnValue (e : Expr) : SearchM Move := return .of (← `(tactic| cases $(← newName "h"):ident : $(← quoted e)))

/-- Splits for the first `if` or `match` in `p`, which stands at `place`. -/
def branchingIn (p : Expr) (place : Place) (matchesToo := true) : GuessM (Array Move) := do
  let (plain, terms) := (Move.of (← splitAt place), subterms p)
  if terms.any fun e => e.isIte || e.isDIte then return #[plain]
  if let some test := terms.find? (·.isAppOfArity ``cond 4) then return #[← casesOnValue (test.getArg! 1)]
  unless matchesToo do return #[]
  for e in terms do
    let some matcher ← matchMatcherApp? e | continue
    let some subject ← matcher.discrs.findM? (not <$> isConstructed ·) | return #[plain]
    let some info ← inductiveOf? (← inferType subject) | return #[plain]
    let some x := (← blockers subject)[0]? | return #[plain]
    let hasDefault := matcher.discrs.size > 1 || matcher.alts.size < info.numCtors
    if hasDefault && (info.isRec || !subject.isFVar) then return #[plain, ← casesOn x]
    if subject.isFVar || info.isRec && (← scene).isOwn subject then return #[← casesOn x, plain]
    return #[plain]
  return #[]

/-- The variables that calls such as `take (n + 1) xs` wait for, having got the first constructor that they need. -/
def secondArguments (p : Expr) : GuessM (Array Expr) := (subterms p).filterMapM fun e => do
  unless (← scene).isOwn e do return none
  let recursion ← recursionOf e.getAppFn.constName!
  let first :: others := (recursion.matched.filterMap (e.getAppArgs[·]?)).toList | return none
  unless recursion.recursive && (← isConstructed first) do return none
  -- A flag is never used up, so the splits would not end.
  unless (← inductiveOf? (← inferType first)).any (·.isRec) do return none
  others.findM? fun x => pure x.isFVar <&&> return !(← blockers x).isEmpty

/-- The variables for records, such as `p` in `lookup k (p :: ps)`, whose fields a call waits for. -/
def waitingRecords (p : Expr) : GuessM (Array Expr) := (subterms p).flatMapM fun e => do
  unless (← scene).isOwn e do return #[]
  let arguments := (← recursionOf e.getAppFn.constName!).matched.filterMap (e.getAppArgs[·]?)
  let parts ← arguments.flatMapM fun argument => return (← fields? argument).getD #[]
  (parts.filter (·.isFVar)).filterM fun x =>
    return (← inductiveOf? (← inferType x)).any fun info => info.numCtors == 1 && !info.isRec && info.name != ``Char

/-- Splits that the goal plainly asks for. Only the first that runs is needed. -/
def evidentSplits (view : View) : GuessM (Array Move) := do
  let target := view.target
  let mut found : Array Move := #[]
  for (name, p) in view.hypotheses do
    if ← isInvertible p <&&> isUsedUp p then found := found.push (.of (← `(tactic| cases $name:ident)))
  found := found ++ (← branchingIn target none)
  found := found ++ (← ((← secondArguments target) ++ (← waitingRecords target)).mapM (casesOn ·))
  if target.and?.isSome then found := found.push (.of (← `(tactic| constructor)))
  for (name, p) in view.hypotheses.filter (!·.2.isForall) do
    -- Where a `match` is said to give a constructor, most of its branches end at once.
    if ← p.eq?.toArray.anyM fun (_, a, b) => isMatcherApp a <&&> isConstructed b then found := found ++ (← branchingIn p name)
  for (name, p) in view.hypotheses.filter (!·.2.isForall) do
    if p.isAppOfArity ``Or 2 then found := found.push (.of (← eitherCase name))
    found := found ++ (← branchingIn p name (matchesToo := false)) ++ (← (← secondArguments p).mapM (casesOn ·))
  return found

/-- The rules of an inductive predicate that may prove the target. -/
def ruleSplits (target : Expr) : MetaM (Array Move) := do
  let some info ← ownPredicate? target | return #[]
  info.ctors.toArray.mapM fun rule => return .of (← `(tactic| apply $(← cite rule)))

/-- Calls that lack one more constructor to take a step, wait for their turn, or are said to equal a constructor. -/
def waitingCalls (p : Expr) : GuessM (Array Expr) := do
  let mut calls := #[]
  if let some (type, a, b) := p.eq? then
    if type != boolType then
      if ← isConstructed a then calls := calls.push b
      if ← isConstructed b then calls := calls.push a
  for e in subterms p do
    let some name := e.getAppFn.constName? | continue
    unless (← scene).isOwn e || (← isRecursiveDefinition name) do continue
    let recursion ← recursionOf name
    let matched := recursion.matched.filterMap (e.getAppArgs[·]?)
    if ← pure recursion.takesTurns <||> matched.anyM (isConstructed ·) then calls := calls.push e
  calls.filterM (not <$> isConstructed ·)

/-- Splits that may or may not help, the likeliest first. -/
def guessedSplits (view : View) : GuessM (Array Move) := do
  let (target, s) := (view.target, ← scene)
  let mut (found, waiting) := (#[], ← waitingCalls target)
  for (name, p) in view.hypotheses.filter (!·.2.isForall) do
    found := found ++ firstFew 1 (← branchingIn p name)
    waiting := waiting ++ (← waitingCalls p)
    if ← isInvertible p then found := found.push (.of (← `(tactic| cases $name:ident)))
  for call in waiting do
    if let some x := (← blockers call)[0]? then found := found.push (← casesOn x)
  for x in (← locals).1 do
    let some info ← inductiveOf? (← inferType x) | continue
    let chooses := info.name == ``Bool && target.getUsedConstants.any s.predicates.contains
    if !info.isRec && has target x && (inProject (← getEnv) info.name || info.name == ``Prod || chooses) then
      found := found.push (← casesOn x)
  for e in subterms target do
    if s.isOwn e && (← whnfR (← inferType e)).isAppOf ``Option then found := found.push (← casesOnValue e)
  for name in target.getUsedConstants.filter s.definitions.contains do
    if (← recursionOf name).endless then found := found.push (.of (← `(tactic| rw [$(← cite name):ident])))
  if target.iff?.isSome then found := found.push (.of (← `(tactic| constructor)))
  return found.foldl (init := #[]) fun kept move => if kept.any (·.tactics == move.tactics) then kept else kept.push move

end Emot.Prove
