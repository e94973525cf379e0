import Emot.Write.Faster.Formulas
/- Templates that are written out unchecked, printing, interpolation and the measure of growth. -/
open Lean Meta Elab Emot Faster

run_elab SearchM.startWith {} do
  for command in squaringTemplate.splitOn "\n\n" do
    unless ← runCommand command ({} : Emot.Config).proofHeartbeats do throwError "refused:\n{command}"

#guard #["x", "f x", "(f x).1", "(a) + (b)", "-1"].map parenthesised == #["x", "(f x)", "(f x).1", "((a) + (b))", "(-1)"]

#guard (leadingDifferences [0, 1, 3, 6, 10, 15]).map interpolate == some ([0, 1, 1], 2)
#guard leadingDifferences [1, 2, 4, 8, 16, 32] == none

def halved (xs : List Nat) := List.map Nat.succ (List.take (xs.length / 2) xs)
def ranks (xs : List Nat) := xs.map fun x => xs.countP (· < x)
def ends (xs : Array Nat) := xs[0]! + xs[xs.size - 1]!

/-- info: (xs.take (xs.length / 2)).map Nat.succ -/
#guard_msgs in
run_elab withOptions (·.setBool readableOption true) do
  lambdaTelescope (← getConstInfo ``halved).value! fun _ body => do logInfo (← source body)

/-- info: [some 0, some 1, some 2] -/
#guard_msgs in
run_elab do
  let powers ← [``ends, ``halved, ``ranks].mapM fun name => do
    lambdaTelescope (← getConstInfo name).value! fun xs body => return (← costOf xs body).power
  logInfo (repr powers)
