module
public meta import Emot.Write.Examples.Fit
public meta import Emot.Write.Writer
/- What programs for a problem are made of: the spec's own values and operations, and the usual ones of its types. -/
public meta section
namespace Emot.Examples
open Lean Meta Testing

structure Grammar where
  problem : Problem
  tester : Tester
  /-- The spec's values and conditions, and plain constants. -/
  atoms : Array Expr
  /-- The operations. -/
  model : Guess.Model
  constructors : Std.HashMap Expr (Array Sketch)
  check : Row → Val

def prop : Expr := .sort 0

def isWord (type : Expr) : Bool :=
  [``UInt8, ``UInt16, ``UInt32, ``UInt64, ``BitVec, `Int8, `Int16, `Int32, `Int64].any type.isAppOf

/-- The inductive type, if programs take its values apart and build them by their constructors. -/
def dataType? (type : Expr) : MetaM (Option InductiveVal) := do
  if isNumber type || isWord type || [``Char, ``String, ``Bool, ``Float].any type.isConstOf then return none
  return (← inductive? type).filter fun info => info.numIndices == 0 && !info.type.getForallBody.isProp

/-- Whether `e` is a value that an operation can take: no type, proof, instance or function. -/
def isData (e : Expr) : MetaM Bool := do
  let type ← typeOf e
  return !(type.isSort || type.isForall || (← isProp type) || (← isClass? type).isSome)

/-- Each constructor of a type with its fields left open. -/
def openConstructors (type : Expr) : MetaM (Array Sketch) := do
  let some info ← dataType? type | return #[]
  info.ctors.toArray.mapIdxM fun tag name => withFields type name fun fields _ =>
    Sketch.node type tag <$> fields.mapM fun x => do
      if ← isProof x then return .proof else return .hole (info.name ++ (← x.fvarId!.getUserName).eraseMacroScopes) (← typeOf x)

/-- A constructor of `type` with its parameters. -/
def constructorOf (type : Expr) (tag : Nat) : MetaM Expr := do
  let some info ← inductive? type | throwError "not an inductive type"
  return mkAppN (mkConst info.ctors[tag]! type.getAppFn.constLevels!) type.getAppArgs

/-- The types, and those of their fields. -/
partial def reachableTypes (inputs : Array Expr) (todo : List Expr) (found : Array Expr := #[]) :
    MetaM (Array Expr) := do
  let type :: todo := todo | return found
  if found.contains type || !within inputs type || type.isSort then return ← reachableTypes inputs todo found
  let inner := (← openConstructors type).flatMap fun c => c.holes.map (·.2.1)
  reachableTypes inputs (todo ++ inner.toList) (found.push type)

/-- The library's operations that suit a type, each with the types that it takes. -/
def usualOperations (type : Expr) : MetaM (Array (Name × Array Expr)) := do
  let each (names : Array Name) (domain : Array Expr) := names.map (·, domain)
  let (one, two) := (#[type], #[type, type])
  let ordered := each #[``LE.le, ``LT.lt, ``Eq, ``Min.min, ``Max.max] two
  let numeric := each #[``HAdd.hAdd, ``HSub.hSub] two ++ ordered ++ each #[``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod] two
  if type == natType then return numeric
  if type == intType then
    return numeric ++ each #[``Neg.neg, ``Int.toNat, ``Int.natAbs] one ++ #[(``Int.ofNat, #[natType])]
  if isWord type then
    let name := type.getAppFn.constName!
    return numeric ++ each #[``HAnd.hAnd, ``HOr.hOr, ``HXor.hXor, ``HShiftRight.hShiftRight] two
      ++ each #[``Complement.complement, name ++ `toNat] one ++ #[(name ++ `ofNat, #[natType])]
  if type == boolType then return each #[``and, ``or, ``bne] two ++ #[(``not, one), (``decide, #[prop])]
  if type.isConstOf ``Char then
    return each #[``Eq, ``LE.le] two ++ each #[``Char.toNat, ``Char.toUpper, ``Char.toLower] one
      ++ #[(``Char.ofNat, #[natType])]
  if type.isConstOf ``String then
    return each #[``HAppend.hAppend, ``Eq] two ++ each #[``String.length, ``String.toList] one
      ++ #[(``String.push, #[type, mkConst ``Char]), (`String.ofList, #[charsType])]
  if let some element := listOf? type then
    return #[(``HAppend.hAppend, two), (``List.cons, #[element, type]), (``List.singleton, #[element]),
      (``Membership.mem, #[type, element]), (``List.replicate, #[natType, element])]
      ++ each #[``List.length, ``List.reverse, ``List.isEmpty, ``List.head?] one
      ++ each #[``List.take, ``List.drop] #[natType, type] ++ #[(``List.erase, #[type, element])]
  if let some element := arrayOf? type then
    return #[(``Array.push, #[type, element]), (``HAppend.hAppend, two)] ++ each #[``Array.size, ``Array.toList] one
  if let some element := type.app1? ``Option then return #[(``Option.getD, #[type, element])]
  if type.isFVar then return ordered ++ each #[``BEq.beq, ``HAdd.hAdd, ``HMul.hMul, ``HAppend.hAppend] two
  return if ← isEnumType type.getAppFn.constName! <|> pure false then #[(``Eq, two)] else #[]

/-- `body` as a function of new variables of these types, if it has a type and can be run. -/
def operation? (domain : Array Expr) (body : Array Expr → MetaM Expr) : MetaM (Option Expr) := attempt do
  withLocalDeclsD (domain.map fun type => (`x, fun _ => pure type)) fun xs => do
    let value ← instantiateMVars (← body xs)
    if ← isProp value then discard (mkDecide value)
    guard !value.hasMVar
    mkLambdaFVars xs value

def libraryOperation? (name : Name) (domain : Array Expr) : MetaM (Option Expr) := do
  if name == ``decide then
    return some (.lam `p prop (mkApp2 (mkConst ``decide) (.bvar 0)
      (.app (mkConst ``Classical.propDecidable) (.bvar 0))) .default)
  operation? domain fun xs => do
    if name == ``List.singleton then mkListLit domain[0]! xs.toList
    else if name == ``Int.ofNat then toInt xs[0]! else mkAppM name xs

/-- The operations and the constants in `e`, and in the task's recursive definitions that it calls. -/
partial def statedIn (inputs : Array Expr) (e : Expr) : StateRefT (Array Expr × Array Name) MetaM Unit :=
  Meta.forEachExpr' e fun t => do
    if ← isProof t <||> isType t <&&> not <$> isProp t then return false
    let keep (found : Expr) := modify fun (all, seen) => (all.push found, seen)
    if t.nat?.isSome || t.isStringLit || t.isCharLit then keep t; return false
    let head := t.getAppFn
    unless t.isApp && (head.isConst || inputs.contains head) && !(← typeOf t).isForall do return true
    let name := head.constName?.getD .anonymous
    if ← isMatcher name <||> pure ([``ite, ``dite, ``Eq, ``Ne, ``decide].contains name) then return true
    let (info, arguments) := ((← getFunInfoNArgs head t.getAppNumArgs).paramInfo, t.getAppArgs)
    let places ← (Array.range arguments.size).filterM fun i =>
      pure (info[i]!.isExplicit && !info[i]!.hasFwdDeps) <&&> isData arguments[i]!
    let applied (xs : Array Expr) := mkAppN head ((places.zip xs).foldl (fun all (i, x) => all.set! i x) arguments)
    if !places.isEmpty && !(← isConstructorApp t) then
      (← operation? (← places.mapM (typeOf arguments[·]!)) (pure <| applied ·)).forM keep
    if (← isOwn name) && !(← get).2.contains name then
      modify fun (all, seen) => (all, seen.push name)
      if let some body ← attempt (definition? name head.constLevels!) then
        body.forM fun body => statedIn inputs (body.beta arguments)
    return true

/-- `related` is a term whose operations and constants count as the spec's. -/
def Grammar.new (tester : Tester) (p : Problem) (related : Expr := mkConst ``True) : SearchM Grammar := do
  let env ← getEnv
  let runnable (e : Expr) := within p.inputs e && !restsOn env #[``sorryAx] e
  let post := conjoin ((conjuncts p.post).filter (!restsOn env #[``sorryAx] ·))
  let (_, found, _) ← ((p.pre ++ #[post, related]).forM (statedIn p.inputs)).run (#[], #[])
  let stated := distinct (found.filter runnable)
  let (functions, literals) := stated.partition (·.isLambda)
  let values := (← { p with post }.pieces).values.map (·.term) |>.filter runnable
  let values ← values.filterM fun e => do if ← isProp e then isDecidable e else isData e
  let supplied ← (← (p.inputs ++ values).filterM (isData ·)).mapM (typeOf ·)
  let types ← reachableTypes p.inputs ((← typeOf p.result) :: supplied.toList)
  let types ← if types.any (·.isConstOf ``String) then reachableTypes p.inputs [charsType] types else pure types
  let types ← reachableTypes p.inputs [natType] types
  let usual ← (← types.flatMapM (usualOperations ·)).filterMapM fun (name, domain) => libraryOperation? name domain
  let supplied ← p.inputs.filterMapM fun f => do
    let type ← typeOf f
    unless type.isArrow && !type.getForallBody.isSort && !(← isProp type) do return none
    forallTelescope type fun xs _ => do operation? (← xs.mapM (typeOf ·)) (pure <| mkAppN f ·)
  let truth ← operation? #[boolType] fun xs => mkEq xs[0]! (mkConst ``true)
  -- A program seldom multiplies or divides unless its spec speaks of that.
  let scaling := [``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod]
  let scales := (conjoin (stated.push post)).getUsedConstants.any (``Dvd.dvd :: ``Fin.val :: scaling).contains
  let operators ← (distinct (supplied ++ usual ++ functions ++ truth.toArray)).filterMapM fun function => attempt do
    lambdaTelescope function fun xs body => do
      let isRare := !scales && scaling.any body.isAppOf
      let cost := if isRare || !(← recursiveDefinitions body).isEmpty then 2 else if truth == function then 0 else 1
      return (⟨function, ← xs.mapM (typeOf ·), ← typeOf body, cost⟩ : Guess.Symbol)
  let constructors ← types.mapM fun type => return (type, ← openConstructors type)
  let mut constants := literals
  for (type, sketches) in constructors do
    if isNumber type || isWord type then constants := constants ++ (← #[0, 1].mapM (mkNumeral type ·))
    if type == boolType then constants := constants ++ #[mkConst ``false, mkConst ``true]
    if type.isConstOf ``String then constants := constants.push (mkStrLit "")
    if isWord type then
      constants := constants ++ (← (literals.filterMap (·.nat?)).mapM (mkNumeral type ·))
    for sketch in sketches do
      if let .node _ tag #[] := sketch then constants := constants.push (← constructorOf type tag)
  let atoms := distinct (constants ++ values.insertionSort (termSize · < termSize ·))
  let table := constructors.foldl (fun all (type, sketches) => all.insert type (sketches.filter (·.isOpen))) {}
  let model ← Guess.Model.new tester p.inputs operators tester.options.nodes
  return ⟨p, tester, atoms, model, table, ← tester.program (p.inputs.push p.result) (← withWitnesses post)⟩

/-- A value and, if it is a structure, its fields. -/
partial def withParts (e : Expr) (depth := 2) : MetaM (Array Expr) := do
  unless ← isData e do return #[]
  let (env, type) := (← getEnv, ← typeOf e)
  let some info := (← dataType? type).filter fun info => depth > 0 && isStructure env info.name | return #[e]
  return #[e] ++ (← (getStructureFields env info.name).flatMapM fun field => do
    withParts (← mkProjection e field) (depth - 1))

end Emot.Examples
