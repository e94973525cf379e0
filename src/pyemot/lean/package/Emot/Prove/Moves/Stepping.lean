import Emot.Prove.Moves.Automation
/- Moves for the step of a loop, which moves one place along a list or writes one entry of an array. -/
namespace Emot
open Lean Meta

/-- Say how a slice changes at the position that the step reads. -/
@[emot_move] def stepSlices : Rule where
  name := "slices"
  cost := 0
  priority := 300
  place := .inInduction
  moves view := do
    let slices := view.parts.filter fun e => e.isAppOf ``List.take || e.isAppOf ``List.drop
    if slices.isEmpty then return #[]
    let read := view.parts.filterMap positionRead?
    let grind ← grindCall view
    let texts ← slices.filterMapM fun e => do
      if let some (_, i, list) := e.app3? ``List.drop then
        unless read.contains i do return none
        return some s!"have := drop_eq_cons {← argument list} {← argument i}\n{grind}"
      let some (_, count, _) := e.app3? ``List.take | return none
      unless count.isFVar && read.contains (← mkSub count (mkNatLit 1)) do return some grind
      return some s!"cases {← nameOf count} <;> simp_all [List.take_add_one, getElem!_def] <;> split <;> simp_all"
    return closers (firstFew (← moveLimits).calls (distinct texts))

/-- Work out what is read from an array that the step has written to. -/
@[emot_move] def stepWrites : Rule where
  name := "writes"
  cost := 0
  priority := 305
  place := .inInduction
  preferred := true
  moves view := do
    unless view.target.getUsedConstants.contains ``Array.set! && (← recursiveCalls view.target).isEmpty do return #[]
    return #[{ text := "simp only [read_after_write, Array.size_set!]", light := true }]

/-- Say what an order of the whole list means for the part that was seen and the part that is left. -/
@[emot_move] def stepOrder : Rule where
  name := "order"
  cost := 0
  priority := 255
  place := .inInduction
  moves view := do
    let ordered := view.parts.filterMap fun e => (e.app3? ``List.Pairwise).map (·.2.2)
    let splits := view.hypotheses.filter fun (_, h) => h.eq?.any fun (_, whole, parts) =>
      whole.isFVar && ordered.contains whole && parts.isAppOf ``HAppend.hAppend
    let apart := "simp only [List.pairwise_append, List.pairwise_cons, List.forall_mem_cons] at *"
    closers <$> splits.mapM fun (name, _) => return lines #[s!"subst {name}", apart, ← grindCall view]

end Emot
