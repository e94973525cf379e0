module
public meta import Emot.Core.Source
public meta import Emot.Test.Tester
/- How a program's work grows with its inputs, by counting the evaluator's steps, which no load on the machine moves. -/
public meta section
namespace Emot
open Lean Meta Testing

/-- A size is a number's value, a collection's length or a tree's nodes. Each doubles the one before. -/
private def sizes := #[4, 8, 16, 32, 64]

/-- What a run may take when it is there to be measured. -/
def measuring : Limits := { fuel := 150000, depth := 1500 }

structure Cost where
  /-- At each size that the program got through. -/
  steps : Array Nat := #[]
  /-- The `d` for which they grow as the size to the power `d`. -/
  degree : Option Float := none

/-- The nearest whole power: 0 for a logarithm, and 1 for `n log n`. Halves go down, as logarithms round up. -/
def Cost.power (cost : Cost) : Option Nat := cost.degree.map fun d => (d + 0.45).floor.toUInt64.toNat

/-- The `variant`-th row of a size. Its lists have few different elements or many, rising, in no order or falling. -/
def rowOfSize (all : Array Shape) (shapes : Array Nat) (size variant : Nat) : Array Val :=
  let arrange := arranged all (#[id, rising, id, (rising · |>.reverse)].getD variant id)
  let one (place shape : Nat) : Draw Val := do
    if all[shape]!.form matches .nat none | .int then return .num (size / (1 + (place * variant) % 3) : Nat)
    arrange shape <$> draw shape size
  let spread := if variant == 0 then 3 else size ^ 3
  ((shapes.mapIdxM one).run { all, spread }).run' (hash (size, variant))

/-- Run `k` on data variables of closed types in place of `variables`, and on the terms in those. -/
def withSmallTypes {α} (variables terms : Array Expr) (k : Array Expr → Array Expr → MetaM α) : MetaM α := do
  let (closed, _) ← specialise (← atSmallLevels (← mkForallFVars variables (mkAppN dynamic terms)))
  forallTelescope closed fun xs body => withDefault do k (← xs.filterM (not <$> isProof ·)) body.getAppArgs

/-- The growth of `e` as all its variables grow together, from the two largest sizes that it gets through. -/
def costOf (variables : Array Expr) (e : Expr) : MetaM Cost :=
  orElse {} <| withSmallTypes variables #[e] fun xs terms => do
    let tester ← Tester.new measuring
    let shapes ← xs.mapM fun x => do tester.shapeOf (← inferType x)
    let code ← tester.translator.term xs terms[0]!
    let (machine, all) := (← tester.machine, (← tester.shapes.get).all)
    if shapes.any (all[·]!.least.isNone) || (← xs.anyM fun x => return (← inferType x).hasFVar) then return {}
    let mut cost : Cost := {}
    for size in sizes do
      let mut most := cost.steps.back?.getD 0
      for variant in [0:4] do
        let result ← machine.run tester.options code (rowOfSize all shapes size variant)
        let left ← machine.fuel.get
        if left > 0 && !result.isKnown then return cost
        most := max most (measuring.fuel - left + 1)
        if left == 0 then break
      debug m!"{most} steps at size {size}"
      let degree := cost.steps.back?.map fun last => max 0 (most.toFloat / last.toFloat).log2
      if most > measuring.fuel then return { cost with degree := degree.map (max · (cost.degree.getD 0)) }
      cost := ⟨cost.steps.push most, degree⟩
    return cost

end Emot
