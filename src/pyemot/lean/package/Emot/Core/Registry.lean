module
public meta import Lean
/- Attributes that collect declarations: the library's lemmas, the rewrite sets, and a way to make more. -/
public meta section
namespace Emot
open Lean Meta

/-- Values that the imported modules and this one have declared, in order. -/
abbrev Collection (α : Type) := SimplePersistentEnvExtension α (Array α)

def Collection.new (α : Type) (name : Name) : IO (Collection α) :=
  registerSimplePersistentEnvExtension { name, addEntryFn := Array.push, addImportedFn := Array.flatten }

/-- The declarations that carry one attribute. -/
abbrev Registry := Collection Name

/-- Make the attribute `@[name]`. With a `type`, only constants of that type may carry it. -/
def Registry.new (name : Name) (description : String) (type : Option Name := none)
    (ref : Name := by exact decl_name%) : IO Registry := do
  let registry ← Collection.new Name ref
  registerBuiltinAttribute {
    ref, name, descr := description, applicationTime := .afterCompilation
    add := fun declaration _ _ => do
      if let some type := type then
        unless (← getConstInfo declaration).type.isConstOf type do throwError "@[{name}] needs a {type}"
      modifyEnv (registry.addEntry · declaration) }
  return registry

def Registry.names (registry : Registry) : CoreM (Array Name) := return registry.getState (← getEnv)

unsafe def Registry.valuesImpl (registry : Registry) (α : Type) : CoreM (Array (Name × α)) := do
  (← registry.names).mapM fun name => return (name, ← evalConst α name)

/-- Each declaration with its value. `α` must be the type that the registry was made with. -/
@[implemented_by Registry.valuesImpl]
opaque Registry.values (registry : Registry) (α : Type) : CoreM (Array (Name × α))

/-- A lemma of our library, of which a finished proof carries a copy. -/
structure LibraryLemma where
  declaration : Name
  /-- The source after the lemma's name. -/
  body : String
  deriving Inhabited

def LibraryLemma.name (l : LibraryLemma) : String := l.declaration.getString!

/-- The library, each lemma after those that it uses. -/
initialize library : Collection LibraryLemma ← Collection.new _ `Emot.library

initialize registerBuiltinAttribute {
  name := `emot_lemma
  descr := "a library lemma, whose source starts on the next line and ends at a blank one"
  add := fun declaration stx _ => do
    let file ← getFileMap
    let below := (file.source.splitOn "\n").drop (file.toPosition (stx.getPos?.getD 0)).line
    let source := "\n".intercalate (below.takeWhile (·.toList.any (!·.isWhitespace)))
    let ["", body] := source.splitOn s!"theorem {declaration.getString!}"
      | throwError "@[emot_lemma] must stand on the line above `theorem`"
    modifyEnv (library.addEntry · ⟨declaration, body.replace "\r" ""⟩) }

initialize logicRewrites : SimpExtension ←
  registerSimpAttr `emot_logic "turns a Boolean test into a proposition, or removes a conversion"

/-- Rewrites that speak of positions in place of members, in rounds from special to general. -/
initialize indexRewrites : List SimpExtension ← do
  let round (name : Name) (description : String) := registerSimpAttr name description (`Emot ++ name)
  return [
    ← round `emot_slices "restates a claim on all of a slice",
    ← round `emot_members "restates membership in a list that was built from another",
    ← round `emot_quantifiers "restates a quantifier over members by position",
    ← round `emot_positions "restates membership by position"]

end Emot
