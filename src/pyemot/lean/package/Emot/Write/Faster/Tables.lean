module
public meta import Emot.Write.Faster.Rewriting
/- A recursion whose calls repeat, computed from the bottom up. -/
public meta section
namespace Emot.Faster
open Lean Meta

/-- Growth above this power is taken for calls that repeat. -/
def cubic : Nat := 3

/-- A recurrence on the last `width` values, as a loop that keeps those. -/
def windowOf (job : Job) (program : Expr) (r : Recursion) (n : Expr) (width : Nat) : OptionT SearchM Draft := do
  let shifted (i : Nat) := r.on #[if i == 0 then n else mkNatAdd n (mkNatLit i)]
  guard ((← getEqnsFor? r.name).any (·.size > 1))
  let body ← OptionT.mk (unfoldedOnce? (shifted width) : SearchM _)
  let (type, names) := (← inferType r.general, ← freshNames (firstFew width #["a", "b", "c", "d"]))
  let next ← OptionT.mk <| withLocalDeclsD (names.map fun name => (.mkSimple name, fun _ => pure type)) fun values => do
    let next ← Meta.transform body (pre := fun e => do
      unless e.isAppOfArity r.name r.variables.size do return .continue
      let place ← (List.range width).findM? fun i => withReducible (isDefEq e (shifted i))
      return .done (place.elim e (values[·]!)))
    if next.getUsedConstants.contains r.name then return none
    return some (← source next, ← (if has next n then nameOf n else pure "_"))
  let (name, binders) := (← freshLemmaName s!"{r.name.getString!}Window", ← binderText r.variables)
  let window (call : Nat → Expr) := tupleText <$> (Array.range width).mapM fun i => source (call i)
  let helper := s!"/-- `{← written r.name}` at `{← nameOf n}` and just after it, each value computed once. -/
def {name} {binders} : {← productText (names.map fun _ => type)} :=
  (List.range {← nameOf n}).foldl (fun {tupleText names} {next.2} => {tupleText ((names.extract 1).push next.1)})
    {← window fun i => r.on #[mkNatLit i]}"
  guard (← declare #[helper])
  let equation ← proved s!"theorem {name}_eq {binders} :\n    {name} {← argumentText r.variables} = {← window shifted}"
    #[s!"induction {← nameOf n} <;> simp_all [{name}, List.range_succ, {← written r.name}]"]
  replacing job program #[helper, equation] (← around program r.call s!"({name} {← r.arguments}).1")
    #[s!"simp only [{name}_eq]"]

@[emot_improver] def byWindow : Improver where
  name := "window"
  priority := 50
  improve job program := withRecursions job program fun r => do
    let #[n] := r.varying | failure
    guard ((← typeOf n) == natType && (← powerOf job program) > cubic)
    OptionT.mk do
      (List.range' 1 (← Guess.options).few).findSomeM? fun width => (windowOf job program r n (width + 1)).run

/-- A table is right whatever it holds keys for, and in whatever order: only its speed depends on that. -/
def tableTemplate : String :=
"/-- The value that a table holds for a key, or else the one that `f` computes. -/
def lookUp {κ β : Type} [DecidableEq κ] (f : κ → β) (place : κ → Nat) (table : Array (κ × β)) (key : κ) : β :=
  match table[place key]? with
  | some (stored, value) => if stored = key then value else f key
  | none => f key

/-- `f key`, from a table in which `step` computes the value of each of `keys` from those before it. -/
def tabulate {κ β : Type} [DecidableEq κ] (f : κ → β) (step : (κ → β) → κ → β) (place : κ → Nat)
    (keys : List κ) (key : κ) : β :=
  lookUp f place (keys.foldl (fun table k => table.push (k, step (lookUp f place table) k)) #[]) key

theorem tabulate_eq {κ β : Type} [DecidableEq κ] {f : κ → β} {step place keys key} (h : ∀ k, step f k = f k) :
    tabulate f step place keys key = f key := by
  let Sound (table : Array (κ × β)) := ∀ entry ∈ table, entry.2 = f entry.1
  have same (table) (sound : Sound table) : lookUp f place table = f := by
    funext k
    unfold lookUp
    split
    next found => have := sound _ (Array.mem_of_getElem? found); grind
    next => rfl
  refine congrFun (same _ (List.foldlRecOn (motive := Sound) keys _ (by simp [Sound]) ?_)) key
  intro table sound k _
  rw [same table sound, h]
  grind"

/-- The values that one variable takes in a table, as source. -/
structure Axis where
  keys : String
  count : String
  /-- The position of a key among them. -/
  place : String → String
  deriving Inhabited

/-- A list's suffixes, and numbers that rise to a bound or fall from one. -/
def axesFor (r : Recursion) (x : Expr) : SearchM (Array Axis) := do
  let name ← nameOf x
  if (listOf? (← typeOf x)).isSome then
    let count := s!"({name}.length + 1)"
    return #[⟨s!"((List.range {count}).map fun i => {name}.drop ({name}.length - i))", count, (s!"{·}.length")⟩]
  unless (← typeOf x) == natType do return #[]
  let bounds ← r.fixed.filterMapM fun y => do
    let type ← typeOf y
    let suffix := [(``Nat, ""), (``List, ".length"), (``Array, ".size")].find? (type.isAppOf ·.1)
    suffix.mapM fun (_, suffix) => return s!"{← nameOf y}{suffix}"
  let upTo (bound : String) : Axis := ⟨s!"(List.range ({bound} + 1))", s!"({bound} + 1)", id⟩
  let downFrom (bound : String) := { upTo bound with keys := s!"{(upTo bound).keys}.reverse", place := (s!"({bound} - {·})") }
  return #[upTo name] ++ bounds.map (fun bound => upTo s!"max {name} {bound}") ++ bounds.map downFrom

/-- The function's body, with a parameter in place of its recursive calls. -/
def stepText (r : Recursion) (name : String) : SearchM String := do
  let (type, recur) := (← inferType r.general, ← freshName "recur")
  withLocalDeclD (.mkSimple recur) (← mkArrowN (← r.varying.mapM (inferType ·)) type) fun f => do
    let places := r.varying.filterMap r.variables.idxOf?
    let body ← Core.transform r.body (post := fun e => do
      unless e.isAppOfArity r.name r.variables.size do return .done e
      return .done (mkAppN f (places.map (e.getArg! ·))))
    return s!"/-- One step of `{← written r.name}`, given its other values. -/
def {name} {← binderText (r.fixed.push f ++ r.varying)} : {← source type} :=\n  {indented (← source body)}"

/-- The function by a table with these axes, and by `missing` for a key that is not in it. -/
def tableText (r : Recursion) (name step tabulate missing : String) (axes : List Axis) : SearchM String := do
  let (names, primed) := (← r.varying.mapM (nameOf ·), ← r.varying.mapM fun x => return s!"{← nameOf x}'")
  let (keys, place) := match axes with
    | [a, b] => (s!"({a.keys}.flatMap fun row => {b.keys}.map (row, ·))",
        s!"{a.place primed[0]!} * {b.count} + {b.place primed[1]!}")
    | _ => (axes.head!.keys, axes.head!.place primed[0]!)
  let (key, recur) := (tupleText names, if axes.length == 1 then "recur" else "(Function.curry recur)")
  return s!"/-- `{← written r.name}`, with each value computed once. -/
def {name} {← binderText r.variables} : {← source (← inferType r.general)} :=
  {tabulate} (fun {key} => {missing})
    (fun recur {key} => {spaces (#[step, ← argumentText r.fixed, recur].filter (· != "") ++ names)})
    (fun {tupleText primed} => {place})
    {keys} {key}"

@[emot_improver] def byTable : Improver where
  name := "table"
  priority := 10
  improve job program := withRecursions job program fun r => do
    let choices ← match ← r.varying.mapM (axesFor r ·) with
      | #[only] => pure (only.map ([·]))
      | #[rows, columns] => pure (columns.flatMap fun b => rows.map ([·, b]))
      | _ => failure
    guard (!choices.isEmpty && (← powerOf job program) > cubic)
    let (general, fresh) ← instantiated tableTemplate #["tabulate", "lookUp"]
    let (step, name) := (← freshLemmaName s!"{r.name.getString!}Step", ← freshLemmaName s!"{r.name.getString!}ByTable")
    let helpers := general.push (← stepText r step)
    guard (← declare helpers)
    let (call, text) := (s!"{name} {← r.arguments}", tableText r name step fresh[0]!)
    let isComplete (axes : List Axis) : OptionT SearchM Unit := do
      guard (← declare #[← text "default" axes])
      let tester ← Testing.Tester.new measuring
      guard !(← tester.test (← mkEq (← termOf call) r.call)).refuted
    let axes ← OptionT.mk <| (firstFew (← Guess.options).several choices).findM? fun axes =>
      Option.isSome <$> withoutTrace (isComplete axes).run
    let table ← text (← source r.general) axes
    guard (← declare #[table])
    let statement := s!"{name} {← argumentText r.variables} = {← source r.general}"
    let equation ← proved s!"theorem {name}_eq {← binderText r.variables} :\n    {statement}"
      #[s!"refine {fresh[0]!}_eq fun _ => Eq.symm ?_\nexact {← written r.name}.eq_def .."]
    replacing job program (helpers ++ #[table, equation]) (← around program r.call call) #[s!"simp only [{name}_eq]"]

end Emot.Faster
