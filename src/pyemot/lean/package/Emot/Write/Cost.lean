import Emot.Core.Source
import Emot.Test.Tester
/- How a program's work grows with its inputs, by counting the evaluator's steps, which no load on the machine moves. -/
namespace Emot
open Lean Meta Testing

structure CostLimits where
  /-- A size is a number's value, a collection's length or a tree's nodes. Each doubles the one before. -/
  sizes := #[4, 8, 16, 32, 64]
  /-- Inputs of each size, of which the dearest counts. -/
  inputs := 4
  /-- Steps in one run. -/
  steps := 150000
  /-- The longest array that a run may read, since each read takes the evaluator through all of it. -/
  array := 400
  /-- How deep a run may nest. -/
  depth := 1500
  deriving TypeName

structure Cost where
  /-- At each size that the program got through. -/
  steps : Array Nat := #[]
  /-- The `d` for which they grow as the size to the power `d`. -/
  degree : Option Float := none

/-- The nearest whole power: 0 for a logarithm, and 1 for `n log n`. Halves go down, as logarithms round up. -/
def Cost.power (cost : Cost) : Option Nat := cost.degree.map fun d => (d + 0.45).floor.toUInt64.toNat

/-- Arrays are lists to the evaluator. These take one step, as they do in compiled code. -/
def arrayPrimitive? (longest : Nat) (name : Name) : Option (Array Val → Except Val Val) :=
  let items (xs : Array Val) : Except Val (Array Val) := do
    let all ← (xs[0]!.fields.getD 0 .unknown).members
    if all.size > longest then throw .unknown else pure all
  let array (items : Array Val) : Val := .con 0 #[.ofList items.toList]
  match name with
  | ``Array.size => some fun xs => return .num (← items xs).size
  | `Array.getInternal => some fun xs => return (← items xs).getD (← xs[1]!.number) .unknown
  | ``Array.push => some fun xs => return array ((← items xs).push xs[1]!)
  | ``Array.set => some fun xs => return array ((← items xs).set! (← xs[1]!.number) xs[2]!)
  | _ => none

def countingMachine (tester : Tester) (limits : CostLimits) : MetaM Machine := do
  let machine ← tester.machine
  let load (index : Nat) : BaseIO Unit := do
    let key := (← tester.positions.get).fold (fun found key i => if i == index then some key else found) none
    let some run := (key.bind (·.getAppFn.constName?)).bind (arrayPrimitive? limits.array) | machine.load index
    machine.routines.modify (·.set! index (.primitive run))
  return { machine with load }

/-- A value with the numbers of its list in an order, which is the worst case of some programs. -/
partial def ordered (before : Int → Int → Bool) (v : Val) : Val :=
  match v, v.members with
  | .con 0 #[inner], _ => .con 0 #[ordered before inner]
  | .con 1 #[.num _, _], .ok items =>
    let numbers := items.filterMap fun | .num n => some n | _ => none
    if numbers.size == items.size then .ofList ((numbers.qsort before).toList.map .num) else v
  | _, _ => v

/-- The `variant`-th row of a size. Its lists have few different elements or many, rising, in no order or falling. -/
def rowOfSize (all : Array Shape) (shapes : Array Nat) (size variant : Nat) : Array Val :=
  let arrange := #[id, ordered (· < ·), id, ordered (· > ·)].getD variant id
  let one (place shape : Nat) : Draw Val := do
    if all[shape]!.form matches .nat none | .int then return .num (size / (1 + (place * variant) % 3) : Nat)
    arrange <$> draw shape size
  let spread := if variant == 0 then 3 else size ^ 3
  ((shapes.mapIdxM one).run { all, spread }).run' (hash (size, variant))

/-- Run `k` on data variables of closed types in place of `variables`, and on the terms in those. -/
def withSmallTypes {α} (variables terms : Array Expr) (k : Array Expr → Array Expr → MetaM α) : MetaM α := do
  let (closed, _) ← specialise (← atSmallLevels (← mkForallFVars variables (mkAppN dynamic terms)))
  forallTelescope closed fun xs body => withDefault do k (← xs.filterM (not <$> isProof ·)) body.getAppArgs

/-- Lean decides a quantifier over a range in one pass, but by a definition that takes more. The evaluator's own does not. -/
def withPlainRanges (e : Expr) : MetaM Expr := Meta.transform e (pre := fun t => do
  let deciders := [``Nat.decidableBallLT, ``Nat.decidableBallLE, `Nat.decidableExistsLT, `Nat.decidableExistsLE,
    `Nat.decidableExistsLT', `Nat.decidableExistsLE']
  unless deciders.any t.isAppOf do return .continue
  let some claim := (← whnfR (← inferType t)).app1? ``Decidable | return .continue
  return .done (.app (mkConst ``Classical.propDecidable) claim))

/-- Code that computes each leading `let` once, as compiled code does. The translator inlines one with a single use. -/
partial def sharingCode (translator : Translator) (scope : Array Expr) (e : Expr) : MetaM Code := do
  let plain (e : Expr) := do translator.term scope (← withPlainRanges e)
  if let .letE name type value body _ := e then
    unless ← isProof value <||> isTypeFormer value <||> Option.isSome <$> isClass? type do
      return ← withLetDecl name type value fun x =>
        return .bind (← plain value) (← sharingCode translator (scope.push x) (body.instantiate1 x))
  let some name := e.getAppFn.constName? | plain e
  unless ← isOwn name <&&> not <$> isRecursiveDefinition name do return ← plain e
  let body := ((← getConstInfo name).instantiateValueLevelParams! e.getAppFn.constLevels!).beta e.getAppArgs
  if body.isLet then sharingCode translator scope body else plain body

/-- The growth of `e` as all its variables grow together, from the two largest sizes that it gets through. -/
def costOf (variables : Array Expr) (e : Expr) (limits : CostLimits := {}) : MetaM Cost :=
  orElse {} <| withSmallTypes variables #[e] fun xs terms => do
    let tester ← Tester.new { fuel := limits.steps, depth := limits.depth }
    let shapes ← xs.mapM fun x => do tester.shapeOf (← inferType x)
    let code ← sharingCode tester.translator xs terms[0]!
    let (machine, all) := (← countingMachine tester limits, (← tester.shapes.get).all)
    if shapes.any (all[·]!.least.isNone) || (← xs.anyM fun x => return (← inferType x).hasFVar) then return {}
    let mut cost : Cost := {}
    for size in limits.sizes do
      let mut most := cost.steps.back?.getD 0
      for variant in [0:limits.inputs] do
        let result ← machine.run tester.options code (rowOfSize all shapes size variant)
        let left ← machine.fuel.get
        if left > 0 && !result.isKnown then return cost
        most := max most (limits.steps - left + 1)
        if left == 0 then break
      debug m!"{most} steps at size {size}"
      let degree := cost.steps.back?.map fun last => max 0 (most.toFloat / last.toFloat).log2
      if most > limits.steps then return { cost with degree := degree.map (max · (cost.degree.getD 0)) }
      cost := ⟨cost.steps.push most, degree⟩
    return cost

end Emot
