module
public meta import Emot.Core.Terms
/- Hashes of the project's definitions and types that no renaming changes. -/
public meta section
namespace Emot
open Lean Meta

abbrev SignatureM := StateRefT (Std.HashMap Name UInt64) MetaM

mutual
/-- A constant that is being hashed stands for itself by how far out it is in `enclosing`. -/
partial def signature (enclosing : List Name) (name : Name) : SignatureM UInt64 := do
  unless inProject (← getEnv) name do return hash name
  if enclosing.contains name then return hash (enclosing.idxOf name)
  if let some known := (← get)[name]? then return known
  let inside := termSignature (name :: enclosing)
  match ← getConstInfo name with
  | .ctorInfo info =>
    let own := mixHash (← signature enclosing info.induct) (hash info.cidx)
    modify (·.insert name own)
    return own
  | .inductInfo info =>
    let own := hash (← info.ctors.mapM fun ctor => do inside (← getConstInfo ctor).type)
    modify fun known => info.ctors.foldl (init := known.insert name own) fun known ctor =>
      known.insert ctor (mixHash own (hash (info.ctors.idxOf ctor)))
    return own
  | info =>
    let defining ← if ← isOwn name then definingTerm name else pure info.type
    let own ← inside defining
    modify (·.insert name own)
    return own

partial def termSignature (enclosing : List Name) (e : Expr) : SignatureM UInt64 := do
  let names := e.getUsedConstants
  let hashes ← names.mapM (signature enclosing)
  return hash <| e.replace fun t => t.constName?.map fun name => mkRawNatLit hashes[names.idxOf name]!.toNat
end

/-- The last part of the name of each of the project's constants that `e` rests on, and its signature. -/
def signatures (e : Expr) : MetaM (Array (String × UInt64)) := do
  let (_, known) ← (termSignature [] e).run {}
  let written := known.toArray.filter fun (name, _) =>
    name.isStr && !((privateToUserName? name).getD name).isInternalDetail
  return (written.map fun (name, own) => (name.getString!, own)).qsort (·.1 < ·.1)

end Emot
