import Emot.Prove.Move
/- Moves that speak of positions in place of members, and of lists in place of arrays. -/
namespace Emot
open Lean Meta

def byPosition : Moves := fun view => do
  -- "Same members", said of positions, makes `grind` invent positions without end.
  let plain (view : View) := { view with hypotheses := view.hypotheses.filter (·.2.getForallBody.iff?.isNone) }
  let mut steps := #[]
  let mut current := view
  for rules in (← read).index do
    let some text ← current.goal.withContext (rewriting (plain current) rules) | continue
    let some goals ← runText current.goal text | continue
    steps := steps.push text
    let [goal] := goals | break
    current ← View.of goal
  return if steps.isEmpty then #[] else #[{ text := lines steps, light := true }]

/-- Restate membership and order by position. -/
@[emot_move] def positions : Rule where
  name := "positions"
  cost := 1
  priority := 130
  limit := 2
  moves := byPosition

/-- A claim on every member of a slice is best restated before the member is introduced. -/
@[emot_move] def sliceByPosition : Rule where
  name := "range"
  cost := 1
  priority := 250
  limit := 1
  moves view := do
    let slices := [``List.take, ``List.drop, ``List.zipIdx, ``Array.take, ``Array.drop, ``Array.extract]
    if view.target.isForall && view.target.getUsedConstants.any slices.contains then byPosition view else return #[]

/-- Before a loop over positions, speak of positions, so that the invariant does too. -/
@[emot_move] def loopByPosition : Rule where
  name := "counted"
  cost := 0
  priority := 200
  limit := 1
  preferred := true
  moves view := do
    let mirrored := view.target.getUsedConstants.contains ``List.reverse
    let counted (call : Expr) : MetaM Bool := do
      let types ← call.getAppArgs.mapM (typeOf ·)
      return types.contains natType && types.any fun type => type.isAppOf ``Array || mirrored && type.isAppOf ``List
    if ← (← recursiveCalls view.target).anyM (counted ·) then byPosition view else return #[]

/-- Compare two sequences position by position, or two functions value by value. -/
@[emot_move] def extensionality : Rule where
  name := "extensionality"
  cost := 1
  priority := 60
  limit := 1
  moves view := do
    if view.target.eq?.any (·.1.isAppOf ``List) then return #[.of "apply List.ext_getElem?"]
    if view.parts.any fun e => e.eq?.any fun (type, _, b) => type.isAppOf ``List && !b.isAppOf ``List.nil then
      return #[{ text := "simp only [eq_by_index] at *", light := true }]
    let some (type, _, _) := view.target.eq? | return #[]
    if type.isForall then return #[.of s!"funext {← freshName "x"}"]
    if type.isConstOf ``String then return #[.of "apply String.toList_inj.1"]
    return if type.isAppOf ``Array then #[.of "apply Array.ext"] else #[]

/-- Speak of an array's list where the library knows more about lists. -/
@[emot_move] def arraysAsLists : Rule where
  name := "lists"
  cost := 2
  priority := 20
  limit := 1
  moves view := do
    let arrays ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``Array
    let listLike := [``Array.filter, ``Array.find?, ``Array.toList].any view.all.getUsedConstants.contains
    unless listLike && !arrays.isEmpty do return #[]
    let opened ← arrays.mapM fun a => return s!"obtain ⟨{← nameOf a}⟩ := {← nameOf a}"
    let push := "try simp only [List.filter_toArray', List.find?_toArray, List.size_toArray] at *"
    return #[.of (lines (opened.push push))]

end Emot
