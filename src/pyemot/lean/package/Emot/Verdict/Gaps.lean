import Emot.Verdict.Examples
import Emot.Verdict.Meaning

/-! What a command declared, and where Lean put a `sorry` in it. How the source spelt that does not matter. -/

open Lean Meta

namespace Emot.Verdict

/-- What one command declared, under the name of its outermost declaration. -/
structure Declared where
  name : Name
  line : Nat
  members : Array Name

/-- A declaration, as the client knows it. -/
structure Named where
  name : String
  line : Nat
  deriving ToJson

def Declared.title (declared : Declared) : String := titleAt declared.name declared.line

def Declared.named (declared : Declared) : Named := { name := declared.title, line := declared.line }

/-- Group a command's constants, so that none is left out. Lean's own go with the declaration that they are for. -/
def groupsOf (map : FileMap) (line : Nat) (infos : Array ConstantInfo) : MetaM (Array Declared) := do
  let names := infos.map (·.name)
  let placed ← (← infos.filterM fun info => isWritten info <||> pure info.isUnsafe).filterMapM (placeOf map ·.name)
  let outermost := placed.filter fun place =>
    !placed.any fun other => other.name != place.name && isUnder other.name place.name
  let heads := (outermost.qsort (·.start < ·.start)).map fun place => (place.name, place.line)
  let heads := if heads.isEmpty then (names.extract 0 1).map (·, line) else heads
  let strays := names.filter fun name => !heads.any (isUnder ·.1 name)
  return heads.map fun (name, line) =>
    { name, line, members := names.filter (isUnder name) ++ if heads[0]?.any (·.1 == name) then strays else #[] }

partial def sorriesIn (term : Expr) : StateRefT (Array Expr) MetaM Unit := term.forEach' fun part => do
  unless part.isAppOf ``sorryAx do return true
  modify (·.push part)
  part.getAppArgs.forM sorriesIn
  return false

/-- The byte of each `sorry` that a command put into its constants, or `none` where Lean has not recorded it.
One that came in by unfolding another definition is that definition's. -/
def ownSorries (map : FileMap) (command : Syntax) (infos : Array ConstantInfo) : MetaM (Array (Option Nat)) := do
  let terms := infos.flatMap fun info => #[info.type] ++ (valueOf? info).toArray
  let (_, found) ← ((terms.filter usesSorry).forM sorriesIn).run #[]
  let main := (← getEnv).mainModule
  let start := (command.getPos?.map (·.byteIdx)).getD 0
  let stop := (command.getTailPos?.map (·.byteIdx)).getD map.source.utf8ByteSize
  return distinct <| found.filterMap fun term =>
    match (isLabeledSorry? term).bind (·.module?) with
    | none => some none
    | some label =>
      let position := (map.ofPosition label.range.pos).byteIdx
      if label.module == main && start ≤ position && position < stop then some (some position) else none

def lineOf (map : FileMap) (command : Syntax) : Nat := (map.toPosition (command.getPos?.getD 0)).line

/-- A command that Lean says has a `sorry`, though it left no constant that shows one. -/
def discardedGap? (map : FileMap) (command : Syntax) (infos : Array ConstantInfo) (notes : Array Note) : Option Declared :=
  if notes.any (·.isGap) && !infos.any fun info => usesSorry info.type || (valueOf? info).any usesSorry then
    some { name := Name.mkSimple "example discarded", line := lineOf map command, members := #[] }
  else none

/-- A command's declarations that have a `sorry` of their own. -/
def gapsOf (map : FileMap) (command : Syntax) (infos : Array ConstantInfo) (notes : Array Note) :
    MetaM (Array Declared) := do
  if (← ownSorries map command infos).isEmpty then return (discardedGap? map command infos notes).toArray
  (← groupsOf map (lineOf map command) infos).filterM fun declared =>
    return !(← ownSorries map command (infos.filter (declared.members.contains ·.name))).isEmpty

end Emot.Verdict
