module
public meta import Emot.Test.Certify
/- Refuting a statement: a small counterexample in its own variables, and a proof of its negation. -/
public meta section
namespace Emot.Testing
open Lean Meta Elab

/-- One step of a run. -/
structure RunStep where
  /-- The rule, with its arguments. -/
  rule : String
  /-- The parts of the state that it changed, as source. -/
  changes : Array (String × String)
  deriving ToJson

structure Refutation where
  /-- Each variable's name and value, as source. -/
  inputs : Array (String × String)
  /-- What the user's function gives, if the statement is about its result on just these variables. -/
  output : Option String
  /-- The shortest run that was found to the state among the inputs, if the statement is about reachable states. -/
  steps : Array RunStep
  /-- Tactics that prove the negation. Without them this is only a test's finding, which can be wrong. -/
  proof : Option String
  /-- Whether the test had to sample a quantifier, and so may only have missed a witness. -/
  sampled : Bool
  deriving ToJson

/-- In milliseconds. -/
structure Patience where
  /-- Tests begin new rounds for so long, so a fast machine tests more. -/
  rounds : Nat := 0
  testing : Option Nat := none
  proving : Option Nat := none
  deriving FromJson

def Refutation.message (r : Refutation) : String :=
  let said (values : Array (String × String)) := commas (values.map fun (name, value) => s!"{name} = {value}")
  let values := said r.inputs
  let run := r.steps.mapIdx fun i step => s!"{i + 1}. {step.rule}: {said step.changes}"
  let opening := if r.proof.isSome then "The statement is false" else "A test, which Lean has not confirmed, fails"
  let output := r.output.elim "" (s!", where the code gives {·}")
  lines (#[s!"{opening}{if values.isEmpty then "" else s!" for {values}"}{output}."] ++ run)

/--
The value of the outermost call of the user's functions that is made of all the statement's variables, as in
`decode (encode x)`. A Boolean test of a result gives way to that result.
-/
private def outputOf (tester : Tester) (found : Counterexample) (values : Array Expr) : MetaM (Option String) :=
  orElse none <| forallTelescope found.claim.statement fun xs conclusion => do
    let variables ← xs.filterM (not <$> isProof ·)
    let mentions ← (← xs.mapM inferType).push conclusion |>.mapM (zetaReduce ·)
    let own ← (mentions.reverse.flatMap subterms).filterM fun e => do
      let some name := e.getAppFn.constName? | return false
      isOwn name <&&> return !(← isTypeFormer e) && !(← whnfD (← inferType e)).isForall
    let calls := own.filter fun e => variables.all e.getAppArgs.contains ||
      variables.all (has e) && own.any fun inner => inner != e && inner.occurs e
    let some outermost := calls[0]? | return none
    let result ← calls.findM? fun e => return e.occurs outermost && (← typeOf e) != boolType
    let call := result.getD outermost
    let value ← (← tester.machine).run tester.options (← tester.translator.term variables call) found.row
    guard (value.fit tester.options.nodes > 0)
    return (← tester.quote ((← inferType call).replaceFVars variables values) value).text

/-- Names for the variables, told apart by their positions where the statement repeats one. -/
private def named (values : Array (Name × Quoted)) : Array (String × String) :=
  values.mapIdx fun i (name, value) =>
    (if values.countP (·.1 == name) > 1 then s!"{name}_{i + 1}" else name.toString, value.text)

/-- Each step of a counterexample's run. A state that is a structure is shown by its fields. -/
private def stepsOf (tester : Tester) (found : Counterexample) (system : System) : MetaM (Array RunStep) := do
  let mut (steps, before) := (#[], #[])
  for { transition, values, .. } in found.run.reverse do
    let (quoted, _) ← tester.instantiate transition.binders values
    let state ← system.state.flatMapM fun i => do
      let (name, value) := quoted[i]!
      let some type := (← whnfD (← inferType value.term)).getAppFn.constName? | return #[(name.toString, value.text)]
      unless inProject (← getEnv) type && isStructure (← getEnv) type do return #[(name.toString, value.text)]
      ((getStructureFields (← getEnv) type).zip values[i]!.fields).filterMapM fun (field, v) => do
        if v matches .erased then return none
        return some (field.toString, (← tester.quote (← inferType (← mkProjection value.term field)) v).text)
    let rule := spaces (#[transition.label.getString!] ++ transition.arguments.map (quoted[·]!.2.argument))
    (steps, before) := (steps.push ⟨rule, state.filter (!before.contains ·)⟩, state)
  return steps

/-- A counterexample with the usual instances, or else a certain one with instances that keep no laws. -/
private def counterexampleTo (tester : Tester) (statement : Expr) (deadline : Option Nat) (patience : Nat) :
    MetaM (Option Counterexample) := orElse none do
  let (usual, lawless) := (← Claim.new tester.toStore statement, ← Claim.new tester.toStore statement true)
  let found ← tester.hunt usual deadline patience
  if found.any (·.certain) || lawless.chosen == usual.chosen then return found
  let now ← IO.monoMsNow
  return (← tester.hunt lawless (deadline.map (max · (now + 200)))).filter (·.certain) <|> found

/-- Look for a counterexample to a statement, whose free variables are taken as universal.
Values are written for the namespace `shownIn`, or else for the present one. -/
def refute (statement : Expr) (patience : Patience := {}) (shownIn : Option Name := none) :
    TermElabM (Option Refutation) :=
  withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let statement ← generalise statement
    let tester ← Tester.new
    let after (time : Option Nat) : BaseIO (Option Nat) := (fun now => time.map (now + ·)) <$> IO.monoMsNow
    let some found ← counterexampleTo tester statement (← after patience.testing) patience.rounds | return none
    let time := if found.certain then patience.proving else min patience.testing patience.proving
    let proof ← tryCatchRuntimeEx (tester.disprove statement found (← after time)) fun _ => pure none
    let currNamespace := shownIn.getD (← getCurrNamespace)
    withTheReader Core.Context ({ · with currNamespace }) <| orElse none do
      let (values, _) ← tester.instantiate found.claim.statement found.row
      let steps ← found.claim.system.elim (pure #[]) (stepsOf tester found)
      return some ⟨named values, ← outputOf tester found (values.map (·.2.term)), steps, proof, !found.certain⟩

structure RefutationRequest where
  theorem_ : String
  patience : Patience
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
  let some found ← refute info.type asked.patience (privateToUserName? info.name |>.getD info.name).getPrefix | return
  report [("refutation", toJson found), ("disproof", toJson (← found.proof.mapM (disproof info ·)))]

/-- Reports a counterexample to the goal under its hypotheses, if one is proved, and admits the goal either way. -/
elab "emot_refute " text:str : tactic => Tactic.withMainContext do
  let (patience, goal) := (← request Patience text, ← Tactic.getMainGoal)
  let statement ← wholeGoal goal
  let found ← withoutModifyingEnv <| withLCtx {} {} do modifyEnv (·.unlockAsync); refute statement patience
  if let some found := found.filter (·.proof.isSome) then
    report [("refutation", toJson found), ("claim", toJson (← ppExpr (← goal.getType)).pretty)]
  goal.admit

end Emot.Testing
