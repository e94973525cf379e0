module
public meta import Emot.Write.Faster.Rewriting
/- A search through the numbers for where a monotone condition turns, by halving. -/
public meta section
namespace Emot.Faster
open Lean Meta

def bisectionTemplate : String :=
"/-- The first number from `low` that passes a test which all later ones pass too, or `high` if none before it does. -/
def bisect (test : Nat → Bool) (low high : Nat) : Nat :=
  if low < high then
    let middle := (low + high) / 2
    if test middle then bisect test low middle else bisect test (middle + 1) high
  else low
termination_by high - low

theorem bisect_spec (test : Nat → Bool) (low high : Nat)
    (mono : ∀ i j, i ≤ j → j < high → test i → test j) (h : low ≤ high) :
    low ≤ bisect test low high ∧ bisect test low high ≤ high ∧
      ∀ k, low ≤ k → k < high → (test k ↔ bisect test low high ≤ k) := by
  fun_induction bisect test low high with
  | case1 _ _ _ middle _ ih | case2 _ _ _ middle _ ih =>
    replace ih := ih (fun i j le _ => mono i j le (by omega)) (by omega)
    have := mono middle
    have := (mono · middle)
    clear mono
    grind
  | case3 => grind"

/-- A proof that `e` does not fall as `k` goes from `i` to `j`, given `le : i ≤ j`. -/
partial def monotone? (k e : Expr) : Option String :=
  if e == k then some "le" else if !has e k then some "(Nat.le_refl _)" else
  let both (rule : String) (a b : Expr) := do return s!"({rule} {← monotone? k a} {← monotone? k b})"
  let left (rule after : String) (a b : Expr) := do guard (!has b k); return s!"({rule} {← monotone? k a}{after})"
  match_expr e with
  | HAdd.hAdd _ _ _ _ a b => both "Nat.add_le_add" a b
  | HMul.hMul _ _ _ _ a b => both "Nat.mul_le_mul" a b
  | HSub.hSub _ _ _ _ a b => left "Nat.sub_le_sub_right" " _" a b
  | HDiv.hDiv _ _ _ _ a b => left "Nat.div_le_div_right" "" a b
  | HPow.hPow _ _ _ _ a b =>
    if has a k then left "Nat.pow_le_pow_left" " _" a b
    else (monotone? k b).map (s!"(Nat.pow_le_pow_right (by omega) {·})")
  | _ => none

/-- A condition that stays true as its number grows, as source, with the proof of that from `le` and `h`. -/
structure Rising where
  test : String
  monotone : String
  deriving BEq, Hashable

/-- A comparison with a growing side, or its negation if that is what rises. -/
def rising? (condition : Expr) : SearchM (Option Rising) := do
  withLocalDeclD (.mkSimple (← freshName "k")) natType fun k => do
    let claim := condition.beta #[k]
    let [(a, b, strict)] := comparisons (claim.not?.getD claim) | return none
    if has a k == has b k || (← typeOf a) != natType || condition.bindingBody!.isAppOf ``Dvd.dvd then return none
    let (bound, growing, strict) := if has b k then (a, b, strict) else (b, a, !strict)
    let some proof := monotone? k growing | return none
    let test ← source (← mkLambdaFVars #[k] (← (if strict then mkLt bound growing else mkLe bound growing)))
    let rule := if strict then "Nat.lt_of_lt_of_le" else "Nat.le_trans"
    return some ⟨test, s!"decide_eq_true ({rule} (of_decide_eq_true h) {proof})"⟩

/-- Proofs that a recursive search ends at `answer`: each guesses what holds of its arguments on the way. -/
def searchProofs (r : Recursion) (answer : String) : SearchM (Array String) := do
  let names ← freshNames (r.varying.mapIdx fun i _ => s!"a{i}")
  let starts ← r.varying.mapM fun x => argument (x.replaceFVars r.variables r.call.getAppArgs)
  let guesses := match names, starts with
    | #[a], #[s] => #[s!"{answer} ≤ {a} ∧ {a} ≤ {s}", s!"{s} ≤ {a} ∧ {a} ≤ {answer}"]
    | #[a, b], #[s, t] => #[s!"{a} + {b} = {s} + {t} ∧ {t} ≤ {b} ∧ {b} ≤ {answer}",
        s!"{a} + {b} = {s} + {t} ∧ {s} ≤ {a} ∧ {a} ≤ {answer}"]
    | _, _ => #[]
  withLocalDeclsD (names.map fun name => (.mkSimple name, fun _ => pure natType)) fun values => do
    let call ← source ((r.on values).replaceFVars r.variables r.call.getAppArgs)
    return guesses.map fun guess => lines #[
      s!"have ends ({spaces names} : Nat) (on : {guess}) : {call} = {answer} := by",
      s!"  fun_induction {call} <;> grind",
      s!"exact (ends {spaces (names.map fun _ => "_")} (by grind)).symm"]

/-- Whether tests find that a condition on the numbers below `top` stays true once it is, and is not always the same. -/
def staysTrue (job : Job) (condition top : Expr) : MetaM Bool := withLocalDeclD `k natType fun k => do
  let next := mkNatAdd k (mkNatLit 1)
  let fails (claim : Expr) := do
    return (← job.tester.test (← mkArrowN (job.problem.pre.push (← mkLt next top)) claim)).refuted
  let (here, there) := (condition.beta #[k], condition.beta #[next])
  not <$> fails (← mkArrow here there) <&&> fails (← mkArrow there here)

/-- Replace `program` by a bisection, if tests find the two equal. `proofs` takes the answer in terms of `turn`. -/
def bisected (job : Job) (program searched : Expr) (proofs : String → SearchM (Array String)) :
    OptionT SearchM Draft := do
  let p := job.problem
  let pieces ← ({ p with post := searched } : Problem).pieces
  let tests := distinct (← ((pieces.from natType).filter (·.type.isProp)).filterMapM (rising? ·.term))
  guard (!tests.isEmpty && (← powerOf job program) > 0)
  let (helpers, fresh) ← instantiated bisectionTemplate #["bisect"]
  guard (← declare helpers)
  let numbers ← (← ofType natType p.inputs).mapM (nameOf ·)
  let tops := numbers.flatMap fun n => #[s!"({n} + 1)", n]
  let tries := tops.flatMap fun top => tests.flatMap fun test => #["", " - 1"].map (top, test, ·)
  OptionT.mk <| tries.findSomeM? fun (top, test, less) => OptionT.run do
    let search := s!"{fresh[0]!} ({test.test}) 0 {top}"
    guard (← agrees job program (← termOf (search ++ less)))
    let known := lines #[
      s!"obtain ⟨-, below, turns⟩ := {fresh[0]!}_spec ({test.test}) 0 {top}\n  (fun _ _ le _ h => {test.monotone}) (Nat.zero_le _)",
      s!"generalize {search} = turn at *", "have := turns 0"]
    replacing job program helpers (search ++ less) ((← proofs s!"turn{less}").map (lines #[known, ·]))

/-- The task's own search, by a recursion that counts up or down. -/
@[emot_improver] def ofOwnSearch : Improver where
  name := "bisection"
  priority := 60
  improve job program := withRecursions job program fun r => do
    guard (program == r.call && (← typeOf program) == natType && (← r.varying.allM fun x => return (← typeOf x) == natType))
    let supplied := r.fixed.map (·.replaceFVars r.variables r.call.getAppArgs)
    bisected job program (← mkLambdaFVars r.varying (r.body.replaceFVars r.fixed supplied)) (searchProofs r)

/-- Replace a search through a range by a bisection that meets the spec itself, under the spec's own hypotheses. -/
@[emot_improver] def ofRangeSearch : Improver where
  name := "bisection"
  priority := 55
  improve job program := OptionT.run do
    let p := job.problem
    let searches := [``List.find?, ``List.max?, ``List.min?].any program.getUsedConstants.contains
    guard (searches && loops program #[] && (← typeOf program) == natType)
    let ranges := (subterms program).filterMap (·.app1? ``List.range)
    let conditions := (((← p.pieces).from natType).filter (·.type.isProp)).map (·.term)
    let compared := conditions.filter fun c => (comparisons c.bindingBody!).length == 1
    let tests := compared.flatMap fun c => #[c, c.updateLambdaE! c.bindingDomain! (mkNot c.bindingBody!)]
    let (helpers, fresh) ← instantiated bisectionTemplate #["bisect"]
    let bisect := fresh[0]!
    let tries := ranges.flatMap fun top => tests.map (top, ·)
    OptionT.mk <| tries.findSomeM? fun (top, condition) => OptionT.run do
      guard (← staysTrue job condition top)
      let rising ← OptionT.lift (rising? condition)
      let test ← rising.elim (source condition) (pure ·.test)
      unless ← inScope bisect do guard (← declare helpers)
      let search := s!"{bisect} ({test}) 0 {parenthesised (← source top)}"
      let code ← OptionT.mk <| #[search, s!"{search} - 1"].findM? fun code => do
        let some value ← (termOf code).run | return false
        return (← job.tester.test (← mkArrowN p.pre (p.post.replaceFVar p.result value))) matches .holds (_ + 1)
      let name ← freshLemmaName s!"{job.stem}_meets"
      let premises ← p.pre.mapIdxM fun i claim => return s!"(given{i} : {← source claim})"
      let monotone := rising.elim "by grind" fun r => s!"fun _ _ le _ h => {r.monotone}"
      let start := lines #[
        s!"obtain ⟨-, below, turns⟩ := {bisect}_spec ({test}) 0 {← argument top}\n  ({monotone}) (Nat.zero_le _)",
        s!"generalize {search} = turn at *", "simp only [decide_eq_true_eq, Nat.zero_le, true_imp_iff] at turns",
        "have := turns 0", "have := turns turn", "have := turns (turn - 1)"]
      let head := spaces (#[s!"theorem {name} {← binderText p.inputs}"] ++ premises)
      let claim ← around p.post p.result code
      let fact ← proved s!"{head} :\n    {indented (indented claim)}"
        (#["grind", "cases turn <;> grind", "cases turn <;> simp_all <;> grind"].map (lines #[start, ·]))
      let all ← bracketed (#[job.function] ++ (← job.definitions))
      let applied := s!"have := {name} {← argumentText p.inputs}"
      return { code, helpers := helpers.push fact, opening := applied
               plans := #[s!"apply {name} <;> assumption", s!"{applied}\ngrind{all}", s!"{applied}\nsimp_all{all}"] }

end Emot.Faster
