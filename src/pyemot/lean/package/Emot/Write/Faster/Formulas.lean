module
public meta import Emot.Write.Faster.Rewriting
/- A formula in place of a loop: a polynomial through its first values, or a power by repeated squaring. -/
public meta section
namespace Emot.Faster
open Lean Meta Testing

/-- The first value, the first difference, the first difference of differences, … until those are all zero. -/
partial def leadingDifferences (values : List Int) : Option (List Int) :=
  if values.length < 2 then none else if values.all (· == 0) then some []
  else (values.head! :: ·) <$> leadingDifferences (values.tail.zipWith (· - ·) values)

/-- The polynomial with these leading differences: its whole coefficients, lowest first, and their divisor. -/
def interpolate (differences : List Int) : List Int × Nat :=
  let (sum, divisor) := differences.zipIdx.foldr (init := (([] : List Int), 1)) fun (d, k) (higher, divisor) =>
    let divisor : Nat := divisor * (k + 1)
    ((d * divisor :: higher).zipWith (fun a b => a - k * b) (higher ++ [0]), divisor)
  let common := sum.foldl (·.gcd ·.natAbs) divisor
  (sum.map (· / common), divisor / common)

/-- The terms whose coefficients are positive, as a sum. -/
def positiveTerms (x : String) (coefficients : List Int) : String :=
  let terms := coefficients.zipIdx.reverse.filterMap fun (c, k) =>
    let power := if k == 1 then x else s!"{x} ^ {k}"
    if c ≤ 0 then none else if k == 0 then toString c else if c == 1 then power else s!"{c} * {power}"
  if terms.isEmpty then "0" else " + ".intercalate terms

/-- Inductions on a number for a claim about `program`. -/
def countingProofs (n : String) (program : Expr) (more : Array String) : SearchM (Array String) := do
  let known := commas ((← (← ownDefinitions program).mapM (written ·)) ++ more)
  return #[s!"grind [{known}]", s!"simp_all [{known}] <;> grind"].map (s!"induction {n} <;> {·}")

@[emot_improver] def byPolynomial : Improver where
  name := "polynomial"
  priority := 70
  improve job program := OptionT.run do
    let (#[n], type) := (job.parameters, ← typeOf program) | failure
    guard ((← typeOf n) == natType && isNumber type && loops program (← recursiveCalls program))
    let run ← job.tester.program #[n] program
    let value (i : Nat) : Option Int := match run #[.num i] with | .num v => some v | _ => none
    let some differences := ((List.range ((← Guess.options).several + 1)).mapM value).bind leadingDifferences | failure
    let (coefficients, divisor) := interpolate differences
    let x ← (fun name => if type == natType then name else s!"({name} : Int)") <$> nameOf n
    let (added, taken) := (positiveTerms x coefficients, positiveTerms x (coefficients.map (-·)))
    let sum := if taken == "0" then added else s!"{added} - ({taken})"
    let name ← freshLemmaName s!"{job.stem}_formula"
    let claim := s!"{divisor} * {← argument program}{if taken == "0" then "" else s!" + ({taken})"} = {added}"
    let formula ← proved s!"theorem {name} {← binderText #[n]} :\n    {claim}"
      (← countingProofs (← nameOf n) program #["List.range_succ"])
    replacing job program #[formula] (if divisor == 1 then sum else s!"({sum}) / {divisor}")
      #[s!"have := {name} {← nameOf n}\nomega"]

def squaringTemplate : String :=
"/-- `base ^ n % modulus`, by repeated squaring. -/
def powerModulo (base n modulus : Nat) : Nat :=
  if n = 0 then 1 % modulus
  else
    let half := powerModulo base (n / 2) modulus
    half * half * base ^ (n % 2) % modulus

theorem powerModulo_eq (base n modulus : Nat) : powerModulo base n modulus = base ^ n % modulus := by
  fun_induction powerModulo base n modulus with
  | case1 => rfl
  | case2 n _ half ih =>
    rw [show half = _ from ih, Nat.mul_mod, ← Nat.mul_mod _ (base ^ (n / 2)), ← Nat.mul_mod, ← Nat.pow_add,
      ← Nat.pow_add]
    congr 2
    omega"

/-- A program that tests find equal to a power, or to the remainder of one. -/
@[emot_improver] def bySquaring : Improver where
  name := "squaring"
  priority := 65
  improve job program := OptionT.run do
    let stated := conjoin ((← (← ownDefinitions program).mapM (definingTerm ·)).push program)
    let uses (name : Name) := stated.getUsedConstants.contains name
    guard ((← typeOf program) == natType && (uses ``HPow.hPow && uses ``HMod.hMod || !(← recursiveCalls program).isEmpty))
    let inputs ← ofType natType job.problem.inputs
    let numbers := inputs ++ (distinct ((subterms stated).filterMap (·.nat?))).filterMap fun k =>
      if k > 1 then some (mkNatLit k) else none
    let moduli := #[none] ++ if uses ``HMod.hMod then numbers.map some else #[]
    let tries := inputs.flatMap fun n => numbers.flatMap fun base => moduli.map (base, n, ·)
    let (base, n, modulus) ← OptionT.mk <| tries.findM? fun (base, n, modulus) => do
      let power ← mkAppM ``HPow.hPow #[base, n]
      agrees job program (← modulus.elim (pure power) (mkAppM ``HMod.hMod #[power, ·]))
    let proofs (more : Array String) : SearchM (Array String) := do
      let inductions ← countingProofs (← nameOf n) program (more ++ #["Nat.pow_succ", "Nat.mul_comm"])
      return #[s!"simp only [{commas more}]"] ++ inductions.reverse
    let some modulus := modulus | replacing job program #[] s!"{← source base} ^ {← source n}" (← proofs #[])
    let (helpers, fresh) ← instantiated squaringTemplate #["powerModulo"]
    guard (← declare helpers)
    let equation := s!"{fresh[0]!}_eq"
    let symmetric := (← proofs #[]).map (s!"rw [{equation}]\nsymm\n{·}")
    replacing job program helpers (spaces (fresh ++ (← #[base, n, modulus].mapM (argument ·))))
      (#[s!"exact {equation} .."] ++ symmetric)

end Emot.Faster
