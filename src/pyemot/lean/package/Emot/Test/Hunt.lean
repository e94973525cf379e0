module
public meta import Emot.Test.Tester
/- The long search for a counterexample, in rounds of growing length and size. -/
public meta section
namespace Emot.Testing
open Lean Meta

/-- One round. Every few random rows have much larger numbers, which hypotheses and bugs sometimes need. -/
private def round (number : Nat) : ProbeM Unit := do
  let { options, claim, .. } ← read
  let runs := options.round * 2 ^ number
  let largest := options.size * (number + 1)
  Probe.repeatedly (min runs (3 * options.pool)) none fun _ => Probe.narrow
  Probe.repeatedly runs none fun n => do
    let wide := Probe.drawing (largest * 4 ^ (n % 4)) (drawRow claim.shapes options.size)
    let row ← if n % 7 == 6 then wide else Probe.random largest n
    Probe.consider row
    return true
  Probe.repeatedly (runs / 2) none fun n => do Probe.mutation (2 + n % largest); return true

private def Probe.fuelled (probe : Probe) (times : Nat) : Probe :=
  { probe with options.fuel := times * probe.options.fuel }

/-- A small counterexample. After the first round, more begin until `patience` milliseconds have passed. -/
def Tester.hunt (tester : Tester) (claim : Claim) (deadline : Option Nat) (patience := 0) :
    MetaM (Option Counterexample) := orElse none do
  let search : ProbeM (Option Counterexample) := do
    if claim.shapes.isEmpty then Probe.judge #[]
    else
      let start ← IO.monoMsNow
      let mut number := 0
      repeat
        let now ← IO.monoMsNow
        if (← get).failure.isSome || (← Probe.finished) || number > 0 && now ≥ start + patience then break
        withReader (·.fuelled (number + 1)) (round number)
        number := number + 1
    let some found ← withReader (·.fuelled tester.options.size) ((← get).failure.mapM Probe.shrink) | return none
    if claim.system.isSome || (Val.con 0 found.row).size ≤ 3 * tester.options.size then return found
    -- Where parts must change together, shrinking stalls, and a small case may be only a little further on.
    modify ({ · with failure := none })
    Probe.repeatedly (4 * tester.options.shrinks) none fun _ => Probe.narrow
    return ((← get).failure.filter (·.certain)).getD found
  (search.run { ← tester.probe claim with hints := ← literalsOf claim.statement, deadline }).run' {}

end Emot.Testing
