module
public meta import Emot.Guess.Clauses
public meta import Emot.Guess.Signature
/-
Theory exploration that follows the goal. Each small pattern in a stuck goal, such as `rev (append xs ys)`, is looked
up among the enumerated terms, and a simpler term with the same values makes a law.
-/
public meta section
namespace Emot.Guess
open Lean Meta

/-- The `index`-th standard variable of a type. -/
def standardVariable (type : Expr) (index : Nat) : GuessM Expr := do
  if let some x := (← findings).pool[(type, index)]? then return x
  let x ← mkFreshFVarId
  note fun f => { f with context := f.context.mkLocalDecl x `x type, pool := f.pool.insert (type, index) (.fvar x) }
  return .fvar x

def exploring {α} (x : GuessM α) : GuessM α := do withLCtx (← findings).context (← scene).instances x

/-- Terms over some variables, and the rows on which patterns are compared with them. -/
abbrev Samples := Testing.Table × Bank

/-- Rows that tell terms apart come first: those with many different values that are not trivial, and not large. -/
private def telling (rows : Array Testing.Row) : Array Testing.Row :=
  let scored := rows.map fun row => (row, (distinct (row.filter (·.size > 2))).size, row.foldl (· + ·.size) 0)
  (scored.qsort fun (_, a, m) (_, b, n) => a > b || a == b && m < n).map (·.1)

private def modelOf : GuessM (Model × Testing.Row) := do
  if let some known := (← findings).model then return known
  let (s, limits) := (← scene, ← options)
  let (variables, row) := (← s.tester.table s.parameters).elim (#[], #[]) fun table => (table.variables, table.rows[0]!)
  let tester := { s.tester with options.fuel := limits.symbolFuel }
  let model ← Model.new tester variables (← signatureOf s s.statement) limits.symbolNodes
  note ({ · with model := some (model, row) })
  return (model, row)

/-- The largest terms must use every variable, and all but the smallest must use some. -/
def samplesFor (variables : Array Expr) : GuessM (Option Samples) := do
  let variables := ((← getLCtx).sortFVarsByContextOrder (variables.map (·.fvarId!))).map Expr.fvar
  if let some known := (← findings).banks[variables]? then return known
  let (limits, (model, context)) := (← options, ← modelOf)
  let samples ← (← (← scene).tester.table variables #[] limits.rows).mapM fun table => do
    let table := { table with rows := telling table.rows }
    let empty ← Bank.new model (table.rows.map fun _ => context) limits.terms 1 fun size atoms count =>
      (size < limits.lawSize || atoms + 1 == 1 <<< count) && (size ≤ 1 || atoms != 0)
    return (table, ← variables.foldlM (init := empty) fun bank x => do bank.including x (← typeOf x) (← table.column x))
  note fun f => { f with banks := f.banks.insert variables samples }
  return samples

/-- The tops of a tree that have at most `size` symbols, with their sizes. What is cut off stands as a leaf. -/
partial def tops (size : Nat) : Tree → Array (Tree × Nat)
  | .leaf _ => #[]
  | .node head operands =>
    if size == 0 then #[] else
    let extend (begun : Array (Array Tree × Nat)) (operand : Tree) := begun.flatMap fun (done, used) =>
      (#[(Tree.leaf operand.toExpr, 0)] ++ tops (size - used) operand).map fun (t, more) => (done.push t, used + more)
    (operands.foldl extend #[(#[], 1)]).map fun (done, used) => (.node head done, used)

/-- A top with standard variables for its leaves: all different, or else the same for equal leaves. -/
def standardised (top : Tree) (shared : Bool) : GuessM (Option Tree) := do
  let leaves := top.leaves
  let mut variables : Array Expr := #[]
  let mut types := #[]
  for leaf in leaves do
    let type ← typeOf leaf
    if type.isSort || !within (← scene).parameters type then return none
    let earlier := if shared then (leaves.findIdx? (· == leaf)).bind (variables[·]?) else none
    variables := variables.push (← earlier.getDM (standardVariable type (types.filter (· == type)).size))
    if earlier.isNone then types := types.push type
  return if types.size ≤ (← options).few then some (top.withLeaves variables) else none

/-- Whether laws may have this head: a function of the project, or an observation such as a length or a membership. -/
def headsLaws (t : Tree) : GuessM Bool := do
  let .node head operands := t | return false
  if (← scene).isOwn head then return true
  if head.isConstOf ``Not || head.isLambda || (← isConstructed t.toExpr) then return false
  let types ← operands.mapM (typeOf ·.toExpr)
  return !(types.size == 2 && types[0]! == types[1]!) && !types.contains boolType

/-- The patterns in some terms that speak of the project's functions, smallest first. -/
def patternsIn (terms : Array Expr) (size : Nat) : GuessM (Array Tree) := do
  let s ← scene
  let mut found : Array (Tree × Nat) := #[]
  for t in (← terms.mapM (treeOf ·)).flatMap (·.subtrees) do
    unless ← headsLaws t do continue
    for (top, used) in tops size t do
      unless top.heads.any s.isOwn && !top.leaves.isEmpty do continue
      for shared in [false, true] do
        let some pattern ← standardised top shared | continue
        unless found.any (·.1 == pattern) do found := found.push (pattern, used)
  return (found.toList.mergeSort (·.2 ≤ ·.2)).toArray.map (·.1)

/-- How many pairs of variables stand in `t` the other way round from `pattern`. -/
def inversions (pattern t : Tree) : Nat :=
  let places := t.leaves.map fun x => (pattern.leaves.findIdx? (· == x)).getD 0
  (Array.range places.size).foldl (init := 0) fun count i => count + ((firstFew i places).filter (· > places[i]!)).size

/-- The first of the equations between `left` and the `rights` that passes its tests. -/
def firstLaw (left : Expr) (rights : Array Tree) : GuessM (Option Expr) := do
  let statements ← (firstFew (← options).candidates rights).mapM fun right => do
    Clause.statement { conclusion := ← equate left right.toExpr }
  statements.findM? passes

/-- The tree with one constructor left out, in each way: `size (join xs ys)` for `size (join xs (x :: ys))`. -/
partial def skeletons : Tree → MetaM (Array Tree)
  | .leaf _ => return #[]
  | t@(.node head operands) => do
    let type ← typeOf t.toExpr
    let bare ← if ← isConstructed t.toExpr then operands.filterM fun o => return (← typeOf o.toExpr) == type else pure #[]
    let inner ← (Array.range operands.size).flatMapM fun i =>
      return (← skeletons operands[i]!).map fun o => .node head (operands.set! i o)
    return bare ++ inner

/-- A call on variables with a constant for one of them, as where an accumulator starts, in each way. -/
def starts (bank : Bank) : Tree → MetaM (Array Tree)
  | .leaf _ => return #[]
  | .node head operands => (Array.range operands.size).flatMapM fun i => do
    let type ← typeOf operands[i]!.toExpr
    let constants := bank.model.symbols.filter fun symbol => symbol.inputs.isEmpty && symbol.output == type
    return constants.map fun constant => .node head (operands.set! i (.node constant.head #[]))

/-- The first law from a pattern to a term of up to `largest` symbols that has its values and is `wanted`. -/
def smallestLaw (samples : Samples) (pattern : Tree) (largest : Nat) (wanted : Tree → GuessM Bool) :
    GuessM (Option Expr) := do
  let left := pattern.toExpr
  let (type, column) := (← typeOf left, ← samples.1.column left)
  (Array.range (largest + 1)).findSomeM? fun size => do
    if ← outOfTime then return none
    let rights ← (← (← samples.2.matching column type size).mapM treeOf).filterM wanted
    firstLaw left (rights.toList.mergeSort (inversions pattern · ≤ inversions pattern ·)).toArray

/-- A law whose right side is built around one of the `cores`. -/
def lawAround (samples : Samples) (pattern : Tree) (cores : Array Tree) (largest : Nat) (wanted : Tree → GuessM Bool) :
    GuessM (Option Expr) :=
  cores.findSomeM? fun core => do
    let e := core.toExpr
    let wider ← samples.2.including e (← typeOf e) (← samples.1.column e)
    smallestLaw (samples.1, wider) pattern largest fun t => pure (e.occurs t.toExpr) <&&> wanted t

/-- A law that takes a pattern nearer to a normal form, or else takes an accumulator out of a call. -/
def reducingLaw (samples : Samples) (pattern : Tree) : GuessM (Option Expr) := do
  let (left, limits, heads) := (pattern.toExpr, ← options, pattern.heads)
  let accumulates ← heads.anyM fun head => head.getAppFn.constName?.elim (pure false) fun name =>
    return (← recursionOf name).accumulates
  let largest :=
    if heads.size == 1 && !accumulates then 1
    else if heads.size ≤ limits.smallPattern then limits.lawSize
    else limits.lawSize - 1
  -- To trade a constructor for a second call, as in `add (double x) y = add x (add x y)`, is no progress.
  let ofOneCall := (heads.filter ((← scene).rank (← getEnv) · > 0)).size == 1
  let simpler (t : Tree) := pure (!ofOneCall || (t.heads.filter (· == heads[0]!)).size ≤ 1) <&&> reduces pattern t
  if let some law ← smallestLaw samples pattern largest simpler then return law
  if heads.size > limits.smallPattern then
    return ← lawAround samples pattern (← skeletons pattern) (limits.lawSize - 1) simpler
  if heads.size > 1 then return none
  if accumulates then
    let outside (t : Tree) := pure (t.heads[0]? != heads[0]?)
    if let some law ← lawAround samples pattern (← starts samples.2 pattern) 1 outside then return law
  -- A test may say what a plain relation says, as `beq x y` says `x = y`.
  unless (← typeOf left) == boolType do return none
  let relations ← (← samples.2.matching (← samples.1.column left) (.sort .zero) 1).mapM treeOf
  firstLaw (← mkEq left (toExpr true)) (← relations.filterM (reduces pattern))

/-- A law that swaps two of a pattern's variables. -/
def swappingLaw (samples : Samples) (pattern : Tree) : GuessM (Option Expr) := do
  let column ← samples.1.column pattern.toExpr
  let variables := distinct pattern.leaves
  let mut swapped := #[]
  for i in [:variables.size] do
    for y in variables.extract (i + 1) variables.size do
      let x := variables[i]!
      unless (← inferType x) == (← inferType y) do continue
      let other := pattern.withLeaves (pattern.leaves.map fun z => if z == x then y else if z == y then x else z)
      if (← samples.1.column other.toExpr) == column then swapped := swapped.push other
  firstLaw pattern.toExpr swapped

/-- Whether swapping is of use for a pattern: it has one function, or one function twice, nested to the right. -/
def isSwappable : Tree → Bool
  | pattern@(.node head operands) =>
    pattern.heads.all (· == head) && pattern.heads.size ≤ 2 && operands.pop.all (·.heads.isEmpty) &&
      (distinct pattern.leaves).size == pattern.leaves.size
  | .leaf _ => false

/-- A law to look for. -/
structure Topic where
  pattern : Tree
  /-- Whether the law is to swap two variables. -/
  swapping : Bool
  small : Bool

/--
The laws to look for. What an observation makes of an operation comes first, then what
one function does with a constructor, then laws that let `simp` sort operands, and then those about several functions.
-/
def agenda (clause : Clause) : GuessM (Array Topic) := do
  let (s, env, limits) := (← scene, ← getEnv, ← options)
  let patterns := (← patternsIn #[clause.conclusion] limits.patternSize) ++
    (← patternsIn (clause.hypotheses.filter (!·.isForall)) limits.smallPattern)
  let functions (t : Tree) := t.heads.filter (s.rank env · > 0)
  let (single, several) := patterns.partition fun t => (functions t).size == 1 && t.heads.size ≤ limits.smallPattern
  let (alike, mixed) := several.partition fun t => t.heads.size ≤ limits.smallPattern && (distinct t.heads).size == 1
  let topic (swapping : Bool) (t : Tree) : Topic := ⟨t, swapping, t.heads.size ≤ limits.smallPattern⟩
  let swaps (some : Array Tree) := (some.filter isSwappable).map (topic true)
  let observed ← exploring <| mixed.filterM fun t => do
    let #[inner, outer] := t.subtrees | return false
    return s.isOwn inner.toExpr && (← typeOf inner.toExpr) != (← typeOf outer.toExpr)
  let others := (mixed.filter (!observed.contains ·)).toList.mergeSort fun a b =>
    (functions a).size ≤ (functions b).size
  return (observed ++ single ++ alike).map (topic false) ++ swaps single ++ swaps alike ++ others.toArray.map (topic false)

/-- The tested law of a pattern, as a statement. -/
def lawFor (topic : Topic) : GuessM (Option Expr) := exploring do
  let { pattern, swapping, .. } := topic
  let key := (pattern.toExpr, swapping)
  if let some known := (← findings).laws[key]? then return known
  let started ← IO.getNumHeartbeats
  let some samples ← samplesFor (distinct pattern.leaves) | return none
  samples.2.model.renew (← options).lawHeartbeats
  let law ← if swapping then swappingLaw samples pattern else reducingLaw samples pattern
  debug m!"{((← IO.getNumHeartbeats) - started) / heartbeatUnit} heartbeats, law for {pattern.toExpr}: {law.isSome}"
  note fun f => { f with laws := f.laws.insert key law }
  return law

/-- Whether a pattern has a part that the left side of a law matches. -/
def isCovered (topic : Topic) (law : Expr) : GuessM Bool := exploring <| withNewMCtxDepth do
  let some (left, _) := sides? (← forallMetaTelescope law).2.2 | return false
  return (← withReducibleAndInstances (kabstract topic.pattern.toExpr left)).hasLooseBVars

end Emot.Guess
