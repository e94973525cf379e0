import Emot.Prove.Induction.Splitting
/- Induction schemes, chosen from the recursion of the calls in a goal: structural, functional, or on a derivation. -/
namespace Emot.Induction
open Lean Meta

/-- A call of a recursive function, with all its arguments. -/
structure Call where
  term : Expr
  recursion : Recursion

def Call.at (call : Call) (positions : Array Nat) : Array Expr := positions.map (call.term.getAppArgs[·]!)

def callsIn (e : Expr) : TheoryM (Array Call) :=
  (applications e).filterMapM fun term => do
    let some name := term.getAppFn.constName? | return none
    unless ← isRecursiveDefinition name do return none
    let recursion ← recursionOf name
    return if recursion.arity ≤ term.getAppNumArgs && recursion.arity > 0 then some ⟨term, recursion⟩ else none

/-- ` generalizing …` for the variables that some call changes as it recurses, but for those in `kept`. -/
def generalized (calls : Array Call) (kept : Array Expr) : TheoryM String := do
  -- A term that holds the subject shrinks along with it, and its other variables can stay as they are.
  let changing := calls.flatMap fun call => call.recursion.varying.filterMap fun i =>
    let argument := call.term.getAppArgs[i]!
    if call.recursion.descending.contains i && kept.any (has argument) then none else some argument
  let types ← kept.mapM (inferType ·)
  -- So may the rules of a predicate change what another hypothesis applies it to.
  let related ← (← (← locals).2.mapM (statementOf ·)).filterM fun p => return (← ownPredicate? p).isSome
  let changing := changing ++ related
  let variables ← (← locals).1.filterM fun x =>
    return !kept.contains x && changing.any (has · x) && !types.any (has · x) && !(← x.fvarId!.isLetVar)
  if variables.isEmpty then return ""
  return s!" generalizing {spaces (← variables.mapM (nameOf ·))}"

/-- How well induction on `x` suits the calls: it lets some take a step, and stands in the way of others. -/
def suitability (calls : Array Call) (x : Expr) : Int := calls.foldl (init := 0) fun score call =>
  let recursion := call.recursion
  if (call.at (firstFew 1 recursion.descending)).contains x then score + 4
  else if (call.at recursion.matched).contains x then score + 2
  else if (call.at recursion.matched).any (has · x) then score
  else if call.term.getAppArgs.contains x then score - 1
  else score

/-- Whether a type recurses through another, which `induction` alone cannot follow. -/
def isNested (info : InductiveVal) : Bool := info.numNested > 0 || info.all.length > 1

/-- Whether `x` stands in `e` elsewhere than in an argument that a recursive call never takes apart. -/
partial def decides (calls : Array Call) (x e : Expr) : Bool :=
  (calls.find? (·.term == e)).elim (has e x) fun call => (call.at call.recursion.matched).any (decides calls x)

/-- Variables of a recursive type that a function of the goal may take apart, the most suitable first. -/
def structuralSchemes (whole : Expr) (calls : Array Call) : TheoryM (Array Split) := do
  let matched := calls.flatMap fun call => call.at call.recursion.matched
  let candidates ← (← locals).1.filterM fun x => do
    let some info ← inductiveOf? (← inferType x) | return false
    let matters (e : Expr) := if info.name == ``Nat then decides calls x e else has e x
    return info.isRec && !isNested info && has whole x && (matched.any matters || info.name == ``List)
  let sorted := candidates.toList.mergeSort fun x y => suitability calls x ≥ suitability calls y
  sorted.toArray.mapM fun x =>
    return ⟨s!"induction {← nameOf x}{← generalized calls #[x]}", ← hasPlainConstructors x, false⟩

/-- `fun_induction` on a call, if the arguments that it changes are variables. -/
def functionalScheme (calls : Array Call) (call : Call) : TheoryM (Option Split) := do
  if call.term.hasLooseBVars || !(← setting).isOwn call.term then return none
  let term := mkAppN call.term.getAppFn (firstFew call.recursion.arity call.term.getAppArgs)
  let changed ← (call.at call.recursion.varying).filterM (not <$> isProof ·)
  unless changed.all (·.isFVar) && (distinct changed).size == changed.size do return none
  let kept := (← locals).1.filter (has term)
  return some { tactic := s!"fun_induction {indented (← source term)}{← generalized calls kept}" }

/-- Induction on a hypothesis that applies a recursive predicate to variables. -/
def derivationSchemes (calls : Array Call) (own : Bool) : TheoryM (Array Split) := do
  (← locals).2.filterMapM fun h => do
    let p ← statementOf h
    let some info ← inductiveOf? p | return none
    let indices := p.getAppArgs.extract info.numParams p.getAppNumArgs
    unless info.isRec && indices.all (·.isFVar) && (distinct indices).size == indices.size do return none
    if inProject (← getEnv) info.name != own || info.name == ``Nat.le then return none
    return some { tactic := s!"induction {← nameOf h}{← generalized calls #[h]}" }

/-- Functions that take turns on a number come back to the claim only some steps further down. -/
def strongSchemes (calls : Array Call) : TheoryM (Array Split) := do
  let subjects := (calls.filter (·.recursion.takesTurns)).flatMap fun call => call.at call.recursion.matched
  (← (distinct subjects).filterM fun x => return x.isFVar && (← typeOf x) == natType).mapM fun x =>
    return ⟨s!"induction {← nameOf x} using Nat.strongRecOn{← generalized calls #[x]}", true, false⟩

/-- `claim` about `y` in place of `x`, with each function on `x` replaced by the one defined along with it for `y`. -/
def partnerClaim (claim x y : Expr) : MetaM Expr := do
  let wanted ← typeOf y
  let takes (name : Name) : MetaM Bool := do
    forallTelescope (← getConstInfo name).type fun xs _ =>
      xs.anyM fun x => return (← typeOf x).getAppFn.constName? == wanted.getAppFn.constName?
  let subject := (← typeOf x).getAppFn.constName?
  let mut result := claim.replaceFVar x y
  for call in (applications claim).filter (has · x) do
    let .const name levels := call.getAppFn | continue
    let .defnInfo info ← getConstInfo name | continue
    unless ← call.getAppArgs.anyM fun a => return has a x && (← typeOf a).getAppFn.constName? == subject do continue
    if let some partner ← (info.all.filter (· != name)).findM? takes then
      result := subst result call.getAppFn (.const partner levels)
  return result

/-- Induction on a nested or mutual type, with a tested claim for each of the other types in its recursion. -/
def nestedSchemes (goal : MVarId) (calls : Array Call) : TheoryM (Array Split) := do
  let (variables, hypotheses) ← locals
  variables.filterMapM fun x => do
    let type ← typeOf x
    let some info := (← inductiveOf? type).filter isNested | return none
    unless calls.any (·.term.getAppArgs.contains x) do return none
    let others := variables.filter (· != x)
    let claim ← mkForallFVars (others ++ hypotheses) (← targetOf goal)
    let recursor ← getConstInfoRec (mkRecName info.name)
    let levels := (if recursor.levelParams.length > info.levelParams.length then [.zero] else []) ++ type.getAppFn.constLevels!
    let principle ← inferType (mkAppN (.const recursor.name levels) type.getAppArgs)
    let motives ← forallBoundedTelescope principle recursor.numMotives fun motives _ =>
      motives.mapM fun motive => return (← nameOf motive, (← inferType motive).bindingDomain!)
    let mut text := s!"induction {← nameOf x} using {← written recursor.name}"
    for (name, domain) in motives.filter (·.2 != type) do
      let motive? ← withLocalDeclD (.mkSimple (← freshName "ts")) domain fun y => do
        let some partner ← attempt (partnerClaim claim x y) | return none
        unless ← isTypeCorrect partner <&&> passes (← mkForallFVars #[y] partner) do return none
        some <$> source (← mkLambdaFVars #[y] partner)
      let some motive := motive? | return none
      text := s!"{text} ({name} := {indented motive})"
    if others.isEmpty then return some { tactic := text }
    return some { tactic := s!"{text} generalizing {spaces (← others.mapM (nameOf ·))}" }

/-- The schemes worth trying on a goal, the likeliest first. -/
def schemesFor (goal : MVarId) : TheoryM (Array Split) := goal.withContext do
  let whole := conjoin (#[← targetOf goal] ++ (← (← locals).2.mapM (statementOf ·)))
  let calls ← callsIn whole
  let structural ← structuralSchemes whole calls
  let (plain, irregular) := calls.partition (!·.recursion.descending.isEmpty)
  let functional (some : Array Call) := some.filterMapM (functionalScheme calls)
  let (first, others) := (firstFew 1 structural, structural.extract 1 structural.size)
  -- Following a function adds to structural induction only if it tells several arguments apart or has a test.
  let (several, single) := plain.partition (·.recursion.matched.size > 1)
  let single ← single.filterM fun call => do
    pure ((← setting).isOwn call.term) <&&> return (applications (← unfolding call.term.getAppFn.constName!)).any (·.isIte)
  let schemes := (← derivationSchemes calls true) ++ (← nestedSchemes goal calls) ++
    firstFew 1 (← functional irregular) ++ first ++ (← strongSchemes calls) ++
    firstFew 1 (← functional several) ++ others ++ (← functional (irregular ++ single)) ++
    (← derivationSchemes calls false)
  return firstFew (← limits).schemes (distinct schemes)

end Emot.Induction
