module
public meta import Emot.Core.Terms
/- Making propositions computable, by finding the bounds that their quantifiers imply. -/
public meta section
namespace Emot
open Lean Meta

def erasedProof (p : Expr) := mkApp (mkConst ``lcProof) p

def isDecidable (p : Expr) : MetaM Bool := return (← attempt (mkDecide p)).isSome

def toInt (e : Expr) : MetaM Expr := do
  if (← typeOf e) == intType then return e
  if let some n := e.nat? then mkNumeral intType n else mkAppOptM ``Nat.cast #[intType, none, e]

def toNat (e : Expr) : MetaM Expr := do
  if (← typeOf e) == natType then return e
  if e.isAppOfArity ``Nat.cast 3 then return e.appArg!
  if let some n := e.nat? then return mkNatLit n
  mkAppM ``Int.toNat #[e]

def plusOne (e : Expr) : MetaM Expr := do
  let type ← typeOf e
  if let some n := e.nat? then mkNumeral type (n + 1) else mkAdd e (← mkNumeral type 1)

/-- The integers from `lo` up to but not including `hi`. -/
def intRange (lo hi : Expr) : MetaM Expr := withLocalDeclD `k natType fun k => do
  let shift ← mkLambdaFVars #[k] (← mkAdd lo (← toInt k))
  let count ← if lo.nat? == some 0 then toNat hi else mkSub hi lo >>= toNat
  mkAppM ``List.map #[shift, ← mkAppM ``List.range #[count]]

/-- `(a, b, strict)` for each comparison `a < b` or `a ≤ b` that `p` states. -/
def comparisons (p : Expr) : List (Expr × Expr × Bool) :=
  match_expr p with
  | LT.lt _ _ a b => [(a, b, true)]
  | LE.le _ _ a b => [(a, b, false)]
  | Dvd.dvd _ _ a b => [(a, b, false)]
  | Eq type a b => if isNumber type then [(a, b, false), (b, a, false)] else []
  | _ => []

/-- Whether `e` is `x`, or sums, products and powers that are as a rule no smaller. -/
partial def grows (x e : Expr) : Bool :=
  e == x || [``HAdd.hAdd, ``HMul.hMul, ``HPow.hPow, ``Nat.cast, ``Int.toNat].any e.isAppOf && e.getAppArgs.any (grows x)

/-- A strict upper bound on `x` that `facts` give, in terms that `known` accepts. -/
partial def upperBound (facts : Array Expr) (known : Expr → Bool) (x : Expr) (fuel := 3) : MetaM (Option Expr) := do
  let stated := facts.toList.flatMap comparisons
  for (a, b, strict) in stated.filter (·.1 == x) ++ stated.filter (grows x ·.1) do
    if known b && a != b then
      if strict then return some b else return some (← plusOne b)
  if fuel == 0 then return none
  (stated.filter (grows x ·.1)).findSomeM? fun (_, b, _) =>
    if b.isFVar && b != x then upperBound facts known b (fuel - 1) else pure none

partial def lowerBound (facts : Array Expr) (known : Expr → Bool) (x : Expr) (fuel := 3) : Option Expr :=
  let below := (facts.toList.flatMap comparisons).filter (·.2.1 == x) |>.map (·.1)
  below.find? known <|> if fuel == 0 then none else below.findSome? (lowerBound facts known · (fuel - 1))

/-- Run `k` on what must hold for the body of a quantifier to matter, and on the variables met on the way. -/
partial def withGuards {α} (universal : Bool) (body : Expr) (k : Array Expr → Array Expr → MetaM α) : MetaM α :=
  go [(universal, body)] #[] #[]
where go (todo : List (Bool × Expr)) (facts inner : Array Expr) : MetaM α := do
  match todo with
  | [] => k facts inner
  | (true, .forallE name type rest _) :: todo =>
    withLocalDeclD name type fun y => do
      go ((if ← isProp type then [(false, type)] else []) ++ (true, rest.instantiate1 y) :: todo) facts (inner.push y)
  | (true, p) :: todo => go (p.not?.toList.map (false, ·) ++ todo) facts inner
  | (false, p) :: todo =>
    if let some (a, b) := p.and? then go ((false, a) :: (false, b) :: todo) facts inner
    else if let some (type, rest) := p.app2? ``Exists then
      withLocalDeclD `y type fun y => go ((false, rest.beta #[y]) :: todo) facts (inner.push y)
    else go todo (facts.push p) inner

/-- A decidable condition on `x` that confines it to finitely many values. -/
def confine (universal : Bool) (x body : Expr) : MetaM (Option Expr) :=
  withGuards universal body fun facts inner => do
    let known (e : Expr) := !has e x && !inner.any (has e)
    let type ← typeOf x
    let holdsIt (p : Expr) := p.isAppOfArity ``Membership.mem 5 && p.appArg! == x && known p.appFn!
    if let some member := facts.find? holdsIt then return member
    let among (values : Expr) := some <$> mkAppM ``Membership.mem #[values, x]
    if isNumber type then
      if let some hi ← upperBound facts known x then
        if type == natType then return ← mkLt x (← toNat hi)
        if let some lo := lowerBound facts known x then return ← among (← intRange lo (← toInt hi))
    return none

/-- `match` with each branch's value changed by `f`, to the given type. -/
def mapBranches (m : MatcherApp) (type : Expr) (f : Expr → MetaM Expr) : MetaM Expr := do
  let motive ← lambdaTelescope m.motive fun xs _ => mkLambdaFVars xs type
  let alts ← (m.alts.zip m.altNumParams).mapM fun (alt, count) =>
    lambdaBoundedTelescope alt count fun xs body => do mkLambdaFVars xs (← f body)
  let level ← getLevel type
  let matcherLevels := m.uElimPos?.elim m.matcherLevels (m.matcherLevels.set! · level)
  return { m with motive, alts, matcherLevels }.toExpr

/-- A decidable proposition that should be equivalent to `p`. Only a proof shows that it is. -/
partial def decidableForm (p : Expr) : MetaM Expr := do
  if ← isDecidable p then return p
  let again := decidableForm
  let quantify (universal : Bool) (name : Name) (type body : Expr) := withLocalDeclD name type fun x => do
    let body := body.instantiate1 x
    let close (body : Expr) := do
      if universal then mkForallFVars #[x] body else mkAppM ``Exists #[← mkLambdaFVars #[x] body]
    if let (true, some (a, b)) := (universal, body.and?) then
      return mkAnd (← again (← close a)) (← again (← close b))
    let some bound ← confine universal x body | close (← again body)
    let body ← again (without bound body)
    if universal then close (← mkArrow bound body) else close (mkAnd bound body)
  if let .forallE name type body _ := p then
    unless ← isProp type do return ← quantify true name type body
    return ← mkArrow (← again type) (← again (body.instantiate1 (erasedProof type)))
  if let some m ← matchMatcherApp? p then
    return ← mkEq (← mapBranches m boolType fun q => do mkDecide (← again q)) (mkConst ``true)
  if [``And, ``Or, ``Iff].any p.isAppOf then return mkAppN p.getAppFn (← p.getAppArgs.mapM again)
  match_expr p with
  | Not a => return mkNot (← again a)
  | ite _ c _ a b => mkAppM ``ite #[← again c, ← again a, ← again b]
  | Exists type f => quantify false (if f.isLambda then f.bindingName! else `x) type (f.beta #[.bvar 0])
  | _ => return p
where
  /-- Drop a guard that is now stated further out. -/
  without (bound body : Expr) : Expr :=
    match body with
    | .forallE name type rest info =>
      if type == bound && !rest.hasLooseBVar 0 then rest.lowerLooseBVars 1 1
      else .forallE name type (without bound rest) info
    | .lam name type rest info => .lam name type (without bound rest) info
    | _ =>
      if body.isAppOfArity ``Exists 2 then .app body.appFn! (without bound body.appArg!)
      else if body.and?.isSome then conjoin ((conjuncts body).filter (· != bound)) else body

/-- `p` as a program. -/
def test? (p : Expr) : MetaM (Option Expr) := attempt do
  if let some (_, b, t) := p.eq? then
    if t.isConstOf ``true then return b
  mkDecide (← decidableForm p)

/-- `if p then a else b`. -/
def branch? (p a b : Expr) : MetaM (Option Expr) := attempt do mkAppM ``ite #[← decidableForm p, a, b]

end Emot
