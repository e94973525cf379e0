module
public meta import Emot.Prove.Rules.Automation
/- Rules that replace a term by what the library knows of it, and that show why a list is not empty. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- What the statement of a describing lemma says of its use. -/
structure Description where
  lemma_ : Name
  /-- The term's function, that of its last argument, and so on. -/
  spine : List Name
  /-- The size of its term. The largest that fits says the most. -/
  size : Nat
  /-- Whether it has two cases: nothing found, and something. -/
  cases : Bool
  /-- Whether it needs to be shown that an order is one. -/
  ordered : Bool

partial def spineOf (e : Expr) : List Name :=
  match e.getAppFn.constName? with
  | some head => if e.isApp then head :: spineOf e.appArg! else []
  | none => []

def hasSpine : List Name → Expr → Bool
  | [], _ => true
  | head :: rest, e => e.isAppOf head && e.isApp && hasSpine rest e.appArg!

/-- The term of a describing lemma, given its variables and hypotheses. -/
def describedTerm (xs : Array Expr) : MetaM (Option Expr) :=
  xs.findSomeM? fun x => return (← inferType x).eq?.map (·.2.1)

/-- How many binders stand before the colon of a describing lemma: up to its equation, and an order after that. -/
def declaredArity : Expr → Nat
  | .forallE _ type rest _ =>
    if type.eq?.isNone then declaredArity rest + 1
    else if rest.isForall && !rest.bindingBody!.hasLooseBVar 0 then 2 else 1
  | _ => 0

/-- The descriptions of terms that start with one of `heads`. -/
def descriptionsIn (registry : Registry) (heads : Array Name) : MetaM (Array Description) := do
  let found ← (← registry.names).filterMapM fun name => do
    let type := (← getConstInfo name).type
    let head := (type.find? (·.eq?.isSome)).bind (·.appFn!.appArg!.getAppFn.constName?)
    unless head.any heads.contains do return none
    forallBoundedTelescope type (declaredArity type) fun xs conclusion => do
      let some term ← describedTerm xs | return none
      let ordered := (← xs.back?.mapM (inferType ·)).any (·.isForall)
      return some ⟨name, spineOf term, termSize term, conclusion.isAppOf ``Or, ordered⟩
  return found.insertionSort (·.size > ·.size)

/-- `term` with `_` for all but its spine and the type of its data. -/
partial def outline (spine : List Name) (term : Expr) : SearchM Term := do
  let head :: rest := spine | `((_ : $(← quoted (← typeOf term))))
  let explicit := (term.getAppArgs.zip (← getFunInfo term.getAppFn).paramInfo).filter (·.2.isExplicit)
  let arguments : Array Term ← explicit.mapM fun (a, _) => do
    if (← typeOf a).isForall then `(_) else outline (if a == term.appArg! then rest else []) a
  `($(← cite head) $arguments*)

/-- The tactics that put a variable in the place of `term`, with what the lemma says of it. -/
def Description.tactics (d : Description) (view : View) (term : Expr) : SearchM (Array Tac) := do
  let #[r, h, k] ← newNames #["r", "hr", "k"] | return #[]
  let long := (← source term).length > (← limits).quotedLength && view.parts.find? (hasSpine d.spine) == term
  let named ← if long then outline d.spine term else `(($(← quoted term)))
  let everywhere ← if view.hypotheses.any (term.occurs ·.2) then some <$> `(location| at *) else pure none
  let fact ← if d.ordered then `($(← cite d.lemma_) $h (by grind)) else `($(← cite d.lemma_) $h)
  let cases ← `(tactic| obtain ⟨rfl, $h:ident⟩ | ⟨$k:ident, rfl, $h:ident⟩ := $h)
  return #[← `(tactic| generalize $h:ident : $named = $r $[$everywhere]?), ← `(tactic| replace $h:ident := $fact)] ++
    if d.cases then #[cases] else #[]

/-- The first description that fits, for the `most` outermost terms that have one. -/
def describe (descriptions : Expr → Array Description) (most : Nat) (view : View) : ProveM (Array Move) := do
  let mut moves := #[]
  for term in view.parts do
    if moves.size ≥ most then break
    for d in (descriptions term).filter (hasSpine ·.spine term) do
      if (← matchLemma d.lemma_ (fun xs _ => return (← describedTerm xs).toArray) #[term]).isEmpty then continue
      let tactics ← d.tactics view term
      if (← view.try tactics).isSome then
        moves := moves.push { tactics }
        break
  return moves

/-- Replace a search, an extreme, a sort or a table by what is known of it. -/
@[emot_rule] def describeOpaque : Rule where
  name := "describe"
  priority := 290
  preferred := true
  moves view := do
    let heads := view.all.getUsedConstants
    let (always, tables) := (← descriptionsIn opaqueTerms heads, ← descriptionsIn tableTerms heads)
    let isRead (e : Expr) :=
      (view.all.find? fun t => t.isAppOfArity ``GetElem?.getElem! 8 && t.appFn!.appArg! == e).isSome
    describe (fun e => if tables.any (hasSpine ·.spine e) && isRead e then tables else always) 1 view

/-- Replace a map, a filter or a sum by what is known of it. -/
@[emot_rule] def describeFamiliar : Rule where
  name := "tabulate"
  cost := 10
  priority := 90
  moves view := do
    let descriptions ← descriptionsIn familiarTerms view.all.getUsedConstants
    describe (fun _ => descriptions) (← limits).couple view

/-- Look up an entry of a table whose entries are themselves searches, so that they can be described. -/
@[emot_rule] def readEntry : Rule where
  name := "entry"
  priority := 280
  preferred := true
  moves view := do
    for (name, statement) in view.hypotheses do
      let some (_, entry, value) := statement.getForallBody.eq? | continue
      unless statement.isForall && entry.isAppOfArity ``GetElem?.getElem! 8 && entry.appArg!.isBVar do continue
      let descriptions ← #[opaqueTerms, tableTerms].flatMapM (descriptionsIn · value.getUsedConstants)
      unless descriptions.any fun d => (value.find? (hasSpine d.spine)).isSome do continue
      let some read := (subterms view.target).find? fun e => e.isApp && e.appFn! == entry.appFn! | continue
      let equation ← `($name $(← quoted read.appArg!) (by omega))
      return #[{ tactics := #[← `(tactic| rw [$equation:term]), ← `(tactic| clear $name:ident)] }]
    return #[]

/-- Terms that may prove `_ ∈ list`, by picking an early element at each stage that built the list. -/
partial def memberships (list : Expr) : MetaM (Array Term) := do
  match_expr list with
  | List.map _ _ _ inner => (← memberships inner).mapM fun a => `(List.mem_map.2 ⟨_, $a, rfl⟩)
  | List.filter _ _ inner => (← memberships inner).mapM fun a => `(List.mem_filter.2 ⟨$a, ?_⟩)
  | List.flatMap _ _ f outer => (firstFew 1 (← memberships outer)).flatMapM fun a => do
    (← memberships (if f.isLambda then f.bindingBody! else f)).mapM fun b => `(List.mem_flatMap.2 ⟨_, $a, $b⟩)
  | List.range _ => #[0, 1].mapM fun (n : Nat) => `(List.mem_range.2 (show $(quote n) < _ from ?_))
  | List.range' _ _ _ => return #[← `(List.mem_range'_1.2 ⟨Nat.le_refl _, ?_⟩)]
  | List.cons _ _ _ => return #[← `(List.Mem.head _)]
  | _ =>
    unless list.isAppOf `List.sublists do return #[]
    return #[← `(List.mem_sublists.2 (List.nil_sublist _)), ← `(List.mem_sublists.2 (List.Sublist.refl _))]

/-- Show that a list has a member. -/
@[emot_rule] def inhabit : Rule where
  name := "inhabit"
  priority := 270
  preferred := true
  moves view := do
    let mut tactics := #[]
    for (name, statement) in view.hypotheses do
      let some (_, list, empty) := statement.eq? | continue
      unless empty.isAppOf ``List.nil do continue
      for member in ← memberships list do
        tactics := tactics.push (← `(tactic| refine absurd $name (List.ne_nil_of_mem $member) <;> clear $name:ident))
    if view.target.isAppOfArity ``Membership.mem 5 then
      tactics := tactics ++ (← (← memberships view.target.appFn!.appArg!).mapM fun member => `(tactic| refine $member))
    return tactics.map ({ tactics := #[·], guesses := true })

end Emot.Prove
