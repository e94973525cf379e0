import Emot.Write.Faster.Rewriting
import Emot.Write.Optima.Templates
/- Specs that ask for the best run, pair or subsequence. Tests choose a dynamic program, whose theorem then proves them. -/
namespace Emot.Optima
open Lean Meta Faster

/-- The constants of a spec whose result is a number. -/
def vocabulary (job : Job) : MetaM (Array Name) := do
  return if isNumber (← typeOf job.problem.result) then job.problem.post.getUsedConstants else #[]

def listInputs (job : Job) : MetaM (Array Expr) := job.problem.inputs.filterMapM (asList? ·)

/-- Whether tests accept `code`. They would not guess the list that a clause says there is, so that is left out. -/
def passes (job : Job) (code : String) : SearchM Bool := Option.isSome <$> OptionT.run do
  let p := job.problem
  let value ← termOf s!"({code} : {← source (← inferType p.result)})"
  let clauses ← (conjuncts p.post).filterM fun c => pure !c.isAppOf ``Exists <||> Option.isSome <$> test? c
  guard ((← job.tester.test (← mkArrowN p.pre ((conjoin clauses).replaceFVar p.result value))) matches .holds (_ + 1))

/-- Drafts for the first code that passes, each code with its theorem. `facts` are all that the proof may add. -/
def firstPassing (job : Job) (commands : Array String) (codes : Array (String × String)) (rewrites facts : Array String)
    (simpFirst := false) : SearchM (Array Draft) := do
  unless ← declare (commands.filter (!·.startsWith "theorem")) do return #[]
  let some (code, fact) ← codes.findM? (passes job ·.1) | return #[]
  let known := commas ((← (#[job.function] ++ (← job.definitions)).mapM (written ·)) ++ rewrites)
  let members := "List.contains_iff_mem, List.all_eq_true, List.any_eq_true, List.mem_filter, List.mem_map,
  decide_eq_true_eq, forall_exists_index, and_imp"
  let openings := #[s!"simp only [{known},\n  {members}]", s!"simp [{known}]"]
  let closer := s!"grind only [{commas facts}]"
  let plans := (if simpFirst then openings.reverse else openings).map (lines #[s!"have best := {fact}", ·, closer])
  -- For a theorem that gives two numbers, unless the list is too short: those are the witnesses, or else zeros.
  let witnessed := s!"obtain ⟨_, _⟩ | ⟨early, late, _, _, _, most⟩ := {fact}
all_goals simp only [{known}]
all_goals and_intros <;> first
  | (intro i j; have := most i j; clear most; {closer})
  | (intros; refine ⟨early, late, ?_⟩; {closer})
  | (intros; refine ⟨0, 0, ?_⟩; {closer})
  | (intro i j; by_cases i = j <;> {closer})"
  return #[{ code, helpers := commands, plans := plans.push witnessed }]

/-- The greatest sum of consecutive elements, in one pass. -/
@[emot_writer] def bestRun : Writer where
  name := "best run"
  priority := 50
  leads job := do
    let used ← vocabulary job
    return used.contains ``List.sum && ([``List.take, ``List.drop].all used.contains || used.contains ``List.IsInfix)
  write job := do
    let lists ← (← listInputs job).filterM fun xs => return (← elementOf xs) == intType
    unless (← vocabulary job).contains ``List.sum && !lists.isEmpty do return #[]
    let (commands, fresh) ← instantiated runsTemplate #["bestRuns", "infix_iff_slice"]
    let codes ← lists.flatMapM fun xs => do
      let (best, fact) := (s!"({fresh[0]!} {← argument xs}).2.getD 0", s!"{fresh[0]!}_spec (xs := {← source xs}) rfl")
      return #[(best, fact), (s!"max 0 ({best})", fact)]
    firstPassing job commands codes #[fresh[1]!] #["List.length_nil", "List.length_cons", "List.sum_nil",
      "Option.getD_some", "Option.getD_none", "List.take_eq_nil_iff", "List.drop_eq_nil_iff"] (simpFirst := true)

/-- From a clause `∀ i j, … → score xs[i]! xs[j]! ≤ result`: the list, and the score with its elements in either order. -/
def scoredPairs? (job : Job) : MetaM (Option (Expr × Array Expr)) :=
  (conjuncts job.problem.post).findSomeM? fun clause => forallTelescope clause fun _ claim => do
    let p := job.problem
    let [(score, bound, false)] := comparisons claim | return none
    let #[a, b] := (subterms score).filter (·.isAppOf ``GetElem?.getElem!) | return none
    let xs := a.appFn!.appArg!
    unless bound == p.result && isNumber (← typeOf bound) && b.appFn!.appArg! == xs do return none
    let type ← inferType a
    withLocalDeclD `early type fun x => withLocalDeclD `late type fun y => do
      let scores ← #[(x, y), (y, x)].mapM fun (u, v) => mkLambdaFVars #[x, y] (subst (subst score a u) b v)
      return ((← asList? xs).map (·, scores)).filter fun _ => scores.all (within p.inputs)

/-- The greatest score of an element with a later one, in one pass. -/
@[emot_writer] def bestPair : Writer where
  name := "best pair"
  priority := 50
  leads job := Option.isSome <$> scoredPairs? job
  write job := do
    let some (xs, scores) ← scoredPairs? job | return #[]
    let template := pairTemplate.replace "Score" (← source (← typeOf job.problem.result))
    let (commands, fresh) ← instantiated template #["bestPair"]
    let codes ← scores.flatMapM fun score => #["max", "min"].flatMapM fun pick => do
      let arguments := s!"{← argument score} {pick} {← argument xs}"
      let best := s!"({fresh[0]!} {arguments}).2.getD 0"
      let fact := s!"({fresh[0]!}_spec {arguments} (by grind) (by grind)).2"
      return #[(best, fact), (s!"max 0 ({best})", fact)]
    firstPassing job commands codes #[] #["Option.getD_some", "Option.getD_none", "List.length_eq_zero_iff",
      "List.length_nil", "Array.getElem!_toList", "Array.length_toList"]

def asksForSubsequences (job : Job) : MetaM Bool := do
  let used ← vocabulary job
  let doubles (e : Expr) := (e.isAppOf ``List.foldl || e.isAppOf ``Array.foldl) && e.getUsedConstants.contains ``List.map
  return used.contains ``List.length && (used.contains ``List.Sublist || (job.problem.post.find? doubles).isSome)

/-- The longest subsequence that is in some order, or that two lists share, by a table. -/
@[emot_writer] def longestSubsequence : Writer where
  name := "longest subsequence"
  priority := 50
  leads := asksForSubsequences
  write job := do
    unless ← asksForSubsequences job do return #[]
    let (p, lists) := (job.problem, ← listInputs job)
    let isSpelled := !(← vocabulary job).contains ``List.Sublist
    let (doubling, members) ← instantiated doublingTemplate #["mem_subsequences", "mem_doubling"]
    let (doubling, rewrites) := if isSpelled then (doubling, #[s!"↓{members[0]!}", "← Array.foldl_toList"]) else (#[], #[])
    if let #[xs, ys] := lists then
      let (commands, fresh) ← instantiated commonTemplate #["commonLengths", "commonRow"]
      let fact := s!"{fresh[0]!}_spec (xs := {← source xs}) (ys := {← source ys}) rfl"
      let code := s!"(({fresh[0]!} {← argument xs} {← argument ys}).headD 0 : Nat)"
      return ← firstPassing job (commands ++ doubling) #[(code, fact)] rewrites #[]
    let (#[xs], some sorted) := (lists, p.post.find? (·.isAppOfArity ``List.Pairwise 3)) | return #[]
    unless within p.inputs (sorted.getArg! 1) do return #[]
    let (commands, fresh) ← instantiated chainTemplate #["longestChain", "chainLengths", "longestWhere"]
    let order ← argument (sorted.getArg! 1)
    let fact := s!"{fresh[0]!}_spec (before := {order}) (xs := {← source xs}) rfl (by grind)"
    firstPassing job (commands ++ doubling) #[(s!"{fresh[0]!} {order} {← argument xs}", fact)] rewrites #[]

end Emot.Optima
