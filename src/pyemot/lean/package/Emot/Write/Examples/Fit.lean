module
public meta import Emot.Guess.Bank
/-
Finding a term that meets a spec on examples.

Constructors are chosen from the outside in, and their fields are filled from a bank. The spec is run on unfinished
values too, so a wrong field is seen before the others are chosen.
-/
public meta section
namespace Emot.Examples
open Lean Testing

structure Term where
  expr : Thunk Expr
  /-- One bit for each of the bank's atoms that it uses. -/
  atoms : Nat := 0
  /-- On the example with this number. -/
  value : Nat → Val := fun _ => .unknown

instance : Inhabited Term := ⟨{ expr := .pure default }⟩

/-- A bank's terms of a type, up to a size. -/
def termsOf (bank : Guess.Bank) (type : Expr) (size : Nat) : BaseIO (Array Term) := do
  let found ← (Array.range (size + 1)).flatMapM (bank.differentOf type)
  return found.map fun term => ⟨.mk fun _ => bank.termOf term, term.atoms, bank.value term⟩

inductive Sketch where
  /-- A field that is still open, by its projection if it is a structure's. -/
  | hole (field : Name) (type : Expr)
  | term (term : Term)
  | node (type : Expr) (tag : Nat) (parts : Array Sketch)
  | proof
  deriving Inhabited

namespace Sketch

partial def value (i : Nat) : Sketch → Val
  | .hole .. => .unknown
  | .term t => t.value i
  | .node _ tag parts => .con tag (parts.map (value i))
  | .proof => .erased

/-- Each open field, with the way to fill it. -/
partial def holes : Sketch → Array (Name × Expr × (Sketch → Sketch))
  | .hole field type => #[(field, type, id)]
  | .node type tag parts => (Array.range parts.size).flatMap fun i =>
    parts[i]!.holes.map fun (field, wanted, fill) => (field, wanted, fun new => .node type tag (parts.set! i (fill new)))
  | _ => #[]

partial def isOpen : Sketch → Bool
  | .hole .. => true
  | .node _ _ parts => parts.any isOpen
  | _ => false

end Sketch

/-- The examples on which a condition holds. -/
structure Region where
  condition : Option Expr
  members : Array Bool
  count : Nat
  deriving Inhabited

def Region.new (condition : Option Expr) (members : Array Bool) : Region := ⟨condition, members, members.countP id⟩

/-- The different parts of `whole` that the conditions or their negations select, the largest first. -/
def Region.parts (whole : Region) (conditions : Array Term) : Array Region := Id.run do
  let mut seen : Std.HashSet (Array Bool) := {}
  let mut found := #[whole]
  for holds in [true, false] do
    for c in conditions do
      let members := whole.members.mapIdx fun i inside => inside && (c.value i).isTrue == holds
      let region := Region.new (some (if holds then c.expr.get else mkNot c.expr.get)) members
      unless region.count == 0 || region.count == whole.count || seen.contains members do
        (seen, found) := (seen.insert members, found.push region)
  return (found.toList.mergeSort (·.count ≥ ·.count)).toArray

structure Puzzle where
  /-- The examples. -/
  inputs : Array Row
  /-- For each type, the terms that may fill a field. -/
  terms : Std.HashMap Expr (Array Term)
  conditions : Array Term
  /-- For each type, its constructors with open fields. -/
  constructors : Std.HashMap Expr (Array Sketch)
  /-- The spec, on an example's inputs and then a result. -/
  check : Row → Val

structure Progress where
  best : Option (Sketch × Region) := none
  /-- How many more times the spec may run. -/
  work : Nat
  /-- The examples, with those that have refuted something first. -/
  order : Array Nat

abbrev FitM := ReaderT Puzzle (StateM Progress)

/-- The regions, larger than the best so far, in which a sketch is right or may yet become so. -/
def surviving (sketch : Sketch) (regions : Array Region) : FitM (Array Region) := do
  let (puzzle, progress) := (← read, ← get)
  let mut regions := regions.filter fun region => progress.best.all (·.2.count < region.count)
  let isOpen := sketch.isOpen
  for place in [0:progress.order.size] do
    let i := progress.order[place]!
    if regions.isEmpty then break
    unless regions.any (·.members[i]!) do continue
    if (← get).work == 0 then return #[]
    modify fun s => { s with work := s.work - 1 }
    let answer := puzzle.check (puzzle.inputs[i]!.push (sketch.value i))
    if answer.isFalse || !isOpen && !answer.isTrue then
      regions := regions.filter (!·.members[i]!)
      modify fun s => { s with order := s.order.swapIfInBounds place (place / 4) }
  return regions

/-- Whether a term reads that field of another value. -/
def Term.reads (t : Term) (field : Name) : Bool := t.atoms &&& (t.atoms - 1) == 0 && t.expr.get.isAppOf field

/-- Fill the field that has the fewest options, and go on. `nodes` more constructors may be used. -/
partial def refine (sketch : Sketch) (regions : Array Region) (nodes : Nat) : FitM Unit := do
  let puzzle ← read
  let holes := sketch.holes
  let mut fewest : Option (Array (Sketch × Array Region × Nat)) := none
  for (field, type, fill) in holes do
    let (copies, others) := (puzzle.terms.getD type #[]).partition (·.reads field)
    let built := if nodes == 0 then #[] else puzzle.constructors.getD type #[]
    let mut options := #[]
    for (part, left) in (copies ++ others).map (Sketch.term ·, nodes) ++ built.map (·, nodes - 1) do
      if fewest.any (·.size ≤ options.size) || (← get).work == 0 then break
      let next := fill part
      let kept ← surviving next regions
      let some largest := kept[0]? | continue
      if next.isOpen then options := options.push (next, kept, left)
      else modify ({ · with best := some (next, largest) })
    if fewest.all (options.size < ·.size) then fewest := some options
    if options.size ≤ 1 then break
  for (next, kept, left) in fewest.getD #[] do
    let best := (← get).best
    let kept := kept.filter fun region => best.all (·.2.count < region.count)
    unless kept.isEmpty do refine next kept left

/-- A term with the fewest constructors among those that are right on the largest of the regions. -/
def Puzzle.fit (puzzle : Puzzle) (type : Expr) (regions : Array Region) (nodes work : Nat) : Option (Sketch × Region) :=
  let search : FitM Unit := do
    for allowed in [0:nodes + 1] do
      modify ({ · with work := work / max 1 (allowed * allowed) })
      if (← get).best.all (·.2.condition.isSome) then refine (.hole .anonymous type) regions allowed
  ((search.run puzzle).run { work, order := (Array.range puzzle.inputs.size).reverse }).2.best

/-- Terms for all the examples, each under a condition but the last. With one `branch` there is no condition. -/
partial def Puzzle.cover (puzzle : Puzzle) (type : Expr) (branches nodes work : Nat) :
    Option (List (Option Expr × Sketch)) :=
  go branches (.new none (puzzle.inputs.map fun _ => true))
where go (branches : Nat) (rest : Region) : Option (List (Option Expr × Sketch)) := do
  let regions := if branches ≤ 1 then #[rest] else rest.parts puzzle.conditions
  let (sketch, region) ← puzzle.fit type regions nodes work
  if region.condition.isNone then return [(none, sketch)]
  let left := rest.members.mapIdx fun i inside => inside && !region.members[i]!
  return (region.condition, sketch) :: (← go (branches - 1) (.new none left))

end Emot.Examples
