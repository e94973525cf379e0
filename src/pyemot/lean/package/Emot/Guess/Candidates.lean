module
public meta import Emot.Guess.Loop
public meta import Emot.Guess.Settings
public meta import Emot.Guess.States
/- Candidates for an invariant: above all the goal's own clauses, said of the part that is done so far. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- The position, if `e` reads an element. -/
def positionIn? (e : Expr) : Option Expr :=
  match_expr e with
  | getElem! _ _ _ _ _ _ _ i => some i
  | getElem? _ _ _ _ _ _ i => some i
  | getElem _ _ _ _ _ _ i _ => some i
  | _ => none

/-- A way to say how much is done. -/
structure Stage where
  count : Expr
  /-- Collections of the goal, each with its part so far. -/
  parts : Array (Expr × Expr)
  /-- That nothing is done yet. -/
  fresh : Expr

/-- What guesses are made from. -/
structure Setting extends Loop where
  variables : Array Expr
  hypotheses : Array Expr
  stages : Array Stage

/-- A list and the array that it may come from, each with `part` in its place. -/
def partsOf (list part : Expr) : MetaM (Array (Expr × Expr)) := do
  let some (_, array) := list.app2? ``Array.toList | return #[(list, part)]
  return #[(list, part), (array, ← mkAppM ``List.toArray #[part])]

/-- How many elements of the list `whole` come before its suffix `rest`. -/
def consumed (whole rest : Expr) : MetaM Expr := do
  mkSub (← mkAppM ``List.length #[whole]) (← mkAppM ``List.length #[rest])

def stagesOf (loop : Loop) (variables : Array Expr) : MetaM (Array Stage) := do
  let lists := distinct (← variables.filterMapM (asList? ·))
  let counting (count start : Expr) : MetaM Stage := do
    let parts ← lists.flatMapM fun list => do partsOf list (← mkAppM ``List.take #[count, list])
    return { count, parts, fresh := ← mkEq count start }
  let pairs := loop.state.zip loop.initial
  match loop.progress with
  | .range _ => (pairs.extract 0 1).mapM fun (i, start) => counting i start
  | .list whole => (pairs.extract 0 1).mapM fun (seen, start) => do
    let count ← mkAppM ``List.length #[seen]
    let others := (← counting count (mkNatLit 0)).parts.filter (!·.1.occurs whole)
    return { count, parts := (← partsOf whole seen) ++ others, fresh := ← mkEq seen start }
  | .unknown =>
    let counters ← (← pairs.filterM fun (x, _) => return (← typeOf x) == natType).mapM fun (x, s) => counting x s
    let suffixes ← pairs.filterMapM fun (x, start) => do
      unless start.hasFVar && (listOf? (← typeOf x)).isSome do return none
      some <$> counting (← consumed start x) (mkNatLit 0)
    return counters ++ suffixes

/-- What may hold of a loop that is a state machine: one whose state has a structure, a flag or an enumeration. -/
def Loop.facts (loop : Loop) (variables : Array Expr) : MetaM Facts := do
  let parts ← (loop.state.extract loop.offset).flatMapM fieldsOf
  let isMode (x : Expr) := do (← typeOf x).constName?.elim (pure false) (isEnumType ·)
  unless ← parts.anyM fun x => pure (!loop.state.contains x) <||> isMode x do return {}
  factsOf parts ((← variables.flatMapM fieldsOf) ++ #[mkNatLit 0, mkNatLit 1])

/-- Comparisons between the loop's numbers and the goal's, and what may hold of a state that is a structure. -/
def Setting.numeric (s : Setting) : MetaM (Array Expr) := do
  let compared ← comparisonsOf (← numbersOf s.state) (← numbersOf (s.variables ++ s.initial))
  if (← s.state.flatMapM fieldsOf).all s.state.contains then return compared
  let facts ← s.facts s.variables
  return compared ++ facts.modes ++ facts.modes.map mkNot ++ facts.plain ++ (← facts.sums)

/-- `∀ k, guard k → body k`. -/
def forPositions (guard body : Expr → MetaM Expr) : MetaM Expr := withLocalDeclD `k natType fun k => do
  mkForallFVars #[k] (← mkArrow (← guard k) (← body k))

/-- `xs[k]! = ys[k]!`. -/
def sameAt (xs ys k : Expr) : MetaM Expr := do
  mkEq (← mkAppM ``getElem! #[xs, k]) (← mkAppM ``getElem! #[ys, k])

/-- What a loop leaves alone, and what is left of a list that it consumes. -/
def Setting.frames (s : Setting) : MetaM (Array Expr) := do
  let mut guesses := #[]
  for (x, start) in s.state.zip s.initial do
    if s.offset == 1 && x == s.state[0]! then continue
    if start.hasFVar then guesses := guesses ++ (s.hypotheses.filter start.occurs).map (subst · start x)
    for stage in s.stages do
      let options := #[mkIff (← mkEq x start) stage.fresh, ← mkArrow (← mkEq x start) stage.fresh,
        ← mkArrow stage.fresh (← mkEq x start)]
      guesses := guesses ++ options
      unless start.hasFVar && (← asList? x).isSome do continue
      let ahead := forPositions (mkLe stage.count) (sameAt x start)
      for make in [ahead, mkAppM ``List.drop #[stage.count, start] >>= mkEq x] do
        guesses := guesses ++ (← attempt make).toArray
  let all := (s.state.zip s.initial).filter (·.2.isFVar)
  return guesses ++ s.hypotheses.map (·.replaceFVars (all.map (·.2)) (all.map (·.1)))

/-- `e` with a collection cut down to its part so far, but not where it is read by position. -/
def Stage.restrict (stage : Stage) (e : Expr) : Array Expr :=
  let cut (inFunctions : Bool) (parts : Array (Expr × Expr)) := e.replace fun t =>
    let measured := (t.isAppOfArity ``List.length 2 || t.isAppOfArity ``Array.size 2) && parts.any (·.1 == t.appArg!)
    if measured then some stage.count
    else if (positionIn? t).isSome || t.isLambda && !inFunctions then some t
    else (parts.find? (·.1 == t)).map (·.2)
  distinct (stage.parts.map (cut true #[·]) ++ #[cut true stage.parts, cut false stage.parts]) |>.filter (· != e)

/-- `claim` as it may stand at a stage. -/
def Stage.soFar (stage : Stage) (bounds : Array Expr) (claim : Expr) : MetaM (Array Expr) := do
  let count := stage.count
  let mut variants := stage.restrict claim
  for bound in bounds.filter (·.occurs claim) do
    for value in [count, ← plusOne count, ← mkSub count (mkNatLit 1)] do
      variants := variants.push (subst claim bound value)
  for k in (subterms claim).filterMap positionIn? |>.filter (·.isFVar) do
    variants := variants ++ #[← mkArrow (← mkLt k count) claim, ← mkArrow (← mkLe count k) claim]
  let limited (body : Expr → MetaM Expr) := #[(mkLt · count), mkLe count].mapM (forPositions · body)
  if let .forallE _ type body _ := claim then
    if type == natType then variants := variants ++ (← limited (pure <| body.instantiate1 ·))
  if let some (type, body) := claim.app2? ``Exists then
    if type == natType then
      let witnessed ← withLocalDeclD `k natType fun k => do
        mkAppM ``Exists #[← mkLambdaFVars #[k] (mkAnd (← mkLt k count) (body.beta #[k]))]
      variants := (variants ++ (← limited (pure <| mkNot <| body.beta #[·]))).push witnessed
  return variants

/-- The quantified clauses among `parts`, at the two latest variables: in an inner loop, the outer one's element. -/
def Setting.instances (s : Setting) (parts : Array Expr) : SearchM (Array Expr) := parts.flatMapM fun part => do
  let some (type, body) := (match part with
    | .forallE name type body info => if body.hasLooseBVars then some (type, Expr.lam name type body info) else none
    | _ => part.app2? ``Exists) | return #[]
  let latest := (← ofType type s.variables).reverse.extract 0 2
  return latest.flatMap fun x => subterms (body.beta #[x])

/-- The goal's functions of a list, such as the `sum` of `(xs.take k).sum` under a quantifier, at the whole list. -/
def Setting.summaries (s : Setting) (goal : Expr) : MetaM (Array Expr) := do
  let found ← IO.mkRef #[]
  goal.forEach fun e => do
    unless e.isApp && e.appArg!.hasLooseBVars && !e.appFn!.hasLooseBVars do return
    let .forallE _ type result _ ← inferType e.appFn! | return
    for (whole, _) in s.stages.flatMap (·.parts) do
      if type == (← inferType whole) && !result.isForall then found.modify (·.push (mkApp e.appFn! whole))
  found.get

/-- For a clause `left = right` or `left ↔ right`: `left` is what it was at the start, joined with what was added. -/
def Setting.increments (s : Setting) (clause : Expr) : MetaM (Array Expr) := do
  let some (left, right) := clause.iff? <|> clause.eq?.map (·.2) | return #[]
  let (left, right) := if s.state.any (has left) then (left, right) else (right, left)
  let before := left.replaceFVars s.state s.initial
  let added := right.replace fun e =>
    if e.isAppOf ``HAppend.hAppend && e.appArg!.isAppOf ``List.cons then e.appArg! else none
  unless s.initial.any (·.hasFVar) && !s.state.any (has right) do return #[]
  if clause.iff?.isSome then return #[mkIff left (mkOr before added), mkIff left (mkAnd before added)]
  #[``HAdd.hAdd, ``HMul.hMul, ``HAppend.hAppend, ``max, ``min].filterMapM fun join => do
    (← app? join #[before, added]).mapM (mkEq left)

/-- A `match` on an `if` as an `if` of matches, so that what an inner loop must bring about can be read. -/
def branchesFirst (e : Expr) : MetaM Expr := Meta.transform e (pre := fun e => do
  let some m ← matchMatcherApp? e | return .continue
  let #[subject] := m.discrs | return .continue
  let_expr ite _ c decidable a b := subject | return .continue
  let on (value : Expr) := { m with discrs := #[value] }.toExpr
  return .visit (← mkAppOptM ``ite #[← inferType e, c, decidable, on a, on b]))

/-- Clauses of the goal, and equations between the state and the goal's terms. -/
def Setting.clauses (s : Setting) : SearchM (Array Expr) := do
  let views ← s.endings.flatMapM fun goal => do
    return #[goal, ← indexView goal]
  let direct := distinct (views.flatMap subterms)
  let mut found := #[]
  for part in distinct (direct ++ (← s.instances direct) ++ (← views.flatMapM (s.summaries ·))) do
    if ← isProp part then
      if part.and?.isSome then continue
      found := found.push part ++ (← s.increments part)
      unless s.state.any (has part) do found := found.push (negate part)
    else if part.isApp || !s.state.contains part && (← asList? part).isSome then
      for x in (s.state.extract s.offset s.state.size).filter (!has part ·) do
        for side in #[x] ++ (← asList? x).toArray do
          if (← typeOf side) != (← typeOf part) then continue
          let equation ← mkEq side part
          found := found.push equation ++ (← s.increments equation)
  return distinct found

/-- How the elements that were consumed compare with the state. -/
def Setting.passed (s : Setting) : MetaM (Array Expr) := do
  unless s.progress matches .unknown do return #[]
  ((s.stages.filter (!·.count.isFVar)).flatMap (·.parts)).flatMapM (memberBounds ·.2 s.state)

/-- For a loop that works inwards from both ends: the goal's clauses at the far end, and the middle as it was. -/
def Setting.fromBothEnds (s : Setting) : MetaM (Array Expr) := do
  let isBackwards (e : Expr) := (positionIn? e).any fun i => i.isAppOfArity ``HSub.hSub 6 &&
    (i.appFn!.appArg!.find? fun t => t.isConstOf ``Array.size || t.isConstOf ``List.length).isSome
  unless (s.next.find? isBackwards).isSome do return #[]
  (s.state.zip s.initial).flatMapM fun (x, start) => do
    let some size ← lengthOf? start | return #[]
    s.stages.flatMapM fun stage => do
      let isFar (k : Expr) := do mkLe size (← mkAdd k stage.count)
      let isMiddle (k : Expr) := return mkAnd (← mkLe stage.count k) (← mkLt (← mkAdd k stage.count) size)
      let far ← (s.endings.flatMap conjuncts).filterMapM fun clause => do
        let .forallE _ (.const ``Nat _) body _ := clause | return none
        some <$> forPositions isFar (pure <| body.instantiate1 ·)
      return far ++ (← attempt (forPositions isMiddle (sameAt x start))).toArray

/-- For a loop that counts down to a total: what it has, and the total of what is left, make up the whole. -/
def Setting.remainders (s : Setting) : MetaM (Array Expr) := do
  let counters := (s.state.zip s.initial).filter (·.2.isFVar)
  (s.endings.flatMap conjuncts).flatMapM fun clause => do
    let some (type, left, right) := clause.eq? | return #[]
    let (sum, total) := if s.state.contains left then (left, right) else (right, left)
    unless isNumber type && s.state.contains sum do return #[]
    (counters.filter (has total ·.2)).mapM fun (i, start) => do
      let rest := total.replace fun e => if e.isLambda then e else if e == start then i else none
      mkEq (← mkAdd sum rest) total

structure Guesses where
  all : Array Expr
  /-- For each clause of the goal, the ways to say it of the part so far. -/
  echoes : Array (Array Expr)
  /-- Weaker forms of a guess, for when it fails only at the start. -/
  weaker : Expr → MetaM (Array Expr)

def guesses (loop : Loop) (variables hypotheses : Array Expr) : SearchM Guesses := do
  let endings ← loop.endings.mapM fun goal => do logicView (← branchesFirst (← logicView goal))
  let s : Setting := { loop with endings, variables, hypotheses, stages := ← stagesOf loop variables }
  let numbers := (← ofType natType variables) ++ (← variables.filterMapM (lengthOf? ·))
  let bounds ← match loop.progress with
    | .range stop => pure (distinct (#[stop] ++ numbers.filter fun n => n.occurs stop || !n.isFVar))
    | .list _ => pure (numbers.filter (!·.isFVar))
    | .unknown => pure numbers
  let variants (clause : Expr) : MetaM _ := return #[clause] ++ (← s.stages.flatMapM (·.soFar bounds clause))
  let echoes ← (endings.flatMap conjuncts).mapM (variants ·)
  let shaped := (← s.frames) ++ (← s.passed) ++ (← s.fromBothEnds) ++ (← s.remainders)
  let all := distinct (loop.hints ++ shaped ++ (← (← s.clauses).flatMapM (variants ·)) ++ (← s.numeric))
  let weaker (guess : Expr) : MetaM (Array Expr) := do
    let untouched ← ((loop.state.zip loop.initial).filter (has guess ·.1)).mapM fun (x, start) => mkEq x start
    return (distinct (s.stages.map (·.fresh) ++ untouched)).map (mkOr · guess)
  return { all := all.filter fun guess => loop.state.any (has guess) && !hasFor guess, echoes, weaker }

end Emot.Guess
