module
public meta import Emot.Write.Examples.Body
public meta import Emot.Write.Faster.Rewriting
/- A recursion that runs other recursions on the parts of its argument, as one that returns all their results. -/
public meta section
namespace Emot.Faster
open Lean Meta Testing Examples

/-- The library's recursions on a list, with their equations. -/
def measures : List (Name × Array Name) :=
  [(``List.sum, #[`List.sum_nil, `List.sum_cons]), (``List.length, #[`List.length_nil, `List.length_cons])]

/-- Run `k` on each constructor of the subject's type, with its fields and with what the functions give for it. -/
def forConstructors {α} (subject : Expr) (functions : Array Expr)
    (k : (pattern : String) → (fields parts steps : Array Expr) → SearchM α) : SearchM (Array α) := do
  let type ← typeOf subject
  (Array.range ((← inductive? type).elim 0 (·.numCtors))).mapM fun tag => withNamedFields type tag fun fields => do
    let constructor ← constructorOf type tag
    let steps ← functions.mapM fun f =>
      computed (f.replaceFVar subject (mkAppN constructor fields)) (measures.toArray.flatMap (·.2))
    let pattern := patternText constructor.getAppFn.constName! (← fields.mapM (nameOf ·))
    k pattern fields (← fields.filterM fun x => return (← typeOf x) == type) steps

/-- The functions, with all that their steps apply to a part. -/
partial def tupled (subject : Expr) (functions : Array Expr) : OptionT SearchM (Array Expr) := do
  guard (functions.size ≤ (← Guess.options).several)
  let found ← forConstructors subject functions fun _ fields parts steps => do
    let calls := (← recursiveCalls (conjoin steps)) ++
      (subterms (conjoin steps)).filter fun e => measures.any (e.isAppOf ·.1)
    return parts.flatMap fun part =>
      ((calls.filter (·.getAppArgs.contains part)).map (·.replaceFVar part subject)).filter fun e => !fields.any (has e)
  let all := distinct (functions ++ found.flatten)
  if all.size == functions.size then return all else tupled subject all

/-- One constructor's pattern, the names of each part's results, and the results for the whole. -/
structure TupleArm where
  pattern : String
  parts : Array (String × String)
  results : String
  /-- Whether the results need a part itself. -/
  needsParts : Bool
  first : String
  deriving Inhabited

def tupleArms (subject : Expr) (functions : Array Expr) : SearchM (Array TupleArm) :=
  forConstructors subject functions fun pattern fields parts steps => do
    let calls := parts.flatMap fun part => functions.map (part, ·)
    let names ← freshNames (← calls.mapM fun (part, f) =>
      return s!"{← nameOf part}{f.getAppFn.constName!.getString!.capitalize}")
    let declarations := (names.zip calls).map fun (name, _, f) => (Name.mkSimple name, fun _ => inferType f)
    withLocalDeclsD declarations fun xs => do
      let steps := steps.map fun step => (calls.zip xs).foldl (init := step) fun step ((part, f), x) =>
        subst step (f.replaceFVar subject part) x
      let named ← parts.mapIdxM fun i part =>
        return (← nameOf part, tupleText (names.extract (i * functions.size) ((i + 1) * functions.size)))
      return { pattern, parts := named, results := tupleText (← steps.mapM (source ·))
               needsParts := parts.any (has (conjoin steps)), first := ← fields[0]?.elim (pure "") (nameOf ·) }

@[emot_improver] def byTupling : Improver where
  name := "tupling"
  priority := 41
  improve job program := withRecursions job program fun r => do
    let #[subject] := r.varying | failure
    let functions ← tupled subject #[r.general]
    guard (functions.size > 1)
    let (name, binders) := (← freshLemmaName s!"{r.name.getString!}Together", ← binderText r.variables)
    let (arms, whole) := (← tupleArms subject functions, ← nameOf subject)
    let explicit ← r.variables.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    let arguments ← explicit.mapM (nameOf ·)
    let call (part : String) := spaces (#[name] ++ arguments.map fun x => if x == whole then part else x)
    let isFold := (listOf? (← typeOf subject)).isSome && !arms.any (·.needsParts)
    let body := if isFold then
        let step := arms[1]!
        s!"{whole}.foldr (init := {arms[0]!.results}) fun {step.first} {step.parts[0]!.2} =>\n  {indented step.results}"
      else lines <| #[s!"match {whole} with"] ++ arms.map fun arm => after s!"| {arm.pattern} =>" <|
        lines ((arm.parts.map fun (part, results) => s!"let {results} := {call part}").push arm.results)
    let meaning := tupleText (← functions.mapM (source ·))
    let helper := s!"/-- `{meaning}`, in one pass. -/
def {name} {binders} : {← productText (← functions.mapM (inferType ·))} :=\n  {indented body}"
    guard (← declare #[helper])
    let code ← around program r.call s!"({name} {← r.arguments}).1"
    -- Random trees are shallow, and would not show the gain.
    if (listOf? (← typeOf subject)).isSome then guard ((← powerOf job (← termOf code)) < (← powerOf job program))
    let known := commas (#[name] ++ (← (← ownDefinitions (conjoin functions)).mapM (written ·)))
    let equation ← proved s!"theorem {name}_eq {binders} :\n    {call whole} = {meaning}"
      (#[s!"simp_all [{known}]", s!"grind [{known}]"].map (s!"induction {whole} <;> {·}"))
    replacing job program #[helper, equation] code #[s!"simp only [{name}_eq]"]

end Emot.Faster
