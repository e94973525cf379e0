import Emot.Verdict.Specified

/-! A claim that holds whatever fills the holes constrains none of them, as in `(xs.map f).length = xs.length`. -/

open Lean Meta Elab

namespace Emot.Verdict

/-- What one attempt to prove a truism may spend, in the unit of `maxHeartbeats`. -/
def truismHeartbeats := 500

/-- A bare `sorry` is one constant, but a filling may use every variable in scope. -/
def withArbitraryHoles (body : Expr) : MetaM Expr := withLCtx {} #[] <| transform body fun term => do
  if (isLabeledSorry? term).isNone then return .continue
  let variables := (← getLCtx).getFVars
  let function ← mkSorry (← mkArrow (mkConst ``Name) (← mkForallFVars variables (← inferType term))) false
  let arguments ← variables.filterM fun value => return !(← value.fvarId!.getDecl).isLet
  return .done (mkAppN (mkApp function term.getAppArgs[2]!) arguments)

def callsItself (env : Environment) (info : DefinitionVal) : Bool :=
  (bodyOf env info).getUsedConstants.any info.all.contains

/-- A statement in which nothing is known of the holes. Definitions on the way to them are unfolded, unless they
are recursive. -/
def ofAnyFilling (statement : Expr) : UsesM Expr := Core.transform statement fun term => do
  let env ← getEnv
  let .const name levels := term.getAppFn | return .continue
  let some (.defnInfo info) := env.find? name | return .continue
  unless isLocal env name && !env.isProjectionFn name && !isMatcherCore env name do return .continue
  if callsItself env info || !(← termRestsOnSorry term) then return .continue
  let body ← withArbitraryHoles info.value
  return .visit ((body.instantiateLevelParams info.levelParams levels).beta term.getAppArgs)

/-- The file's `simp` rules that rest on a hole. With them, a claim could prove itself. -/
def unprovedRules : UsesM (Array Name) := do
  let rules ← getSimpTheorems
  let names := (localConstants (← getEnv)).map (·.name)
  let isRule (name : Name) := rules.isLemma (.decl name) || rules.isDeclToUnfold name
  (names.filter isRule).filterM restsOnSorry

/-- The tactics to try, as text, since an older Lean may lack one. Inside a recursion a hole stays one constant: if any
constant will do, so will junk. -/
def truismScripts (statement : Expr) : UsesM (Array String) := do
  let env ← getEnv
  let erased := ", ".intercalate ((← unprovedRules).toList.map (s!"-{userName ·}"))
  let closing := s!"first | omega | (simp_all [{erased}] <;> omega)"
  let recursive ← statement.getUsedConstants.filterM fun name => do
    let some (.defnInfo info) := env.find? name | return false
    pure (isLocal env name && callsItself env info) <&&> restsOnSorry name
  -- Where a definition stays folded, `grind` might use a rule about it that is not proved yet.
  let others := if recursive.isEmpty then #["grind"] else recursive.map (s!"fun_induction {userName ·} <;> {closing}")
  return (#[closing] ++ others).map (s!"(intros; {·})")

/-- Whether a script proves a statement within the limit, with a proof that `accepts` takes. -/
def briefly (statement : Expr) (script : String) (accepts : Expr → UsesM Bool := fun _ => pure true) : UsesM Bool :=
  let limited (context : Core.Context) := { context with maxHeartbeats := truismHeartbeats * 1000 }
  let attempt : UsesM Bool := do
    let script ← ofExcept (Parser.runParserCategory (← getEnv) `tactic script)
    let goal ← mkFreshExprMVar statement
    let left ← (Tactic.run goal.mvarId! (Tactic.withoutRecover (Tactic.evalTactic script))).run'
    pure left.isEmpty <&&> accepts (← instantiateMVars goal)
  withoutModifyingEnv <| withCurrHeartbeats <|
    tryCatchRuntimeEx (withTheReader Core.Context limited attempt) fun _ => return false

def isTruism (statement : Expr) : UsesM Bool := do
  unless ← termRestsOnSorry statement do return false
  let statement ← ofAnyFilling statement
  (← truismScripts statement).anyM (briefly statement ·)

partial def conjuncts (formula : Expr) : List Expr :=
  match formula.consumeMData.and? with
  | some (left, right) => conjuncts left ++ conjuncts right
  | none => [formula]

/-- A claim without the parts of its conclusion that are truisms, if any other is left. -/
def withoutTruisms (claim : Claim) : UsesM (Option Claim) := forallTelescope claim.statement fun bound conclusion => do
  let all := conjuncts conclusion
  let telling ← all.filterM fun part => do not <$> isTruism (← mkForallFVars bound part)
  if telling.length == all.length then return claim
  let first :: rest := telling | return none
  return some { claim with statement := ← mkForallFVars bound (rest.foldl mkAnd first) }

end Emot.Verdict
