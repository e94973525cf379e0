import Emot.Prove.Move
import Emot.Test.Tester
import Emot.Guess.Solve
/- Lemmas about the project's functions, read off the goal: guessed, tested, then proved. -/
namespace Emot
open Lean Meta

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
  let (type, limits) := (← typeOf call, ← moveLimits)
  let mut forms := #[]
  -- Of two functions that may be equal, the one that comes first is rewritten to the other.
  for other in (view.recursive.toList.dropWhile (!call.isAppOf ·)).tail do
    if (← getConstInfo other).type == (← inferType call.getAppFn) then forms := forms.push (mkAppN (mkConst other) xs)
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
    for form in firstFew limits.joinedForms (forms.filter (!has · acc)) do
      for join in [``HAdd.hAdd, ``HMul.hMul, ``HAppend.hAppend] do
        sides := sides ++ (← app? join #[acc, form]).toArray
      sides := sides ++ (← app? ``HAppend.hAppend #[form, acc]).toArray
      sides := sides ++ (← (← app? ``List.reverse #[acc]).bindM (app? ``HAppend.hAppend #[·, form])).toArray
  (firstFew limits.forms sides).mapM (mkEq call ·)

/-- The move that proves `guess`, of the function that `call` applies to `xs`, and goes on with it. -/
def claiming (view : View) (fact : String) (xs : Array Expr) (call guess : Expr) : SearchM (Option Move) := do
  let statement ← logicView (← mkForallFVars xs guess)
  if view.hypotheses.any (·.2 == statement) then return none
  let start := s!"intro {spaces (← xs.mapM (nameOf ·))}\nfun_induction {← source call}"
  let text := if guess.eq?.isSome then s!"simp only [{fact}]" else ""
  return some { text, claim := some (s!"{fact} : {← source statement}", start), commits := true, light := true }

/-- Lemmas about the goal's recursive functions, callees first, that hold on generated inputs. -/
@[emot_move] def conjecture : Rule where
  name := "conjecture"
  cost := 0
  priority := 190
  limit := 8
  inducts := true
  moves view := do
    let fact ← freshName "fact"
    let names ← (← recursiveDefinitions view.target).filterM fun name =>
      return (← getConstInfo name).levelParams.isEmpty
    names.flatMapM fun name => withParameters name fun xs => do
      let call := mkAppN (mkConst name) xs
      let groups := #[← equationGuesses view xs call] ++ (← listGuesses view xs call)
      if groups.all (·.isEmpty) then return #[]
      let tester ← Testing.Tester.new
      groups.filterMapM fun guesses => do
        let holding ← guesses.findM? fun guess => return (← tester.test (← mkForallFVars xs guess)) matches .holds (_ + 1)
        holding.bindM (claiming view fact xs call ·)

end Emot
