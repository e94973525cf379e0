module
public meta import Emot.Core.Terms
public meta import Emot.Test.Data.Small
public meta import Emot.Test.Eval.Translate
/-
Finding the values of variables that satisfy some facts. It runs quantifiers and inductive predicates alike.

Equations, memberships, bounds and relations give values exactly; only a variable that none of them gives is sampled.
-/
public meta section
namespace Emot.Testing
open Lean Meta

/-- What a search is for: whether there is a solution, or a bag of the given terms' values in each. -/
inductive Wanted where
  | existence
  | values (terms : Array Expr)

def Wanted.each : Wanted → Bool → Code → Code → Code
  | .existence => .any
  | .values _ => .gather

/-- False, and also the empty bag. -/
def Code.nothing : Code := .no

def Wanted.guard : Wanted → Code → Code → Code
  | .existence, test, rest => test.and rest
  | .values _, test, rest => .cases test #[.nothing, rest]

def Wanted.union (wanted : Wanted) (depth : Nat) (codes : Array Code) : Code :=
  match wanted with
  | .existence => codes.foldr .or .no
  | .values _ => .gather true (.con 0 codes) (.slot depth)

/-- Something that a solution must satisfy. -/
inductive Fact where
  | holds (p : Expr)
  /-- The variable's value belongs to its type, proofs and indices included. -/
  | valid (x : Expr)

/-- The inductive predicate that `p` applies, unless it is one of logic's or arithmetic's own. -/
def relation? (p : Expr) : MetaM (Option InductiveVal) := do
  let some info ← inductive? p | return none
  return if [``Eq, ``HEq, ``Nat.le, ``Acc].contains info.name then none else info

/-- `(a, b, strict)` if `p` says that the number `a` is below `b`. -/
def ordering? (p : Expr) : MetaM (Option (Expr × Expr × Bool)) := do
  let of (type a b : Expr) (strict : Bool) := do
    let type ← whnfR type
    return if type.isConstOf ``Nat || type.isConstOf ``Int then some (a, b, strict) else none
  match_expr p with
  | LT.lt type _ a b => of type a b true
  | LE.le type _ a b => of type a b false
  | GT.gt type _ a b => of type b a true
  | GE.ge type _ a b => of type b a false
  | Nat.lt a b => return (a, b, true)
  | Nat.le a b => return (a, b, false)
  | Eq type a b => of type a b false
  | _ => return none

/-- Whether the natural number `e` is at least `x`: it is `x`, a sum with it, its square or a multiple. -/
private partial def covers (x e : Expr) : Bool :=
  e == x || match_expr e with
    | HAdd.hAdd _ _ _ _ a b => covers x a || covers x b
    | HMul.hMul _ _ _ _ a b => covers x a && (a == b || b.nat?.any (· > 0)) || covers x b && a.nat?.any (· > 0)
    | _ => false

namespace Translator

/-- What is left to do at one point of a search. -/
structure Search where
  scope : Scope
  unknowns : Array Expr
  facts : List Fact
  wanted : Wanted

def Search.knows (s : Search) (e : Expr) : Bool := !e.hasAnyFVar (s.unknowns.contains <| .fvar ·)

/-- The search once `x` has its value in the next slot. -/
def Search.supplied (s : Search) (x : Expr) : Search := { s with scope := s.scope.push x, unknowns := s.unknowns.erase x }

def equation (a b : Expr) : MetaM Fact := .holds <$> mkEqHEq a b

/-- The two sides, if `p` is an equation. -/
def sides? (p : Expr) : Option (Expr × Expr) :=
  p.eq?.map (·.2) <|> p.heq?.map fun (_, a, _, b) => (a, b)

/-- The least value of the number `x` and the one past its greatest, if the facts give both. -/
private partial def bounds? (t : Translator) (s : Search) (x : Expr) : MetaM (Option (Code × Code)) := do
  let type ← whnfR (← inferType x)
  let natural := type.isConstOf ``Nat
  unless natural || type.isConstOf ``Int do return none
  let stated ← s.facts.flatMapM fun
    | .holds p => return (← ordering? p).toList.flatMap fun (a, b, strict) =>
      (a, b, strict) :: if p.isEq then [(b, a, strict)] else []
    | _ => pure []
  let rec above (x : Expr) : Nat → Option (Expr × Bool)
    | 0 => none
    | fuel + 1 =>
      let found := (stated.filter fun (a, _) => a == x || natural && covers x a).map (·.2)
      found.find? (s.knows ·.1) <|> found.findSome? fun (b, _) => if b.isFVar then above b fuel else none
  let some (hi, strict) := above x s.unknowns.size | return none
  let hi ← t.term s.scope hi
  let hi := if strict then hi else .arithmetic (some <| · + ·) hi (.value (.num 1))
  let some (lo, _) := stated.find? fun (a, b, _) => b == x && s.knows a
    | return if natural then some (.value (.num 0), hi) else none
  return some (← t.term s.scope lo, hi)

/-- The members of a list or an array, as a bag. -/
private def members? (t : Translator) (scope : Scope) (collection : Expr) : MetaM (Option Code) := do
  let type ← whnfR (← inferType collection)
  unless type.isAppOf ``List || type.isAppOf ``Array do return none
  let code ← t.term scope collection
  t.primitive `bag.ofList #[if type.isAppOf ``List then code else .field 0 code]

/-- Run `k` on one constructor of a family: its fields as unknowns, and its indices equated with those of `p`. -/
def withRule {α} (p : Expr) (info : InductiveVal) (rule : Name) (k : Array Expr → List Fact → MetaM α) :
    MetaM α :=
  withFields p rule fun fields conclusion => do
    let indices := (conclusion.getAppArgs.zip p.getAppArgs).extract info.numParams
    k fields (← indices.toList.mapM fun (pattern, index) => equation pattern index)

mutual
/-- The search with more variables. Those that are proofs become facts. -/
partial def solveFor (t : Translator) (s : Search) (variables : Array Expr) : MetaM Code := do
  let proofs ← variables.filterM isProof
  let facts ← proofs.toList.mapM (.holds <$> inferType ·)
  t.solve { s with unknowns := s.unknowns ++ variables.filter (!proofs.contains ·), facts := s.facts ++ facts }

partial def solve (t : Translator) (s : Search) : MetaM Code := withIncRecDepth do
  for step in [t.test, t.invert, t.consult] do
    for i in [0:s.facts.length] do
      let some fact := s.facts[i]? | continue
      if let some code ← step { s with facts := s.facts.eraseIdx i } fact then return code
  for x in s.unknowns do
    if let some (lo, hi) ← bounds? t s x then
      return s.wanted.each true (← t.primitive `bag.range #[lo, hi]) (← t.solve (s.supplied x))
  for i in [0:s.facts.length] do
    let some (.holds p) := s.facts[i]? | continue
    if let some code ← t.divide { s with facts := s.facts.eraseIdx i } p.cleanupAnnotations then return code
  let isGiven (x : Expr) := s.facts.any fun | .holds p => (sides? p).any fun (a, b) => a == x || b == x | _ => false
  if let some x := s.unknowns.find? (!isGiven ·) <|> s.unknowns[0]? then return ← t.sample s x
  match s.wanted with
  | .existence => return .yes
  | .values terms => return .con 0 #[.con 0 (← terms.mapM (t.term s.scope))]

/-- Test a fact whose variables all have values, or take apart one that is made of others. -/
partial def test (t : Translator) (s : Search) : Fact → MetaM (Option Code)
  | .valid x => do
    unless s.knows x && s.knows (← inferType x) do return none
    return s.wanted.guard (← t.valid s.scope x) (← t.solve s)
  | .holds p => do
    let p := p.cleanupAnnotations.headBeta
    if s.knows p then return s.wanted.guard (← t.claim s.scope p) (← t.solve s)
    if let some (a, b) := p.and? then return ← t.solve { s with facts := .holds a :: .holds b :: s.facts }
    if let some q := p.not? then
      unless q.isForall do return none
      return ← forallTelescope q fun xs body => t.solveFor { s with facts := s.facts ++ [.holds (mkNot body)] } xs
    let some (type, body) := p.app2? ``Exists | return none
    withLocalDeclD `x type fun x => t.solveFor { s with facts := .holds (body.beta #[x]) :: s.facts } #[x]

/-- Take a disjunction by its sides, or look inside one of the user's definitions, which may hold equations. -/
partial def divide (t : Translator) (s : Search) (p : Expr) : MetaM (Option Code) := do
  let supposing (q : Expr) := t.solve { s with facts := .holds q :: s.facts }
  if let some (a, b) := p.app2? ``Or then
    if (p.find? (·.isEq)).isSome then return s.wanted.union s.scope.size #[← supposing a, ← supposing b]
  let some name := p.getAppFn.constName? | return none
  unless ← isOwn name <&&> not <$> isRecursiveDefinition name do return none
  (← unfoldDefinition? p).mapM supposing

/-- Use an equation between a pattern and a value. -/
partial def invert (t : Translator) (s : Search) (fact : Fact) : MetaM (Option Code) := do
  let .holds p := fact | return none
  let some (a, b) := sides? p | return none
  let (pattern, value) := if s.knows a then (b, a) else (a, b)
  unless s.knows value do return none
  if pattern.isFVar then return some (.bind (← t.term s.scope value) (← t.solve (s.supplied pattern)))
  let some (info, arguments) ← constructorApp'? pattern | return none
  let type ← whnfD (← inferType pattern)
  withFields type info.name fun fields _ => do
    let pairs ← ((arguments.extract info.numParams).zip fields).filterM fun (_, x) => not <$> isProof x
    let facts ← pairs.toList.mapM fun (part, x) => equation part x
    let rest ← t.solve { s with scope := s.scope ++ fields, facts := facts ++ s.facts }
    let branches := (Array.range (← getConstInfoInduct info.induct).numCtors).map fun tag =>
      if tag == info.cidx then rest else .nothing
    some <$> cases t.toStore info.induct (← t.term s.scope value) branches

/-- Use a membership, or a relation of which some arguments are known. -/
partial def consult (t : Translator) (s : Search) (fact : Fact) : MetaM (Option Code) := do
  let .holds p := fact | return none
  if let (``Membership.mem, #[type, _, _, collection, x]) := p.getAppFnArgs then
    unless s.knows collection do return none
    let some bag ← members? t s.scope collection | return none
    return ← withLocalDeclD `x type fun y => do
      let rest ← t.solve { s with scope := s.scope.push y, facts := (← equation x y) :: s.facts }
      return s.wanted.each true bag rest
  let some info ← relation? p | return none
  let outputs := (Array.range p.getAppNumArgs).filter fun i => !s.knows (p.getArg! i)
  if outputs.any (· < info.numParams) || outputs.size == info.numIndices && info.isRec then return none
  let inputs := (Array.range p.getAppNumArgs).filter (!outputs.contains ·)
  let pattern ← staticArguments p.getAppFn p.getAppArgs
  let key := mkAppN (mkAppN p.getAppFn pattern) (outputs.map mkRawNatLit)
  let index ← t.routine key <| withDynamic p.getAppFn pattern fun scope all => do
    let unknowns := outputs.map (all[·]!)
    .code <$> t.rules ⟨scope.filter (!unknowns.contains ·), unknowns, [], .values unknowns⟩ (mkAppN p.getAppFn all) info
  let passed ← (inputs.filter (pattern[·]! == dynamic)).mapM (t.term s.scope <| p.getArg! ·)
  let declarations ← outputs.mapM fun i => do
    let type ← inferType (p.getArg! i)
    return (`x, fun (_ : Array Expr) => (pure type : MetaM Expr))
  withLocalDeclsD declarations fun ys => do
    let facts ← (outputs.zip ys).toList.mapM fun (i, y) => equation (p.getArg! i) y
    let rest ← t.solve { s with scope := s.scope.push dynamic ++ ys, facts := facts ++ s.facts }
    return s.wanted.each true (.call index passed) (.cases (.slot s.scope.size) #[rest])

/-- Try each rule of the inductive predicate in `p`. -/
partial def rules (t : Translator) (s : Search) (p : Expr) (info : InductiveVal) : MetaM Code := do
  s.wanted.union s.scope.size <$> info.ctors.toArray.mapM fun rule =>
    withRule p info rule fun fields facts => t.solveFor { s with facts } fields

/-- Go through the values of a finite type, or through the smallest of another and those that are at hand. -/
partial def sample (t : Translator) (s : Search) (x : Expr) : MetaM Code := do
  let type ← whnfD (← inferType x)
  if type.isAppOf ``Fin then
    let below ← t.primitive `bag.range #[.value (.num 0), ← t.term s.scope type.appArg!]
    let rest ← t.solve ({ s with scope := s.scope.push dynamic }.supplied x)
    return s.wanted.each true below (.bind (.con 0 #[.slot s.scope.size, .erased]) rest)
  let id ← t.shapeOf type
  let rest ← t.solve { s.supplied x with facts := .valid x :: s.facts }
  let all := (← t.shapes.get).all
  if let some values := everyValue? all t.options.finite id then return s.wanted.each true (.value (.con 0 values)) rest
  if all[id]!.least.isNone then return default
  let near ← (s.scope.filter (·.isFVar)).filterMapM fun y => do
    let (own, wanted) := (← inferType y, ← inferType x)
    if own == wanted then return some (Code.con 0 #[← t.term s.scope y])
    if own.isApp && own.appArg! == wanted then members? t s.scope y else return none
  let bags := near.push (.value (.con 0 (smallest all t.options.domain id)))
  return s.wanted.each false (.gather true (.con 0 bags) (.slot s.scope.size)) rest

/-- Whether a value of the right shape belongs to the type of `x`. -/
partial def valid (t : Translator) (scope : Scope) (x : Expr) : MetaM Code := do
  let type ← whnfD (← inferType x)
  unless (← forallTelescopeReducing type fun _ result => t.shapesIn result).any (·.constrained) do return .yes
  if let some (carrier, _) := type.app2? ``Quot then
    return ← withLocalDeclD `y carrier fun y => return .cases (← t.term scope x) #[← t.valid (scope.push y) y]
  let some info ← inductive? type | return default
  let check (scope : Scope) (type : Expr) (subject : Code) := Code.cases subject <$> info.ctors.toArray.mapM fun rule =>
    withRule type info rule fun fields facts => do
      let own ← fields.toList.mapM fun y => do if ← isProof y then .holds <$> inferType y else pure (Fact.valid y)
      t.solve ⟨scope ++ fields, #[], facts ++ own, .existence⟩
  if !info.isRec then return ← check scope type (← t.term scope x)
  -- A recursive type needs a routine, which takes the variables that the type mentions.
  let indices := type.getAppArgs.extract info.numParams
  let family := mkAppN type.getAppFn (type.getAppArgs.extract 0 info.numParams)
  let mentioned := scope.filter fun y => y.isFVar && family.containsFVar y.fvarId!
  let closed ← mkLambdaFVars mentioned family
  let index ← t.routine (mkApp dynamic closed) <| lambdaTelescope closed fun ys family => do
    forallTelescope (← inferType family) fun is _ =>
      .code <$> check ((ys ++ is).push dynamic) (mkAppN family is) (.slot (ys.size + is.size))
  return .call index (← ((mentioned ++ indices).push x).mapM (t.term scope))
end

end Translator
end Emot.Testing
