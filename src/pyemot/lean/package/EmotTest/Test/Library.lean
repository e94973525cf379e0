import Emot.Test.Tester
/- The evaluator agrees with Lean: it finds no certain fault with the theorems of Lean's own library. -/
open Lean Meta Emot.Testing

/-- Tests every so-manieth theorem of each namespace, and fails on a counterexample or if most cannot run. -/
def testLibrary (namespaces : List Name) (stride : Nat) : MetaM Unit := do
  let tester ← Tester.new
  let theorems := (← getEnv).constants.fold (init := #[]) fun found name info =>
    if info matches .thmInfo _ && namespaces.contains name.getPrefix && name.hash.toNat % stride == 0 then
      found.push info
    else found
  let mut tested : Nat := 0
  for info in theorems do
    match ← withCurrHeartbeats (tester.test info.type (samples := 20)) with
    | .fails found => if found.certain then logError m!"{info.name} fails for {← tester.describe found}"
    | .holds samples => if samples > 0 then tested := tested + 1
    | .untestable => pure ()
  if 2 * tested ≤ theorems.size then throwError "only {tested} of {theorems.size} theorems were tested"

run_meta testLibrary [``List, ``Array, ``Nat, ``Int, ``Option, ``Fin, ``Vector, ``BitVec, ``UInt8, ``String] 200
