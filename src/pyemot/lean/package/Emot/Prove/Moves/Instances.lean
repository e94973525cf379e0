import Emot.Prove.Moves.Automation
import Emot.Guess.Solve
/- Moves that choose a term: a witness for the target, or an instance of a hypothesis. -/
namespace Emot
open Lean Meta

/-- Terms of a type that the goal makes worth trying: variables, positions, and the ends of ranges. -/
def notable (view : View) (type : Expr) : SearchM (Array Expr) := do
  let limits ← moveLimits
  let reads := view.parts.filter fun e => e.isAppOfArity ``getElem! 8 || e.isAppOfArity ``getElem? 7
  let casts := view.parts.filter fun e => e.isAppOfArity ``Nat.cast 3 || e.isAppOfArity ``Int.toNat 1
  let own ← (reads.map (·.appArg!) ++ view.variables.reverse ++ reads ++ casts).filterM fun e =>
    return (← typeOf e) == type
  let count := if !isNumber type then 0 else if view.variables.isEmpty then limits.numerals else 1
  let numerals ← (Array.range count).mapM (mkNumeral type ·)
  let converted ← if type == natType then (← view.ofType intType).mapM (mkAppM ``Int.toNat #[·]) else pure #[]
  return firstFew limits.terms (distinct (own ++ numerals ++ converted))

/-- Values for `x` that `claim` suggests: its equations and bounds solved, and quotients by what multiplies `x`. -/
def suggested (view : View) (x claim : Expr) : MetaM (Array Expr) := do
  let type ← typeOf x
  let solved := (← casesOf x claim) ++ (← casesOf x claim (bounds := true))
  let factors ← IO.mkRef #[]
  claim.forEach fun e => do
    if e.isAppOfArity ``HMul.hMul 6 then
      let (a, b) := (e.appFn!.appArg!, e.appArg!)
      if a == x || b == x then factors.modify (·.push (if a == x then b else a))
  let quotients ← (← factors.get).flatMapM fun factor => do
    (← view.ofType type).filterMapM fun n => app? ``HDiv.hDiv #[n, factor]
  return (quotients ++ solved.map (·.value)).filter fun e => !e.hasLooseBVars && !has e x

/-- Try a witness that the claim's own equations give, or one of the goal's terms. -/
@[emot_move] def witness : Rule where
  name := "witness"
  cost := 1
  priority := 80
  moves view := do
    let some (type, claim) := view.target.app2? ``Exists | return #[]
    let solved ← withLocalDeclD `x type fun x => suggested view x (claim.beta #[x])
    let plainest := (← attempt (blank type)).toArray.filter (!·.isAppOf ``default)
    let terms := distinct (firstFew (← moveLimits).terms solved ++ (← notable view type) ++ plainest)
    terms.mapM fun t => return { text := s!"refine ⟨{← source t}, ?_⟩", guesses := true }

/-- Uses of the universal hypotheses at the goal's notable terms. -/
def instances (view : View) : SearchM (Array String) := do
  let limits ← moveLimits
  let mut found := #[]
  for (name, statement) in view.hypotheses.reverse do
    let .forallE _ type rest _ := statement | continue
    if ← isProp type then continue
    let terms ← (← notable view type).mapM (argument ·)
    let few := firstFew limits.pairedTerms terms
    let pairs := few.flatMap fun a => (few.filter (· != a)).map (s!"{a} {·}")
    let uses := if rest.isForall && rest.bindingDomain! == type then pairs else terms
    found := found ++ uses.map (s!"have := {name} {·}")
  return firstFew limits.instances found

/-- Use universal hypotheses at the goal's own terms. -/
@[emot_move] def instantiate : Rule where
  name := "instantiate"
  cost := 1
  priority := 120
  moves view := do
    let aids ← instances view
    if aids.isEmpty then return #[]
    return #[{ text := ← grindCall view, aids, closes := true }]

/-- The same at the positions that are read, and without the hypotheses, which `grind` may instantiate without end. -/
@[emot_move] def ground : Rule where
  name := "ground"
  cost := 0
  priority := 215
  moves view := do
    let positions ← (view.parts.filterMap positionRead?).filterM fun e => return (← typeOf e) == natType
    let terms ← (firstFew (← moveLimits).pairedTerms (distinct positions)).mapM (argument ·)
    let universal := view.hypotheses.filter fun (_, h) => h.isForall && h.bindingDomain! == natType
    if terms.isEmpty || universal.isEmpty || view.target.isForall || view.target.not?.isSome then return #[]
    let pairs := terms.flatMap fun a => (terms.filter (· != a)).map (s!"{a} {·}")
    let aids := universal.flatMap fun (name, h) =>
      let rest := h.bindingBody!
      (if rest.isForall && rest.bindingDomain! == natType then pairs else terms).map (s!"have := {name} {·}")
    let text := lines #[s!"clear {spaces (universal.map (·.1))}", ← grindCall view]
    return #[{ text, aids, closes := true }]

/-- State a universal hypothesis about numbers at one term, so that lemmas on its arithmetic can follow. -/
@[emot_move] def specialise : Rule where
  name := "specialise"
  cost := 1
  priority := 70
  limit := 2
  moves view := do
    let some (name, _) := view.hypotheses.findRev? fun (_, statement) =>
      statement.isForall && statement.bindingDomain! == natType &&
        (statement.find? fun e => e.isAppOf ``HMul.hMul || e.isAppOf ``HPow.hPow).isSome | return #[]
    let numbers ← (← view.ofType natType).mapM (nameOf ·)
    return (firstFew (← moveLimits).specialisations numbers).map (.of s!"replace {name} := {name} {·}") ++
      numbers.back?.toArray.map fun k => .of s!"obtain _ | {k} := {k}"

end Emot
