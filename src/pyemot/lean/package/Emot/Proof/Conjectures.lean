import Emot.Proof.Moves
import Emot.Synthesis.Pieces
import Emot.Testing.Runner
/- Induction, and the lemmas that it needs about the task's functions: guessed, tested, then proved. -/
namespace Emot
open Lean Meta

def followRecursion : Moves := fun view => do
  (firstFew 2 (← recursiveCalls view.target)).filterMapM fun call => do
    if call.getAppArgs.all (!·.isFVar) then return none
    return some (.of s!"fun_induction {indented (← source call)}")

def structural : Moves := fun view => do
  let calls := (← recursiveCalls view.target) ++ (subterms view.target).filter fun e =>
    [``List.foldl, ``List.foldr, ``List.sum, ``List.range].any e.isAppOf
  let mut moves := #[]
  for x in view.variables do
    let type ← typeOf x
    let some name := type.getAppFn.constName? | continue
    let .inductInfo info ← getConstInfo name | continue
    unless info.isRec && calls.any (has · x) do continue
    let others ← view.variables.filterM fun y => return y != x && calls.any (·.getAppArgs.contains y) && !(← isType y)
    let names ← others.mapM (nameOf ·)
    let general := if others.isEmpty then "" else s!" generalizing {spaces names}"
    moves := moves.push (.of s!"induction {← nameOf x}{general}")
    if name == ``List && calls.any (·.isAppOf ``List.foldl) then
      moves := moves.push (.of s!"induction {← nameOf x} using snoc_induction")
  return moves

/-- The hypotheses about a function, at each call of it in the goal. -/
def useLemmas : Moves := fun view => do
  let calls ← recursiveCalls view.all
  let mut aids := #[]
  for (name, statement) in view.hypotheses do
    let about ← forallTelescope statement fun xs body => do
      return (← recursiveCalls body).find? fun call => call.getAppArgs == firstFew call.getAppNumArgs xs
    let some about := about | continue
    for call in calls.filter (·.getAppFn == about.getAppFn) do
      aids := aids.push s!"have := {name} {spaces (← call.getAppArgs.mapM (argument ·))}"
  if aids.isEmpty then return #[]
  return #["grind", "grind [List.perm_iff_count]"].map ({ text := ·, aids := firstFew 12 aids, closes := true })

/-- Run `k` with a variable for each parameter of a function, named so that a proof can mention it. -/
def withParameters {α} (name : Name) (k : Array Expr → SearchM α) : SearchM α := do
  let type := (← getConstInfo name).type
  let stems := type.getForallBinderNames.toArray.map fun n => if n.hasMacroScopes then "x" else toString n
  let names ← freshNames stems
  forallBoundedTelescope type names.size fun xs _ => do
    let context := (xs.zip names).foldl (fun context (x, n) => context.setUserName x.fvarId! (.mkSimple n)) (← getLCtx)
    withLCtx context (← getLocalInstances) (k xs)

/-- Guesses at what a function that builds a list does with the elements that it is given. -/
def listGuesses (view : View) (xs : Array Expr) (call : Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf call
  let some element := listOf? type | return #[]
  let lists ← xs.filterM fun x => return (← typeOf x) == type
  let items ← xs.filterM fun x => return (← typeOf x) == element
  let some last := lists.back? | return #[]
  let joined ← lists.pop.foldrM (fun a b => mkAppM ``HAppend.hAppend #[a, b]) last
  let wholes := #[joined] ++ (← items.mapM (mkAppM ``List.cons #[·, joined]))
  let members ← wholes.mapM fun whole => withLocalDeclD `y element fun y => do
    mkForallFVars #[y] (mkIff (← mkAppM ``Membership.mem #[call, y]) (← mkAppM ``Membership.mem #[whole, y]))
  let mut guesses := #[members, ← wholes.mapM (mkAppM ``List.Perm #[call, ·])]
  for order in distinct ((subterms view.target).filterMap fun e => (e.app3? ``List.Pairwise).map (·.2.1)) do
    let some ordered ← app? ``List.Pairwise #[order, call] | continue
    if order.hasFVar then continue
    guesses := guesses.push #[ordered, ← mkArrowN (lists.map (mkApp ordered.appFn!)) ordered]
  return guesses

/-- Guesses at a closed form: a term of the goal over the function's parameters, joined with an accumulator. -/
def equationGuesses (view : View) (xs : Array Expr) (call : Expr) : SearchM (Array Expr) := do
  let type ← typeOf call
  let mut forms := #[]
  for other in ← recursiveDefinitions view.all do
    if other != call.getAppFn.constName! && (← getConstInfo other).type == (← inferType call.getAppFn) then
      if other.getString!.length < call.getAppFn.constName!.getString!.length then forms := forms.push (mkAppN (mkConst other) xs)
  if let some actual := (← recursiveCalls view.target).find? (·.getAppFn == call.getAppFn) then
    let renamed := (actual.getAppArgs.zip xs).filter (·.1.hasFVar)
    let general (e : Expr) := e.replace fun t => (renamed.find? (·.1 == t)).map (·.2)
    let solved ← withLocalDeclD `r type fun r => return (← casesOf r (subst view.target actual r)).map (·.value)
    let stated ← (subterms view.target).filterM fun e => return !actual.occurs e && (← typeOf e) == type
    let accumulates := actual.getAppArgs.any (!·.isFVar)
    let whole := (distinct (((if accumulates then solved else #[]) ++ stated).map general)).filter (within xs)
    forms := forms ++ whole
    for list in ← xs.filterMapM (asList? ·) do
      for count in ← xs.filterM fun x => return (← typeOf x) == natType do
        for part in [``List.take, ``List.drop] do
          let some part ← app? part #[count, list] | continue
          forms := forms ++ (whole.filter list.occurs).map (subst · list part)
  if (listOf? type).isSome then
    for x in xs do if (← typeOf x) == type then forms := forms ++ #[x, ← mkAppM ``List.reverse #[x]]
  let mut sides := forms
  for acc in ← xs.filterM fun x => return (← typeOf x) == type do
    for form in firstFew 8 (forms.filter (!has · acc)) do
      for join in [``HAdd.hAdd, ``HMul.hMul, ``HAppend.hAppend] do
        sides := sides ++ (← app? join #[acc, form]).toArray
      sides := sides ++ (← app? ``HAppend.hAppend #[form, acc]).toArray
      sides := sides ++ (← (← app? ``List.reverse #[acc]).bindM (app? ``HAppend.hAppend #[·, form])).toArray
  (firstFew 60 sides).mapM (mkEq call ·)

/-- Lemmas about the goal's recursive functions, callees first, that hold on generated inputs. -/
def conjecture : Moves := fun view => do
  let mut moves := #[]
  let fact ← freshName "fact"
  for name in ← recursiveDefinitions view.target do
    unless (← getConstInfo name).levelParams.isEmpty do continue
    moves := moves ++ (← withParameters name fun xs => do
      let call := mkAppN (mkConst name) xs
      let data ← xs.filterM fun x => return !(← isProof x)
      let groups := #[← equationGuesses view xs call] ++ (← listGuesses view xs call)
      if groups.all (·.isEmpty) then return #[]
      let runner ← Runner.new data
      let rows ← generate runner data (← (xs.filter (!data.contains ·)).mapM fun h => do inline (← inferType h)) call 80
      groups.filterMapM fun guesses => do
        let checks ← runner.checks guesses
        let some (guess, _) := (guesses.zip checks).find? (!rows.isEmpty && ·.2.any rows.all) | return none
        let statement ← mkForallFVars xs guess
        let normal ← logicView statement
        if view.hypotheses.any (·.2 == normal) then return none
        let start := s!"intro {spaces (← xs.mapM (nameOf ·))}\nfun_induction {← source call}"
        let isEquation := guess.eq?.isSome
        let rewrite := if isEquation then s!"simp only [{fact}]" else ""
        return some { text := rewrite, claim := some (s!"{fact} : {← source normal}", start), commits := true })
  return moves

end Emot
