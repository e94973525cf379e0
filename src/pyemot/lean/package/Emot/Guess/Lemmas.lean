module
public meta import Emot.Guess.Scene
public meta import Emot.Guess.Solve
/- Lemmas that are read off a goal: closed forms, what a function does with a list, and bounds between measures. -/
public meta section
namespace Emot.Guess
open Lean Meta

/-- Guesses at what a function that builds a list does with the elements that it is given. -/
def listGuesses (target : Expr) (xs : Array Expr) (call : Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf call
  let some element := listOf? type | return #[]
  let lists ← ofType type xs
  let items ← ofType element xs
  let some last := lists.back? | return #[]
  let joined ← lists.pop.foldrM (fun a b => mkAppM ``HAppend.hAppend #[a, b]) last
  let wholes := #[joined] ++ (← items.mapM (mkAppM ``List.cons #[·, joined]))
  let members ← wholes.mapM fun whole => withLocalDeclD `y element fun y => do
    mkForallFVars #[y] (mkIff (← mkAppM ``Membership.mem #[call, y]) (← mkAppM ``Membership.mem #[whole, y]))
  let mut guesses := #[members, ← wholes.mapM (mkAppM ``List.Perm #[call, ·])]
  for order in distinct ((subterms target).filterMap fun e => (e.app3? ``List.Pairwise).map (·.2.1)) do
    let some ordered ← app? ``List.Pairwise #[order, call] | continue
    if order.hasFVar then continue
    guesses := guesses.push #[ordered, ← mkArrowN (lists.map (mkApp ordered.appFn!)) ordered]
  return guesses

/-- Guesses at a closed form: a term of the goal over the function's parameters, joined with an accumulator. -/
def equationGuesses (target : Expr) (recursive : Array Name) (xs : Array Expr) (call : Expr) : SearchM (Array Expr) := do
  let (type, limits) := (← typeOf call, ← options)
  let mut forms := #[]
  -- Of two functions that may be equal, the one that comes first is rewritten to the other.
  for other in (recursive.toList.dropWhile (!call.isAppOf ·)).tail do
    if (← getConstInfo other).type == (← inferType call.getAppFn) then forms := forms.push (mkAppN (mkConst other) xs)
  if let some actual := (← recursiveCalls target).find? (·.getAppFn == call.getAppFn) then
    let renamed := (actual.getAppArgs.zip xs).filter (·.1.hasFVar)
    let general (e : Expr) := e.replace fun t => (renamed.find? (·.1 == t)).map (·.2)
    let solved ← withLocalDeclD `r type fun r => return (← casesOf r (subst target actual r)).map (·.value)
    let stated ← (subterms target).filterM fun e => return !actual.occurs e && (← typeOf e) == type
    let accumulates := actual.getAppArgs.any (!·.isFVar)
    let whole := (distinct (((if accumulates then solved else #[]) ++ stated).map general)).filter (within xs)
    forms := forms ++ whole
    for list in ← xs.filterMapM (asList? ·) do
      for count in ← ofType natType xs do
        for part in [``List.take, ``List.drop] do
          let some part ← app? part #[count, list] | continue
          forms := forms ++ (whole.filter list.occurs).map (subst · list part)
  if (listOf? type).isSome then
    for x in xs do if (← typeOf x) == type then forms := forms ++ #[x, ← mkAppM ``List.reverse #[x]]
  let mut sides := forms
  for acc in ← ofType type xs do
    for form in firstFew limits.several (forms.filter (!has · acc)) do
      for join in [``HAdd.hAdd, ``HMul.hMul, ``HAppend.hAppend] do
        sides := sides ++ (← app? join #[acc, form]).toArray
      sides := sides ++ (← app? ``HAppend.hAppend #[form, acc]).toArray
      sides := sides ++ (← (← app? ``List.reverse #[acc]).bindM (app? ``HAppend.hAppend #[·, form])).toArray
  (firstFew limits.forms sides).mapM (mkEq call ·)

/--
What tests say is true of `call`, a function on the variables `xs`: the first guess of each kind that passes.
`recursive` has the recursive functions of `target`, each after those that it calls.
-/
def aboutCall (target : Expr) (recursive : Array Name) (xs : Array Expr) (call : Expr) : GuessM (Array Expr) := do
  let groups := #[← equationGuesses target recursive xs call] ++ (← listGuesses target xs call)
  groups.filterMapM (·.findM? fun guess => do passes (← mkForallFVars xs guess))

/-- Whether `e` is functions applied, one after the other, to `list`. -/
def derivesFrom (list : Expr) : Expr → Bool
  | .app f a => !list.occurs f && (a == list || derivesFrom list a)
  | _ => false

/-- `a + b ≤ c` for all the measures, then `a ≤ c`. A sum may need that the arguments of `a` and `b` differ. -/
def boundGuesses (measures : Array Expr) : MetaM (Array Expr) := do
  let mut sums := #[]
  let mut singles := #[]
  for c in measures do
    for a in measures.filter (· != c) do
      singles := singles.push (← mkLe a c)
      for b in measures.filter fun b => b != c && Expr.lt a b do
        let bound ← mkLe (← mkAdd a b) c
        let differing := (a.getAppArgs.zip b.getAppArgs).filter fun (x, y) => x != y && !x.isLambda
        let apart ← differing.filterMapM fun (x, y) => app? ``Ne #[x, y]
        sums := sums.push (← mkArrowN (if a.getAppFn == b.getAppFn then apart else #[]) bound)
  return sums ++ singles

/-- Bounds that tests find between those of `parts` that are counts, sums or sizes of `list`. -/
def bounds (parts : Array Expr) (list : Expr) : GuessM (Array Expr) := do
  let stated ← ofType natType (parts.filter (derivesFrom list))
  let measures := firstFew (← options).few (stated.filter fun e => !(e.isAppOfArity ``HAdd.hAdd 6))
  (← boundGuesses measures).filterM fun guess => return !(← outcomeOf guess).refuted

end Emot.Guess
