import Emot.Prove.Moves.Automation
/- Moves that bring in lemmas which automation would not find by itself: the library's and the project's. -/
namespace Emot
open Lean Meta

/-- The smallest terms of a lemma's conclusion, other than propositions, that hold all its data variables. -/
def triggers (xs : Array Expr) (conclusion : Expr) : MetaM (Array Expr) := do
  let data ← xs.filterM fun x => return !(← isProof x)
  let whole ← (subterms conclusion).filterM fun t => pure (t.isApp && data.all (·.occurs t)) <&&> not <$> isProp t
  return whole.filter fun t => !whole.any fun other => other != t && other.occurs t

/-- The library's hints at `terms`, as source and as what they state. Numerals make arithmetic linear, and need none. -/
def hintsAt (terms : Array Expr) : SearchM (Array (String × Expr)) := do
  (← hintLemmas.names).flatMapM fun name => do
    let info ← getConstInfo name
    let found := (← matchLemma name triggers terms).filter (·.all fun a => a.hasFVar && !a.hasMVar)
    (distinct found).mapM fun arguments => do
      let implicit := ((← getFunInfoNArgs (mkConst name) arguments.size).paramInfo.any (!·.isExplicit))
      let text := s!"{if implicit then "@" else ""}{← written name} {spaces (← arguments.mapM (argument ·))}"
      return (text, ← instantiateForall info.type arguments)

/-- Where a hypothesis puts all of a range or of a list without repeats into another list, that list is as long. -/
def pigeonholes (view : View) : SearchM (Array String) := view.hypotheses.flatMapM fun (_, statement) => do
  let .forallE _ _ (.forallE _ supplied claim _) _ := statement | return #[]
  unless claim.isAppOfArity ``Membership.mem 5 && !claim.appFn!.appArg!.hasLooseBVars do return #[]
  let holes ← argument claim.appFn!.appArg!
  let use (pigeons proof : String) := s!"have := @pigeonhole _ {pigeons} {holes} {proof} (by grind)"
  if supplied.isAppOfArity ``LT.lt 4 && supplied.getArg! 0 == natType && !supplied.appArg!.hasLooseBVars then
    let bound ← argument supplied.appArg!
    -- Another hypothesis may put the bound itself there too.
    return #[s!"({bound} + 1)", bound].map fun stop => use s!"(List.range {stop})" "List.nodup_range"
  unless supplied.isAppOfArity ``Membership.mem 5 do return #[]
  let some (name, _) := view.hypotheses.find? fun (_, h) => h.isAppOf ``List.Nodup && h.appArg! == supplied.appFn!.appArg!
    | return #[]
  return #[use "_" name]

/-- Give `grind` the library's lemmas on the goal's functions. -/
@[emot_move] def withLemmas : Rule where
  name := "lemmas"
  cost := 1
  priority := 140
  moves view := do
    let direct ← hintsAt view.parts
    -- A fact about a quotient brings in a remainder, of which there is more to say.
    let further ← hintsAt (direct.flatMap (subterms ·.2))
    let facts := firstFew (← moveLimits).hints (distinct ((direct ++ further).map (s!"have := {·.1}")))
    let grind ← grindCall view
    let aided := (#[facts] ++ (← pigeonholes view).map (#[·])).filter (!·.isEmpty)
    let known := (← topicalFor view) ++ (← wrappersIn view)
    let informed := "grind" ++ (← bracketed (view.recursive ++ view.theorems ++ known))
    return aided.map ({ text := grind, aids := ·, closes := true }) ++
      if known.isEmpty then #[] else closers #[informed]

/-- Apply a theorem of the project or a lemma of the library whose conclusion is the target. -/
@[emot_move] def applyLemma : Rule where
  name := "apply"
  cost := 0
  priority := 255
  limit := 2
  moves view := do
    let names := (← backwardLemmas.names) ++ (← relevantTheorems view.target)
    let fitting ← names.filterM fun name =>
      return !(← matchLemma name (fun _ conclusion => pure #[conclusion]) #[view.target]).isEmpty
    fitting.mapM fun name => return { text := s!"apply {← written name}", guesses := true }

end Emot
