module
public meta import Emot.Write.Writers.Decoding
/- Functions whose theorems are their defining equations. -/
public meta section
namespace Emot.Examples
open Lean Meta Elab

/-- One equation: the patterns of the call's data, and what it says of the result under its conditions, all as source. -/
structure Arm where
  patterns : Array String
  condition : Option String
  value : String

/-- The equations in a statement whose left side is a call of the function on patterns. -/
partial def armsOf (job : Job) (statement : Expr) : SearchM (Array Arm) := forallTelescope statement fun xs conclusion => do
  if let some (a, b) := conclusion.and? then
    return (← armsOf job (← mkForallFVars xs a)) ++ (← armsOf job (← mkForallFVars xs b))
  let some (_, a, b) := conclusion.eq? | return #[]
  let isCall (e : Expr) := e.isAppOfArity job.function job.parameters.size
  let (call, value) := if isCall a then (a, b) else (b, a)
  unless isCall call do return #[]
  let patterns ← (call.getAppArgs.zip job.parameters).filterMapM fun (pattern, x) => do
    return if (← x.fvarId!.getBinderInfo).isExplicit && !(← isProof x) then some pattern else none
  let conditions ← (← xs.filterM (isProof ·)).mapM (inferType ·)
  let isBound (x : Expr) := pure (has call x || !has (conjoin (conditions.push value)) x) <||> isProof x
  unless (← patterns.flatMapM (obstacles ·)).isEmpty && (← xs.allM (isBound ·)) do return #[]
  let condition ← if conditions.isEmpty then pure none else some <$> conditionText (conjoin conditions)
  return #[⟨← patterns.mapM (source ·), condition, ← valueText value⟩]

/-- A match whose arms are the theorems' own equations, which may be recursive. -/
@[emot_writer] def byEquations : Writer where
  name := "equations"
  priority := 45
  leads _ := pure true
  write job := do
    let arms ← job.theorems.flatMapM fun name => do armsOf job (← getConstInfo name).type
    let groups := (distinct (arms.map (·.patterns))).map fun patterns => arms.filter (·.patterns == patterns)
    if groups.size < 2 then return #[]
    let subjects ← job.parameters.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit && !(← isProof x)
    let texts := groups.filterMap fun group => do
      let last ← group.find? (·.condition.isNone) <|> group.back?
      let tests := (group.filter (·.condition != last.condition)).filterMap fun arm =>
        arm.condition.map (s!"if {·} then {arm.value} else ")
      return after s!"| {commas last.patterns} =>" (String.join tests.toList ++ last.value)
    let code := lines (#[s!"match {commas (← subjects.mapM (nameOf ·))} with"] ++ texts)
    let compiles ← guarded (← Guess.options).helperHeartbeats do
      Term.withSynthesize (Term.elabTermEnsuringType (← parse `term code) (← inferType job.problem.result))
    let name ← written job.function
    return compiles.toArray.map fun _ => { code, plans := #["rfl", s!"simp_all [{name}]", s!"grind [{name}]"] }

end Emot.Examples
