import Lean
import Std
import Batteries
import Emot.Premise.Select
/-
Times the choice of premises for a seeded sample of Batteries' statements, with all of Lean, Std and Batteries imported.
Run it with `lake env lean`, in a project that requires both Batteries and `emot`.
-/
open Lean Emot

run_elab do
  let env ← getEnv
  let modules := (env.header.moduleNames.zip env.header.moduleData).filter fun (name, _) => (`Batteries.Data).isPrefixOf name
  let names := (modules.flatMap (·.2.constNames)).filter fun name => wasOriginallyTheorem env name && !name.isInternalDetail
  let sample := firstFew 101 (names.qsort (hash · < hash ·))
  let times ← sample.mapM fun name => do
    let started ← IO.monoMsNow
    discard <| SearchM.startWith {} (Premise.select (← getConstVal name).type 150 true)
    return (← IO.monoMsNow) - started
  let warm := (times.extract 1).qsort (· < ·)
  IO.println s!"{env.header.modules.size} modules. The first goal: {times[0]!} ms. Then median {warm[50]!} ms, slowest {warm.back!} ms."
