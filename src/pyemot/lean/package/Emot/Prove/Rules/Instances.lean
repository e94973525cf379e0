module
public meta import Emot.Test.Certify
public meta import Emot.Prove.Rules.Automation
public meta import Lean.LibrarySuggestions.SymbolFrequency
/- Rules that choose a term: a witness for the target, or an instance of a hypothesis or of a library's lemma. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

/-- Terms of a type that the goal makes worth trying: variables, positions, and the ends of ranges. -/
def notable (view : View) (type : Expr) : SearchM (Array Expr) := do
  let limits ← limits
  let reads := view.parts.filter fun e => e.isAppOfArity ``getElem! 8 || e.isAppOfArity ``getElem? 7
  let casts := view.parts.filter fun e => e.isAppOfArity ``Nat.cast 3 || e.isAppOfArity ``Int.toNat 1
  let own ← (reads.map (·.appArg!) ++ view.variables.reverse ++ reads ++ casts).filterM fun e =>
    return (← typeOf e) == type
  let count := if !isNumber type then 0 else if view.variables.isEmpty then limits.few + 1 else 1
  let numerals ← (Array.range count).mapM (mkNumeral type ·)
  let converted ← if type == natType then (← view.ofType intType).mapM (mkAppM ``Int.toNat #[·]) else pure #[]
  return firstFew limits.several (distinct (own ++ numerals ++ converted))

/-- Try a witness that the claim's own equations give, or one of the goal's terms. -/
@[emot_rule] def witness : Rule where
  name := "witness"
  cost := 10
  priority := 80
  moves view := do
    let some (type, claim) := view.target.app2? ``Exists | return #[]
    let solved ← withLocalDeclD `x type fun x => witnesses view.variables x (claim.beta #[x])
    let plainest := (← attempt (blank type)).toArray.filter (!·.isAppOf ``default)
    let terms := distinct (firstFew (← limits).several solved ++ (← notable view type) ++ plainest)
    terms.mapM fun t => return { tactics := #[← `(tactic| refine ⟨$(← quoted t), ?_⟩)], guesses := true }

/-- Prove a closed claim of existence by values that tests find. For a reachable state, the proof follows its run. -/
@[emot_rule] def byExample : Rule where
  name := "example"
  stages := [.stated, .shaped]
  priority := 55
  limit := 1
  moves view := do
    unless view.target.isAppOf ``Exists && !view.target.hasFVar do return #[]
    let text ← (← scene).tester.exhibit view.target (← readThe Context).deadline
    return (← text.bindM (parseBlock ·)).toArray.map ({ Move.closing · with unhurried := true })

/-- A `have` of a universal hypothesis at each of the terms, or at each pair if it speaks of two. -/
def instancesAt (name : Ident) (statement : Expr) (terms : Array Expr) : SearchM (Array Tac) := do
  let terms ← terms.mapM (quoted ·)
  let (rest, few) := (statement.bindingBody!, firstFew ((← limits).few + 1) terms)
  let paired := rest.isForall && rest.bindingDomain! == statement.bindingDomain!
  let uses := if paired then few.flatMap fun a => (few.filter (· != a)).map (#[a, ·]) else terms.map (#[·])
  uses.mapM fun arguments => do stating (← `($name $arguments*))

/-- Use universal hypotheses at the goal's own terms. -/
@[emot_rule] def instantiate : Rule where
  name := "instantiate"
  cost := 10
  priority := 120
  moves view := do
    let universal ← view.hypotheses.reverse.filterM fun (_, h) => pure h.isForall <&&> not <$> isProp h.bindingDomain!
    let aids ← universal.flatMapM fun (name, h) => do instancesAt name h (← notable view h.bindingDomain!)
    if aids.isEmpty then return #[]
    return #[.closing ((firstFew (← limits).facts aids).push (← view.grind))]

/-- The same at the positions that are read, and without the hypotheses, which `grind` may instantiate without end. -/
@[emot_rule] def ground : Rule where
  name := "ground"
  priority := 215
  moves view := do
    let terms := firstFew ((← limits).few + 1) (← view.positions.filterM fun e => return (← typeOf e) == natType)
    let universal := view.hypotheses.filter fun (_, h) => h.isForall && h.bindingDomain! == natType
    if terms.isEmpty || universal.isEmpty || view.target.isForall || view.target.not?.isSome then return #[]
    let aids ← universal.flatMapM fun (name, h) => instancesAt name h terms
    return #[.closing (aids ++ #[← `(tactic| clear $[$(universal.map (·.1)):ident]*), ← view.grind])]

/-- State a universal hypothesis about numbers at one term, so that lemmas on its arithmetic can follow. -/
@[emot_rule] def specialise : Rule where
  name := "specialise"
  cost := 10
  priority := 70
  limit := 2
  moves view := do
    let some (name, _) := view.hypotheses.findRev? fun (_, statement) =>
      statement.isForall && statement.bindingDomain! == natType &&
        (statement.find? fun e => e.isAppOf ``HMul.hMul || e.isAppOf ``HPow.hPow).isSome | return #[]
    let numbers ← (← view.ofType natType).mapM (localName ·)
    let uses ← (firstFew (← limits).few numbers).mapM fun n => `(tactic| replace $name:ident := $name $n)
    return (uses ++ (← numbers.back?.toArray.mapM fun k => `(tactic| obtain _ | $k:ident := $k))).map .of

/-- The smallest terms of a lemma's conclusion, other than propositions, that hold all its data variables. -/
def triggers (xs : Array Expr) (conclusion : Expr) : MetaM (Array Expr) := do
  let data ← xs.filterM fun x => return !(← isProof x)
  let whole ← (subterms conclusion).filterM fun t => pure (t.isApp && data.all (·.occurs t)) <&&> not <$> isProp t
  return whole.filter fun t => !whole.any fun other => other != t && other.occurs t

/-- The library's hints at `terms`, and what they state. Numerals make arithmetic linear, and need none. -/
def hintsAt (terms : Array Expr) : SearchM (Array (Term × Expr)) := do
  (← hintLemmas.names).flatMapM fun name => do
    let found := (← matchLemma name triggers terms).filter (·.all fun a => a.hasFVar && !a.hasMVar)
    (distinct found).mapM fun arguments => do
      let implicit := (← getFunInfoNArgs (mkConst name) arguments.size).paramInfo.any (!·.isExplicit)
      let head : Term ← if implicit then `(@$(← cite name):ident) else cite name
      return (← `($head $(← arguments.mapM (quoted ·))*), ← instantiateForall (← getConstInfo name).type arguments)

/-- Where a hypothesis puts all of a range or of a list without repeats into another list, that list is as long. -/
def pigeonholes (view : View) : SearchM (Array Tac) := view.hypotheses.flatMapM fun (_, statement) => do
  let .forallE _ _ (.forallE _ premise claim _) _ := statement | return #[]
  unless claim.isAppOfArity ``Membership.mem 5 && !claim.appFn!.appArg!.hasLooseBVars do return #[]
  let holes ← quoted claim.appFn!.appArg!
  let use (pigeons proof : Term) : SearchM Tac := do stating (← `(@pigeonhole _ $pigeons $holes $proof (by grind)))
  if premise.isAppOfArity ``LT.lt 4 && premise.getArg! 0 == natType && !premise.appArg!.hasLooseBVars then
    let bound ← quoted premise.appArg!
    -- Another hypothesis may put the bound itself there too.
    return ← #[← `($bound + 1), bound].mapM fun stop => do use (← `(List.range $stop)) (← `(List.nodup_range))
  unless premise.isAppOfArity ``Membership.mem 5 do return #[]
  let some (name, _) := view.hypotheses.find? fun (_, h) => h.isAppOf ``List.Nodup && h.appArg! == premise.appFn!.appArg!
    | return #[]
  return #[← use (← `(_)) name]

/-- A library's functions of which few lemmas speak, and which only guard or pick a value, as `xs.back!` does. -/
def guardsIn (view : View) : SearchM (Array Name) := view.all.getUsedConstants.filterM fun name => do
  let .defnInfo info ← getConstInfo name | return false
  if inProject (← getEnv) name || (← isInstance name) then return false
  lambdaTelescope info.value fun _ body => pure ([``ite, ``dite, ``GetElem?.getElem!].any body.isAppOf) <||>
    isMatcherApp body <&&> return (← LibrarySuggestions.symbolFrequency name) < (← limits).facts

/-- Give `grind` the library's lemmas on the goal's functions. -/
@[emot_rule] def withLemmas : Rule where
  name := "lemmas"
  cost := 10
  priority := 140
  moves view := do
    let direct ← hintsAt view.parts
    -- A fact about a quotient brings in a remainder, of which there is more to say.
    let further ← hintsAt (direct.flatMap (subterms ·.2))
    let facts ← (firstFew ((← limits).facts / 2) (distinct ((direct ++ further).map (·.1)))).mapM (stating ·)
    let (grind, known) := (← view.grind, (← topicalFor view.all) ++ (← guardsIn view))
    let aided := (#[facts] ++ (← pigeonholes view).map (#[·])).filter (!·.isEmpty)
    let informed ← grindWith (view.recursive ++ view.theorems ++ known)
    return aided.map (.closing <| ·.push grind) ++ if known.isEmpty then #[] else closers #[informed]

/-- Apply a theorem of the project or a lemma of the library whose conclusion is the target. -/
@[emot_rule] def applyLemma : Rule where
  name := "apply"
  priority := 255
  limit := 2
  moves view := do
    let names := (← backwardLemmas.names) ++ (← relevantTheorems view.target)
    let fitting ← names.filterM fun name =>
      return !(← matchLemma name (fun _ conclusion => pure #[conclusion]) #[view.target]).isEmpty
    fitting.mapM fun name => return { tactics := #[← `(tactic| apply $(← cite name))], guesses := true }

end Emot.Prove
