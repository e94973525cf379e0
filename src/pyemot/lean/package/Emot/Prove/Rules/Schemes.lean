module
public meta import Emot.Guess.Clauses
public meta import Emot.Prove.Rule
/- Induction schemes, chosen from the recursion of the calls in a goal: structural, functional, or on a derivation. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- A call of a recursive function, with all its arguments. -/
structure Call where
  term : Expr
  recursion : Recursion

def Call.at (call : Call) (positions : Array Nat) : Array Expr := positions.map (call.term.getAppArgs[·]!)

def callsIn (e : Expr) : GuessM (Array Call) :=
  (applications e).filterMapM fun term => do
    let some name := term.getAppFn.constName? | return none
    unless ← isRecursiveDefinition name do return none
    let recursion ← recursionOf name
    return if recursion.arity ≤ term.getAppNumArgs && recursion.arity > 0 then some ⟨term, recursion⟩ else none

/-- The variables that some call changes as it recurses, but for those in `kept`. -/
def generalized (calls : Array Call) (kept : Array Expr) : GuessM (Option (Array Ident)) := do
  -- A term that holds the subject shrinks along with it, and its other variables can stay as they are.
  let changing := calls.flatMap fun call => call.recursion.varying.filterMap fun i =>
    let argument := call.term.getAppArgs[i]!
    if call.recursion.descending.contains i && kept.any (has argument) then none else some argument
  let types ← kept.mapM (inferType ·)
  -- So may the rules of a predicate change what another hypothesis applies it to.
  let hypotheses ← (← locals).2.mapM (statementOf ·)
  let related ← hypotheses.filterM fun p => return (← ownPredicate? p).isSome
  -- What a call is said to give changes with the call.
  let results := hypotheses.filterMap fun p => p.eq?.bind fun (_, a, b) =>
    if calls.any (·.term == a) && !calls.any (·.term.occurs b) then some b else none
  -- What a call's result is applied to is a monad's state.
  let states := calls.flatMap fun call => call.term.getAppArgs.extract call.recursion.arity
  let changing := changing ++ related ++ results ++ states
  let variables ← (← locals).1.filterM fun x =>
    return !kept.contains x && changing.any (has · x) && !types.any (has · x) && !(← x.fvarId!.isLetVar)
  if variables.isEmpty then return none
  some <$> variables.mapM (localName ·)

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

def inductionOn (subject : Expr) (calls : Array Call) (principle : Option Term := none) : GuessM Tac := do
  `(tactic| induction $(← localName subject):ident $[using $principle]? $[generalizing $[$(← generalized calls #[subject]):ident]*]?)

/-- Variables of a recursive type that a function or a predicate of the goal may take apart, the most suitable first. -/
def structuralSchemes (whole : Expr) (calls : Array Call) : GuessM (Array Tac) := do
  let predicates := (← scene).predicates
  let derived := ((applications whole).filter (·.getAppFn.constName?.any predicates.contains)).flatMap (·.getAppArgs)
  let matched := (calls.flatMap fun call => call.at call.recursion.matched) ++ if calls.isEmpty then derived else #[]
  let ranges := (subterms whole).filterMap (·.app1? ``List.range)
  let candidates ← (← locals).1.filterM fun x => do
    let some info ← inductiveOf? (← inferType x) | return false
    let matters (e : Expr) := if info.name == ``Nat then decides calls x e else has e x
    return info.isRec && !isNested info && has whole x && ((matched ++ ranges).any matters || info.name == ``List)
  (candidates.insertionSort fun x y => suitability calls x > suitability calls y).mapM (inductionOn · calls)

/-- `fun_induction` on a call. Unless it is `loose`, the arguments that the function changes must be variables. -/
def functionalScheme (calls : Array Call) (call : Call) (loose := false) : GuessM (Option Tac) := do
  if call.term.hasLooseBVars || !(← scene).isOwn call.term || !call.term.getAppArgs.any (·.isFVar) then return none
  let term := mkAppN call.term.getAppFn (firstFew call.recursion.arity call.term.getAppArgs)
  let changed ← (call.at call.recursion.varying).filterM (not <$> isProof ·)
  unless loose || changed.all (·.isFVar) && (distinct changed).size == changed.size do return none
  let others ← generalized calls ((← locals).1.filter (has term))
  `(tactic| fun_induction $(← quotedCall term) $[generalizing $[$others:ident]*]?)

/-- Induction on a hypothesis that applies a recursive predicate to variables. -/
def derivationSchemes (calls : Array Call) (own : Bool) : GuessM (Array Tac) := do
  (← locals).2.filterMapM fun h => do
    let p ← statementOf h
    let some info ← inductiveOf? p | return none
    let indices := p.getAppArgs.extract info.numParams
    unless info.isRec && indices.all (·.isFVar) && (distinct indices).size == indices.size do return none
    if inProject (← getEnv) info.name != own || info.name == ``Nat.le then return none
    some <$> inductionOn h calls

/-- Functions that take turns on a number come back to the claim only some steps further down. -/
def strongSchemes (calls : Array Call) : GuessM (Array Tac) := do
  let subjects := (calls.filter (·.recursion.takesTurns)).flatMap fun call => call.at call.recursion.matched
  (← (distinct subjects).filterM fun x => return x.isFVar && (← typeOf x) == natType).mapM fun x => do
    inductionOn x calls (← `(Nat.strongRecOn))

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
def nestedSchemes (target : Expr) (calls : Array Call) : GuessM (Array Tac) := do
  let (variables, hypotheses) ← locals
  variables.filterMapM fun x => do
    let type ← typeOf x
    let some info := (← inductiveOf? type).filter isNested | return none
    unless calls.any (·.term.getAppArgs.contains x) do return none
    let others := variables.filter (· != x)
    let claim ← mkForallFVars (others ++ hypotheses) target
    let recursor ← getConstInfoRec (mkRecName info.name)
    let levels := (if recursor.levelParams.length > info.levelParams.length then [.zero] else []) ++ type.getAppFn.constLevels!
    let principle ← inferType (mkAppN (.const recursor.name levels) type.getAppArgs)
    let motives ← forallBoundedTelescope principle recursor.numMotives fun motives _ =>
      motives.mapM fun motive => return (← localName motive, (← inferType motive).bindingDomain!)
    let mut arguments : Array Term := #[]
    for (name, domain) in motives.filter (·.2 != type) do
      let motive? ← withLocalDeclD (.mkSimple (← freshName "ts")) domain fun y => do
        let some partner ← attempt (partnerClaim claim x y) | return none
        unless ← isTypeCorrect partner <&&> passes (← mkForallFVars #[y] partner) do return none
        some <$> quoted (← mkLambdaFVars #[y] partner)
      let some motive := motive? | return none
      arguments := arguments.push ⟨← `(Parser.Term.namedArgument| ($name:ident := $motive))⟩
    let general ← if others.isEmpty then pure none else some <$> others.mapM (localName ·)
    let eliminator ← `($(← cite recursor.name) $arguments*)
    `(tactic| induction $(← localName x):ident using $eliminator $[generalizing $[$general:ident]*]?)

/-- Whether an equation of a function holds only where those before it do not, so that a constructor is not enough to take a step. -/
def hasDefault (name : Name) : MetaM Bool := do
  ((← getEqnsFor? name).getD #[]).anyM fun equation => do
    forallTelescope (← getConstVal equation).type fun xs _ => xs.anyM fun x => return (← inferType x).getForallBody.isFalse

/-- The schemes worth trying on a goal, the likeliest first. -/
def schemesFor (view : View) : GuessM (Array Tac) := do
  let calls ← callsIn view.all
  let structural ← structuralSchemes view.all calls
  let (plain, irregular) := calls.partition (!·.recursion.descending.isEmpty)
  let functional (some : Array Call) := some.filterMapM (functionalScheme calls)
  -- Following a function adds to structural induction only if it tells several arguments apart or has a test.
  let (several, single) := plain.partition (·.recursion.matched.size > 1)
  let overlapping ← single.filterM fun call => do pure ((← scene).isOwn call.term) <&&> hasDefault call.term.getAppFn.constName!
  let single ← single.filterM fun call => do
    pure ((← scene).isOwn call.term) <&&> return (applications (← unfolding call.term.getAppFn.constName!)).any (·.isIte)
  let schemes := (← derivationSchemes calls true) ++ (← nestedSchemes view.target calls) ++
    firstFew 1 (← functional (irregular ++ overlapping)) ++ firstFew 1 structural ++ (← strongSchemes calls) ++
    firstFew 1 (← functional several) ++ structural.extract 1 ++ (← functional (irregular ++ single)) ++
    (← derivationSchemes calls false)
  return firstFew (← limits).few (distinct schemes)

/-- Induction on the derivations, and along the calls in `e`. -/
def followingSchemes (view : View) (e : Expr) : GuessM (Array Tac) := do
  let (calls, most) := (← callsIn view.all, (← limits).couple)
  let followed ← (← callsIn e).filterMapM (functionalScheme #[] · (loose := true))
  return firstFew most (← derivationSchemes calls true) ++ firstFew most (distinct followed)

/-- Induction on a claim. Its cases are rewritten with the defining equations. -/
@[emot_rule] def onClaim : Rule where
  name := "induction"
  stages := [.claim]
  priority := 100
  moves view := do
    let (patience, statement) := ((← limits).patience, ← (← clauseOf view.goal).statement)
    let path (_ : Nat) (path : Path) := { path with stage := .case, pending := path.pending.push statement }
    return (← schemesFor view).mapIdx fun cost tactic => Move.inducting { tactics := #[tactic], cost, patience, path }

/-- Induction on a goal that has been shaped. -/
@[emot_rule] def onShaped : Rule where
  name := "recursion"
  cost := 10
  priority := 170
  allowed := outsideInduction
  moves view := do
    let folded ← view.variables.filterM fun x =>
      return (← typeOf x).isAppOf ``List && (subterms view.target).any fun e => e.isAppOf ``List.foldl && has e x
    let backwards ← folded.mapM fun x => do inductionOn x #[] (← `(snoc_induction))
    let structural := (← structuralSchemes view.target (← callsIn view.target)) ++ backwards
    let following := (← followingSchemes view view.target).map Move.of
    return (following ++ structural.map ({ Move.of · with cost := 10 })).map Move.inducting

/-- Induction on a number that a recursion counts down. Its cases have no `n - 1`, which automation handles badly. -/
@[emot_rule] def countDown : Rule where
  name := "count-down"
  priority := 195
  allowed := outsideInduction
  moves view := do
    let arguments := ((← recursiveCalls view.target).map (·.getAppArgs)).filter (·.all (·.isFVar)) |>.flatten
    let numbers := firstFew (← limits).couple ((← view.ofType natType).filter arguments.contains)
    closers <$> numbers.mapM fun n => do chained #[← inductionOn n #[], ← grindWith (view.recursive ++ view.theorems)]

end Emot.Prove
