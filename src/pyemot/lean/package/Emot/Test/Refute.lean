import Emot.Test.Certify
/- Refuting a statement: a small counterexample in its own variables, and a proof of its negation. -/
namespace Emot.Testing
open Lean Meta Elab

structure Refutation where
  /-- Each variable's name and value, as source. -/
  inputs : Array (String × String)
  /-- What the user's function gives, if the statement is about its result on just these variables. -/
  output : Option String
  /-- Tactics that prove the negation. Without them this is only a test's finding, which can be wrong. -/
  proof : Option String
  /-- Whether the test had to sample a quantifier, and so may only have missed a witness. -/
  sampled : Bool

def Refutation.message (r : Refutation) : String :=
  let values := commas (r.inputs.map fun (name, value) => s!"{name} = {value}")
  let opening := if r.proof.isSome then "The statement is false" else "A test, which Lean has not confirmed, fails"
  s!"{opening}{if values.isEmpty then "" else s!" for {values}"}{r.output.elim "" (s!", where the code gives {·}")}."

/-- The value of the innermost call of a user's function that takes all the statement's variables. -/
private def outputOf (tester : Tester) (found : Counterexample) (values : Array Expr) : MetaM (Option String) :=
  orElse none <| forallTelescope found.claim.statement fun xs conclusion => do
    let variables ← xs.filterM (not <$> isProof ·)
    let mentions ← (← xs.mapM inferType).push conclusion |>.mapM (zetaReduce ·)
    let some call ← (mentions.reverse.flatMap subterms).findM? fun e => do
      let some name := e.getAppFn.constName? | return false
      unless (← isOwn name) && variables.all e.getAppArgs.contains do return false
      return !(← isTypeFormer e) && !(← whnfD (← inferType e)).isForall
      | return none
    let value ← (← tester.machine).run tester.options (← tester.translator.term variables call) found.row
    guard (value.fit tester.options.nodes > 0)
    return (← quote (fun _ => pure shownProof) ((← inferType call).replaceFVars variables values) value).text

/-- Names for the variables, told apart by their positions where the statement repeats one. -/
private def named (values : Array (Name × Quoted)) : Array (String × String) :=
  values.mapIdx fun i (name, value) =>
    (if values.countP (·.1 == name) > 1 then s!"{name}_{i + 1}" else name.toString, value.text)

/-- Look for a counterexample to a statement, whose free variables are taken as universal.
Values are written for the namespace `shownIn`, or else for the present one. -/
def refute (statement : Expr) (options : TestOptions := {}) (shownIn : Option Name := none) :
    TermElabM (Option Refutation) :=
  withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let statement ← generalise statement
    let tester ← Tester.new options
    let after (time : Option Nat) : BaseIO (Option Nat) := (fun now => time.map (now + ·)) <$> IO.monoMsNow
    let some found ← tester.hunt statement (← after options.milliseconds) options.rounds options.patience
      | return none
    let time := if found.certain then options.proofMilliseconds else options.doubtMilliseconds
    let proof ← tryCatchRuntimeEx (tester.disprove statement found (← after time)) fun _ => pure none
    withTheReader Core.Context (fun here => { here with currNamespace := shownIn.getD here.currNamespace }) do
      let some (values, _) ← orElse none (some <$> found.instantiate) | return none
      return some ⟨named values, ← outputOf tester found (values.map (·.2.term)), proof, !found.certain⟩

structure RefutationRequest where
  theorem_ : String
  milliseconds : Nat
  proofMilliseconds : Nat
  patience : Nat
  deriving FromJson

/-- A theorem that says that another is false, and its name. -/
private def disproof (info : ConstantInfo) (proof : String) : MetaM (String × String) := do
  let name ← freshLemmaName "spec_fails_here"
  let levels := info.levelParams.toArray.map fun level => toString (smallLevel info.type level)
  let instance_ := (← nameHere info.name) ++ if levels.isEmpty then "" else ".{" ++ commas levels ++ "}"
  return (name, s!"theorem {name} : ¬type_of% @{instance_} := by\n  {indented proof}\n")

/-- Reports a counterexample to a theorem of the file, if one is found. -/
elab "#emot_refute " text:str : command => Command.liftTermElabM do
  let asked ← request RefutationRequest text
  let info ← getConstInfo (← declared asked.theorem_)
  let options : TestOptions := {
    patience := asked.patience, milliseconds := asked.milliseconds, proofMilliseconds := asked.proofMilliseconds
    doubtMilliseconds := min asked.milliseconds asked.proofMilliseconds }
  let some found ← refute info.type options (privateToUserName? info.name |>.getD info.name).getPrefix | return
  report [("theorem", toJson asked.theorem_), ("inputs", toJson found.inputs), ("output", toJson found.output),
    ("sampled", toJson found.sampled), ("disproof", toJson (← found.proof.mapM (disproof info ·)))]

end Emot.Testing
