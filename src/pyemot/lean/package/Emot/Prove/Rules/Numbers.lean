module
public import Emot.Library.Numbers
public meta import Emot.Prove.Rules.Automation
public meta import Emot.Prove.Rules.Restating
/- Rules for claims about numbers: induction from a bound or in steps, what bounds say of products, and bits. -/
public meta section
namespace Emot.Prove
open Lean Meta Guess
set_option hygiene false

/-- The two sides of a hypothesis `a ≤ b` on natural numbers, or of `a < b` as `a + 1 ≤ b`. -/
def lowerBound? (p : Expr) : MetaM (Option (Expr × Expr)) := do
  unless [``LE.le, ``LT.lt, ``GE.ge, ``GT.gt, ``Nat.le].any p.isAppOf do return none
  return (← whnfD p).app2? ``Nat.le

/-- Induction from a lower bound of a number that stands in an exponent or under a recursive function. -/
@[emot_rule] def fromBound : Rule where
  name := "from-bound"
  cost := 10
  priority := 165
  allowed := outsideInduction
  moves view := do
    let growing := (subterms view.target).filterMap (fun e => if e.isAppOfArity ``HPow.hPow 6 then some e.appArg! else none) ++
      (← recursiveCalls view.target)
    view.hypotheses.filterMapM fun (name, p) => do
      let some (low, n) ← lowerBound? p | return none
      unless n.isFVar && !has low n && growing.any (has · n) do return none
      return (Move.of (← `(tactic| induction $name:ident))).inducting

/-- Multiply each bound of a factor by the other factor. `grind` takes a product of variables for an unknown. -/
@[emot_rule] def boundProducts : Rule where
  name := "products"
  cost := 10
  priority := 138
  moves view := do
    let products ← view.parts.filterM fun e => pure (e.isAppOfArity ``HMul.hMul 6 && e.appFn!.appArg!.hasFVar && e.appArg!.hasFVar) <&&>
      return (← typeOf e) == natType
    let factors := distinct (products.flatMap fun e => #[(e.appFn!.appArg!, e.appArg!), (e.appArg!, e.appFn!.appArg!)])
    let facts ← view.hypotheses.flatMapM fun (name, p) => do
      let some (low, high) ← lowerBound? p | return #[]
      let others := (factors.filter fun (factor, _) => factor == high || factor == low).map (·.2)
      others.mapM fun other => do stating (← `(Nat.mul_le_mul_right $(← quoted other) $name))
    if facts.isEmpty then return #[]
    return #[.closing ((firstFew (← limits).several (distinct facts)).push (← view.grind))]

/-- The divisions and remainders of natural numbers by what is no numeral. -/
def View.divisions (view : View) : MetaM (Array Expr) :=
  Emot.ofType natType <| view.parts.filter fun e => (e.isAppOfArity ``HDiv.hDiv 6 || e.isAppOfArity ``HMod.hMod 6) && e.appArg!.hasFVar

/-- A position that wraps around at most once is the number itself, or that less the modulus. -/
@[emot_rule] def wrapAround : Rule where
  name := "wrap-around"
  cost := 10
  priority := 141
  moves view := do
    let remainders := firstFew (← limits).several ((← view.divisions).filter (·.isAppOf ``HMod.hMod))
    let facts ← remainders.mapM fun e => do stating (← `(mod_wraps $(← quoted e.appFn!.appArg!) $(← quoted e.appArg!)))
    if facts.isEmpty then return #[]
    return #[.closing (facts.push (← view.grind))]

/-- Compare the multiples of a number, its quotients' among them: a smaller factor gives a product smaller by that number. -/
@[emot_rule] def compareMultiples : Rule where
  name := "multiples"
  cost := 10
  priority := 137
  moves view := do
    let divisions ← view.divisions
    let products := (← ofType natType (view.parts.filter (·.isAppOfArity ``HMul.hMul 6))).map (·.getAppArgs.extract 4)
    let shared := products.flatten.filter fun k => k.hasFVar && products.countP (·.contains k) > 1
    (firstFew (← limits).couple (distinct (divisions.map (·.appArg!) ++ shared))).filterMapM fun divisor => do
      let dividends := firstFew (← limits).few (distinct ((divisions.filter (·.appArg! == divisor)).map (·.appFn!.appArg!)))
      let quotients ← dividends.mapM (mkAppM ``HDiv.hDiv #[·, divisor])
      let factors := firstFew (← limits).few (distinct (quotients ++ (products.filter (·.contains divisor)).flatMap (·.erase divisor)))
      let k ← quoted divisor
      let split ← dividends.flatMapM fun e => do return #[← `(Nat.div_add_mod $(← quoted e) $k), ← `(@Nat.mod_lt $(← quoted e) $k)]
      let compared ← factors.flatMapM fun low => (factors.erase low).mapM fun high => do
        `(@Nat.mul_le_mul_right ($(← quoted low) + 1) $(← quoted high) $k)
      if compared.isEmpty then return none
      return some (.closing ((← (split ++ compared).mapM (stating ·)).push (← view.grind)))

/-- Try every value of a variable of a small `Fin`. -/
@[emot_rule] def everyValue : Rule where
  name := "every-value"
  stages := [.stated]
  priority := 59
  moves view := do
    let most := (← limits).facts
    let small ← view.variables.filterM fun x => return (((← typeOf x).app1? ``Fin).bind (·.nat?)).any (· ≤ most)
    if small.isEmpty then return #[]
    let revert ← `(tactic| revert $[$(← small.mapM (localName ·)):ident]*)
    let each := #[← `(tactic| simp only [Fin.forall_fin_succ, Fin.forall_fin_zero]), ← `(tactic| and_intros <;> trivial)]
    let simplified ← simpWith ((← unfoldable view.all).push `Fin.forall_fin_succ)
    return #[#[← `(tactic| decide)], each, #[simplified]].map fun way => .closing (#[revert] ++ way)

/-- Where tests say that a product leaves no remainder by the numeral that divides it, prove that by induction. -/
@[emot_rule] def exactQuotients : Rule where
  name := "exact-quotients"
  priority := 212
  limit := 1
  moves view := do
    let isProduct (e : Expr) := e.isAppOfArity ``HMul.hMul 6 && e.appFn!.appArg!.hasFVar && e.appArg!.hasFVar
    let mut facts := #[]
    for e in view.parts.filter fun e => e.isAppOfArity ``HDiv.hDiv 6 && e.appArg!.nat?.isSome do
      let dividend := e.appFn!.appArg!
      let some n := (← view.ofType natType).find? (has dividend) | continue
      unless (dividend.find? isProduct).isSome do continue
      let claim ← mkEq (← mkAppM ``HMod.hMod #[dividend, e.appArg!]) (← mkNumeral (← typeOf e) 0)
      unless ← passes claim do continue
      let k ← newName "k"
      facts := facts.push (← `(tactic| have : $(← quoted claim) := by
        generalize $(← localName n) = $k
        induction $k:ident <;> grind))
    if facts.isEmpty then return #[]
    return #[.closing (facts.push (← view.grind))]

/-- Induction in the steps by which a predicate's rules, or a function's equations, go from a number to a larger one. -/
@[emot_rule] def inSteps : Rule where
  name := "in-steps"
  stages := [.claim]
  cost := 3
  priority := 90
  moves view := do
    let rules ← (← scene).predicates.flatMapM fun name => return (← getConstInfoInduct name).ctors.toArray
    let equations ← view.recursive.flatMapM fun name => return (← getEqnsFor? name).getD #[]
    let patterns ← (rules ++ equations).flatMapM fun name => do
      let conclusion := (← getConstInfo name).type.getForallBody
      return (conclusion.eq?.elim conclusion (·.2.1)).getAppArgs
    let rec offset : Expr → Nat
      | .app (.const ``Nat.succ _) e => offset e + 1
      | e => if e.isAppOfArity ``HAdd.hAdd 6 then e.appArg!.nat?.getD 0 else 0
    let step := patterns.foldl (max · <| offset ·) 0
    unless 1 < step && step ≤ (← limits).several do return #[]
    (firstFew (← limits).couple ((← view.ofType natType).filter (has view.target))).mapM fun x => do
      let n ← localName x
      let cases := (Array.replicate step (← `(rcasesPat| _))).push (← `(rcasesPat| $n:ident))
      let start := #[← `(tactic| induction $n:ident using Nat.strongRecOn), ← `(tactic| rename_i $n:ident $(← newName "ih"):ident)]
      return (Move.inducting { tactics := start.push (← `(tactic| rcases $n:ident with $cases|*)) }).into .case

/-- The bits of a machine word, which is a structure around a `BitVec`. -/
def bitsOf? (e : Expr) : MetaM (Option Expr) := do
  let some type := (← typeOf e).constName?.filter (isStructure (← getEnv)) | return none
  let #[field] := getStructureFields (← getEnv) type | return none
  let bits ← mkProjection e field
  return if (← whnfR (← inferType bits)).isAppOf ``BitVec then some bits else none

/-- Where a hypothesis bounds a word by a numeral, that its higher bits are zero. -/
def highBits (view : View) : SearchM (Array Tac) := view.hypotheses.filterMapM fun (_, p) => do
  unless p.isAppOfArity ``LT.lt 4 || p.isAppOfArity ``LE.le 4 do return none
  let (word, some bound) := (p.appFn!.appArg!, p.appArg!.nat?) | return none
  let bits := (← bitsOf? word).getD word
  unless (← whnfR (← inferType bits)).isAppOf ``BitVec do return none
  let width := (bound - (p.isAppOf ``LT.lt).toNat).log2 + 1
  `(tactic| have : $(← quoted bits) >>> $(quote width) = 0 := by bv_omega)

/-- Restate a claim on machine words by the library's laws for their bits, and compare those one by one or as numbers. -/
@[emot_rule] def bitByBit : Rule where
  name := "bits"
  priority := 262
  moves view := do
    let (env, simpSet) := (← getEnv, ← getSimpTheorems)
    let words ← view.parts.filterMapM (bitsOf? ·)
    if words.isEmpty && !(← view.variables.anyM fun x => return (← typeOf x).isAppOf ``BitVec) then return #[]
    let types := distinct (← words.mapM fun bits => return (← typeOf bits.appArg!).constName!)
    let relations := types.flatMap fun type => #[(type ++ `toBitVec_inj, true), (type ++ `lt_iff_toBitVec_lt, false), (type ++ `le_iff_toBitVec_le, false)]
    let laws ← words.flatMapM fun bits => return (← withReducible (simpSet.post.getMatch bits)).map (·.origin.key, false)
    let restated ← rewriting (← view.places) (← rewriteSet ((relations ++ laws).filter (env.contains ·.1)))
    let unrolled ← `(tactic| simp_all [BitVec.eq_of_getLsbD_eq_iff, Nat.forall_lt_succ_right, Nat.forall_lt_succ_right'])
    let ways := #[← `(tactic| simp_all [BitVec.eq_of_getLsbD_eq_iff] <;> grind), unrolled].map (← highBits view).push
    return (ways.push #[← `(tactic| bv_omega)]).map fun way => .closing (restated.toArray ++ way)

end Emot.Prove
