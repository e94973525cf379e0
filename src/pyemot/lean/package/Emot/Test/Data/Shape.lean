module
public meta import Emot.Test.Eval.Value
public meta import Lean
/-
What the values of a type look like, read from its constructors.

A shape leaves out indices and proofs, so it may admit too much: `Logic.valid` tests what it leaves out.
-/
public meta section
namespace Emot.Testing
open Lean Meta

/-- A type's kind of values. Other shapes are named by their positions in `Shapes.forms`. -/
inductive Form where
  /-- The constructors, each with the shapes of its fields. -/
  | data (constructors : Array (Array Nat))
  | nat (bound : Option Nat)
  | int
  | char
  | text
  | function (domain range : Nat)
  /-- A collection such as a hash map, whose invariant only its own operations meet. It is made from a list. -/
  | built (list : Nat) (ofList toList : Val → Val)
  | erased
  /-- Nothing can be generated. -/
  | opaque
  deriving Inhabited

structure Shape where
  form : Form
  /-- A smallest value, if there is any. -/
  least : Option Val := none
  /-- The shapes that may occur inside a value. -/
  inside : Array Nat := #[]
  /-- Whether the type's own constructors have proofs or indices. -/
  constrained : Bool := false
  /-- Whether different trees may be one value. -/
  isQuotient : Bool := false
  deriving Inhabited

structure Shapes where
  ids : Std.HashMap Expr Nat := {}
  all : Array Shape := #[]
  deriving Inhabited

def Form.parts : Form → Array Nat
  | .data constructors => constructors.flatten
  | .function domain range => #[domain, range]
  | _ => #[]

/-- The fields of a constructor of `type`, and the type that it then builds. -/
def withFields {α} (type : Expr) (constructor : Name) (k : Array Expr → Expr → MetaM α) : MetaM α := do
  let info ← getConstInfoCtor constructor
  let head := mkAppN (mkConst constructor type.getAppFn.constLevels!) (type.getAppArgs.extract 0 info.numParams)
  forallBoundedTelescope (← inferType head) info.numFields k

def inductive? (type : Expr) : MetaM (Option InductiveVal) := do
  let some (.inductInfo info) := type.getAppFn.constName?.bind (← getEnv).find? | return none
  return info

/-- Whether a type is a Boolean with a proof of what it says of a proposition, as `Decidable` is in newer Leans. -/
def isDecision (name : Name) : MetaM Bool := do
  let some (.inductInfo info@{ numParams := 1, ctors := [constructor], .. }) := (← getEnv).find? name | return false
  unless info.type.bindingDomain!.isProp do return false
  forallTelescope (← getConstInfo constructor).type fun xs _ => do
    let #[_, answer, evidence] := xs | return false
    pure ((← inferType answer).isConstOf ``Bool) <&&> isProof evidence

/-- For a structure that is built by insertion and gone through by `for`: functions from a list to it, and back. -/
def collection? (type : Expr) : MetaM (Option (Expr × Expr)) := do
  unless !type.hasFVar && type.getAppFn.constName?.any (isStructure (← getEnv)) do return none
  try withLocalDeclD `c type fun c => do
    let empty ← mkAppOptM ``EmptyCollection.emptyCollection #[type, none]
    let list ← mkAppM `ForIn.toList #[c]
    let insert ← mkAppOptM ``Insert.insert #[(← inferType list).appArg!, type, none]
    return some (← mkAppM ``List.foldr #[insert, empty], ← mkLambdaFVars #[c] list)
  catch _ => return none

/-- Reading a shape may need a closed function of Lean's as a function of values. -/
abbrev Compile := Expr → MetaM (Val → Val)

/-- Types nest no deeper than this, which ends the reading of one whose parameters grow. -/
private def deepest : Nat := 24

/-- `type` with `_` for its indices and for the parameters that depend on variables. -/
private partial def skeleton (type : Expr) : MetaM Expr := do
  let type ← whnfD type
  if let .forallE _ domain range _ := type then
    return ← withLocalDeclD `x domain fun x =>
      return .forallE `x (← skeleton domain) (← skeleton (range.instantiate1 x)) .default
  let some info ← inductive? type | return type
  mkAppN type.getAppFn <$> (type.getAppArgs.extract 0 info.numParams).mapM fun a => do
    if !a.hasFVar then pure a else if ← isType a then skeleton a else pure (mkConst `_)

private partial def readShape (compile : Compile) (type : Expr) (depth := deepest) : StateRefT Shapes MetaM Nat := do
  let erased ← isProp type
  let type ← if erased then pure (mkConst ``True) else whnfD type
  let key ← skeleton type
  if let some id := (← get).ids[key]? then return id
  let id := (← get).all.size
  modify fun s => ⟨s.ids.insert key id, s.all.push { form := .opaque }⟩
  let shape : Shape ← do
    if erased then pure { form := .erased } else if depth == 0 then pure { form := .opaque } else describe type
  modify fun s => { s with all := s.all.set! id shape }
  return id
where
  /-- Reads a type that stands under binders. -/
  under (enter : (Array Expr → MetaM (Array Nat × Shapes)) → MetaM (Array Nat × Shapes)) :
      StateRefT Shapes MetaM (Array Nat) := do
    let before ← get
    let (ids, after) ← enter fun types => (types.mapM (readShape compile · (depth - 1))).run before
    set after
    return ids
  describe (type : Expr) : StateRefT Shapes MetaM Shape := do
    if type.isProp then return { form := .data #[#[], #[]] }
    if let .forallE _ domain range _ := type then
      let ids ← under fun k => withLocalDeclD `x domain fun x => k #[domain, range.instantiate1 x]
      return { form := .function ids[0]! ids[1]! }
    if let some (carrier, _) := type.app2? ``Quot then
      return { form := .data #[#[← readShape compile carrier (depth - 1)]], isQuotient := true }
    if let some (ofList, toList) ← collection? type then
      let list ← readShape compile (← inferType ofList).bindingDomain! (depth - 1)
      return { form := .built list (← compile ofList) (← compile toList) }
    let some info ← inductive? type | return { form := .opaque }
    if ← isDecision info.name then return { form := .opaque }
    match info.name with
    | ``Nat => return { form := .nat none }
    | ``Int => return { form := .int }
    | ``Char => return { form := .char }
    | ``String => return { form := .text }
    | ``Decidable => return { form := .opaque }
    | _ =>
      if info.name == ``Fin && !type.hasFVar then
        if let some bound := (← whnfD type.appArg!).rawNatLit? <|> (← evalNat type.appArg! |>.run) then
          modify fun s => { s with all := s.all.push { form := .nat bound } }
          return { form := .data #[#[(← get).all.size - 1, ← readShape compile (mkConst ``True)]] }
      let constructors ← info.ctors.toArray.mapM fun name =>
        under fun k => withFields type name fun fields _ => do k (← fields.mapM inferType)
      let all := (← get).all
      let proofs := constructors.flatten.any (all[·]!.form matches .erased)
      return { form := .data constructors, constrained := proofs || info.numIndices > 0 }

private def leastOf (all : Array Shape) : Form → Option Val
  | .data constructors =>
    let built := (Array.range constructors.size).filterMap fun tag =>
      Val.con tag <$> constructors[tag]!.mapM (all[·]!.least)
    built.foldl (fun best v => if best.all (v.size < ·.size) then some v else best) none
  | .nat (some 0) | .opaque => none
  | .nat _ | .int => some (.num 0)
  | .char => some (.ofChar 'a')
  | .text => some (.text "")
  | .function _ range => all[range]!.least.map (.table #[] #[])
  | .built list ofList _ => (all[list]!.least.map ofList).filter (·.isKnown)
  | .erased => some .erased

private partial def reach (all : Array Shape) (seen : Array Nat) (id : Nat) : Array Nat :=
  all[id]!.form.parts.foldl (fun seen part => if seen.contains part then seen else reach all (seen.push part) part) seen

/-- The position of a type's shape, which is added if it is new. -/
def Shapes.add (shapes : Shapes) (compile : Compile) (type : Expr) : MetaM (Nat × Shapes) := do
  let (id, grown) ← (readShape compile type).run shapes
  let fresh := (Array.range grown.all.size).extract shapes.all.size grown.all.size
  let mut all := fresh.foldl (fun all i => all.modify i ({ · with inside := reach grown.all #[] i })) grown.all
  for _ in fresh do
    let waiting := fresh.filter (all[·]!.least.isNone)
    for i in waiting.reverse do
      let least := leastOf all all[i]!.form
      all := all.modify i ({ · with least })
  return (id, { grown with all })

end Emot.Testing
