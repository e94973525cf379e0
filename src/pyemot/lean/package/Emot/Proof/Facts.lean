import Emot.Proof.Moves
/- Moves that bring in the library: what is known of a schema's term, and why a list is not empty. -/
namespace Emot
open Lean Meta

/-- A term that a lemma describes. The term is replaced by a variable with that description. -/
structure Description where
  /-- The term's function, that of its last argument, and so on. -/
  spine : List Name
  /-- How a proof names the term. `LAST` stands for a last argument of the right type, `SELF` for the term's type. -/
  pattern : String
  lemma_ : String
  /-- Whether the lemma has two cases: nothing found, and something. -/
  cases : Bool := false
  /-- Whether the lemma needs to be shown that an order is one. -/
  ordered : Bool := false
  /-- Whether it is only of use where the goal reads the term at a position. -/
  indexed : Bool := false

def searchOver (spine : List Name) (list lemma_ : String) : Description :=
  { spine := ``List.find? :: spine, pattern := s!"List.find? _ {list}", lemma_, cases := true }

def plain (head : Name) (arguments lemma_ : String) : Description :=
  { spine := [head], pattern := s!"{head} {arguments}", lemma_ }

/-- Terms that automation can do little with. -/
def opaqueTerms : Array Description := #[
  { spine := [``Array.map, ``Array.range], pattern := "Array.map _ (Array.range _)", lemma_ := "tabulate_array_spec", indexed := true },
  { spine := [``List.map, ``List.range], pattern := "List.map _ (List.range _)", lemma_ := "tabulate_list_spec", indexed := true },
  searchOver [``List.range] "(List.range _)" "first_index_cases",
  searchOver [``List.reverse, ``List.range] "(List.range _).reverse" "last_index_cases",
  searchOver [``List.map, ``List.range] "(List.map _ (List.range _))" "first_int_cases",
  searchOver [``List.reverse, ``List.map, ``List.range] "(List.map _ (List.range _)).reverse" "last_int_cases",
  searchOver [] "LAST" "first_match_cases",
  { plain ``List.findIdx? "_ LAST" "first_position_cases" with cases := true },
  { plain ``List.max? "LAST" "greatest_cases" with cases := true },
  { plain ``List.min? "LAST" "least_cases" with cases := true },
  { plain ``List.mergeSort "(_ : SELF) _" "merge_sort_spec" with ordered := true },
  { plain ``List.foldl "_ _ LAST" "best_element_cases" with ordered := true, cases := true },
  { plain ``List.foldl "_ _ LAST" "best_index_spec" with ordered := true },
  { plain ``List.foldl "_ _ LAST" "fold_best_spec" with ordered := true },
  plain ``List.foldl "max _ LAST" "fold_max_spec",
  plain ``List.foldl "min _ LAST" "fold_min_spec",
  plain ``List.eraseDups "LAST" "erase_dups_spec",
  plain `Nat.sqrt "_" "square_root_spec",
  plain ``Nat.gcd "_ _" "gcd_spec"]

/-- Terms that automation often handles alone. -/
def familiarTerms : Array Description := #[
  plain ``Array.map "_ LAST" "map_array_spec",
  plain ``List.map "_ LAST" "map_list_spec",
  plain ``List.filter "_ LAST" "filter_spec",
  plain ``List.sum "LAST" "sum_bounds_members"]

def hasSpine : List Name → Expr → Bool
  | [], _ => true
  | head :: rest, e => e.isAppOf head && e.isApp && hasSpine rest e.appArg!

/-- Whether a fold's step is `fun best x => if _ then x else best`. -/
def picks : Expr → Bool
  | .lam _ _ (.lam _ _ (.app (.app choice (.bvar 0)) (.bvar 1)) _) _ => choice.isAppOf ``ite
  | _ => false

/-- The first description that fits, for the `most` outermost terms that have one. -/
def describe (descriptions : Array Description) (most : Nat) : Moves := fun view => do
  let #[r, h, k] ← freshNames #["r", "hr", "k"] | return #[]
  let parts := subterms view.all
  let isRead (e : Expr) := (view.all.find? fun t => t.isAppOfArity ``GetElem?.getElem! 8 && t.appFn!.appArg! == e).isSome
  let mut moves := #[]
  for term in parts do
    if moves.size ≥ most then break
    for d in descriptions.filter fun d => hasSpine d.spine term && (!d.indexed || isRead term) do
      if d.ordered && term.isAppOf ``List.foldl && !picks (term.getArg! 2) then continue
      let short ← source term
      let pattern := (d.pattern.replace "SELF" (← source (← typeOf term))).replace "LAST" s!"(_ : {← source (← typeOf term.appArg!)})"
      let first := (parts.find? (hasSpine d.spine)) == term
      let named := if short.length > 60 && first then pattern else s!"({indented short})"
      let location := if view.hypotheses.any (term.occurs ·.2) then " at *" else ""
      let fact := s!"{d.lemma_} {h}" ++ if d.ordered then " (by grind)" else ""
      let cases := if d.cases then s!"obtain ⟨rfl, {h}⟩ | ⟨{k}, rfl, {h}⟩ := {h}" else ""
      let text := lines #[s!"generalize {h} : {named} = {r}{location}", s!"replace {h} := {fact}", cases]
      if (← runText view.goal text).isSome then
        moves := moves.push (.of text)
        break
  return moves

/-- Look up an entry of a table whose entries are themselves searches, so that they can be described. -/
def readEntry : Moves := fun view => do
  for (name, statement) in view.hypotheses do
    let some (_, entry, value) := statement.getForallBody.eq? | continue
    unless statement.isForall && entry.isAppOfArity ``GetElem?.getElem! 8 && entry.appArg!.isBVar do continue
    unless opaqueTerms.any fun d => (value.find? (hasSpine d.spine)).isSome do continue
    let some read := (subterms view.target).find? fun e => e.isApp && e.appFn! == entry.appFn! | continue
    return #[.of s!"rw [{name} {← argument read.appArg!} (by omega)]\nclear {name}"]
  return #[]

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
  | List.cons _ _ _ => #["List.Mem.head _"]
  | _ => if list.isAppOf `List.sublists then #["List.mem_sublists.2 (List.nil_sublist _)",
      "List.mem_sublists.2 (List.Sublist.refl _)"] else #[]

def inhabit : Moves := fun view => do
  let mut moves := #[]
  for (name, statement) in view.hypotheses do
    if let some (_, list, empty) := statement.eq? then
      if empty.isAppOf ``List.nil then
        moves := moves ++ (memberships list).map (.of s!"refine absurd {name} (List.ne_nil_of_mem\n  ({·})) <;> clear {name}")
  if view.target.isAppOfArity ``Membership.mem 5 then
    moves := moves ++ (memberships view.target.appFn!.appArg!).map (.of s!"refine {·}")
  return moves

/-- Library lemmas for `grind`, by the function that calls for them. -/
def lemmasByTopic : List (Name × List String) := [
  (``List.nil, ["List.length_pos_iff", "List.take_eq_nil_iff"]), (``List.headD, ["List.headD_eq_head?_getD"]),
  (``List.Perm, ["List.perm_iff_count"]), (``List.count, ["List.count_pos_iff"]),
  (``List.countP, ["List.countP_eq_length_filter"]), 
  (``List.head?, ["List.head?_filter"]),
  (``List.getLast!, ["List.getLast!_eq_getElem!"]), (``Array.eraseIdx!, ["Array.eraseIdx!"]),
  (``Array.swapIfInBounds, ["Array.swapIfInBounds"]), (``Array.back!, ["Array.back!"]),
  (``Dvd.dvd, ["Nat.dvd_iff_mod_eq_zero", "Int.dvd_iff_emod_eq_zero"])]

/-- Instances of lemmas that no pattern would trigger: signs of products, remainders, counts. -/
def hints (view : View) : SearchM (Array String) := do
  let parts := subterms view.all
  let mut found := #[]
  for e in parts.filter (·.getAppNumArgs ≥ 2) do
    let two := do return s!"{← argument e.appFn!.appArg!} {← argument e.appArg!}"
    let arithmetic (name : Name) := e.isAppOfArity name 6 && e.appArg!.nat?.isNone && e.appFn!.appArg!.nat?.isNone
    let space := if (← typeOf e) == intType then "Int" else "Nat"
    if arithmetic ``HMul.hMul && space == "Int" then found := found.push s!"mul_signs {← two}"
    if arithmetic ``HMul.hMul && space == "Nat" then
      found := found ++ #[s!"@Nat.le_mul_of_pos_right {← argument e.appArg!} {← argument e.appFn!.appArg!}"]
      for factor in [e.appFn!.appArg!, e.appArg!].filter (·.isFVar) do found := found.push s!"consecutive_even {← argument factor}"
    if arithmetic ``HMod.hMod || arithmetic ``HDiv.hDiv then
      let lemmas := if space == "Nat" then #["Nat.div_add_mod", "@Nat.mod_lt"] else
        #["Int.mul_ediv_add_emod", "@Int.emod_lt_of_pos", "@Int.emod_nonneg", "@Int.ediv_nonneg"]
      found := found ++ (← lemmas.mapM fun name => return s!"{name} {← two}")
    if e.isAppOfArity ``HPow.hPow 6 && e.appFn!.appArg!.nat? == some 2 then
      found := found.push s!"@Nat.lt_two_pow_self {← argument e.appArg!}"
    if let some (type, list) := e.app2? ``List.length then
      if type == natType && list.isFVar && (← app? ``Membership.mem #[list, e]).any parts.contains then found := found.push s!"@covers_range_length {← argument list} ({← source e} + 1)"
    if e.isAppOfArity ``List.count 4 then
      for other in parts.filter (·.isAppOfArity ``List.count 4) do
        let x := other.appFn!.appArg!
        if other.appArg! == e.appArg! && Expr.lt x e.appFn!.appArg! then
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
  return moves

/-- Two filters with opposite tests share a list out between them. -/
def partition : Moves := fun view => do
  if ((subterms view.target).filter (·.isAppOf ``List.filter)).size < 2 then return #[]
  return closers #["exact filters_perm (by grind)", "exact (filters_perm (by grind)).symm", "exact filter_lengths_add (by grind)"]

/-- State a universal hypothesis about numbers at one term, so that lemmas on its arithmetic can follow. -/
def specialise : Moves := fun view => do
  let some (name, _) := view.hypotheses.findRev? fun (_, statement) =>
    statement.isForall && statement.bindingDomain! == natType &&
      (statement.find? fun e => e.isAppOf ``HMul.hMul || e.isAppOf ``HPow.hPow).isSome | return #[]
  let numbers ← (← view.variables.filterM fun x => return (← typeOf x) == natType).mapM (nameOf ·)
  return (firstFew 3 numbers).map (.of s!"replace {name} := {name} {·}") ++
    numbers.back?.toArray.map fun k => .of s!"obtain _ | {k} := {k}"

/-- Speak of an array's list where the library knows more about lists. -/
def arraysAsLists : Moves := fun view => do
  let arrays ← view.variables.filterM fun x => return (← typeOf x).isAppOf ``Array
  unless !arrays.isEmpty && [``Array.filter, ``Array.find?, ``Array.toList].any view.all.getUsedConstants.contains do return #[]
  let opened ← arrays.mapM fun a => return s!"obtain ⟨{← nameOf a}⟩ := {← nameOf a}"
  return #[.of (lines (opened.push "try simp only [List.filter_toArray', List.find?_toArray, List.size_toArray] at *"))]

end Emot
