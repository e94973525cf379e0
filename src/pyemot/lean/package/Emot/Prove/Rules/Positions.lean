module
public meta import Emot.Prove.Rules.Automation
public meta import Emot.Prove.Rules.Unfolding
/- Rules that speak of positions in place of members, and that follow a loop's step along a sequence. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

def byPosition (view : View) : ProveM (Array Move) := do
  let mut (steps, current) := (#[], view)
  for rules in (← readThe Context).index do
    let here := current
    let some tactic ← here.goal.withContext do
      -- "Same members", said of positions, makes `grind` invent positions without end.
      rewriting ((← here.places).filter fun (place, p) => place.isNone || p.getForallBody.iff?.isNone) rules
      | continue
    let some step ← here.try #[tactic] | continue
    steps := steps.push tactic
    let #[branch] := step.branches | break
    current ← View.of branch.goal branch.key view.path
  return if steps.isEmpty then #[] else #[.light steps]

/-- Restate membership and order by position. -/
@[emot_rule] def positions : Rule := { name := "positions", cost := 10, priority := 130, limit := 2, moves := byPosition }

/-- A claim on every member of a slice is best restated before the member is introduced. -/
@[emot_rule] def sliceByPosition : Rule where
  name := "range"
  cost := 10
  priority := 250
  limit := 1
  moves view := do
    let slices := [``List.take, ``List.drop, ``List.zipIdx, ``Array.take, ``Array.drop, ``Array.extract]
    if view.target.isForall && view.target.getUsedConstants.any slices.contains then byPosition view else return #[]

/-- Before a loop over positions, speak of positions, so that the invariant does too. -/
@[emot_rule] def loopByPosition : Rule where
  name := "counted"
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
@[emot_rule] def extensionality : Rule where
  name := "extensionality"
  cost := 10
  priority := 60
  limit := 1
  moves view := do
    if view.target.eq?.any (·.1.isAppOf ``List) then return #[.of (← `(tactic| apply List.ext_getElem?))]
    if view.parts.any fun e => e.eq?.any fun (type, _, b) => type.isAppOf ``List && !b.isAppOf ``List.nil then
      return #[.light #[← `(tactic| simp only [eq_by_index] at *)]]
    let some (type, _, _) := view.target.eq? | return #[]
    if type.isForall then return #[.of (← `(tactic| funext $(← newName "x"):ident))]
    if type.isConstOf ``String then return #[.of (← `(tactic| apply String.toList_inj.1))]
    if type.isAppOf ``Array then return #[.of (← `(tactic| apply Array.ext))]
    return #[]

/-- Speak of an array's list where the library knows more about lists. -/
@[emot_rule] def arraysAsLists : Rule where
  name := "lists"
  cost := 20
  priority := 20
  limit := 1
  moves view := do
    let arrays ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``Array
    unless [``Array.filter, ``Array.find?, ``Array.toList].any view.has && !arrays.isEmpty do return #[]
    let opened ← (← arrays.mapM (localName ·)).mapM fun a => `(tactic| obtain ⟨$a:ident⟩ := $a)
    let push ← `(tactic| try simp only [List.filter_toArray', List.find?_toArray, List.size_toArray] at *)
    return #[{ tactics := opened.push push }]

/-- Say how a slice changes at the position that the step reads. -/
@[emot_rule] def stepSlices : Rule where
  name := "slices"
  priority := 300
  allowed := inInduction
  moves view := do
    let slices := view.parts.filter fun e => e.isAppOf ``List.take || e.isAppOf ``List.drop
    if slices.isEmpty then return #[]
    let (read, grind) := (view.positions, ← view.grind)
    let ways : Array (Array Tac) ← slices.filterMapM fun e => do
      if let some (_, i, list) := e.app3? ``List.drop then
        unless read.contains i do return none
        return some #[← stating (← `(drop_eq_cons $(← quoted list) $(← quoted i))), grind]
      let some (_, count, _) := e.app3? ``List.take | return none
      unless count.isFVar && read.contains (← mkSub count (mkNatLit 1)) do return some #[grind]
      return some #[← `(tactic| cases $(← localName count):ident <;> simp_all [List.take_add_one, getElem!_def] <;> split <;> simp_all)]
    return (firstFew (← limits).couple (distinct ways)).map .closing

/-- Work out what is read from an array that the step has written to. -/
@[emot_rule] def stepWrites : Rule where
  name := "writes"
  priority := 305
  allowed := inInduction
  preferred := true
  moves view := do
    unless view.target.getUsedConstants.contains ``Array.set! && (← recursiveCalls view.target).isEmpty do return #[]
    return #[.light #[← `(tactic| simp only [read_after_write, Array.size_set!])]]

/-- Say what an order of the whole list means for the part that was seen and the part that is left. -/
@[emot_rule] def stepOrder : Rule where
  name := "order"
  priority := 255
  allowed := inInduction
  moves view := do
    let ordered := view.parts.filterMap fun e => (e.app3? ``List.Pairwise).map (·.2.2)
    let splits := view.hypotheses.filter fun (_, h) => h.eq?.any fun (_, whole, parts) =>
      whole.isFVar && ordered.contains whole && parts.isAppOf ``HAppend.hAppend
    let apart ← `(tactic| simp only [List.pairwise_append, List.pairwise_cons, List.forall_mem_cons] at *)
    splits.mapM fun (name, _) => return .closing #[← `(tactic| subst $name:ident), apart, ← view.grind]

end Emot.Prove
