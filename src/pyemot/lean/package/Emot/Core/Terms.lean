import Lean
/- Reading, normalising and printing terms: what synthesis and proof search share. -/
namespace Emot
open Lean Meta Elab

def natType := mkConst ``Nat
def intType := mkConst ``Int
def boolType := mkConst ``Bool
def isNumber (type : Expr) := type == natType || type == intType

def distinct {α} [BEq α] [Hashable α] (xs : Array α) : Array α := Id.run do
  let mut seen : Std.HashSet α := {}
  let mut kept := #[]
  for x in xs do
    unless seen.contains x do
      seen := seen.insert x
      kept := kept.push x
  return kept

def firstFew {α} (n : Nat) (xs : Array α) := xs.extract 0 n

/-- `none` on any failure, an exhausted limit included. -/
def attempt {α} (x : MetaM α) : MetaM (Option α) :=
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := 30000000 }) (withCurrHeartbeats x)
  tryCatchRuntimeEx (some <$> limited) fun _ => pure none

def app? (name : Name) (args : Array Expr) : MetaM (Option Expr) := attempt (mkAppM name args)

def typeOf (e : Expr) : MetaM Expr := do
  Meta.transform (← instantiateMVars (← inferType e)) (pre := fun t => return .continue (← whnfR t))

def has (e x : Expr) := e.containsFVar x.fvarId!

def subst (e old new : Expr) := e.replace fun t => if t == old then some new else none

/-- Whether `e` mentions no variable but those in `xs`. -/
def within (xs : Array Expr) (e : Expr) := !e.hasLooseBVars && !e.hasAnyFVar fun x => !xs.contains (.fvar x)

partial def conjuncts (p : Expr) : Array Expr :=
  if let some (a, b) := p.and? then conjuncts a ++ conjuncts b else #[p]

def conjoin (ps : Array Expr) : Expr := ps.pop.foldr mkAnd (ps.back?.getD (mkConst ``True))

def negate (p : Expr) : Expr := p.not?.getD (mkNot p)

/-- Every subterm that mentions no bound variable, outermost first. -/
partial def subterms (e : Expr) : Array Expr := distinct (go e #[]) where
  go (e : Expr) (found : Array Expr) : Array Expr :=
    let found := if e.hasLooseBVars then found else found.push e
    match e with
    | .app .. => e.getAppArgs.foldl (fun found a => go a found) found
    | .lam _ t b _ | .forallE _ t b _ => go b (go t found)
    | .letE _ _ v b _ => go b (go v found)
    | .mdata _ b | .proj _ _ b => go b found
    | _ => found

def termSize (e : Expr) : Nat := e.sizeWithoutSharing

/-- A definition of the task or its project, as opposed to a library's or a generated one. -/
def isOwn (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some (.defnInfo _) := env.find? name | return false
  if let some index := env.getModuleIdxFor? name then
    let libraries := [`Init, `Std, `Lean, `Mathlib, `Batteries, `Aesop, `Emot]
    if libraries.contains env.header.moduleNames[index.toNat]!.getRoot then return false
  return !(name.isInternalDetail || isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name
    || (← isMatcher name) || (← isInstance name))

/-- `∀ xs, f xs = body`, with recursive calls written as calls. -/
def unfolding (name : Name) : MetaM Expr := do
  let some equation ← getUnfoldEqnFor? name (nonRec := true) | throwError "{name} does not unfold"
  return (← getConstInfo equation).type

/-- The task's definitions that `e` rests on, each after those it calls. -/
partial def ownDefinitions (e : Expr) : MetaM (Array Name) := return (← (go e).run (#[], #[])).2.2 where
  go (e : Expr) : StateT (Array Name × Array Name) MetaM Unit := do
    for name in e.getUsedConstants do
      if !(← get).1.contains name && (← isOwn name) then
        modify fun (seen, done) => (seen.push name, done)
        go (← if ← isRecursiveDefinition name then unfolding name else pure (← getConstInfo name).value!)
        modify fun (seen, done) => (seen, done.push name)

/-- Inline `let`s, tuple patterns and the definitions that `expand` accepts, recursive ones excepted. -/
def inline (e : Expr) (expand : Name → MetaM Bool := fun _ => pure true) : MetaM Expr :=
  Meta.transform e (pre := fun e => do
    if let .mdata _ b := e then return .visit b
    if let .letE _ _ v b _ := e.getAppFn then return .visit (mkAppN (b.instantiate1 v) e.getAppArgs)
    if e.isHeadBetaTarget then return .visit e.headBeta
    if e.isAppOfArity ``letFun 4 then return .visit (e.appArg!.beta #[e.appFn!.appArg!])
    let .const name levels := e.getAppFn | return .continue
    if ← isMatcher name then
      if let .reduced value ← withReducible (reduceMatcher? e) then return .visit value
    if (← isOwn name) && !(← isRecursiveDefinition name) && (← expand name) then
      let info ← getConstInfo name
      unless info.value!.hasSorry do
        return .visit ((info.value!.instantiateLevelParams info.levelParams levels).beta e.getAppArgs)
    return .continue) (post := fun e => do
    let .proj type i value := e | return .done e
    let some field := (getStructureFields (← getEnv) type)[i]? | return .done e
    return .done (← mkProjection value field))

/-- Rewrites that turn Boolean tests into propositions and remove conversions. -/
def logicRules : List Name := [
  `List.all_eq_true, `List.any_eq_true, `Array.all_eq_true', `Array.any_eq_true', `decide_eq_true_eq,
  `Bool.and_eq_true, `Bool.or_eq_true, `Bool.not_eq_true', `Bool.not_eq_false', `decide_eq_false_iff_not,
  `beq_iff_eq, `bne_iff_ne, `beq_eq_false_iff_ne, `List.all_eq_false, `List.any_eq_false,
  `List.contains_iff_mem, `List.elem_iff, `Array.contains_iff_mem, `List.isPerm_iff, `List.isEmpty_iff,
  `Array.isEmpty_iff_size_eq_zero, `List.mem_range, `List.mem_range'_1, `ge_iff_le, `gt_iff_lt, `ne_eq,
  `String.toList_ofList, `string_mk_eq, `string_data_eq, `string_length_eq, `List.size_toArray,
  `List.getElem!_toArray, `List.mem_toArray, `List.contains_toArray, `array_count_eq, `same_counts_iff,
  `all_of_array, `any_of_array, `List.getElem!_cons_zero, `List.getElem!_cons_succ,
  `Array.length_toList, `Array.getElem!_toList, `Array.mem_toList_iff,
  `Fin.getElem_fin, `Fin.getElem!_fin, `list_get_eq, `array_get_eq, `List.get_eq_getElem, `Fin.forall_iff,
  `Fin.exists_iff, `exists_prop, `Int.ofNat_eq_natCast, `Int.toNat_natCast, `Option.map_some, `Option.map_none,
  `Option.getD_some, `Option.getD_none, `Option.some.injEq, `Prod.mk.injEq, `Option.isSome_some, `Option.isSome_none,
  `Option.isNone_some, `Option.isNone_none, `Option.get!_some, `int_multiple_iff, `nat_multiple_iff,
  `array_foldl_eq, `cons_eq_drop, `nil_eq_drop, `List.take_zero, `length_filter_eq_count, `mem_int_range, `and_imp, `Nat.zero_le, `eq_iff_iff, `Classical.not_not,
  `true_and, `and_true, `false_and, `and_false, `true_or, `or_true, `false_or, `or_false, `true_implies,
  `false_implies, `implies_true, `imp_false, `iff_true, `true_iff, `iff_false, `false_iff, `not_true_eq_false,
  `not_false_eq_true, `if_true, `if_false, `Bool.false_eq_true, `Bool.true_eq_false, `eq_self, `Nat.le_refl,
  `Int.le_refl, `forall_eq', `forall_eq, `exists_eq_left', `exists_false]

/-- Rewrites that speak of positions in place of members, in rounds from special to general. -/
def indexRules : List (List Name) := [
  [`all_take_by_index, `all_drop_by_index, `all_extract_by_index, `all_zip_by_index, `any_zip_by_index,
    `Array.take_eq_extract, `Array.drop_eq_extract, `List.forall_mem_map, `List.forall_mem_filter,
    `List.forall_mem_flatMap, `List.flatMap_eq_nil_iff, `List.map_eq_nil_iff, `List.filter_eq_nil_iff],
  [`List.mem_flatMap, `List.mem_map, `List.mem_filter, `List.mem_range, `decide_eq_true_eq],
  [`all_by_index, `any_by_index, `array_all_by_index, `array_any_by_index, `pairwise_by_index, `nodup_by_index,
    `Array.length_toList, `Array.getElem!_toList],
  [`mem_by_index, `array_mem_by_index, `nil_by_length, `Array.length_toList, `Array.getElem!_toList]]

/-- The lemma of that name, if this Lean or our library has it. -/
def lemma? (name : Name) : MetaM (Option Name) := do
  return [`Emot.Library ++ name, name].find? (← getEnv).contains

def rulesContext (rules : List Name) : MetaM Simp.Context := do
  let mut theorems : SimpTheorems := {}
  for name in ← rules.filterMapM lemma? do theorems ← theorems.addConst name
  Simp.mkContext { failIfUnchanged := false } #[theorems] (← getSimpCongrTheorems)

structure Context where
  logic : Simp.Context
  index : List Simp.Context
  deadline : Nat
  tried : IO.Ref Nat

abbrev SearchM := ReaderT Context TermElabM

def SearchM.start {α} (milliseconds : Nat) (x : SearchM α) : TermElabM α :=
  withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    x.run ⟨← rulesContext logicRules, ← indexRules.mapM (rulesContext ·), (← IO.monoMsNow) + milliseconds, ← IO.mkRef 0⟩

def outOfTime : SearchM Bool := return (← IO.monoMsNow) ≥ (← read).deadline

def rewriteWith (rules : Simp.Context) (e : Expr) : MetaM Expr := do
  return (← attempt do instantiateMVars (← simp e rules #[← Simp.getSimprocs]).1.expr).getD e

def logicView (e : Expr) : SearchM Expr := do rewriteWith (← read).logic e

def indexView (e : Expr) : SearchM Expr := do
  (← read).index.foldlM (fun e rules => rewriteWith rules e) e

/-- Run with errors raised rather than logged, and within so many thousand heartbeats. -/
def guarded {α} (heartbeats : Nat) (x : TermElabM α) : TermElabM (Option α) := do
  let saved ← Term.saveState
  let messages ← Core.getMessageLog
  Core.setMessageLog {}
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * 1000 }) do
    withCurrHeartbeats (Term.withoutErrToSorry x)
  let result ← tryCatchRuntimeEx (some <$> limited) fun _ => pure none
  let result := if (← Core.getMessageLog).hasErrors then none else result
  if result.isNone then saved.restore
  Core.setMessageLog messages
  return result

def parse (category : Name) (text : String) : TermElabM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) category text)

/-- Source for `e`, with no more annotations than it needs to mean `e` again. -/
def source (e : Expr) : TermElabM String := do
  let e ← Core.transform (← instantiateMVars e) (post := fun e => return .done <| match e with
    | .lam n t b i => .lam n.eraseMacroScopes t b i
    | .forallE n t b i => if b.hasLooseBVars then .forallE n.eraseMacroScopes t b i else e
    | e => e)
  let mut options := ((← getOptions).setBool `pp.proofs true).setBool `pp.deepTerms true
  let mut text := ""
  for more in [[], [`pp.funBinderTypes, `pp.coercions.types], [`pp.numericTypes], [`pp.analyze]] do
    options := more.foldl (·.setBool · true) options
    text := (← withOptions (fun _ => options) (ppExpr e)).pretty 96
    let same ← guarded 4000 do
      let again ← Term.withSynthesize (Term.elabTermEnsuringType (← parse `term text) (← inferType e))
      let again ← instantiateMVars again
      guard (!again.hasExprMVar && (← isDefEq again e))
    if same.isSome then break
  return text

def request (α) [FromJson α] (text : TSyntax `str) : TermElabM α := ofExcept (Json.parse text.getString >>= fromJson?)

/-- The declaration that a name written in the file refers to, in whatever namespace. -/
def declared (written : String) : MetaM Name := do
  let wanted := written.toName
  if (← getEnv).contains wanted && ((← getEnv).getModuleIdxFor? wanted).isNone then return wanted
  let found := (← getEnv).constants.foldStage2 (fun found name _ => if wanted.isSuffixOf name then some name else found) none
  found.getDM (throwError "no declaration {written}")

/-- With `set_option trace.Meta.debug true`, the search says what it tries. -/
def debug (message : MessageData) : MetaM Unit := do
  if (← getOptions).getBool `trace.Meta.debug then IO.eprintln (← (← addMessageContext message).toString)

/-- Hand a result to the Python side. -/
def report (fields : List (String × Json)) : TermElabM Unit :=
  logInfo ("EMOT " ++ (Json.mkObj fields).compress)

end Emot
