import Emot.Verdict.Tests

/-! Unknown names that Lean takes for variables. One of several letters is usually a typo. -/

open Lean Meta

namespace Emot.Verdict

structure AutoBound where
  name : String
  declaration : String
  line : Nat
  deriving ToJson

def implicitNames : Expr → List Name
  | .forallE name _ body info => if info.isImplicit then name :: implicitNames body else implicitNames body
  | _ => []

/-- The identifiers before a binder's colon. -/
def binderIdents (binder : Syntax) : Array Syntax :=
  let groups := binder.getArgs.filter fun part => part.isOfKind nullKind && part[0].isIdent
  ((groups[0]?.map (·.getArgs)).getD #[]).filter (·.isIdent)

/-- The names that binders in brackets introduce. -/
partial def boundNames (stx : Syntax) : Array String :=
  let isBinder := [``Parser.Term.explicitBinder, ``Parser.Term.implicitBinder, ``Parser.Term.strictImplicitBinder,
    ``Parser.Command.structImplicitBinder].contains stx.getKind
  let own := if isBinder then binderIdents stx else #[]
  own.map (·.getId.toString) ++ stx.getArgs.flatMap boundNames

/-- Lean's own rule for the names that are meant as variables: a letter, then digits, subscripts or primes. -/
def isOneLetter (name : String) : Bool :=
  (name.toList.drop 1).all fun c => c.isDigit || isSubScriptAlnum c || c == '_' || c == '\''

/-- Those of one command, which stands at `cursor` and declares `names`. -/
def autoBoundIn (map : FileMap) (cursor : Cursor) (command : Syntax) (names : Array Name) :
    MetaM (Array AutoBound) := do
  let texts := #[command] ++ cursor.state.scopes.head!.varDecls.map (·.raw)
  let written ← (← names.mapM (getConstInfo ·)).filterM (isWritten ·)
  let infos := written.filter fun info =>
    info matches .ctorInfo _ || !written.any fun other => other.name != info.name && isUnder other.name info.name
  let mut found : Array AutoBound := #[]
  for info in infos.qsort fun a b => a.name.getNumParts < b.name.getNumParts do
    for name in (implicitNames info.type).map toString do
      if isOneLetter name || found.any (·.name == name) || (texts.flatMap boundNames).contains name then continue
      if let some leaf := (texts.flatMap (leaves ·)).find? (·.text == name) then
        let declaration := if isExample info.name then "example" else toString (userName info.name)
        found := found.push { name, declaration, line := (map.toPosition ⟨leaf.start⟩).line }
  return found

end Emot.Verdict
