module
public meta import Emot.Guess.Lemmas
public meta import Emot.Prove.Rules.Automation
/- Facts that are read off a goal: guessed, tested, and proved by induction where they are needed. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Run `k` with a variable for each parameter of a function, named so that a proof can mention it. -/
def withParameters {α} (name : Name) (k : Array Expr → ProveM α) : ProveM α := do
  let type := (← getConstInfo name).type
  let stems := type.getForallBinderNames.toArray.map fun n => if n.hasMacroScopes then "x" else toString n
  let names ← freshNames stems
  forallBoundedTelescope type names.size fun xs _ => do
    let context := (xs.zip names).foldl (fun context (x, n) => context.setUserName x.fvarId! (.mkSimple n)) (← getLCtx)
    withLCtx context (← getLocalInstances) (k xs)

/-- Claim a statement, prove it by the induction that `start` begins, and go on with one of the `sequels`. -/
def claimByInduction (name : Ident) (statement : Expr) (start : Array Tac) (sequels : Array (Array Tac)) : SearchM Move := do
  -- The claim has passed its tests, and so deserves more than other paths.
  let inside (path : Path) := { path with openings := #[start], inductions := path.inductions + 1, credit := 10 }
  return { tactics := #[← claiming name statement], path := fun i path => if i == 0 then inside path else { path with openings := sequels } }

def introducing (xs : Array Expr) : MetaM Tac := do `(tactic| intro $[$(← xs.mapM localName):ident]*)

/-- Facts about the goal's recursive functions, callees first, that hold in tests. -/
@[emot_rule] def conjecture : Rule where
  name := "conjecture"
  priority := 190
  limit := 8
  allowed := outsideInduction
  moves view := do
    let fact ← newName "fact"
    let names ← (← recursiveDefinitions view.target).filterM fun name => return (← getConstInfo name).levelParams.isEmpty
    names.flatMapM fun name => withParameters name fun xs => do
      let call := mkAppN (mkConst name) xs
      (← aboutCall view.target view.recursive xs call).filterMapM fun guess => do
        let statement ← logicView (← mkForallFVars xs guess)
        if view.hypotheses.any (·.2 == statement) then return none
        let start := #[← introducing xs, ← `(tactic| fun_induction $(← quotedCall call))]
        let rewrite ← `(tactic| simp only [$fact:ident])
        let sequels := if guess.eq?.isSome then #[#[rewrite], #[]] else #[]
        return some { ← claimByInduction fact statement start sequels with commits := true }

/-- State the hypotheses about a function at each call of it in the goal. -/
@[emot_rule] def useFacts : Rule where
  name := "use-facts"
  priority := 210
  moves view := do
    let calls ← recursiveCalls view.all
    let mut aids := #[]
    for (name, statement) in view.hypotheses do
      let about ← forallTelescope statement fun xs body => do
        return (← recursiveCalls body).find? fun call => call.getAppArgs == firstFew call.getAppNumArgs xs
      let some about := about | continue
      for call in calls.filter (·.getAppFn == about.getAppFn) do
        aids := aids.push (← stating (← `($name $(← call.getAppArgs.mapM (quoted ·))*)))
    if aids.isEmpty then return #[]
    let few := firstFew ((← limits).facts / 2) aids
    (distinct #[#[], ← topicalFor view.all]).mapM fun rules => return .closing (few.push (← grindWith rules))

/-- Bound a list's counts, sums and sizes by one another. -/
@[emot_rule] def boundMeasures : Rule where
  name := "measures"
  cost := 10
  priority := 135
  limit := 1
  moves view := do
    let mut aids := #[]
    for list in ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``List do
      for guess in ← bounds view.parts list do
        if aids.size > (← limits).few then break
        let rest ← newName "rest"
        let aid ← `(tactic| have : $(← quoted guess) := by
          generalize $(← localName list) = $rest
          induction $rest:ident <;> $(← view.grind))
        if (← outcomeOf view.goal view.key #[aid] (← limits).perCase) matches .done _ then aids := aids.push aid
    if aids.isEmpty then return #[]
    return #[.closing (aids.push (← view.grind))]

end Emot.Prove
