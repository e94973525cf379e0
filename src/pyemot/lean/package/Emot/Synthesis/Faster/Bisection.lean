import Emot.Synthesis.Faster.Rewriting
/- A search through the numbers for where a monotone condition turns, by halving. -/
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

theorem bisect_spec (test : Nat → Bool) (low high : Nat) (mono : ∀ i j, i ≤ j → test i → test j) (h : low ≤ high) :
    low ≤ bisect test low high ∧ bisect test low high ≤ high ∧
      ∀ k, low ≤ k → k < high → (test k ↔ bisect test low high ≤ k) := by
  fun_induction bisect test low high with
  | case1 _ _ _ middle => have := mono middle; clear mono; grind
  | case2 _ _ _ middle => have := (mono · middle); clear mono; grind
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

/-- A condition that stays true as its number grows, as source, with the proof of that. -/
structure Rising where
  test : String
  monotone : String
  deriving BEq, Hashable

/-- A comparison with a growing side, or its negation if that is what rises. -/
def rising? (condition : Expr) : SearchM (Option Rising) := do
  withLocalDeclD (.mkSimple (← freshName "k")) natType fun k => do
    let [(a, b, strict)] := comparisons (condition.beta #[k]) | return none
    if has a k == has b k || (← typeOf a) != natType || condition.bindingBody!.isAppOf ``Dvd.dvd then return none
    let (bound, growing, strict) := if has b k then (a, b, strict) else (b, a, !strict)
    let some proof := monotone? k growing | return none
    let test ← source (← mkLambdaFVars #[k] (← if strict then mkLt bound growing else mkLe bound growing))
    let rule := if strict then "Nat.lt_of_lt_of_le" else "Nat.le_trans"
    return some ⟨test, s!"fun _ _ le h => decide_eq_true ({rule} (of_decide_eq_true h) {proof})"⟩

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
    return guesses.map fun invariant => lines #[
      s!"have ends ({spaces names} : Nat) (on : {invariant}) : {call} = {answer} := by",
      s!"  fun_induction {call} <;> grind",
      s!"exact (ends {spaces (names.map fun _ => "_")} (by grind)).symm"]

/-- Replace `program` by a bisection, if tests find the two equal. `proofs` takes the answer in terms of `turn`. -/
def bisected (job : Job) (program searched : Expr) (proofs : String → SearchM (Array String)) :
    OptionT SearchM Draft := do
  let p := job.problem
  let pieces ← ({ p with post := searched } : Problem).pieces
  let tests := distinct (← ((pieces.from natType).filter (·.type.isProp)).filterMapM (rising? ·.term))
  guard (!tests.isEmpty && (← powerOf job program) > 0)
  let (helpers, fresh) ← instantiated bisectionTemplate #["bisect"]
  guard (← declare helpers)
  let numbers ← (← p.inputs.filterM fun x => return (← typeOf x) == natType).mapM (nameOf ·)
  let ranges ← (subterms program).filterMapM fun e => (e.app1? ``List.range).mapM (argument ·)
  let tops := distinct (ranges ++ numbers.flatMap fun n => #[s!"({n} + 1)", n])
  let tries := tops.flatMap fun top => tests.flatMap fun test => #["", " - 1"].map (top, test, ·)
  OptionT.mk <| tries.findSomeM? fun (top, test, less) => OptionT.run do
    let search := s!"{fresh[0]!} ({test.test}) 0 {top}"
    let .holds _ ← job.tester.test (← mkEq (← termOf (search ++ less)) program) | failure
    let known := lines #[
      s!"obtain ⟨-, below, turns⟩ := {fresh[0]!}_spec ({test.test}) 0 {top}\n  ({test.monotone}) (Nat.zero_le _)",
      s!"generalize {search} = turn at *", "have := turns 0"]
    replacing job program helpers (search ++ less) ((← proofs s!"turn{less}").map (lines #[known, ·]))

/-- The task's own search, by a recursion that counts up or down. -/
@[emot_improver] def ofOwnSearch : Improver where
  name := "bisection"
  priority := 60
  improve job program := withRecursions job program fun r => do
    guard (program == r.call && (← typeOf program) == natType && (← r.varying.allM fun x => return (← typeOf x) == natType))
    let given := r.fixed.map (·.replaceFVars r.variables r.call.getAppArgs)
    bisected job program (← mkLambdaFVars r.varying (r.body.replaceFVars r.fixed given)) (searchProofs r)

/-- What `find?` gives on a range, forwards and backwards, if `turn` is where its test turns. -/
def rangeProofs (search : Expr) (answer : String) : SearchM (Array String) := do
  let forwards := "grind [List.find?_range_eq_some, List.find?_range_eq_none]"
  let text ← source search
  return #[lines #[s!"cases found : {text} with", "| none => simp at found; have := found turn; grind",
    "| some k => simp at found; have := turns k; have := found.2.2 turn; grind"]] ++
    (if answer == "turn" then #[forwards] else #[])

/-- A family's search through a range. -/
@[emot_improver] def ofRangeSearch : Improver where
  name := "bisection"
  priority := 55
  improve job program := OptionT.run do
    let some (_, search, _) := program.app3? ``Option.getD | failure
    let some (_, _, range) := search.app3? ``List.find? | failure
    guard (range.isAppOf ``List.range && (← typeOf program) == natType)
    bisected job program program (rangeProofs search)

end Emot.Faster
