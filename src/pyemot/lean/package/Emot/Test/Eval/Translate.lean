module
public meta import Emot.Test.Data.Shape
public meta import Emot.Test.Eval.Machine
public meta import Emot.Test.Eval.Primitives
public meta import Emot.Test.Options
/-
From Lean's terms to the machine's code.

A function is translated from its definition when it is first called, once for each choice of its types and instances.
-/
public meta section
namespace Emot.Testing
open Lean Meta

/-- The variables that stand in the machine's slots, in order. -/
abbrev Scope := Array Expr

/-- The routines and shapes that a search has met. -/
structure Store where
  options : Limits
  routines : IO.Ref (Array Routine)
  /-- How to make each routine. -/
  recipes : IO.Ref (Array (MetaM Routine))
  positions : IO.Ref (Std.HashMap Expr Nat)
  shapes : IO.Ref Shapes
  /-- It is set once there is a translator. -/
  compile : IO.Ref Compile

/-- `x`, or `fallback` if it fails or runs out of a limit. -/
def orElse {α} (fallback : α) (x : MetaM α) : MetaM α := tryCatchRuntimeEx x fun _ => pure fallback

def Store.shapeOf (store : Store) (type : Expr) : MetaM Nat := do
  let (id, shapes) ← (← store.shapes.get).add (← store.compile.get) type
  store.shapes.set shapes
  return id

/-- A type's shape, and all that may occur inside its values. -/
def Store.shapesIn (store : Store) (type : Expr) : MetaM (Array Shape) := do
  let id ← store.shapeOf type
  let all := (← store.shapes.get).all
  return (all[id]!.inside.push id).map (all[·]!)

/-- The position of the routine that `key` names. -/
def Store.routine (store : Store) (key : Expr) (recipe : MetaM Routine) : BaseIO Nat := do
  if let some index := (← store.positions.get)[key]? then return index
  let index := (← store.routines.get).size
  store.positions.modify (·.insert key index)
  store.routines.modify (·.push .pending)
  store.recipes.modify (·.push recipe)
  return index

def Store.primitive (store : Store) (name : Name) (arguments : Array Code) : BaseIO Code := do
  let some (_, run) := primitive? name | return default
  return .call (← store.routine (mkConst name) (pure (.primitive run))) arguments

/-- A machine for use within the present command. -/
def Store.machine (store : Store) : MetaM Machine := do
  let (context, core, state) := (← readThe Meta.Context, ← readThe Core.Context, ← getThe Core.State)
  let load (index : Nat) : BaseIO Unit := do
    let recipe := (← store.recipes.get)[index]!
    let made ← ((withCurrHeartbeats (withDefault recipe)).run' context |>.run' core state).toBaseIO
    store.routines.modify (·.set! index (made.toOption.getD (.code default)))
  return ⟨store.routines, load, ← IO.mkRef 0, ← IO.mkRef false⟩

def Machine.run (m : Machine) (options : Limits) (code : Code) (row : Row) : BaseIO Val := do
  m.fuel.set options.fuel
  m.doubt.set false
  m.eval options.depth row code

private unsafe def runPureImpl (m : Machine) (options : Limits) (code : Code) (row : Row) : Val × Bool :=
  unsafeBaseIO do return (← m.run options code row, ← m.doubt.get)

/-- A run's result, and whether it is in doubt, depend only on its code and its row. -/
@[implemented_by runPureImpl]
opaque Machine.runPure (m : Machine) (options : Limits) (code : Code) (row : Row) : Val × Bool

/-- A constant's value, with recursive calls written as calls. -/
def definition? (name : Name) (levels : List Level) : MetaM (Option Expr) := do
  let env ← getEnv
  if let some info := Elab.Structural.eqnInfoExt.find? env name then
    return info.value.instantiateLevelParams info.levelParams levels
  if let some info := Elab.WF.eqnInfoExt.find? env name then
    return info.value.instantiateLevelParams info.levelParams levels
  if env.contains (Compiler.mkUnsafeRecName name) then return mkConst (Compiler.mkUnsafeRecName name) levels
  let implementation := (Compiler.getImplementedBy? env name).map (mkConst · levels)
  let some (.defnInfo info) := env.find? name | return implementation
  let value := info.value.instantiateLevelParams info.levelParams levels
  -- A definition that chooses, or calls something opaque, runs only by its implementation.
  let stuck (used : Name) := used == ``Classical.propDecidable || env.find? used matches some (.opaqueInfo _)
  return if implementation.isSome && value.getUsedConstants.any stuck then implementation else value

/-- Whether values of this type are propositions, or functions to them. -/
def isPredicateType (type : Expr) : MetaM Bool :=
  forallTelescopeReducing type (whnfType := true) fun _ result => pure result.isProp

/-- Marks an argument that is passed when the code runs. -/
def dynamic : Expr := mkConst `_

/-- The arguments that a routine is specialised to: closed types, predicates and instances. Others are `dynamic`. -/
def staticArguments (f : Expr) (arguments : Array Expr) : MetaM (Array Expr) := do
  let info := (← getFunInfoNArgs f arguments.size).paramInfo
  (Array.range arguments.size).mapM fun i => do
    let a := arguments[i]!
    if a.hasFVar then return dynamic
    return if info[i]?.any (·.isInstImplicit) || (← isTypeFormer a) then a else dynamic

/-- Run `k` on new variables for the `dynamic` arguments of `f`, and on all its arguments. -/
partial def withDynamic {α} (f : Expr) (pattern : Array Expr) (k : Scope → Array Expr → MetaM α) : MetaM α := do
  go (← inferType f) #[] #[]
where go (type : Expr) (scope all : Array Expr) : MetaM α := do
  let some a := pattern[all.size]? | k scope all
  let .forallE name domain rest info ← whnfD type | throwError "too many arguments"
  if a != dynamic then go (rest.instantiate1 a) scope (all.push a)
  else withLocalDecl name info domain fun x => go (rest.instantiate1 x) (scope.push x) (all.push x)

/-- A store, with the translation of propositions, which in turn needs that of terms. -/
structure Translator extends Store where
  claim : Scope → Expr → MetaM Code

namespace Translator

/-- Fields take slots. Numbers and strings are first shown as constructors. -/
def cases (store : Store) (type : Name) (subject : Code) (branches : Array Code) : BaseIO Code := do
  let viewed := (primitive? (mkRecName type)).isSome
  let subject ← if viewed then store.primitive (mkRecName type) #[subject] else pure subject
  return .cases subject branches

private def construct (tag : Nat) (fields : Array Code) : Code :=
  (fields.mapM fun | Code.value v => some v | _ => none).elim (.con tag fields) (.value <| .con tag ·)

/-- How often `e` uses the bound variable `i`. A use inside a function counts `inside` times. -/
private def uses (inside : Nat) (e : Expr) (i : Nat) : Nat :=
  if !e.hasLooseBVar i then 0 else match e with
    | .app f a => uses inside f i + uses inside a i
    | .mdata _ b | .proj _ _ b => uses inside b i
    | .lam _ _ b _ => inside * uses inside b (i + 1)
    | .letE _ _ v b _ => uses inside v i + uses inside b (i + 1)
    | .bvar _ => 1
    | _ => 2

/-- Lean decides these quantifiers in one pass, but by definitions that take more. The evaluator's own way does not. -/
private def rangeDeciders : List Name := [`Nat.decidableBallLT, `Nat.decidableBallLE, `Nat.decidableExistsLT,
  `Nat.decidableExistsLE, `Nat.decidableExistsLT', `Nat.decidableExistsLE']

mutual
/-- Code for any term. Types and proofs are erased, and a proposition gives a Boolean. -/
partial def term (t : Translator) (scope : Scope) (e : Expr) : MetaM Code := withIncRecDepth do
  if let some slot := guard e.isFVar *> scope.idxOf? e then return .slot slot
  if ← isProof e then return .erased
  match e with
  | .fvar _ => return default
  | .mdata _ e => t.term scope e
  | .lit (.natVal n) => return .value (.num n)
  | .lit (.strVal s) => return .value (.text s)
  | .lam .. => lambdaTelescope e fun xs body => return .lambda xs.size (← t.term (scope ++ xs) body)
  | .letE name type value body _ => t.binding scope name type value body (uses (if value.isLambda then 1 else 2) body 0)
  | _ =>
    if ← isProp e then return ← t.claim scope e
    if ← isTypeFormer e then
      unless ← isPredicateType (← inferType e) do return .erased
      return ← t.expanded scope e
    t.application scope e

/-- A value that is used several times is computed once. Any other is computed where it is used. -/
partial def binding (t : Translator) (scope : Scope) (name : Name) (type value body : Expr) (times : Nat) :
    MetaM Code := do
  if value.isFVar || times ≤ 1 || (← isProof value) || (← isTypeFormer value) || (← isClass? type).isSome then
    return ← t.term scope (body.instantiate1 value)
  let code ← t.term scope value
  withLetDecl name type value fun x => return .bind code (← t.term (scope.push x) (body.instantiate1 x))

/-- Code for a function that lacks arguments. -/
partial def expanded (t : Translator) (scope : Scope) (e : Expr) : MetaM Code := do
  forallTelescopeReducing (← inferType e) fun xs _ => do
    if xs.isEmpty then return default
    return .lambda xs.size (← t.term (scope ++ xs) (e.beta xs))

partial def applied (t : Translator) (scope : Scope) (f : Code) (arguments : Array Expr) : MetaM Code := do
  if arguments.isEmpty then return f
  return .apply f (← arguments.mapM (t.term scope))

partial def application (t : Translator) (scope : Scope) (e : Expr) : MetaM Code := do
  let (f, arguments) := (e.getAppFn, e.getAppArgs)
  match f with
  | .lam name type body _ => t.binding scope name type arguments[0]! (mkAppN body (arguments.extract 1)) (uses 1 body 0)
  | .letE name type value body _ => t.term scope (.letE name type value (mkAppN body arguments) false)
  | .mdata _ f => t.term scope (mkAppN f arguments)
  | .proj type index subject =>
    if ← isDecision type then return ← t.term scope subject
    if isClass (← getEnv) type then
      if let some value ← withDefault (project? subject index) then return ← t.term scope (mkAppN value arguments)
    let subject ← t.term scope subject
    let subject ← if type == ``String then t.primitive ``String.rec #[subject] else pure subject
    t.applied scope (.field index subject) arguments
  | .const name levels => t.constant scope e name levels
  | .fvar _ => t.applied scope (← t.term scope f) arguments
  | _ => return default

partial def constant (t : Translator) (scope : Scope) (e : Expr) (name : Name) (levels : List Level) : MetaM Code := do
  let (env, arguments) := (← getEnv, e.getAppArgs)
  let taking (arity : Nat) (k : MetaM Code) := if arguments.size < arity then t.expanded scope e else k
  let code (i : Nat) := t.term scope arguments[i]!
  let onward (f : Expr) (used : Nat) := t.term scope (f.beta (arguments.extract used))
  let info ← getConstInfo name
  if let .recInfo info := info then return ← taking (info.getMajorIdx + 1) (t.recursor scope info arguments)
  if let some op := arithmetic? t.options.bits name then
    return ← taking 2 do return .arithmetic op (← code 0) (← code 1)
  if let some op := comparison? name then return ← taking 2 do return .compare op (← code 0) (← code 1)
  if let some (arity, _) := primitive? name then
    return ← taking arity do
      t.applied scope (← t.primitive name (← (arguments.extract 0 arity).mapM (t.term scope))) (arguments.extract arity)
  if rangeDeciders.contains name then
    if let some p := (← whnfR (← inferType e)).app1? ``Decidable then return ← t.claim scope p
  match name with
  | ``Decidable.decide => return ← taking 2 (code 1)
  | ``Decidable.isTrue => return ← taking 2 (pure .yes)
  | ``Decidable.isFalse => return ← taking 2 (pure .no)
  | ``Classical.propDecidable => return ← taking 1 (t.claim scope arguments[0]!)
  | ``Quot.mk => return ← taking 3 do return construct 0 #[← code 2]
  | ``Quot.lift => return ← taking 6 <| withLocalDeclD `x arguments[0]! fun x =>
    return .cases (← code 5) #[← t.term (scope.push x) (arguments[3]!.beta (#[x] ++ arguments.extract 6))]
  | ``unsafeCast => return ← taking 3 (onward arguments[2]! 3)
  | _ => pure ()
  if let .ctorInfo info := info then
    return ← taking (info.numParams + info.numFields) do
      if ← isDecision info.induct then return ← code 1
      construct info.cidx <$> (arguments.extract info.numParams).mapM (t.term scope)
  if let some (_, a, b) := ((← whnfR (← inferType e)).app1? ``Decidable).bind (·.eq?) then
    if ← isPlain t a then return .equal (← t.term scope a) (← t.term scope b)
  let some value ← definition? name levels | return default
  if let some matcher ← getMatcherInfo? name then
    -- A subject is computed once, though patterns may use it several times.
    for i in [matcher.getFirstDiscrPos:min arguments.size (matcher.getFirstDiscrPos + matcher.numDiscrs)] do
      let subject := arguments[i]!
      if subject.isFVar || (← isProof subject) then continue
      let value ← code i
      return ← withLetDecl `subject (← inferType subject) subject fun x =>
        .bind value <$> t.term (scope.push x) (mkAppN e.getAppFn (arguments.set! i x))
  -- Later Leans define `&&` and `||` by the recursor, and their second operands must stay lazy.
  let inlined := isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name
    || Compiler.hasMacroInlineAttribute env name || value.getLambdaBody.isAppOf ``Bool.rec || (← isMatcher name)
  if inlined then return ← taking value.getNumHeadLambdas (onward value 0)
  t.call scope e fun scope all => t.term scope (value.beta all)

/-- Whether values of the type of `e` are equal just when their trees are. -/
partial def isPlain (t : Translator) (e : Expr) : MetaM Bool := do
  return (← t.shapesIn (← inferType e)).all fun part => !(part.isQuotient || part.form matches .function .. | .opaque)

/-- A call of the constant at the head of `e`, whose routine `body` makes from its variables and all arguments. -/
partial def call (t : Translator) (scope : Scope) (e : Expr) (body : Scope → Array Expr → MetaM Code) : MetaM Code := do
  let pattern ← staticArguments e.getAppFn e.getAppArgs
  let index ← t.routine (mkAppN e.getAppFn pattern) (.code <$> withDynamic e.getAppFn pattern body)
  let logical ← isProp e
  let passed ← (e.getAppArgs.zip pattern).filterMapM fun (a, kind) => do
    if kind != dynamic then return none
    if !logical && !a.isFVar && (← isTypeFormer a) then return some .erased else some <$> t.term scope a
  return .call index passed

/-- A recursor that is used to tell cases apart, as in a `match` or a cast. -/
partial def recursor (t : Translator) (scope : Scope) (info : RecursorVal) (arguments : Array Expr) : MetaM Code := do
  let major := arguments[info.getMajorIdx]!
  let type ← whnfD (← inferType major)
  let some family ← inductive? type | return default
  let mut first := info.getFirstMinorIdx
  for sibling in family.all.takeWhile (· != family.name) do first := first + (← getConstInfoInduct sibling).numCtors
  let isBoolean ← isDecision family.name
  let slotless := family.name == ``Decidable && !isBoolean || (← isProof major)
  let branches ← (Array.range family.numCtors).mapM fun tag => do
    let count := (← getConstInfoCtor family.ctors[tag]!).numFields
    let minor := arguments[first + tag]!
    forallBoundedTelescope (← inferType minor) count fun fields rest => do
      let recursive ← fields.filterM fun x => do
        return ((← inferType x).find? fun e => e.constName?.any family.all.contains).isSome
      forallBoundedTelescope rest (some (if family.isRec then recursive.size else 0)) fun results _ =>
        t.term (if slotless then scope else scope ++ fields)
          (minor.beta (fields ++ results ++ arguments.extract (info.getMajorIdx + 1)))
  if ← isProof major then return branches.getD 0 default
  let subject ← t.term scope major
  cases t.toStore family.name (if isBoolean then .con 0 #[subject, .erased] else subject) branches
end

end Translator
end Emot.Testing
