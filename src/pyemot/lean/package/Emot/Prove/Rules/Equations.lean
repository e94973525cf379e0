module
public meta import Emot.Guess.Generalising
public meta import Emot.Guess.Laws
public meta import Emot.Prove.Lemmas
public meta import Emot.Prove.Rules.Automation
public meta import Emot.Prove.Rules.Rewriting
public meta import Emot.Prove.Rules.Schemes
public meta import Emot.Prove.Rules.Splits
/- Rules for claims about recursive functions: what comes before an induction, and what a stuck case may need. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Introduce a claim's premises, unfold what hides its recursive calls, divide it, or try it with no induction. -/
@[emot_rule] def prepare : Rule where
  name := "prepare"
  stages := [.claim]
  priority := 200
  limit := 12
  moves view := do
    if view.target.isForall then return (← introduction view.target).toArray.map ({ tactics := #[·], commits := true })
    let (folded, restating) := (← view.path.folded, ← restating)
    let unwrapping (names : Array Name) : ProveM (Option Move) := do
      let cited ← names.mapM fun name => return (← cite name).getId
      return (← simplifyAll view (names ++ restating)).filter (·.tactics.any fun tactic => (listedNames tactic).any cited.contains)
    let (described, others) := (← view.wrappers).partition folded.contains
    unless others.isEmpty do
      let plain ← (← view.unfolded).filterM (not <$> isRecursiveDefinition ·)
      if let some move ← unwrapping plain then return #[{ move with commits := true }]
    let divided ← if view.target.and?.isSome then pure #[Move.of (← `(tactic| constructor))] else pure #[]
    let opened ← if described.isEmpty then pure none else unwrapping described
    let statement ← (← clauseOf view.goal).statement
    let outright : Move := { path := fun _ path => { path with stage := .case, pending := path.pending.push statement } }
    return divided.push outright ++ opened.toArray.map ({ · with cost := 5 })

/-- Put a variable for what a recursive function takes apart, where the library has computed that, as `s.toList`. -/
@[emot_rule] def anyArgument : Rule where
  name := "any-argument"
  stages := [.claim]
  priority := 150
  limit := 2
  moves view := do
    let s ← scene
    let taken := ((← callsIn view.all).flatMap fun call => call.at call.recursion.matched).filter (!·.hasLooseBVars)
    let computed ← (distinct taken).filterM fun e => do
      let isRecursive := (← inductiveOf? (← inferType e)).any fun info => info.isRec && info.name != ``Nat
      pure (isRecursive && e.isApp && e.hasFVar && !e.getUsedConstants.any s.definitions.contains) <&&> not <$> isConstructed e <&&>
        (collectFVars {} e).fvarIds.allM fun x => return !(← inductiveOf? (← x.getType)).any (·.isRec)
    (firstFew 1 computed).mapM fun e => do
      let x ← newName (← stemsFor (← typeOf e)).head!
      return { tactics := #[← `(tactic| generalize ($(← quoted e)) = $x at *)], guesses := true }

/-- Steps that lose nothing. -/
@[emot_rule] def tidy : Rule where
  name := "tidy"
  stages := [.stuck]
  priority := 400
  limit := 30
  moves view := do
    let ways ← if view.target.isForall then pure #[(← introduction view.target).toArray]
      else pure ((← substitutions view).push (← destructuring view))
    return (ways.filter (!·.isEmpty)).map fun tactics => ({ tactics, commits := true } : Move).into .case

/-- What lemmas cost more below a step that may have been needless. -/
def needlessToll := 5

/-- Unfold the folded definitions: at once if a call has a constructor to work on. -/
@[emot_rule] def openFolded : Rule where
  name := "open-folded"
  stages := [.stuck]
  priority := 390
  moves view := do
    let folded := (← view.path.folded).filter view.has
    if folded.isEmpty then return #[]
    let ready ← view.parts.anyM fun e => do
      let some name := e.getAppFn.constName?.filter folded.contains | return false
      ((← recursionOf name).matched.filterMap (e.getAppArgs[·]?)).anyM (isConstructed ·)
    let path (_ : Nat) (path : Path) := { path with
      stage := .case, opened := path.opened ++ folded, ground := false, toll := path.toll + if ready then 0 else needlessToll }
    return #[{ back := true, commits := ready, cost := if ready then 0 else 1, path }]

/-- A hypothesis applied to those that meet its premises, if they fix all its variables. -/
def metBy (view : View) (name : Ident) : MetaM (Option Expr) := withNewMCtxDepth do
  let (general, proofs) := (← getFVarFromUserName name.getId, ← view.hypotheses.mapM (getFVarFromUserName ·.1.getId))
  let (xs, _, _) ← forallMetaTelescope (← inferType general)
  for x in ← xs.filterM (isProof ·) do discard <| proofs.anyM fun h => withReducibleAndInstances (isDefEq x h)
  let use ← instantiateMVars (mkAppN general xs)
  return if use.hasExprMVar then none else some use

/-- Meet the premises of a hypothesis that says what exists, such as an induction's. No rewriting would use it. -/
@[emot_rule] def discharge : Rule where
  name := "discharge"
  stages := [.stuck]
  priority := 310
  moves view := do
    let general := view.hypotheses.filter fun (_, p) => p.isForall && p.getForallBody.isAppOf ``Exists
    let tactics ← (← general.filterMapM (metBy view ·.1)).mapM fun use => do `(tactic| specialize $(← quoted use))
    return if tactics.isEmpty then #[] else #[{ tactics }]

/-- Whether `simp` has left a goal that only a new equation can move, on which `grind` would fail too. -/
def isBareEquation (view : View) : ProveM Bool := do
  let some (type, _) := view.target.eq? | return false
  let some info ← inductiveOf? type | return false
  let relevant ← view.relevant
  if (← get).lemmas.any fun known => !known.rewrites && known.triggers && relevant.contains known.name then return false
  let isPlain (h : Expr) := h.getForallBody.eq?.any (·.1 == type)
  return inProject (← getEnv) info.name && view.hypotheses.all (isPlain ·.2) && view.hypotheses.size ≤ 1 && !view.parts.any (·.isIte)

/-- `grind` does not know that powers grow. This says so of each exponent that is a part of another. -/
def growthFacts (view : View) : SearchM (Array Tac) := do
  let powers ← view.parts.filterMapM fun t => do
    let_expr HPow.hPow _ _ _ _ base exponent := t | return none
    unless base.nat?.isSome && (← typeOf t) == natType && exponent.hasFVar do return none
    return some (base, ((← fields? exponent).bind (·[0]?)).getD exponent)
  (distinct powers).flatMapM fun (base, low) => (distinct powers).filterMapM fun (other, high) => do
    unless base == other && low != high && low.occurs high do return none
    let power (exponent : Expr) := mkAppM ``HPow.hPow #[base, exponent]
    `(tactic| have : $(← quoted (← mkAppM ``LE.le #[← power low, ← power high])) := Nat.pow_le_pow_right (by decide) (by omega))

def onCase (tactics : Array Tac) : Move := { Move.closing tactics with heartbeats := (·.perCase) }

/-- `grind` with the goal's rules. It reasons about permutations only by counting, which needs a test of equality. -/
def View.grindCounting (view : View) : ProveM Tac := do
  let some (type, _) := view.target.find? (·.isAppOfArity ``List.Perm 3) |>.bind (·.app3? ``List.Perm) | grindWith (← view.grindRules)
  let grind ← grindWith ((← view.grindRules).push `List.perm_iff_count)
  if (← attempt do synthInstance (← mkAppM ``BEq #[type])).isSome then return grind
  `(tactic| classical $grind:tactic)

/-- Build a witness, and the derivation that it needs, from the rules of the project's predicates. -/
def derivations (view : View) : ProveM (Array Move) := do
  unless view.target.isAppOf ``Exists || view.target.isAppOf ``Or do return #[]
  let rules ← (← ownPredicates view.target).flatMapM fun name => return (← getConstInfoInduct name).ctors.toArray
  if rules.isEmpty then return #[]
  let logic := [(``Exists, #[``Exists.intro]), (``Or, #[``Or.inl, ``Or.inr]), (``And, #[``And.intro])]
  let used := ((logic.filter (view.target.getUsedConstants.contains ·.1)).toArray.flatMap (·.2)) ++ rules
  return #[onCase #[← `(tactic| solve_by_elim [$[$(← used.mapM (cite ·)):ident],*])]]

/-- Where the sides differ in a recursive function that lacks an argument, which no equation can rewrite, give it one. -/
def pointwise (view : View) : ProveM (Array Move) := do
  let some (_, .app _ a, .app _ b) := view.target.eq? | return #[]
  unless #[a, b].any (·.getAppFn.constName?.any view.recursive.contains) && (← typeOf a).isForall do return #[]
  return #[onCase #[← `(tactic| congr 1), ← `(tactic| funext $(← newName "x"):ident), ← simpAllWith #[]]]

def grindsOnCase (view : View) : ProveM (Array Move) := do
  if ← isBareEquation view then return #[]
  let (rules, same) := (← view.grindRules, { Move.closing #[← `(tactic| rfl)] with unhurried := true, heartbeats := (·.slack) })
  let grinds := distinct #[#[← grindWith rules], (← growthFacts view).push (← view.grindCounting)]
  return grinds.map onCase ++ if view.target.eq?.isSome then #[same] else #[]

/-- Give a stuck case to `grind`, and split it where it plainly asks for that. -/
@[emot_rule] def settle : Rule where
  name := "settle"
  stages := [.stuck]
  priority := 300
  limit := 40
  moves view := do
    let free : Bool := view.path.rules.count "settle" < (← limits).splits
    let evident ← if free then evidentSplits view else pure #[]
    let early := evident[0]?.any (·.back)
    -- A predicate's own rules get further than `grind`, which also takes each hypothesis about it apart.
    let derives ← pure free <&&> if evident.isEmpty then isInvertible view.target else (·.isSome) <$> ownPredicate? view.target
    let below (move : Move) := { move with quiet := !derives && !early }.into .case
    let byRules := (← if free then ruleSplits view.target else pure #[]).map below
    let grinds ← if evident.isEmpty || !derives && !view.path.ground && !early then grindsOnCase view else pure #[]
    if derives && evident.isEmpty then return byRules ++ grinds
    return (← derivations view) ++ (← pointwise view) ++ grinds ++ evident.map (below { · with commits := true }) ++ byRules

/-- Split a case where nothing but a stuck call asks for it. -/
@[emot_rule] def guessSplit : Rule where
  name := "guess-split"
  stages := [.stuck]
  cost := 1
  priority := 200
  limit := 2
  moves view := do
    let most := (← limits).couple - view.path.rules.count "guess-split"
    return (firstFew most (← guessedSplits view)).map fun move =>
      { move with quiet := true, cost := if inInduction view.path then 0 else 5
                  path := fun _ path => { path with stage := .case, toll := path.toll + needlessToll } }

/-- Let the rules that know the library and find witnesses look at a case. -/
@[emot_rule] def shapeCase : Rule where
  name := "shape-case"
  stages := [.stuck]
  cost := 3
  priority := 150
  moves view := do
    -- A goal that no step has changed is being shaped already.
    if view.path.rules.count "rewrite" < 2 && outsideInduction view.path || (← isBareEquation view) then return #[]
    let path (_ : Nat) (path : Path) := { path with stage := .shaped, ground := false, credit := 10 }
    return #[{ cost := if view.target.isAppOf ``Exists then 0 else 12 + view.path.toll, patience := some ((← limits).patience / 3), path }]

/-- Whether the claim that a case belongs to holds on its smallest inputs. If not, no lemma will help. -/
def isPromising (view : View) : ProveM Bool := view.path.pending.back?.toArray.allM fun claim => remembered (hash claim) do
  if (← Guess.outcomeOf claim) matches .fails { certain := true, .. } then return false
  pure (view.path.pending.size < 2) <||> survives claim

def isEquation (view : View) : Bool := view.target.eq?.any (·.1 != boolType)

def again : Move := { back := true, path := fun _ path => { path with stage := .case, ground := false } }

/-- Prove a new law about the terms of a stuck case, and rewrite again. -/
@[emot_rule] def law : Rule where
  name := "law"
  stages := [.stuck]
  cost := 3
  priority := 100
  limit := 12
  wishes view := do
    unless ← isPromising view do return #[]
    let (asked, isLaw) := (← IO.mkRef #[], ← IO.mkRef false)
    let statement (topic : Topic) : ProveM (Option Expr) := do
      if (← isLaw.get) || (← (← asked.get).anyM (isCovered topic ·)) then return none
      let some law ← lawFor topic | return none
      if (← get).proved[law]?.any (· < view.path.known) then return none
      -- A claim that is a law itself needs induction, and no laws about its parts yet.
      if view.path.inductions == 0 && !topic.swapping && (← view.path.pending.back?.toArray.anyM (isInstanceOf law ·)) then
        isLaw.set true
        return none
      unless topic.swapping || view.path.pending.contains law do asked.modify (·.push law)
      return law
    return (← agenda (← clauseOf view.goal)).map fun topic =>
      { cost := (if topic.small then 0 else 4) + (if isEquation view then 0 else 1), statement := statement topic
        moves := fun _ => pure #[again], restarts := true }

/-- That a call on two lists in a row is the call on the first and then, in its monad, the call on the second. -/
def sequencing (call : Call) : ProveM (Option Expr) := do
  let (name, s) := (call.term.getAppFn, ← scene)
  let some i := (call.recursion.descending.filter (call.term.getAppArgs[·]!.isAppOf ``HAppend.hAppend))[0]? | return none
  let shared := (call.term.getAppArgs.takeWhile (within s.parameters)).extract 0 i
  forallBoundedTelescope (← inferType (mkAppN name shared)) (call.recursion.arity - shared.size) fun xs result => do
    let (first, on) := (xs[i - shared.size]!, fun xs => mkAppN name (shared ++ xs))
    withLocalDeclD `ys (← inferType first) fun second => do
      let some law ← attempt do
        let .app monad value := result | failure
        let state ← (call.recursion.varying.map ((shared ++ xs)[·]!)).findM? fun x => return x != first && (← inferType x) == value
        let next ← withLocalDeclD `s value fun v => mkLambdaFVars #[v] ((on xs).replaceFVars (#[first] ++ state.toArray) #[second, v])
        let whole := (on xs).replaceFVar first (← mkAppM ``HAppend.hAppend #[first, second])
        mkForallFVars (xs.push second) (← mkEq whole (← mkAppOptM ``bind #[monad, none, none, none, on xs, next]))
        | return none
      return if ← passes law then some law else none

/-- Prove how a function in a monad runs over a concatenation, and rewrite again. -/
@[emot_rule] def inSequence : Rule where
  name := "sequence"
  stages := [.stuck]
  priority := 120
  allowed := inInduction
  wishes view := do
    let laws ← (← (← callsIn view.target).filterMapM sequencing).filterM fun law => return !(← get).proved[law]?.any (· < view.path.known)
    let moves (name : Name) : ProveM (Array Move) := do rewriteWith name; return #[again]
    return (distinct laws).map fun (law : Expr) => { cost := 0, statement := pure (some law), moves, restarts := true }

/-- The ways to finish a case with a lemma of which it is an instance. Premises that it lacks are proved first. -/
def byInstance (view : View) (guess : Generalisation) (name : Name) : ProveM (Array Move) := do
  let use ← `($(← cite name) $(← guess.arguments.mapM (quoted ·))*)
  let fact ← stating use
  let missing := guess.premises.filter fun premise => !view.hypotheses.any (·.2 == premise)
  let informed ← view.grindCounting
  let ways := #[#[← `(tactic| simpa using $use)], #[← grindWith #[name]], #[fact, ← grindWith #[]], #[fact, ← simpAllWith #[]], #[fact, informed]]
  let path (_ : Nat) (path : Path) := { path with stage := .case, ground := false }
  if missing.isEmpty then
    return ((← simplifyAll view (← view.simpRules)).filter (·.isFinal)).toArray ++ ways.map onCase
  return #[{ tactics := #[← claiming (← newName "h") (conjoin missing)]
             path := fun i p => if i == 0 then path i p else { path i p with openings := #[#[fact]] } }]

/-- Make a lemma of the stuck case itself, with fewer hypotheses and with variables for its terms. -/
@[emot_rule] def generalise : Rule where
  name := "generalise"
  stages := [.stuck]
  cost := 4
  priority := 110
  limit := 12
  wishes view := do
    unless ← isPromising view do return #[]
    let found ← IO.mkRef none
    let guesses (general : Bool) : ProveM (Array Generalisation) := do
      let all ← (← found.get).getDM (generalisations view.goal)
      found.set all
      return all.filter (·.general == general)
    let few := Array.range (← limits).few
    return #[true, false].flatMap fun general => few.map fun i =>
      { cost := if !general then 10 else if isEquation view then 3 else 0
        statement := return (← guesses general)[i]?.map (·.statement)
        moves := fun name => do (← guesses general)[i]?.elim (pure #[]) (byInstance view · name) }

/-- Before an induction, prove the goal for whatever follows in the place of an empty list. -/
@[emot_rule] def withRest : Rule where
  name := "with-rest"
  stages := [.claim]
  priority := 120
  allowed path := path.pending.isEmpty && outsideInduction path
  wishes view := do
    unless (← recursiveCalls view.target).size > 1 && view.target.getUsedConstants.contains ``List.nil do return #[]
    return (← continued view.goal).map fun guess => { cost := 1, statement := pure guess.statement, moves := byInstance view guess }

end Emot.Prove
