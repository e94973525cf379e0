module
public meta import Emot.Guess.Settings
public meta import Emot.Guess.Solve
/- The parts of a spec that a program can be built from: its values, predicates and functions. -/
public meta section
namespace Emot
open Lean Meta

structure Piece where
  term : Expr
  type : Expr
  deriving Inhabited, BEq, Hashable

structure Pieces where
  values : Array Piece := #[]
  /-- Functions of one argument, with the type that they return; `Prop` for predicates. -/
  functions : Array Piece := #[]

/-- Whether `p` only compares `x` with a number or a length, as a range does. -/
def isRangeCheck (x p : Expr) : Bool :=
  (comparisons (p.not?.getD p)).any fun (a, b, _) =>
    a == x && (b.isAppOf ``Array.size || b.isAppOf ``List.length) || b == x && a.nat? == some 0 && p.isAppOf ``LE.le

/-- The subterms of `e` that hold every mention of a variable outside `inputs`, innermost first. -/
partial def holders (inputs : Array Expr) (e : Expr) : MetaM (Array Expr) := do
  let mut found := #[]
  for part in (subterms e).reverse do
    if part == e || within inputs part then continue
    unless within inputs (subst e part (mkConst ``True)) do continue
    let type ← inferType part
    unless type.isSort || (← isProp type) || !within inputs type || (← isClass? type).isSome do found := found.push part
  return found

/-- Collect from `e` and from under its binders. -/
partial def harvest (inputs : Array Expr) (e : Expr) : StateRefT Pieces SearchM Unit := do
  if e.isSort || e.isLit && !e.isStringLit || (← isProof e) then return
  let type ← typeOf e
  if (← isClass? type).isSome || type.isSort && !type.isProp then return
  unless type.isForall do
    if within inputs e then
      if (← get).values.contains ⟨e, type⟩ then return
      modify fun s => { s with values := s.values.push ⟨e, type⟩ }
    else if termSize e < (← Guess.options).pieceSize then
      for part in ← holders inputs e do
        if type.isProp && (part.isFVar && isRangeCheck part e) then continue
        let domain ← typeOf part
        let function ← withLocalDeclD (if part.isFVar && domain == natType then `i else `x) domain fun x =>
          mkLambdaFVars #[x] (subst e part x)
        modify fun s => { s with functions := s.functions.push ⟨function, type⟩ }
  match e with
  | .app .. =>
    for a in e.getAppArgs do harvest inputs a
  | .lam name domain body _ | .forallE name domain body _ =>
    harvest inputs domain
    withLocalDeclD name domain fun x => harvest inputs (body.instantiate1 x)
  | _ => pure ()

def Problem.pieces (p : Problem) : SearchM Pieces := do
  let indexed ← indexView p.post
  let sources := distinct (p.inputs ++ #[p.post, indexed] ++ p.pre)
  let (_, found) ← (sources.forM (harvest p.inputs)).run {}
  return ⟨found.values, distinct found.functions⟩

def Pieces.ofType (pieces : Pieces) (type : Expr) : Array Expr :=
  pieces.values.filterMap fun v => if v.type == type then some v.term else none

def Pieces.from (pieces : Pieces) (domain : Expr) : Array Piece :=
  pieces.functions.filter (·.term.bindingDomain! == domain)

def isQuantified (p : Expr) : Bool := (p.find? fun e => e.isAppOf ``Exists || e.isForall && !e.isArrow).isSome

/-- The spec's conditions on one value of a type, with quantifiers or without, and their negations, as tests. -/
def Pieces.tests (pieces : Pieces) (domain : Expr) (limit : Nat) (quantified := false) : SearchM (Array Expr) := do
  let predicates := (pieces.from domain).filter (·.type.isProp) |>.map (·.term)
  let predicates := predicates.filter fun p => isQuantified p.bindingBody! == quantified
  withLocalDeclD (if domain == natType then `i else `x) domain fun x => do
    let bodies := predicates.map (·.beta #[x])
    let parts := distinct (bodies.map fun q => q.not?.getD q) |>.insertionSort (termSize · < termSize ·)
    let signed := (firstFew limit parts).flatMap fun q => #[q, mkNot q]
    let stated := firstFew (← Guess.options).few bodies
    let tests ← (signed ++ stated).filterMapM (test? ·)
    (distinct tests).mapM (mkLambdaFVars #[x] ·)

/-- Every list in the spec, arrays and strings included. -/
def Pieces.lists (pieces : Pieces) : MetaM (Array Expr) := do
  let lists ← pieces.values.filterMapM (asList? ·.term)
  return distinct (lists.filter (·.hasFVar))

end Emot
