module
public meta import Emot.Guess.Scene
/- The functions, constructors and constants from which the terms of a theory are built. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- A head as a symbol with so many operands, if their types don't depend on each other. -/
def Symbol.of? (head : Expr) (arity : Nat) : MetaM (Option Symbol) := do
  forallBoundedTelescope (← typeOf head) arity fun xs output => do
    let types := (← xs.mapM (typeOf ·)).push output
    if xs.size != arity || types.any (fun type => xs.any (has type)) then return none
    if ← isProp output <||> pure (output.isSort && !output.isProp) <||> (Option.isSome <$> isClass? output) then
      return none
    return some ⟨head, types.pop, output, min arity 1⟩

/-- The heads in `e` and in the definitions that it rests on, at the types at which they are used. -/
partial def usedHeads (s : Scene) (e : Expr) : StateRefT (Array (Expr × Nat)) MetaM Unit := do
  let visit (t : Expr) : StateRefT (Array (Expr × Nat)) MetaM TransformStep := do
    if ← isProof t then return .done t
    let (head, operands) ← splitOperands t
    for function in operands.filter fun e => e.isLambda && within s.parameters e do modify (·.push (function, 0))
    let usable := (head.getAppFn.isConst || t.isStringLit) && within s.parameters head
    if usable && !(← get).contains (head, operands.size) then
      modify (·.push (head, operands.size))
      if s.isOwn head then
        let .const name levels := head.getAppFn | return .continue
        let equation := (← unfolding name).instantiateLevelParams (← getConstInfo name).levelParams levels
        if let some body ← attempt (instantiateForall equation head.getAppArgs) then usedHeads s body
    return .continue
  discard <| Meta.transform e (pre := visit) (skipConstInApp := true)

/-- What is customary to say about values of a type, whether or not the goal says it. -/
def customaryTerms (type : Expr) : MetaM (Array Expr) := withLocalDeclD `x type fun x => do
  let general (e : Expr) := mkLambdaFVars #[x] e
  let apply (calls : List (Name × Nat)) := calls.toArray.filterMapM fun (name, arity) => do
    (← app? name (Array.replicate arity x)).mapM general
  if type == boolType then
    return #[toExpr true, toExpr false] ++ (← apply [(``or, 2), (``and, 2), (``not, 1), (``BEq.beq, 2)])
  if type.isProp then return #[mkConst ``True, mkConst ``False] ++ (← apply [(``Or, 2), (``And, 2)])
  if isNumber type then return #[← mkNumeral type 0, ← mkNumeral type 1] ++ (← apply [(``HAdd.hAdd, 2), (``Eq, 2)])
  let mut terms ← apply [(``Eq, 2)]
  if type.isAppOf ``List then
    terms := terms ++ (← apply [(``HAppend.hAppend, 2), (``List.reverse, 1), (``List.length, 1)])
    terms := terms.push (← withLocalDeclD `a type.appArg! fun a => do
      mkLambdaFVars #[x, a] (← mkAppM ``Membership.mem #[x, a]))
  let some info ← inductiveOf? type | return terms
  unless info.numIndices == 0 && (inProject (← getEnv) info.name || [``List, ``Option].contains info.name) do return terms
  for name in info.ctors do
    let constructor := mkAppN (mkConst name type.getAppFn.constLevels!) type.getAppArgs
    terms := terms.push (← forallTelescope (← inferType constructor) fun xs _ => mkLambdaFVars xs (mkAppN constructor xs))
  return terms

/-- Whether a head only says how a definition is put together, and so is no word of its theory. -/
def isPlumbing (s : Scene) (symbol : Symbol) : MetaM Bool := do
  if symbol.head.isLambda then return false
  let some name := symbol.head.getAppFn.constName? | return false
  if symbol.inputs.isEmpty && symbol.output.isForall then return !s.isOwn symbol.head
  if name == ``Eq then return symbol.inputs[0]!.isProp || symbol.inputs[0]! == boolType
  return [``Iff, ``Not, ``Ne, ``Exists, ``Unit.unit, ``GT.gt, ``GE.ge, ``Nat.succ].contains name || (← isMatcher name)

/-- The symbols of a statement's theory. The lowest in rank come first, and so stand for the terms that equal theirs. -/
def signatureOf (s : Scene) (statement : Expr) : MetaM (Array Symbol) := do
  let symbols (heads : Array (Expr × Nat)) : MetaM (Array Symbol) := do
    (← heads.filterMapM fun (head, arity) => Symbol.of? head arity).filterM (not <$> isPlumbing s ·)
  let (_, used) ← (usedHeads s statement).run #[]
  let own := (← symbols used).filter fun symbol => !symbol.head.isAppOf ``Eq
  let types := distinct (own.flatMap fun symbol => symbol.inputs.push symbol.output)
  let customary ← (types.filter (!·.isForall)).flatMapM customaryTerms
  let heads ← customary.mapM fun term => lambdaTelescope term fun _ body => do
    let (head, operands) ← splitOperands body
    return (head, operands.size)
  let heads := heads.filter (within s.parameters ·.1) ++ (types.filter (·.isArrow)).map (applier ·, 2)
  let rank := s.rank (← getEnv)
  let all := (own ++ (← symbols heads)).toList.mergeSort (rank ·.head ≤ rank ·.head)
  return all.foldl (init := #[]) fun kept symbol => if kept.contains symbol then kept else kept.push symbol

end Emot.Guess
