module
public meta import Emot.Core.Spec
public meta import Emot.Guess.Decide
/- Reading values off a spec: solving its equations for the result, under the conditions they hold in. -/
public meta section
namespace Emot
open Lean Meta

def listOf? (type : Expr) := type.app1? ``List
def arrayOf? (type : Expr) := type.app1? ``Array
def charsType := mkApp (mkConst ``List [0]) (mkConst ``Char)

def stringOf (chars : Expr) : MetaM Expr := pure (mkApp (mkConst ``String.ofList) chars)

def ofType (type : Expr) (es : Array Expr) : MetaM (Array Expr) := es.filterM fun e => return (← typeOf e) == type

/-- `e` as `simp` leaves it. -/
def simplified (e : Expr) : MetaM Expr := do
  rewriteWith (← Simp.mkContext { failIfUnchanged := false } #[← getSimpTheorems] (← getSimpCongrTheorems)) e

/-- The plainest value of a type. -/
def blank (type : Expr) : MetaM Expr := do
  if isNumber type then return ← mkNumeral type 0
  if let some element := listOf? type then return ← mkListLit element []
  if let some element := arrayOf? type then return ← mkArrayLit element []
  if let some element := type.app1? ``Option then return ← mkNone element
  if type.isConstOf ``String then return mkStrLit ""
  mkAppOptM ``default #[type, none]

/-- An array or a string as a list. -/
def asList? (e : Expr) : MetaM (Option Expr) := do
  let type ← typeOf e
  if (listOf? type).isSome then return e
  if (arrayOf? type).isSome then return ← app? ``Array.toList #[e]
  if type.isConstOf ``String then app? ``String.toList #[e] else return none

def lengthOf? (x : Expr) : MetaM (Option Expr) := do
  if (arrayOf? (← typeOf x)).isSome then app? ``Array.size #[x] else (← asList? x).bindM (app? ``List.length #[·])

/-- `e` at another type, where there is a usual conversion. -/
def convert? (type e : Expr) : MetaM (Option Expr) := do
  let supplied ← typeOf e
  if supplied == type then return e
  if isNumber supplied && isNumber type then return some (← (if type == intType then toInt e else toNat e))
  let some list ← asList? e | return none
  let supplied ← typeOf list
  if supplied == type then return list
  if type.isConstOf ``String && supplied == charsType then return ← stringOf list
  if arrayOf? type == listOf? supplied then app? ``List.toArray #[list] else return none

/-- Values of `x` that may make `left = right`, by undoing the operations around `x`. With `up`, a quotient is rounded up. -/
partial def invert (x left right : Expr) (up := false) : MetaM (Array Expr) := do
  if left == x then return #[right]
  if !has left x then return #[]
  let next (inner : Expr) (value : MetaM Expr) := do (← attempt value).elim (pure #[]) (invert x inner · up)
  let zero := right.nat? == some 0
  let either (a b : Expr) (first second : MetaM Expr) :=
    if !has b x then next a first else if !has a x then next b second else pure #[]
  match_expr left with
  | HAdd.hAdd _ _ _ _ a b => either a b (mkSub right b) (mkSub right a)
  | HSub.hSub _ _ _ _ a b =>
    either a b (if zero then pure b else mkAdd right b) (if zero then pure a else mkSub a right)
  | HMul.hMul _ _ _ _ a b =>
    let over (k : Expr) := do
      mkAppM ``HDiv.hDiv #[← (if up then do mkSub (← mkAdd right k) (← mkNumeral (← typeOf k) 1) else pure right), k]
    either a b (over b) (over a)
  | HDiv.hDiv _ _ _ _ a b => if has b x then pure #[] else next a (mkMul right b)
  | HMod.hMod _ _ _ _ sum k =>
    let_expr HAdd.hAdd _ _ _ _ a b := sum | return #[]
    let lacking (known : Expr) := do
      let rest (e : Expr) := mkAppM ``HMod.hMod #[e, k]
      rest (← mkSub (← if zero then pure k else mkAdd right k) (← rest known))
    if has k x then pure #[] else either a b (lacking b) (lacking a)
  | HXor.hXor _ _ _ _ a b => either a b (mkAppM ``HXor.hXor #[right, b]) (mkAppM ``HXor.hXor #[right, a])
  | HAppend.hAppend _ _ _ _ a b =>
    let cut (name : Name) (count : Expr → Expr → MetaM Expr) (known : Expr) : MetaM Expr := do
      let (whole, part) := (← (← asList? right).getM, ← (← asList? known).getM)
      let kept ← mkAppM name #[← count (← mkAppM ``List.length #[whole]) (← mkAppM ``List.length #[part]), whole]
      (← convert? (← typeOf right) kept).getM
    either a b (cut ``List.take mkSub b) (cut ``List.drop (fun _ part => pure part) a)
  | Neg.neg _ _ a => next a (mkAppM ``Neg.neg #[right])
  | Nat.cast _ _ a => next a (toNat right)
  | Int.toNat a => next a (toInt right)
  | Array.toList _ a => next a (mkAppM ``List.toArray #[right])
  | List.toArray _ a => next a (mkAppM ``Array.toList #[right])
  | String.toList a => next a (stringOf right)
  | List.reverse _ a => next a (mkAppM ``List.reverse #[right])
  | Array.reverse _ a => next a (mkAppM ``Array.reverse #[right])
  | Option.some type a =>
    next a do (right.app2? ``Option.some).elim (do mkAppM ``Option.getD #[right, ← blank type]) (pure ·.2)
  | String.ofList a => next a (mkAppM ``String.toList #[right])
  | _ => pure #[]

/-- A value that the result may have, and when. -/
structure Case where
  guards : Array Expr := #[]
  value : Expr
  deriving Inhabited, BEq, Hashable

def Case.under (guards : Array Expr) (c : Case) : Case := { c with guards := distinct (guards ++ c.guards) }

/-- One program for all the cases. Without a `fallback`, the last case needs no test. -/
def chain? (cases : Array Case) (fallback : Option Expr) : MetaM (Option Expr) := do
  let some last := fallback <|> cases.back?.map (·.value) | return none
  cases.foldrM (init := some last) fun c rest => do
    let some rest := rest | return none
    if c.guards.isEmpty || c.value == rest then return c.value
    branch? (conjoin c.guards) c.value rest

/-- The values that the equations in `p` give to `x`, and with `bounds` the inequalities too. -/
partial def casesOf (x p : Expr) (bounds := false) : MetaM (Array Case) := do
  unless has p x do return #[]
  let again := (casesOf x · bounds)
  let when (g q : Expr) := return (← again q).map (·.under (if has g x then #[] else #[g]))
  let alternative (q : Expr) := return (← again q).map (·.under ((conjuncts q).filter (!has · x)))
  let sides (a b : Expr) (ordered := false) := do
    let values ← if !has b x then invert x a b else if !has a x then invert x b a ordered else pure #[]
    return values.map fun value => ({ value } : Case)
  let opened (name : Name) (type body : Expr) := withLocalDeclD name type fun y => do
    return (← again (body.instantiate1 y)).filter fun c => !has c.value y && !c.guards.any (has · y)
  if let .forallE name type body _ := p then
    if body.hasLooseBVars then return ← opened name type body
    if has body x then return ← when type body
    return ← when body type
  if let some m ← matchMatcherApp? p then
    if m.discrs.any (has · x) then return #[]
    let type ← typeOf x
    let value ← attempt <| mapBranches m type fun q => do (← chain? (← again q) none).elim (blank type) pure
    return value.toArray.map ({ value := · })
  match_expr p with
  | And a b => return (← again a) ++ (← again b)
  | Or a b =>
    if !has a x then when (negate a) b else if !has b x then when (negate b) a
    else return (← alternative a) ++ (← alternative b)
  | Iff a b => return (← when b a) ++ (← when a b)
  | ite _ c _ a b => return (← when c a) ++ (← when (negate c) b)
  | Exists type f => opened `y type (f.beta #[.bvar 0])
  | Eq _ a b => if b.isConstOf ``true && a.isAppOfArity ``BEq.beq 4 then sides a.appFn!.appArg! a.appArg! else sides a b
  | LE.le _ _ a b => if bounds then sides a b true else pure #[]
  | LT.lt _ _ a b =>
    if bounds then (·.getD #[]) <$> attempt do
      if has a x then sides a (← mkSub b (← mkNumeral (← typeOf b) 1)) else sides (← plusOne a) b true
    else pure #[]
  | _ => return #[]

/-- Values for `x` that `claim` suggests: its equations and bounds solved, and quotients by what multiplies `x`. -/
def witnesses (variables : Array Expr) (x claim : Expr) : MetaM (Array Expr) := do
  let solved := (← casesOf x claim) ++ (← casesOf x claim (bounds := true))
  let factors ← IO.mkRef #[]
  claim.forEach fun e => do
    let_expr HMul.hMul _ _ _ _ a b := e | return
    if a == x || b == x then factors.modify (·.push (if a == x then b else a))
  let quotients ← (← factors.get).flatMapM fun factor => do
    (← ofType (← typeOf x) variables).filterMapM fun n => app? ``HDiv.hDiv #[n, factor]
  return (quotients ++ solved.map (·.value)).filter fun e => !e.hasLooseBVars && !has e x

end Emot
