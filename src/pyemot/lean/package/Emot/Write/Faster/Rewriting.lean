module
public meta import Emot.Write.Cost
public meta import Emot.Write.Program
public meta import Emot.Write.Writer
/- What the improvers share: trying out source, and the theorem that the new program equals the old. -/
public meta section
namespace Emot.Faster
open Lean Meta Elab

/-- Add commands to the environment, and say whether Lean accepted them all. -/
def declare (commands : Array String) : SearchM Bool := commands.allM fun text => do
  let accepted ← not <$> outOfTime <&&> runCommand text (← Guess.options).helperHeartbeats
  debug m!"{if accepted then "accepted" else "refused"}:\n{text}"
  return accepted

/-- Declare a theorem with the first of the proofs that works, and give that proof. -/
def proofOf? (head : String) (proofs : Array String) : SearchM (Option String) :=
  proofs.findM? fun proof => declare #[s!"{head} := by\n  {indented proof}"]

/-- The same, but give the whole theorem. -/
def proved (head : String) (proofs : Array String) : OptionT SearchM String := do
  return s!"{head} := by\n  {indented (← OptionT.mk (proofOf? head proofs))}"

def termOf (text : String) : OptionT SearchM Expr := OptionT.mk do
  guarded (← Guess.options).helperHeartbeats do
    instantiateMVars (← Term.withSynthesize (Term.elabTerm (← parse `term text) none))

/-- The power by which a term's steps grow with the job's inputs. -/
def powerOf (job : Job) (e : Expr) : OptionT SearchM Nat := do
  OptionT.mk (pure (← costOf job.parameters e).power)

/-- Whether a program with these recursive calls goes through a range or recurs. -/
def loops (program : Expr) (calls : Array Expr) : Bool :=
  !calls.isEmpty || program.getUsedConstants.contains ``List.range

/-- Whether tests find two programs equal. -/
def agrees (job : Job) (old new : Expr) : MetaM Bool :=
  return (← job.tester.test (← mkEq new old)) matches .holds (_ + 1)

/-- Source for `program` with `text` in place of one of its parts. -/
def around (program part : Expr) (text : String) : SearchM String := do
  if program == part then return text
  let name ← freshName "replacedPart"
  withLocalDeclD (.mkSimple name) (← inferType part) fun x =>
    return (← source (subst program part x)).replace name (parenthesised text)

/-- A template's commands, under names that are free. Blank lines separate them. -/
def instantiated (template : String) (names : Array String) : SearchM (Array String × Array String) := do
  let fresh ← names.mapM (freshLemmaName ·)
  let text := (names.zip fresh).foldl (fun text (old, new) => text.replace old new) template
  return ((text.splitOn "\n\n").toArray, fresh)

/-- The draft of `code`, if one of the proofs shows that it equals `program`. Its helpers must be declared. -/
def replacing (job : Job) (program : Expr) (helpers : Array String) (code : String) (proofs : Array String) :
    OptionT SearchM Draft := do
  let name ← freshLemmaName s!"{job.stem}_agrees"
  let (binders, old) := (← binderText job.parameters, indented (indented (← source program)))
  let head (new : String) := s!"theorem {name} {binders} :\n    {new} = {parenthesised old}"
  let proof ← OptionT.mk (proofOf? (head (parenthesised (code.replace "\n" "\n     "))) proofs)
  let lemma_ := s!"{head (← source job.call)} := by\n  unfold {← written job.function}\n  {indented proof}"
  return { code, helpers, lemmas := #[lemma_], opening := s!"simp only [{name}]" }

/-- A call of one of the task's recursive functions. -/
structure Recursion where
  call : Expr
  /-- The function on variables of its own, and its body in those. -/
  general : Expr
  body : Expr
  /-- The variables that its recursive calls change. -/
  varying : Array Expr

namespace Recursion

def name (r : Recursion) : Name := r.call.getAppFn.constName!
def variables (r : Recursion) : Array Expr := r.general.getAppArgs
def fixed (r : Recursion) : Array Expr := r.variables.filter (!r.varying.contains ·)

/-- The function on other values of the varying variables. -/
def on (r : Recursion) (values : Array Expr) : Expr := r.general.replaceFVars r.varying values

/-- Source for the call's arguments, for a helper with the same parameters. -/
def arguments (r : Recursion) : SearchM String := do
  let supplied ← (r.variables.zip r.call.getAppArgs).filterM fun (x, _) => return (← x.fvarId!.getBinderInfo).isExplicit
  spaces <$> supplied.mapM (argument ·.2)

end Recursion

/-- Run `k` on the equation of a call's function. Where an argument is a variable, that stands for its parameter. -/
partial def withParameters {α} (equation : Expr) (arguments : List Expr) (k : Expr → SearchM α)
    (taken : Array Expr := #[]) : SearchM α := do
  let (.forallE name type rest info, supplied :: arguments) := (equation, arguments) | k equation
  let next (x : Expr) := withParameters (rest.instantiate1 x) arguments k (taken.push x)
  if supplied.isFVar && !taken.contains supplied && (← inferType supplied) == type then return ← next supplied
  let stem := if !name.hasMacroScopes then name.toString else if type == natType then "n" else "xs"
  withLocalDecl (.mkSimple (← freshName stem)) info type next

/-- Try `k` on each call in the program of a recursive function that is declared above the job's. -/
def withRecursions (job : Job) (program : Expr) (k : Recursion → OptionT SearchM Draft) : OptionT SearchM Draft :=
  OptionT.mk do
    (← recursiveCalls program).findSomeM? fun call => do
      let .const name levels := call.getAppFn | return none
      if ← comesLater job.function name then return none
      let equation := (← unfolding name).instantiateLevelParams (← getConstInfo name).levelParams levels
      withParameters equation call.getAppArgs.toList fun equation => do
        let some (_, general, body) := equation.eq? | return none
        let xs := general.getAppArgs
        let changes (i : Nat) := (body.find? fun e => e.isAppOfArity name xs.size && e.getArg! i != xs[i]!).isSome
        withoutTrace (k ⟨call, general, body, ((Array.range xs.size).filter changes).map (xs[·]!)⟩).run

/-- The function's equation for a call, as its right side. -/
def unfoldedOnce? (call : Expr) : MetaM (Option Expr) := do
  ((← getEqnsFor? call.getAppFn.constName!).getD #[]).findSomeM? fun name => attempt do
    let (holes, _, equation) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
    guard (← withReducible (isDefEq equation.appFn!.appArg! call))
    guard (← holes.allM (·.mvarId!.isAssigned))
    zetaReduce (← instantiateMVars equation.appArg!)

def tupleText (parts : Array String) : String := if parts.size == 1 then parts[0]! else s!"({commas parts})"

/-- The `place`-th of `count` parts of a tuple. -/
def partText (place count : Nat) : String :=
  String.join (List.replicate place ".2") ++ if place + 1 == count then "" else ".1"

def productText (types : Array Expr) : SearchM String := do
  return " × ".intercalate (← types.toList.mapM fun type => if type.isAppOf ``Prod then argument type else source type)

end Emot.Faster
