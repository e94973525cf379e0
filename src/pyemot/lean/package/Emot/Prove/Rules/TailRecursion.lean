module
public meta import Emot.Guess.Invariants
public meta import Emot.Prove.Rules.Facts
public meta import Emot.Prove.Rules.Logic
/- Reading tail recursion as a loop, and generalising a goal to every state with an invariant. -/
public meta section
namespace Emot.Prove
open Lean Meta Parser.Tactic Guess
set_option hygiene false

def recurs (name : Name) (e : Expr) : Bool := (e.find? (·.isConstOf name)).isSome

/-- A tail-recursive body as a step: `some` of the next call's arguments, or `none` where it returns. -/
partial def nextArguments (name : Name) (positions : Array Nat) (type body : Expr) : MetaM Expr := do
  let again := nextArguments name positions type
  unless recurs name body do return ← mkNone type
  if body.isAppOf name && !body.getAppArgs.any (recurs name) then
    return ← mkSome type (← tuple (positions.map (body.getArg! ·)))
  let option ← mkAppM ``Option #[type]
  if let some m ← matchMatcherApp? body then
    unless m.discrs.any (recurs name) do return ← mapBranches m option again
  let under (f : Expr) := lambdaBoundedTelescope f 1 fun hs b => do mkLambdaFVars hs (← again b)
  match_expr body with
  | ite _ c decidable a b => mkAppOptM ``ite #[option, c, decidable, ← again a, ← again b]
  | dite _ c decidable a b => mkAppOptM ``dite #[option, c, decidable, ← under a, ← under b]
  | _ => throwError "not a loop"

/-- What a body may return without recursion, as far as it needs no variable of a pattern. -/
partial def returned (name : Name) (body : Expr) : MetaM (Array Expr) := do
  if !recurs name body && !body.isLambda then return if body.hasLooseBVars then #[] else #[body]
  if body.isLambda then return ← returned name body.bindingBody!
  let alternatives := (← matchMatcherApp? body).elim #[] (·.alts)
  let branches := if body.isAppOfArity ``ite 5 || body.isAppOfArity ``dite 5 then #[body.appFn!.appArg!, body.appArg!]
    else alternatives
  branches.flatMapM (returned name)

/-- Whether every recursive call passes parameter `i` on unchanged. -/
def isFixed (name : Name) (xs : Array Expr) (body : Expr) (i : Nat) : Bool :=
  (body.find? fun e => e.isAppOfArity name xs.size && e.getArg! i != xs[i]!).isNone

/--
An invariant that counts how much of a list is consumed, said of a variable for that part: the form that automation
copes with. `k` gets the variable, if there is one, and the clauses.
-/
def withSeenPart {α} (loop : Guess.Loop) (clauses : Array Expr) (k : Array Expr → Array Expr → ProveM α) : ProveM α := do
  for (rest, whole) in loop.state.zip loop.initial do
    let some count ← attempt (consumed whole rest) | continue
    unless clauses.any count.occurs do continue
    return ← withLocalDeclD (← freshName "seen").toName (← inferType whole) fun seen => do
      let (taken, dropped) := (← mkAppM ``List.take #[count, whole], ← mkAppM ``List.drop #[count, whole])
      let length ← mkAppM ``List.length #[seen]
      let restated := clauses.map fun clause => subst (subst (subst clause taken seen) dropped rest) count length
      let split ← mkEq whole (← mkAppM ``HAppend.hAppend #[seen, rest])
      k #[seen] (#[split] ++ restated.filter fun clause => !clause.eq?.any fun (_, a, b) => a == b)
  k #[] clauses

/-- Run `k` on a call that has the `fixed` arguments, and a new variable for each other. -/
def withChanging {α} (call : Expr) (fixed : List (Option Expr)) (k : Expr → ProveM α) : ProveM α := do
  match fixed with
  | [] => k call
  | some argument :: rest => withChanging (call.app argument) rest k
  | none :: rest =>
    let type ← whnfForall (← inferType call)
    let stem := if type.bindingName!.hasMacroScopes then "x" else toString type.bindingName!
    withLocalDeclD (.mkSimple (← freshName stem)) type.bindingDomain! fun x => withChanging (call.app x) rest k

/-- Generalise the goal from one call of a loop to every state that satisfies an invariant. -/
def byTailInvariant (view : View) (call : Expr) : ProveM (Array Move) := do
  let name := call.getAppFn.constName!
  let levels := (← getConstInfo name).levelParams
  let unfolded := (← unfolding name).instantiateLevelParams levels call.getAppFn.constLevels!
  let equation ← inline unfolded fun _ => pure false
  let fixed ← forallTelescope equation fun xs e => return (Array.range xs.size).map (isFixed name xs e.appArg!)
  withChanging call.getAppFn (fixed.zipIdx.map fun (same, i) => if same then call.getAppArgs[i]? else none).toList fun general => do
    let arguments := general.getAppArgs
    let changing := (Array.range arguments.size).filter (!fixed[·]!)
    let positions ← changing.filterM (not <$> isProof arguments[·]!)
    let (state, bound) := (positions.map (arguments[·]!), changing.map (arguments[·]!))
    -- Tests need no proofs, and the invariant is stated under those that the loop carries.
    let proofs := bound.filter (!state.contains ·)
    let erased ← proofs.mapM fun h => return mkApp (mkConst ``lcProof) (← inferType h)
    let body := (← instantiateForall equation arguments).appArg!.replaceFVars proofs erased
    let claim := subst view.target call general
    let type ← typeOf call
    let results := (← returned name body) ++ (← state.filterMapM (convert? type ·))
    let loop : Guess.Loop := {
      state, initial := positions.map (call.getArg! ·), progress := .unknown
      next := ← nextArguments name positions (← inferType (← tuple state)) body
      claim := claim.replaceFVars proofs erased
      endings := if results.isEmpty then #[view.target] else (distinct results).map (subst view.target call) }
    let invariants ← infer loop (view.variables.filter (has view.all)) (view.hypotheses.map (·.2))
    let key ← newName "invariant"
    -- The induction hypothesis has `if h : c` where an argument has `if c`.
    let chooses := (body.find? fun e => e.isAppOf name && e.getAppArgs.any (recurs ``ite)).isSome
    let (plain, hole, empty) := (← `(tactic| all_goals try simp only [dite_eq_ite] at *), ← `(_), ← `([]))
    let start := #[← introducing bound, ← `(tactic| fun_induction $(← quotedCall general) <;> intros)] ++
      if chooses then #[plain] else #[]
    let plainest := invariants.insertionSort fun a b => termSize (conjoin a) < termSize (conjoin b)
    (firstFew (← limits).couple (distinct (firstFew 1 plainest ++ invariants))).mapM (withSeenPart loop · fun seen clauses => do
      let first : Array Term := if seen.isEmpty then #[] else (Array.replicate bound.size hole).push empty
      let sequel ← `(tactic| apply $(Syntax.mkApp key first) <;> clear $key:ident)
      claimByInduction key (← mkForallFVars (bound ++ seen) (← mkArrowN clauses claim)) start #[#[sequel]])

/-- Infer the invariant of a tail-recursive function. -/
@[emot_rule] def tailInvariant : Rule where
  name := "invariant"
  priority := 180
  allowed := (·.inductions < 2)
  moves view := do
    let calls := (← recursiveCalls view.target).filter fun call => !view.hypotheses.any (call.getAppFn.occurs ·.2)
    (firstFew (← limits).couple calls).flatMapM fun call => tryCatchRuntimeEx (byTailInvariant view call) fun _ => pure #[]

/-- Where the spec is a fold, the invariant is that fold so far, and must be inferred before the fold is described. -/
@[emot_rule] def foldInvariant : Rule where
  name := "fold-invariant"
  priority := 295
  allowed := outsideInduction
  moves view := if view.target.getUsedConstants.contains ``List.foldl then tailInvariant.moves view else pure #[]

/-- Whether a statement ends in `target`, whatever its variables are. -/
def concludes (target : Expr) : Expr → Bool
  | .forallE _ _ rest _ => rest == target || concludes target rest
  | _ => false

/-- `seen ++ [x]`, where a hypothesis says that a list is `seen ++ x :: rest`. -/
def grownPart (view : View) : SearchM (Option Term) := do
  let parts := view.hypotheses.findSome? fun (_, h) => do
    let (_, _, joined) ← h.eq?
    guard (joined.isAppOfArity ``HAppend.hAppend 6)
    let (_, x, _) ← joined.appArg!.app3? ``List.cons
    return (joined.appFn!.appArg!, x)
  parts.mapM fun (seen, x) => do `($(← quoted seen) ++ [$(← quoted x)])

/-- Prove the step of a loop from the induction hypothesis, one invariant at a time. -/
@[emot_rule] def useHypothesis : Rule where
  name := "hypothesis"
  priority := 340
  preferred := true
  allowed := inInduction
  moves view := do
    if (← recursiveDefinitions view.target).isEmpty then return #[]
    (view.hypotheses.findRev? (concludes view.target ·.2)).toArray.mapM fun (name, statement) => do
      let longer ← if statement.isArrow then pure none else grownPart view
      return .of (← `(tactic| apply $(Syntax.mkApp name longer.toArray) <;> clear $name:ident))

/-- Take a loop's input as given, where it is computed and the loop only reads it. -/
@[emot_rule] def anyInput : Rule where
  name := "any-input"
  priority := 292
  limit := 2
  allowed := outsideInduction
  moves view := do
    let inputs := (← recursiveCalls view.target).flatMap (·.getAppArgs) |>.filter fun e => e.hasFVar && !e.isFVar
    let computed ← (distinct inputs).filterM fun e => do
      let isPart := e.isAppOf ``List.cons || e.isAppOf ``Array.toList
      return !isPart && ((listOf? (← typeOf e)).isSome || !(← recursiveCalls e).isEmpty)
    (firstFew 1 computed).mapM fun e =>
      return { tactics := #[← `(tactic| generalize ($(← quoted e)) = $(← newName "input") at *)], guesses := true }

/-- Prove the clauses about different loops apart, so that each loop has an invariant of its own. -/
@[emot_rule] def loopsApart : Rule where
  name := "loops-apart"
  priority := 293
  limit := 1
  allowed := outsideInduction
  moves view := do
    let loops ← (conjuncts view.target).mapM fun clause => return (← recursiveCalls clause).map (·.getAppFn)
    if (distinct (loops.filter (!·.isEmpty))).size < 2 then return #[]
    return (← divide.moves view).map ({ · with commits := true })

/-- Bring what a hypothesis says of a loop's result into the target, where its invariant is inferred. -/
@[emot_rule] def revertResult : Rule where
  name := "revert"
  priority := 179
  limit := 1
  allowed := outsideInduction
  moves view := do
    unless (← recursiveCalls view.target).isEmpty do return #[]
    let about ← view.hypotheses.filterM fun (_, h) => return (← recursiveCalls h).any (·.getAppArgs.any (!·.isFVar))
    if about.isEmpty then return #[]
    return #[{ tactics := #[← `(tactic| revert $[$(about.map (·.1)):ident]*)], quiet := true }]

end Emot.Prove
