import Emot.Proof.Moves.Conjectures
/-
Loop invariants, inferred by running the loop.

Candidates are the goal's own clauses, restricted to the part done so far. Those that fail in a state
that the loop reaches are dropped, then those that a step does not keep, then those that add nothing.
-/
namespace Emot
open Lean Meta

structure InvariantLimits where
  /-- Inputs on which the loop is run, and steps of each run. -/
  inputs := 90
  steps := 20
  /-- States near the reached ones: for each of those, and in all. -/
  neighbours := 6
  states := 1200
  guesses := 400
  /-- Passes that drop the guesses which a step does not keep. -/
  passes := 3
  deriving TypeName

/-- A tail-recursive body as a step: the arguments of the next call, or `[]` where it returns. -/
partial def nextArguments (name : Name) (positions : Array Nat) (body : Expr) : MetaM Expr := do
  let again := nextArguments name positions
  let values := mkApp (mkConst ``List [0]) (mkConst ``Value)
  let recurs (e : Expr) := (e.find? (·.isConstOf name)).isSome
  unless recurs body do return ← mkListLit (mkConst ``Value) []
  if body.isAppOf name && !body.getAppArgs.any recurs then
    let packed ← positions.mapM fun i => return mkApp2 (mkConst ``pack) (← inferType (body.getArg! i)) (body.getArg! i)
    return ← mkListLit (mkConst ``Value) packed.toList
  if let some m ← matchMatcherApp? body then
    unless m.discrs.any recurs do return ← mapBranches m values again
  let under (f : Expr) := lambdaBoundedTelescope f 1 fun hs b => do mkLambdaFVars hs (← again b)
  match_expr body with
  | ite _ c decidable a b => return mkApp5 (mkConst ``ite [1]) values c decidable (← again a) (← again b)
  | dite _ c decidable a b => return mkApp5 (mkConst ``dite [1]) values c decidable (← under a) (← under b)
  | _ => throwError "not a loop"

/-- Whether every recursive call passes parameter `i` on unchanged. -/
def isFixed (name : Name) (xs : Array Expr) (body : Expr) (i : Nat) : Bool :=
  (body.find? fun e => e.isAppOfArity name xs.size && e.getArg! i != xs[i]!).isNone

def lengthOf? (x : Expr) : MetaM (Option Expr) := do
  if (arrayOf? (← typeOf x)).isSome then app? ``Array.size #[x] else (← asList? x).bindM (app? ``List.length #[·])

/-- Comparisons between the loop's numbers and the goal's. -/
def numericGuesses (state initial fixed : Array Expr) : MetaM (Array Expr) := do
  let numbers (es : Array Expr) :=
    return distinct ((← es.filterM fun e => return isNumber (← typeOf e)) ++ (← es.filterMapM lengthOf?))
  let moving ← numbers state
  let others := distinct ((← numbers (fixed ++ initial)) ++ moving)
  let mut guesses := #[]
  for x in moving do
    for y in others do
      if x == y || (← typeOf x) != (← typeOf y) then continue
      guesses := guesses ++ #[← mkEq x y, ← mkLt x y, ← mkLe x y, ← mkLe y x]
      for z in moving do
        if Expr.lt x z && (← typeOf x) == (← typeOf z) && !moving.contains y then
          guesses := guesses ++ #[← mkEq (← mkAdd x z) y, ← mkEq (← plusOne (← mkAdd x z)) y]
  return guesses

/-- `claim` as it may stand when `count` positions are done. -/
def soFar (lists bounds : Array Expr) (count claim : Expr) : MetaM (Array Expr) := do
  let mut variants := (bounds.filter (·.occurs claim)).map (subst claim · count)
  for k in bounds.filter fun k => k.isFVar && has claim k do
    variants := variants ++ #[← mkArrow (← mkLt k count) claim, ← mkArrow (← mkLe count k) claim]
  for list in lists do
    let done ← mkAppM ``List.take #[count, list]
    let partly := claim.replace fun e =>
      if e.isAppOfArity ``GetElem?.getElem! 8 then some e else if e == list then some done else none
    if partly != claim then variants := variants.push partly
  let restrict (universal : Bool) (predicate : Expr) := withLocalDeclD `k natType fun k => do
    let body := predicate.beta #[k]
    let core := if universal then body else mkNot body
    let limited ← #[← mkLt k count, ← mkLe count k].mapM fun g => do mkForallFVars #[k] (← mkArrow g core)
    if universal then return limited
    return limited.push (← mkAppM ``Exists #[← mkLambdaFVars #[k] (mkAnd (← mkLt k count) body)])
  if let .forallE name type body info := claim then
    if type == natType then variants := variants ++ (← restrict true (.lam name type body info))
  if let some (type, predicate) := claim.app2? ``Exists then
    if type == natType then variants := variants ++ (← restrict false predicate)
  return variants

/-- Clauses of the goal, and equations with its terms, said of the loop's state. -/
def clauseGuesses (view : View) (call : Expr) (state initial : Array Expr) : SearchM (Array Expr) := do
  let type ← typeOf call
  let goal := view.target
  let parts := distinct (subterms goal ++ subterms (← indexView goal))
  let lists := distinct (← view.variables.filterMapM (asList? ·))
  let naturals (es : Array Expr) := es.filterM fun e => return (← typeOf e) == natType
  let bounds := (← naturals view.variables) ++ (← view.variables.filterMapM (lengthOf? ·))
  let mut counts ← naturals state
  let mut claims := #[]
  for (x, start) in state.zip initial do
    unless start.hasFVar && (listOf? (← typeOf x)).isSome do continue
    let consumed ← mkSub (← mkAppM ``List.length #[start]) (← mkAppM ``List.length #[x])
    for count in counts.push consumed do claims := claims.push (← mkEq x (← mkAppM ``List.drop #[count, start]))
    if counts.isEmpty then counts := #[consumed]
    for (_, given) in view.hypotheses do if start.occurs given then claims := claims.push (subst given start x)
  let mut stated := #[]
  for part in parts do
    if part == goal && goal.and?.isSome then continue
    if ← isProp part then
      if !call.occurs part then stated := stated.push part
      else
        for x in state do
          if let some value ← convert? type x then stated := stated.push (← logicView (subst part call value))
    else if !call.occurs part && part.isApp then
      for x in state do if (← typeOf x) == (← typeOf part) then stated := stated.push (← mkEq x part)
  for claim in distinct stated do
    claims := claims.push claim
    for count in counts do claims := claims ++ (← soFar lists bounds count claim)
  return claims.filter fun c => state.any (has c)

/-- Each row extended by each state that the loop passes through. -/
def reached (limits : InvariantLimits) (rows : Array Row) (start step : Program) : Array Row := Id.run do
  let mut found := #[]
  for row in rows do
    let mut state : List Value := reinterpret (start row)
    for _ in [0:limits.steps] do
      if state.isEmpty then break
      found := found.push (row ++ state)
      state := reinterpret (step (row ++ state))
  return found

/-- States that differ from a reached one in one variable or in all, borrowed from other runs. -/
def perturbed (limits : InvariantLimits) (rows : Array Row) (inputs : Nat) : Array Row :=
  (Array.range (min limits.states (limits.neighbours * rows.size))).map fun n =>
    let row := rows[n % rows.size]!
    let donor := rows[(n * 7919 + n / rows.size * 31 + 1) % rows.size]!
    let slot := inputs + n / 3 % (row.size - inputs + 1)
    if slot < row.size then row.set! slot donor[slot]! else firstFew inputs row ++ donor.extract inputs donor.size

/-- The guesses that together are inductive on `rows`, without those that the others imply there. -/
def select (limits : InvariantLimits) (guesses : Array (Expr × Check)) (rows : Array Row) (inputs : Nat)
    (step : Program) : Array Expr := Id.run do
  let mut kept := guesses
  for _ in [0:limits.passes] do
    for row in rows do
      unless kept.all (·.2 row) do continue
      let next : List Value := reinterpret (step row)
      unless next.isEmpty do kept := kept.filter (·.2 (firstFew inputs row ++ next))
  let mut failures := kept.map fun (guess, check) => (guess, rows.map (!check ·))
  for (guess, own) in failures.reverse do
    let others := failures.filter (·.1 != guess)
    if (Array.range rows.size).all fun i => !own[i]! || others.any (·.2[i]!) then failures := others
  return failures.map (·.1)

/-- Generalise the goal from one call of a loop to every state that satisfies an invariant. -/
def invariantFor (view : View) (call : Expr) : SearchM (Option Move) := do
  let (name, limits) := (call.getAppFn.constName!, ← limitsOf InvariantLimits)
  let equation ← inline (← unfolding name) fun _ => pure false
  let fixed ← forallTelescope equation fun xs e => return (Array.range xs.size).map (isFixed name xs e.appArg!)
  withParameters name fun xs => do
    let positions ← (Array.range xs.size).filterM fun i => return !fixed[i]! && !(← isProof xs[i]!)
    let state := positions.map (xs[·]!)
    let initial := positions.map (call.getArg! ·)
    let arguments := (Array.range xs.size).map fun i => if positions.contains i then xs[i]! else call.getArg! i
    let body := (← instantiateForall equation arguments).appArg!
    let inputs := view.variables.filter (has view.all)
    let runner ← Runner.new (inputs ++ state)
    let steps ← #[call, body].mapM (nextArguments name positions ·)
    let #[some start, some step] ← runner.compile steps | return none
    let rows := reached limits (← generate runner inputs (view.hypotheses.map (·.2)) view.all limits.inputs) start step
    if rows.isEmpty then return none
    let known := (inputs ++ call.getAppArgs).filter (·.hasFVar)
    let guesses := distinct ((← numericGuesses state initial known) ++ (← clauseGuesses view call state initial))
    let guesses := (firstFew limits.guesses guesses).insertionSort (termSize · < termSize ·)
    let holding := (guesses.zip (← runner.checks guesses)).filterMap fun (guess, check) =>
      (check.filter rows.all).map (guess, ·)
    debug m!"{guesses.size} guesses, of which these hold: {holding.map (·.1)}"
    let invariant := select limits holding (perturbed limits rows inputs.size) inputs.size step
    let general := mkAppN call.getAppFn arguments
    let statement ← mkForallFVars state (← mkArrowN invariant (subst view.target call general))
    let key ← freshName "invariant"
    let start := s!"intro {spaces (← state.mapM (nameOf ·))}\nfun_induction {indented (← source general)} <;> intros"
    return some { text := s!"apply {key} <;> clear {key}", claim := some (s!"{key} : {← source statement}", start) }

/-- Infer the invariant of a tail-recursive function. -/
@[emot_move] def tailInvariant : Rule where
  name := "invariant"
  cost := 0
  priority := 180
  inducts := true
  place := .nested
  moves view := do
    let calls := (← recursiveCalls view.target).filter fun call =>
      !view.hypotheses.any (call.getAppFn.occurs ·.2)
    (firstFew (← moveLimits).calls calls).filterMapM fun call =>
      tryCatchRuntimeEx (invariantFor view call) fun _ => pure none

end Emot
