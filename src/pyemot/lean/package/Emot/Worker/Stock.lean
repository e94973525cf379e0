import Emot.Verdict.Blank

/-! Lean's own tactics on the holes of a task that has been read. Most holes of a long file need no more than this. -/

open Lean Meta

namespace Emot.Verdict

/-- Whether a tactic briefly proves a goal, from nothing that is open. -/
def closes (goal : Expr) (tactic : String) : MetaM Bool :=
  -- The names of what a tactic declares are used again, so they may not be remembered.
  (briefly goal tactic fun proof => (not <$> termRestsOnSorry proof : UsesM Bool).run' {}).run' {}

/-- The definitions that a statement names, other than Lean's own, as they are written here. -/
def ownDefinitions (statement : Expr) : MetaM (Array String) := do
  let env ← getEnv
  let isOwn (name : Name) : MetaM Bool := do
    let info ← getConstInfo name
    pure (info matches .defnInfo _ && !isFromCore env name && !env.isProjectionFn name) <&&> isWritten info
      <&&> (not <$> isInstance name)
  (← statement.getUsedConstants.filterM isOwn).mapM fun name => return toString (userName (← unresolveNameGlobal name))

/-- The first tactic that closes a goal, with no more definitions than it needs. -/
def stockTactic (goal : Expr) (definitions : Array String) : MetaM (Option String) := do
  if ← closes goal "omega" then return some "omega"
  ["simp", "grind"].findSomeM? fun tactic => do
    let citing (names : Array String) := if names.isEmpty then tactic else s!"{tactic} [{", ".intercalate names.toList}]"
    unless ← closes goal (citing definitions) do return none
    let needed ← definitions.foldlM (init := definitions) fun kept name =>
      return if ← closes goal (citing (kept.erase name)) then kept.erase name else kept
    return some (citing needed)

/-- A tactic for a hole that is a whole proof, if there is one. The state that is kept for a verdict stays as it was. -/
def stockFor (blank : Blank) (index : Nat) : M (Option String) := do
  let (some hole, some span) := (blank.holes[index]?, blank.source.holes[index]?) | return none
  let some next := blank.steps.find? (·.start > span.start) | return none
  inspect next.before.cursor do
    let info ← getConstInfo hole.goal
    let some value := valueOf? info | return none
    lambdaTelescope value fun _ body => do
      unless hole.isProof && blank.source.holeFinder body.consumeMData == some index do return none
      stockTactic (← inferType body) (← ownDefinitions info.type)

end Emot.Verdict
