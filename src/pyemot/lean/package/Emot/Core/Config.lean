module
public meta import Lean
/- The one structure of options. Heartbeats are counted in thousands, as in Lean's `maxHeartbeats`. -/
public meta section
namespace Emot
open Lean

structure Config where
  /-- Time for the whole search. -/
  milliseconds : Option Nat := none
  /-- Work for the whole search, which unlike time does not depend on the machine. -/
  heartbeats : Option Nat := none
  /-- Whether proof search stops after `quickHeartbeats`. -/
  quick := false
  /-- Theorems that no proof may rest on. -/
  avoid : Array Name := #[]
  /-- Families that have served well, best first. -/
  order : Array String := #[]
  quickHeartbeats := 10000
  /-- For elaborating one piece of code. -/
  stepHeartbeats := 8000
  /-- For reading a printed term back. -/
  termHeartbeats := 4000
  /-- For a finished proof or lemma: a half of what Lean allows one by default. -/
  proofHeartbeats := 100000
  /-- The width of printed terms. -/
  width := 96
  /-- Limits of the parts, where they are not the defaults. Each part declares a structure for its own. -/
  parts : NameMap Dynamic := {}

instance : Inhabited Config := ⟨{}⟩

/-- Set a part's limits. -/
def Config.set {α} [TypeName α] (config : Config) (limits : α) : Config :=
  { config with parts := config.parts.insert (TypeName.typeName α) (.mk limits) }

/-- A part's limits: those that were set, or else the defaults of the structure's fields. -/
def Config.get (config : Config) (α : Type) [TypeName α] (defaults : α := by exact {}) : α :=
  ((config.parts.find? (TypeName.typeName α)).bind (·.get? α)).getD defaults

end Emot
