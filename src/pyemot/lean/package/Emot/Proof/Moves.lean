import Emot.Proof.Goals
/- Moves that follow the shape of a goal. -/
namespace Emot
open Lean Meta

abbrev Moves := View → SearchM (Array Move)

def closers (texts : Array String) : Array Move := texts.map ({ text := ·, closes := true })

/-- The task's definitions that unfolding `e` meets, callers first. Recursive ones and types stay folded. -/
partial def unfoldable (e : Expr) : MetaM (Array Name) := do
  let mut found := #[]
  for name in e.getUsedConstants do
    unless (← isOwn name) && !(← isRecursiveDefinition name) do continue
    let info ← getConstInfo name
    if info.value!.hasSorry || (← isTypeFormerType info.type) && !info.type.getForallBody.isProp then continue
    found := found.push name ++ (← lambdaTelescope info.value! fun _ body => unfoldable body)
  return (distinct found.reverse).reverse

def unfoldOwn : Moves := fun view => do
  let mut places := #[]
  for (place, statement) in view.hypotheses.push ("⊢", view.target) do
    if ← view.dependsOn place then continue
    let names ← unfoldable statement
    unless names.isEmpty || (← inline statement).isConstOf ``True do places := places.push (place, names)
  if places.isEmpty then return #[]
  let names := distinct (places.flatMap (·.2))
  let simple := s!"simp only{← bracketed names}{location (places.map (·.1))}"
  -- `simp` may leave a definition inside a `Decidable` instance, where it blocks later rewriting.
  let stale (goal : MVarId) := return (← instantiateMVars (← goal.getType)).getUsedConstants.any names.contains
  unless ← ((← runText view.goal simple).getD [view.goal]).anyM stale do return #[{ text := simple, commits := true }]
  let steps ← places.mapM fun (place, names) => return s!"delta {spaces (← names.mapM (written ·))}{location #[place]}"
  return #[steps.push s!"dsimp only{location (places.map (·.1))}", steps, #[simple]].map ({ text := lines ·, commits := true })

/-- Put the values of local definitions in their place. -/
def unfoldLets : Moves := fun view => do
  let used ← view.variables.filterM fun x => return (← x.fvarId!.getDecl).isLet && has view.all x
  if used.isEmpty then return #[]
  return #[{ text := s!"simp only [{commas (← used.mapM (nameOf ·))}] at *", commits := true }]

def simple : Moves := fun view => do
  return closers (#["simp", "omega"] ++ if view.all.hasFVar then #[] else #["decide +kernel"])

def normalise : Moves := fun view => do
  return (← rewriting view (← read).logic).toArray.map ({ text := ·, commits := true })

/-- The goal's recursive definitions that go by cases on constructors, so that rewriting with them ends. -/
def patternDefinitions (view : View) : MetaM (Array Name) := do
  (← recursiveDefinitions view.all).filterM fun name => return (← getEqnsFor? name).any (·.size > 1)

/-- `grind`, with those definitions and with the lemmas for a step of an induction. -/
def grindCall (view : View) : MetaM String := do
  let parts := subterms view.all
  let next (head : Name) (position : Nat) := parts.any fun e =>
    e.isAppOf head && position < e.getAppNumArgs && (e.getArg! position).isAppOfArity ``HAdd.hAdd 6 &&
      ((e.getArg! position).getArg! 4).isFVar
  let steps := [(`List.pairwise_cons, parts.any fun e => (e.app3? ``List.Pairwise).any (·.2.2.isAppOf ``List.cons)),
    (`take_succ_eq, next ``List.take 1), (`List.take_of_length_le, parts.any fun e => (e.app3? ``List.take).any (·.2.1.isFVar)),
    (`List.range_succ, next ``List.range 0)]
  return "grind" ++ (← bracketed ((← patternDefinitions view) ++ (← (steps.filter (·.2)).filterMapM (lemma? ·.1))))

def automation : Moves := fun view => do
  return closers #[← grindCall view]

/-- Unfold recursion a few times, which is enough where the arguments are known. -/
def unroll : Moves := fun view => do
  let names ← recursiveDefinitions view.all
  if names.size == (← patternDefinitions view).size then return #[]
  return closers #["grind" ++ (← bracketed names)]

/-- Tactics of Mathlib and Aesop, where the project has them. -/
def extras : Moves := fun _ => return closers #["ring", "nlinarith", "aesop"]

def introduce : Moves := fun view => do
  if view.target.not?.isSome then return #[{ text := s!"intro {← freshName "h"}", commits := true, quiet := true }]
  unless view.target.isForall do return #[]
  let names ← forallTelescope view.target (fun xs _ => xs.mapM fun x => do
    let given ← x.fvarId!.getUserName
    return if ← isProof x then "h" else if given.hasMacroScopes then "x" else toString given) >>= (freshNames ·)
  return #[{ text := s!"intro {spaces names}", commits := true, quiet := true }]

/-- Take apart a hypothesis that is a conjunction or says that something exists. -/
def destructure : Moves := fun view => do
  for (name, statement) in view.hypotheses do
    if ← view.dependsOn name then continue
    let stems := stemsOf statement
    if stems.size > 1 then
      return #[{ text := s!"obtain ⟨{commas (← freshNames stems)}⟩ := {name}", commits := true, quiet := true }]
  return #[]
where stemsOf : Expr → Array String
  | .app (.app (.const ``And _) _) rest => #["h"] ++ stemsOf rest
  | .app (.app (.const ``Exists _) _) (.lam name _ rest _) => #[toString name.eraseMacroScopes] ++ stemsOf rest
  | _ => #["h"]

def conjunctionSize : Expr → Nat
  | .app (.app (.const ``And _) _) rest => conjunctionSize rest + 1
  | _ => 1

def divide : Moves := fun view => do
  let count := if view.target.iff?.isSome then 2 else conjunctionSize view.target
  if count < 2 then return #[]
  let text := if count == 2 then "constructor" else s!"refine ⟨{commas ((Array.range count).map fun _ => "?_")}⟩"
  return #[{ text, commits := (← recursiveCalls view.target).isEmpty }]

def splitCases : Moves := fun view => do
  let branches (e : Expr) := (subterms e).anyM fun t => pure (t.isAppOf ``ite || t.isAppOf ``dite) <||> isMatcherApp t
  if ← branches view.target then return #[.of "split"]
  for (name, statement) in view.hypotheses do
    if statement.isAppOfArity ``Or 2 then return #[.of s!"rcases {name} with {name} | {name}"]
    if ← branches statement then return #[.of s!"split at {name}"]
  return #[]

/-- Split a branch of the code that has a loop inside, so that the loop can be treated alone. -/
def isolateLoop : Moves := fun view => do
  let branching ← (subterms view.target).findM? fun t => pure (t.isAppOf ``ite || t.isAppOf ``dite) <||> isMatcherApp t
  let some branching := branching | return #[]
  if (← recursiveDefinitions branching).isEmpty || view.hypotheses.any (·.1.startsWith "ih") then return #[]
  return #[.of "split"]

/-- Split a claim that is itself a `match`. -/
def splitClaim : Moves := fun view => do
  let some m ← matchMatcherApp? view.target | return #[]
  return if m.discrs.all (·.isFVar) then #[.of "split"] else #[]

def simplify : Moves := fun view => do
  let definitions ← bracketed (← patternDefinitions view)
  return #[.of s!"simp_all{definitions}", .of s!"simp{definitions}"]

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
  return if steps.isEmpty then #[] else #[.of (lines steps)]

/-- A claim on every member of a slice is best restated before the member is introduced. -/
def sliceByPosition : Moves := fun view => do
  let slices := [``List.take, ``List.drop, ``List.zipIdx, ``Array.take, ``Array.drop, ``Array.extract]
  if view.target.isForall && view.target.getUsedConstants.any slices.contains then byPosition view else return #[]

def extensionality : Moves := fun view => do
  if view.target.eq?.any (·.1.isAppOf ``List) then return #[.of "apply List.ext_getElem?"]
  if (subterms view.all).any fun e => e.eq?.any fun (type, _, b) => type.isAppOf ``List && !b.isAppOf ``List.nil then
    return #[.of "simp only [eq_by_index] at *"]
  let some (type, _, _) := view.target.eq? | return #[]
  return if type.isAppOf ``Array then #[.of "apply Array.ext"] else
    if type.isConstOf ``String then #[.of "apply String.toList_inj.1"] else #[]

def disjunction : Moves := fun view =>
  return if view.target.isAppOfArity ``Or 2 then #[.of "right", .of "left"] else #[]

/-- Terms of a type that the goal makes worth trying: variables, positions, and the ends of ranges. -/
def notable (view : View) (type : Expr) : MetaM (Array Expr) := do
  let parts := subterms view.all
  let typed (es : Array Expr) := es.filterM fun e => return (← typeOf e) == type
  let reads := parts.filter (·.isAppOfArity ``GetElem?.getElem! 8)
  let zero ← (Array.range (if !isNumber type then 0 else if view.variables.isEmpty then 4 else 1)).mapM (mkNumeral type ·)
  let casts := parts.filter fun e => e.isAppOfArity ``Nat.cast 3 || e.isAppOfArity ``Int.toNat 1
  let mut converted := #[]
  if type == natType then converted ← (← view.variables.filterM fun x => return (← typeOf x) == intType).mapM (mkAppM ``Int.toNat #[·])
  let own ← typed (view.variables.reverse ++ reads.map (·.appArg!) ++ reads ++ casts)
  return firstFew 7 (distinct (own ++ zero ++ converted))

def witness : Moves := fun view => do
  let some (type, _) := view.target.app2? ``Exists | return #[]
  (← notable view type).mapM fun t => return .of s!"refine ⟨{← source t}, ?_⟩"

/-- Uses of the universal hypotheses: at the goal's calls for those about a function, else at its notable terms. -/
def instances (view : View) : SearchM (Array String) := do
  let mut found := #[]
  for (name, statement) in view.hypotheses.reverse do
    let .forallE _ type rest _ := statement | continue
    if ← isProp type then continue
    let terms ← (← notable view type).mapM (argument ·)
    let twice := rest.isForall && rest.bindingDomain! == type
    let uses := if twice then (firstFew 4 terms).flatMap fun a => (firstFew 4 terms).filterMap fun b =>
      if a == b then none else s!"{a} {b}" else terms
    found := found ++ uses.map (s!"have := {name} {·}")
  return firstFew 30 found

def instantiate : Moves := fun view => do
  let aids ← instances view
  if aids.isEmpty then return #[]
  return #[{ text := ← grindCall view, aids, closes := true }]

def contradict : Moves := fun view => do
  unless (subterms view.all).any (·.isAppOf ``Exists) do return #[]
  let h ← freshName "h"
  let push := "simp only [not_exists, not_and, not_or] at *"
  return #[.of (if view.target.isConstOf ``False then push else s!"refine Classical.byContradiction fun {h} => ?_\n{push}")]

/-- Prove the step of a loop from the induction hypothesis, one invariant at a time. -/
def useHypothesis : Moves := fun view => do
  let rec concludes : Expr → Bool
    | .forallE _ _ rest _ => rest == view.target || concludes rest
    | _ => false
  let fitting := view.hypotheses.find? fun (name, statement) => name.startsWith "ih" && concludes statement
  return fitting.toArray.map fun (name, _) => .of s!"apply {name} <;> clear {name}"

/-- Before a loop over positions, speak of positions, so that the invariant does too. -/
def loopByPosition : Moves := fun view => do
  let counted (call : Expr) := do
    let types ← call.getAppArgs.mapM (typeOf ·)
    return types.contains natType && types.any (·.isAppOf ``Array)
  if ← (← recursiveCalls view.target).anyM counted then byPosition view else return #[]

end Emot
