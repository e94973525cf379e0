import EmotSearch.Moves
/- Moves that bring in the library: what is known of a schema's term, and why a list is not empty. -/
namespace EmotSearch
open Lean Meta

/-- A term that a lemma describes. The term is replaced by a variable with that description. -/
structure Description where
  head : Name
  pattern : String
  lemma_ : String
  /-- Whether the lemma distinguishes `none` from `some`. -/
  optional : Bool := false
  /-- Whether the lemma needs to be shown that an order is one. -/
  ordered : Bool := false

/-- Terms that automation can do little with. -/
def opaqueTerms : Array Description := #[
  { head := ``List.find?, pattern := "List.find? _ (List.range _)", lemma_ := "first_index_cases", optional := true },
  { head := ``List.find?, pattern := "List.find? _ (List.range _).reverse", lemma_ := "last_index_cases", optional := true },
  { head := ``List.find?, pattern := "List.find? _ (List.map _ (List.range _))", lemma_ := "first_int_cases", optional := true },
  { head := ``List.find?, pattern := "List.find? _ (List.map _ (List.range _)).reverse", lemma_ := "last_int_cases", optional := true },
  { head := ``List.find?, pattern := "List.find? _ _", lemma_ := "first_match_cases", optional := true },
  { head := ``List.findIdx?, pattern := "List.findIdx? _ _", lemma_ := "first_position_cases", optional := true },
  { head := ``List.max?, pattern := "List.max? _", lemma_ := "greatest_cases", optional := true },
  { head := ``List.min?, pattern := "List.min? _", lemma_ := "least_cases", optional := true },
  { head := ``List.mergeSort, pattern := "List.mergeSort _ _", lemma_ := "merge_sort_spec", ordered := true },
  { head := ``List.foldl, pattern := "List.foldl _ _ _", lemma_ := "fold_best_spec", ordered := true },
  { head := ``List.foldl, pattern := "List.foldl max _ _", lemma_ := "fold_max_spec" },
  { head := ``List.foldl, pattern := "List.foldl min _ _", lemma_ := "fold_min_spec" },
  { head := ``List.eraseDups, pattern := "List.eraseDups _", lemma_ := "erase_dups_spec" },
  { head := `Nat.sqrt, pattern := "Nat.sqrt _", lemma_ := "square_root_spec" },
  { head := ``Nat.gcd, pattern := "Nat.gcd _ _", lemma_ := "gcd_spec" }]

/-- Terms that automation often handles alone. -/
def familiarTerms : Array Description := #[
  { head := ``Array.range, pattern := "Array.map _ (Array.range _)", lemma_ := "tabulate_array_spec" },
  { head := ``List.range, pattern := "List.map _ (List.range _)", lemma_ := "tabulate_list_spec" },
  { head := ``Array.map, pattern := "Array.map _ _", lemma_ := "map_array_spec" },
  { head := ``List.map, pattern := "List.map _ _", lemma_ := "map_list_spec" },
  { head := ``List.filter, pattern := "List.filter _ _", lemma_ := "filter_spec" },
  { head := ``List.sum, pattern := "List.sum (_ : List Nat)", lemma_ := "sum_bounds_members" }]

/-- For each function, the first description that fits one of its uses. -/
def describe (descriptions : Array Description) : Moves := fun view => do
  let #[r, h, k] ← freshNames #["r", "hr", "k"] | return #[]
  let mut moves := #[]
  let mut covered := #[]
  for d in descriptions do
    let occurs (e : Expr) := (subterms e).any (·.isAppOf d.head)
    if covered.contains d.head || !occurs view.all then continue
    let location := if view.hypotheses.any (occurs ·.2) then " at *" else ""
    let fact := s!"{d.lemma_} {h}" ++ if d.ordered then " (by grind)" else ""
    let cases := if d.optional then s!"obtain ⟨rfl, {h}⟩ | ⟨{k}, rfl, {h}⟩ := {h}" else ""
    let text := lines #[s!"generalize {h} : {d.pattern} = {r}{location}", s!"replace {h} := {fact}", cases]
    if (← runText view.goal text).isSome then
      covered := covered.push d.head
      moves := moves.push (.of text)
  return moves

/-- Terms that may prove `_ ∈ list`, by picking an early element at each stage that built the list. -/
partial def memberships (list : Expr) : Array String :=
  match_expr list with
  | List.map _ _ _ inner => (memberships inner).map (s!"List.mem_map.2 ⟨_, {·}, rfl⟩")
  | List.filter _ _ inner => (memberships inner).map (s!"List.mem_filter.2 ⟨{·}, ?_⟩")
  | List.flatMap _ _ f outer => (firstFew 1 (memberships outer)).flatMap fun a =>
    (memberships (if f.isLambda then f.bindingBody! else f)).map (s!"List.mem_flatMap.2 ⟨_, {a}, {·}⟩")
  | List.range _ => #[0, 1].map (s!"List.mem_range.2 (show {·} < _ from ?_)")
  | List.range' _ _ _ => #["List.mem_range'_1.2 ⟨Nat.le_refl _, ?_⟩"]
  | List.foldl _ _ _ start _ => (memberships start).map (s!"mem_growing_fold ({·}) (by simp +contextual)")
  | Array.foldl _ _ _ start _ _ _ => (memberships start).map (s!"mem_growing_array_fold ({·}) (by simp +contextual)")
  | List.cons _ _ _ => #["List.Mem.head _"]
  | _ => if list.isAppOf `List.sublists then #["List.mem_sublists.2 (List.nil_sublist _)",
      "List.mem_sublists.2 (List.Sublist.refl _)"] else #[]

def inhabit : Moves := fun view => do
  let mut moves := #[]
  for (name, statement) in view.hypotheses do
    if let some (_, list, empty) := statement.eq? then
      if empty.isAppOf ``List.nil then
        moves := moves ++ (memberships list).map (.of s!"refine absurd {name} (List.ne_nil_of_mem\n  ({·}))")
  if view.target.isAppOfArity ``Membership.mem 5 then
    moves := moves ++ (memberships view.target.appFn!.appArg!).map (.of s!"refine {·}")
  return moves

/-- Library lemmas for `grind`, by the function that calls for them. -/
def lemmasByTopic : List (Name × List String) := [
  (``List.nil, ["List.length_pos_iff"]), (``List.headD, ["List.headD_eq_head?_getD", "List.head?_eq_getElem?"]),
  (``List.Perm, ["List.perm_iff_count"]), (``List.count, ["List.count_pos_iff"]),
  (``List.countP, ["List.countP_eq_length_filter"]), (``List.take, ["take_succ_eq"]),
  (``List.range, ["List.range_succ"]), (``List.head?, ["List.head?_filter"]),
  (``List.getLast!, ["List.getLast!_eq_getElem!"]), (``Array.eraseIdx!, ["Array.eraseIdx!"]),
  (``Array.swapIfInBounds, ["Array.swapIfInBounds"]), (``Array.back!, ["Array.back!"]),
  (``Dvd.dvd, ["Nat.dvd_iff_mod_eq_zero", "Int.dvd_iff_emod_eq_zero"])]

/-- Instances of lemmas that no pattern would trigger: signs of products, remainders, counts. -/
def hints (view : View) : SearchM (Array String) := do
  let parts := subterms view.all
  let mut found := #[]
  for e in parts do
    let two := do return s!"{← argument e.appFn!.appArg!} {← argument e.appArg!}"
    let arithmetic (name : Name) := e.isAppOfArity name 6 && e.appArg!.nat?.isNone && e.appFn!.appArg!.nat?.isNone
    let space := if (← typeOf e) == intType then "Int" else "Nat"
    if arithmetic ``HMul.hMul && space == "Int" then found := found.push s!"mul_signs {← two}"
    if arithmetic ``HMod.hMod || arithmetic ``HDiv.hDiv then
      let lemmas := if space == "Nat" then #["Nat.div_add_mod", "@Nat.mod_lt"] else
        #["Int.mul_ediv_add_emod", "@Int.emod_lt_of_pos", "@Int.emod_nonneg", "@Int.ediv_nonneg"]
      found := found ++ (← lemmas.mapM fun name => return s!"{name} {← two}")
    if let some (type, list) := e.app2? ``List.length then
      if type == natType && list.isFVar then found := found.push s!"@covers_range_length {← argument list} ({← source e} + 1)"
    if e.isAppOfArity ``List.count 4 then
      for x in ← notable view (← typeOf e.appFn!.appArg!) do
        if x.isFVar && x != e.appFn!.appArg! then
          found := found.push s!"counts_add_le {← argument e.appArg!} {← argument e.appFn!.appArg!} {← argument x}"
  return (firstFew 12 (distinct found)).map (s!"have := {·}")

def withLemmas : Moves := fun view => do
  let used := view.all.getUsedConstants
  let topical := (lemmasByTopic.filter (used.contains ·.1)).flatMap (·.2)
  let known ← topical.filterM fun name => return (← lemma? name.toName).isSome
  let definitions ← (← recursiveDefinitions view.all).mapM (written ·)
  let aids ← hints view
  let mut moves : Array Move := #[]
  unless aids.isEmpty do moves := #[{ text := ← grindCall view, aids, closes := true }]
  unless known.isEmpty do moves := moves.push { text := s!"grind [{commas (definitions ++ known)}]", closes := true }
  if used.contains ``List.filter then
    moves := moves ++ closers #["exact filters_perm (by grind)", "exact (filters_perm (by grind)).symm",
      "exact filter_lengths_add (by grind)"]
  return moves

/-- Speak of an array's list where the library knows more about lists. -/
def arraysAsLists : Moves := fun view => do
  let arrays ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``Array
  unless !arrays.isEmpty && [``Array.foldl, ``Array.filter, ``Array.find?, ``Array.toList].any view.all.getUsedConstants.contains do return #[]
  let opened ← arrays.mapM fun a => return s!"obtain ⟨{← nameOf a}⟩ := {← nameOf a}"
  return #[.of (lines (opened.push "try simp only [List.foldl_toArray', List.filter_toArray', List.find?_toArray, List.size_toArray] at *"))]

end EmotSearch
