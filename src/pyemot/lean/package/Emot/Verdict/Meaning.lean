import Emot.Verdict.Frontend

/-! What a task's declarations mean, in a form that can be compared between the blank file and a finished one. -/

open Lean Meta

namespace Emot.Verdict

def erase (irrelevant : Expr → MetaM Bool) (term : Expr) : MetaM Expr := do
  let erased ← transform term
    (pre := fun term => do
      if let .mdata _ inner := term then return .visit inner
      if ← irrelevant term then return .done (mkApp (mkConst ``lcProof) (← inferType term))
      return .continue)
    -- Whether Lean marks a `let` as a `have` depends on its body.
    (post := fun
      | .letE name type value body _ => return .done (.letE name type value body false)
      | term => return .done term)
  return erased.replace fun term => if term.isAppOfArity ``lcProof 1 then some (mkConst ``lcProof) else none

/-- Replace each proof by one stand-in, and drop annotations. -/
def eraseProofs : Expr → MetaM Expr := erase isProof

/-- A proposition has one decision as it has one proof, and which instance Lean picks can depend on a filling. -/
def isProofOrDecision (term : Expr) : MetaM Bool :=
  isProof term <||> return (← inferType term).isAppOf ``Decidable

def usesSorry (term : Expr) : Bool := term.getUsedConstants.contains ``sorryAx

/-- Whether the author wrote a constant. Lean shares and renumbers those that it makes itself, such as matchers. -/
def isWritten (info : ConstantInfo) : MetaM Bool := do
  let hasSource := (← findDeclarationRanges? info.name).isSome
  match info with
  | .defnInfo definition =>
    return hasSource && !info.isUnsafe && !info.isPartial
      && (!(userName info.name).isInternal || usesSorry definition.value)
  | .thmInfo _ => return hasSource && !isReservedName (← getEnv) info.name && !info.name.hasMacroScopes
  | _ => return !info.isUnsafe && !info.name.hasMacroScopes

/-- Where a declaration stands: the line of its name, and its bytes. -/
structure Place where
  name : Name
  line : Nat
  start : Nat
  stop : Nat

def placeOf (map : FileMap) (name : Name) : MetaM (Option Place) :=
  return (← findDeclarationRanges? name).map fun { range, selectionRange } =>
    { name, line := selectionRange.pos.line,
      start := (map.ofPosition range.pos).byteIdx, stop := (map.ofPosition range.endPos).byteIdx }

def isUnder (parent child : Name) : Bool := (userName parent).isPrefixOf (userName child)

/-- A definition's body as it was elaborated, before Lean compiled its recursion away. -/
def bodyOf (env : Environment) (info : DefinitionVal) : Expr :=
  let structural := (Elab.Structural.eqnInfoExt.find? env info.name).map (·.value)
  let wellFounded := (Elab.WF.eqnInfoExt.find? env info.name).map (·.value)
  (structural <|> wellFounded).getD info.value

/-- A term without its proofs, and with every local definition that is not among `written` put in place. -/
partial def canonical (written : NameSet) (term : Expr) : StateRefT (NameMap Expr) MetaM Expr := do
  let env ← getEnv
  let term ← erase isProofOrDecision term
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
    | .defnInfo definition => pure ("definition", [← canonical written (bodyOf (← getEnv) definition)])
    | .opaqueInfo definition => pure ("opaque", [← canonical written definition.value])
    | .inductInfo type => pure ("type", type.ctors.map (mkConst ·))
    | .thmInfo _ => pure ("theorem", [])
    | .axiomInfo _ => pure ("axiom", [])
    | _ => pure ("other", [])
  return { name := info.name, kind, levels := info.levelParams, type := ← canonical written info.type, content }

def nameSet (names : Array Name) : NameSet := names.foldl (·.insert ·) {}

def meanings : MetaM (Array Meaning) := do
  let infos ← (localConstants (← getEnv)).filterM isWritten
  (infos.mapM (meaningOf (nameSet (infos.map (·.name))))).run' {}

end Emot.Verdict
