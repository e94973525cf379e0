module
public meta import Emot.Guess.Clauses
public meta import Emot.Prove.Rule
/- A lemma that search finds: its goal, its name in the style of Lean's library, its source, and what it is good for. -/
public meta section
namespace Emot.Prove
open Lean Meta Guess
set_option hygiene false

/-- The library's words for its notation. -/
def notationWords : List (Name × String) := [
  (``HAdd.hAdd, "add"), (``HSub.hSub, "sub"), (``HMul.hMul, "mul"), (``HDiv.hDiv, "div"), (``HMod.hMod, "mod"),
  (``HPow.hPow, "pow"), (``HAppend.hAppend, "append"), (``GetElem?.getElem?, "getElem?")]

/-- The word for the head of a term, if it has one. -/
def wordFor (e : Expr) : MetaM (Option String) := do
  if let some n := e.int? then return ["zero", "one", "two"][n.toNat]?
  let some name := e.getAppFn.constName? | return none
  if let some word := notationWords.lookup name then return some word
  if [``Eq, ``Iff, ``And, ``Or, ``ite, ``Bool.true, ``Bool.false].contains name || (← isMatcher name) then return none
  if let .ctorInfo info ← getConstInfo name then
    let fields ← (← getConstInfoInduct info.induct).ctors.mapM fun c => return (← getConstInfoCtor c).numFields
    if fields.length == 1 then return none
    let counts := fields.mergeSort == [0, 1] && (← getConstInfoInduct info.induct).isRec
    if counts then return some (if info.numFields == 0 then "zero" else "succ")
  let .str _ last := name | return none
  let plain := String.join ((last.toList.filter (· != '\'')).map toString)
  return some (if plain.toList.all (!·.isLower) then plain.toLower else plain.decapitalize)

/-- The words for the functions in a term, outermost first. -/
partial def wordsFor (e : Expr) : MetaM (Array String) := do
  if e.isForall then return ← forallTelescope e fun _ body => wordsFor body
  if let some (_, test, value) := e.eq? then
    if value.isBoolFalse then return (← wordsFor test).modify 0 ("not_" ++ ·)
  if let some denied := e.not? then return (← wordsFor denied).modify 0 ("not_" ++ ·)
  return (← wordFor e).toArray ++ (← (← splitOperands e).2.flatMapM wordsFor)

/-- Such as `add_comm`, `rev_append` or `sorted_insert`. -/
def lemmaStem (statement : Expr) : GuessM String := forallTelescope statement fun xs conclusion => do
  let (left, right) := (sides? conclusion).getD (conclusion, conclusion)
  let (s, t) := (← treeOf left, ← treeOf right)
  let words := firstFew (← limits).few (← wordsFor (if right.isBoolFalse then conclusion else left))
  let premises ← (← xs.filterM (isProof ·)).mapM fun h => do wordsFor (← inferType h)
  let uniform := s != t && s.heads.all (· == s.heads[0]!) && s.heads == t.heads && !words.isEmpty
  let condition := (premises.filterMap (·[0]?)).filter (!words.contains ·)
  let parts :=
    if uniform && s.permutes t then #[words[0]!, if s.heads.size == 1 then "comm" else "left_comm"]
    else if uniform && s.leaves == t.leaves then #[words[0]!, "assoc"]
    else if let some first := condition[0]? then words ++ #["of", first]
    else if words.size > 1 then words
    else if premises.size > 1 then words.push "trans"
    else if (distinct s.leaves).size < s.leaves.size then words.push "self"
    else if let some first := premises[0]?.bind (·[0]?) then words ++ #["of", first]
    else words.push (if conclusion.iff?.isSome then "iff" else "eq")
  return "_".intercalate parts.toList

/-- A name that means nothing here yet, and that the file does not use from this declaration on. -/
def lemmaName (statement : Expr) : GuessM String := do
  let file := (← getFileMap).source
  let source := String.Pos.Raw.extract file ((← getRef).getPos?.getD 0) file.rawEndPos
  let own := (← Elab.Term.getDeclName?).bind (·.components.getLast?)
  let taken (name : String) : MetaM Bool :=
    inScope name <||> pure (own == some (.mkSimple name) || (source.splitOn s!"theorem {name} ").length > 1)
  let stem ← lemmaStem statement
  if ← taken stem then firstUnused (stem ++ "'") taken else return stem

/-- The parameters that a statement needs, with the laws that hold of them. -/
def neededParameters (statement : Expr) : GuessM (Array Expr) := do
  let parameters := (← scene).parameters
  let used ← parameters.foldrM (init := statement) fun x used => do
    if has used x then return mkApp used (← inferType x) else return used
  let needed := parameters.filter (has used)
  parameters.filterM fun x => return needed.contains x || (← isProof x) && within needed (← inferType x)

/-- A goal for a statement, with its variables and hypotheses introduced and named. -/
def goalFor (statement : Expr) : GuessM Branch := do
  let s ← scene
  withLCtx s.base s.instances do
    let needed ← neededParameters statement
    let context := (s.parameters.filter (!needed.contains ·)).foldl (·.erase ·.fvarId!) s.base
    let goal ← mkFreshExprMVarAt context (s.instances.filter (needed.contains ·.fvar)) statement .syntheticOpaque
    let count := statement.getForallBinderNames.length
    Branch.of (← goal.mvarId!.introN count (← (List.range count).mapM fun _ => mkFreshUserName `x)).2

/-- The goal's context as binders: types are implicit, and neighbours of one type share their brackets. -/
def bindersOf (goal : MVarId) : SearchM String := goal.withContext do
  let mut groups : Array (Array String × String × String × String) := #[]
  for d in ← getLCtx do
    let type ← instantiateMVars d.type
    let text ← if type.isSort && type.hasLevelParam then pure (if type.sortLevel!.isNeverZero then "Type _" else "Sort _")
      else source type
    if (← isClass? type).isSome then groups := groups.push (#[], "[", text, "]")
    else
      let shape := if type.isSort then ("{", text, "}") else ("(", text, ")")
      if groups.back?.any (·.2 == shape) then
        groups := groups.modify (groups.size - 1) fun group => (group.1.push (toString d.userName), shape)
      else groups := groups.push (#[toString d.userName], shape)
  return spaces <| groups.map fun (names, opening, type, closing) =>
    if names.isEmpty then opening ++ type ++ closing else s!"{opening}{spaces names} : {type}{closing}"

/-- Where no variable fixes a type, as in `take n [] = []`, the first constant that leaves it open is given one. -/
def statementSource (statement : Expr) : SearchM String := do
  let plain ← source statement
  if (words plain).contains "do" then return s!"({indented plain})" -- Or the block would take in the `:=` after it.
  unless (plain.splitOn " := ").length > 1 || plain.contains '@' do return plain
  let some constant ← (subterms statement).findM? fun e => return e.isApp && (← fields? e) == some #[] && e.hasFVar
    | return plain
  source (subst statement constant (.mdata (KVMap.empty.setBool `pp.analysis.needsType true) constant))

/-- Whether `simp` can use a statement: the left side fixes its variables, and rewriting with it ends. -/
def isRewrite (statement : Expr) (supplied := false) : GuessM Bool := forallTelescope statement fun xs conclusion => do
  let (left, right) := (sides? conclusion).getD (conclusion, mkConst ``True)
  let fixed ← xs.allM fun x => do
    return has left x || (← isProof x) || (← x.fvarId!.getBinderInfo).isInstImplicit || (← isType x)
  if !fixed || left.getAppFn.isFVar || (← isConstructed left) then return false
  let parameters := (← scene).parameters ++ (← xs.filterM fun x => isType x <||> (Option.isSome <$> do isClass? (← inferType x)))
  let (s, t) := (← Guess.Tree.of parameters left, ← Guess.Tree.of parameters right)
  if (sides? conclusion).isNone || s.permutes t || (← reduces s t) then return true
  unless supplied do return false
  -- A user's equation is used as it is written, unless its right side holds its left.
  withNewMCtxDepth do
    let (_, _, general) ← forallMetaTelescope statement
    let some (pattern, _) := sides? general | return false
    return !(← withReducibleAndInstances (kabstract right pattern)).hasLooseBVars

/-- Whether `grind` finds a pattern in a theorem. One in which it finds none makes the whole call fail. -/
def grindAccepts (name : Name) : SearchM Bool := withLCtx {} {} do
  let goal ← mkFreshExprSyntheticOpaqueMVar (mkConst ``True)
  closes goal.mvarId! #[← `(tactic| grind only [$(← cite name):ident])] (← limits).perCase

/-- Let every rule use a theorem. -/
def learn (name : Name) (source : Option Lemma := none) : ProveM Unit := do
  let known : Known := ⟨name, ← isRewrite (← getConstInfo name).type (supplied := true), ← grindAccepts name, source⟩
  modify fun s => { s with lemmas := s.lemmas.push known, theorems := if known.triggers then s.theorems.push name else s.theorems }

/-- Make a proved statement known under a new name. Until the search ends, an axiom stands for it. -/
def register (statement : Expr) (script : Script) : ProveM Name := do
  let (s, goal) := (← scene, script.step.goal)
  let short ← withLCtx s.base s.instances (lemmaName statement)
  let source : Lemma ← goal.withContext do
    let (binders, conclusion) := (← bindersOf goal, ← statementSource (← targetOf goal))
    let fits := !conclusion.contains '\n' && s!"theorem {short} {binders} : {conclusion} := by".length ≤ (← readThe Context).config.width
    return { name := short, binders, statement := if fits then conclusion else "\n" ++ conclusion, script }
  withLCtx s.base s.instances do
    let name := (← getCurrNamespace) ++ Name.mkSimple short
    let type ← (← neededParameters statement).foldrM (init := statement) fun x body => do
      let type ← instantiateMVars (← inferType x)
      return .forallE `x type (body.abstract #[x]) (if type.isSort then .implicit else .instImplicit)
    addDecl (.axiomDecl { name, levelParams := (collectLevelParams {} type).params.toList, type, isUnsafe := false })
    let known : Known := ⟨name, ← isRewrite statement, ← grindAccepts name, some source⟩
    modify fun s => { s with lemmas := s.lemmas.push known, proved := s.proved.insert statement s.lemmas.size }
    return name

/-- Let `simp` use a known lemma, though its right side is no smaller than its left. -/
def rewriteWith (name : Name) : ProveM Unit :=
  modify fun s => { s with lemmas := s.lemmas.map fun known => { known with rewrites := known.rewrites || known.name == name } }

def provedAs? (statement : Expr) : ProveM (Option Name) := do
  let s ← get
  return (s.proved[statement]?.bind (s.lemmas[·]?)).map (·.name)

/-- Whether a statement fails near the literals that its functions single out, which the quick tests of guesses never draw. -/
def failsAtLiterals (statement : Expr) : GuessM Bool := do
  let (tester, literals, runs) := ((← scene).tester, ← Testing.literalsOf statement, (← options).samples)
  if literals.isEmpty then return false
  let found ← attempt do tester.sample (← Testing.Claim.new tester.toStore (← Testing.generalise statement)) runs literals
  return found.any (·.failure.any (·.certain))

/-- Whether a statement may be taken up as a lemma. One that the file states, and that search must do without, may not. -/
def isWorthProving (statement : Expr) (path : Path) : ProveM Bool := do
  if (← Guess.outcomeOf statement).refuted || (← path.pending.anyM (isInstanceOf statement ·)) then return false
  if ← failsAtLiterals statement then return false
  not <$> (← readThe Context).config.avoid.anyM fun name => do
    let some info := (← getEnv).find? name | return false
    isInstanceOf statement info.type <&&> isInstanceOf info.type statement

end Emot.Prove
