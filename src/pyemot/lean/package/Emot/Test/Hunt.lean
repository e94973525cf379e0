import Emot.Core.Terms
import Emot.Test.Tester
/- The long search for a counterexample, in rounds of growing length and size. -/
namespace Emot.Testing
open Lean Meta

/-- The numbers, strings and characters written in a statement and in the user's definitions behind it. -/
partial def literalsOf (statement : Expr) : MetaM (Array Val) :=
  return distinct (← (visit statement).run ({}, #[])).2.2
where
  visit (e : Expr) : StateRefT (NameSet × Array Val) MetaM Unit := do
    let add (v : Val) : StateRefT (NameSet × Array Val) MetaM Unit := modify fun (seen, found) => (seen, found.push v)
    e.forEach' fun part => do
      if let some code := (part.app1? ``Char.ofNat).bind (·.rawNatLit?) then
        add (.text (Char.ofNat code).toString)
        return false
      match part with
      | .lit (.natVal n) => if n > 2 then add (.num n)
      | .lit (.strVal s) => add (.text s)
      | .const name levels =>
        unless (← get).1.contains name do
          modify fun (seen, found) => (seen.insert name, found)
          if ← isOwn name then (← definition? name levels).forM visit
      | _ => pure ()
      return true

/-- One round. Every few random rows have much larger numbers, which hypotheses and bugs sometimes need. -/
private def round (number : Nat) : ProbeM Unit := do
  let { options, claim, .. } ← read
  let runs := options.round * 2 ^ number
  let largest := options.size * (number + 1)
  Probe.repeatedly (min runs options.narrowings) none fun _ => Probe.narrow
  Probe.repeatedly runs none fun n => do
    let wide := Probe.drawing (largest * 4 ^ (n % 4)) (drawRow claim.shapes options.size)
    let row ← if n % 7 == 6 then wide else Probe.random largest n
    Probe.judge (← Probe.completed row)
    return true
  Probe.repeatedly (runs / 2) none fun n => do Probe.mutation (2 + n % largest); return true

private def Probe.fuelled (probe : Probe) (times : Nat) : Probe :=
  { probe with options.fuel := times * probe.options.fuel }

/-- A small counterexample to a closed statement. `rounds` and `patience` are as in the options. -/
def Tester.hunt (tester : Tester) (statement : Expr) (deadline : Option Nat) (rounds := 1) (patience := 0) :
    MetaM (Option Counterexample) := orElse none do
  let claim ← Claim.new tester.toStore statement
  let search : ProbeM (Option Counterexample) := do
    if claim.shapes.isEmpty then Probe.judge #[]
    else
      let start ← IO.monoMsNow
      let mut number := 0
      repeat
        let now ← IO.monoMsNow
        if (← get).failure.isSome || (← Probe.finished) || number ≥ rounds && now ≥ start + patience then break
        withReader (·.fuelled (number + 1)) (round number)
        number := number + 1
    withReader (·.fuelled tester.options.size) ((← get).failure.mapM Probe.shrink)
  (search.run { ← tester.probe claim with hints := ← literalsOf statement, deadline }).run' {}

end Emot.Testing
