import Emot.Verdict.Frontend

/-! What a task's declarations mean, in a form that can be compared between the blank file and a finished one. -/

open Lean Meta

namespace Emot.Verdict

/-- Replace each proof by a stand-in of the same type, and drop annotations and the labels of `sorry`. -/
def eraseProofs (term : Expr) : MetaM Expr := do
  let erased ← transform term (pre := fun term => do
    if let .mdata _ inner := term then return .visit inner
    if ← isProof term then return .done (mkApp (mkConst ``lcProof) (← inferType term))
    return .continue)
  return erased.replace fun term =>
    if term.isAppOfArity ``lcProof 1 || term.isAppOf ``sorryAx then some (mkConst term.getAppFn.constName!) else none

def usesSorry (term : Expr) : Bool := term.getUsedConstants.contains ``sorryAx

/-- Whether the author wrote a constant. Lean shares and renumbers those that it makes itself, such as matchers. -/
def isWritten (info : ConstantInfo) : MetaM Bool := do
  let hasSource := (← findDeclarationRanges? info.name).isSome
  match info with
  | .defnInfo definition =>
    let name := (privateToUserName? info.name).getD info.name
    return hasSource && !info.isUnsafe && (!name.isInternal || usesSorry definition.value)
  | .thmInfo _ => return hasSource && !isReservedName (← getEnv) info.name && !info.name.hasMacroScopes
  | _ => return !info.isUnsafe && !info.name.hasMacroScopes

/-- A term without its proofs, and with every local definition that is not among `written` put in place. -/
partial def canonical (written : NameSet) (term : Expr) : StateRefT (NameMap Expr) MetaM Expr := do
  let env ← getEnv
  let term ← eraseProofs term
  for name in term.getUsedConstants do
    if isLocal env name && !written.contains name && !(← get).contains name then
      if let some (.defnInfo info) := env.find? name then
        if info.safety == .safe then
          let value ← canonical written info.value
          modify (·.insert name value)
  let values ← get
  return term.replace fun
    | .const name levels => do
      return (← values.find? name).instantiateLevelParams (← env.find? name).levelParams levels
    | _ => none

structure Meaning where
  name : Name
  kind : String
  levels : List Name
  type : Expr
  /-- A definition's body, or the constructors of a type. -/
  content : List Expr

def meaningOf (written : NameSet) (info : ConstantInfo) : StateRefT (NameMap Expr) MetaM Meaning := do
  let (kind, content) ← match info with
    | .defnInfo definition => pure ("definition", [← canonical written definition.value])
    | .opaqueInfo definition => pure ("opaque", [← canonical written definition.value])
    | .inductInfo type => pure ("type", type.ctors.map (mkConst ·))
    | .thmInfo _ => pure ("theorem", [])
    | .axiomInfo _ => pure ("axiom", [])
    | _ => pure ("other", [])
  return { name := info.name, kind, levels := info.levelParams, type := ← canonical written info.type, content }

/-- Whether this is a definition whose body is left to the submission. -/
def Meaning.isOpen (meaning : Meaning) : Bool := meaning.content.any usesSorry

def namesOf (meanings : Array Meaning) : NameSet := meanings.foldl (·.insert ·.name) {}

def meanings : MetaM (Array Meaning) := do
  let infos ← (localConstants (← getEnv)).filterM isWritten
  let written : NameSet := infos.foldl (·.insert ·.name) {}
  (infos.mapM (meaningOf written)).run' {}

/-- How the present environment departs from what the task declared. Open bodies count only while they are `blank`. -/
def changedMeaning (written : NameSet) (expected : Array Meaning) (blank := false) : MetaM (Option String) := do
  let search := expected.findSomeM? fun old => do
    let some info := (← getEnv).find? old.name | return some s!"{shown old.name} is no longer declared."
    let new ← meaningOf written info
    if !info.isUnsafe && new.levels == old.levels && new.type == old.type
        && ((old.isOpen && !blank) || (new.kind == old.kind && new.content == old.content)) then
      return none
    return some s!"{shown old.name} no longer means what it means in the task."
  search.run' {}

end Emot.Verdict
