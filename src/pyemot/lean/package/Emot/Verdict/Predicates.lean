import Emot.Verdict.Specified

/-! A hole for a predicate is not constrained if "always true" or "always false" would do. -/

open Lean Meta

namespace Emot.Verdict

/-- A definition of a predicate that has holes, or a hole that is itself a predicate, as in an instance of `LE`. -/
structure Predicate where
  isCall : Expr → Bool
  isHole : Expr → Bool

/-- What a constant predicate makes of a formula. `best` means that no other predicate could make it truer. -/
structure Effect where
  (holds fails best worst : Bool := false)
  deriving Inhabited

def Effect.not (a : Effect) : Effect := { holds := a.fails, fails := a.holds, best := a.worst, worst := a.best }

def Effect.and (a b : Effect) : Effect :=
  { holds := a.holds && b.holds, fails := a.fails || b.fails,
    best := a.best && b.best, worst := a.fails || b.fails || a.worst && b.worst }

def Effect.or (a b : Effect) : Effect := (a.not.and b.not).not

def Effect.neutral : Effect := { best := true, worst := true }

/-- The effect of making `predicate` always `value`. Outside the connectives, the effect is `unclear`. -/
partial def effectOf (predicate : Predicate) (value : Bool) (unclear : Effect) (formula : Expr)
    (fuel := deepestUnfolding) : UsesM Effect := do
  let go (part : Expr) := effectOf predicate value unclear part fuel
  let mentions (term : Expr) : UsesM Bool :=
    return (← sorriesUnder (fun _ => pure false) term).any predicate.isHole
  unless ← mentions formula do return .neutral
  let formula ← simplify formula
  if predicate.isCall formula then return { holds := value, fails := !value, best := value, worst := !value }
  if let some (name, type, body, info) := binder? formula then
    let inner ← withLocalDecl name info type fun bound => go (body.instantiate1 bound)
    unless ← isProp type do return inner
    return (← go type).not.or inner
  match formula.getAppFn.constName?, formula.getAppArgs with
  | some ``And, #[a, b] | some ``Bool.and, #[a, b] => return (← go a).and (← go b)
  | some ``Or, #[a, b] | some ``Bool.or, #[a, b] => return (← go a).or (← go b)
  | some ``Not, #[a] | some ``Bool.not, #[a] | some ``Eq, #[_, a, .const ``Bool.false _] => return (← go a).not
  | some ``Exists, #[_, a] | some ``Decidable.decide, #[a, _] | some ``Eq, #[_, a, .const ``Bool.true _] => go a
  | some ``Ne, #[_, a, b] => return (← go (← mkEq a b)).not
  | _, arguments =>
    if fuel == 0 || (← arguments.anyM mentions) then return unclear
    let some body ← unfoldOwn? formula | return unclear
    effectOf predicate value unclear body (fuel - 1)

/-- Whether "always true" or "always false" meets every claim as well as any predicate could. -/
def isLoose (claims : Array Claim) (predicate : Predicate) : UsesM Bool :=
  [true, false].anyM fun value => claims.allM fun claim =>
    withConclusion claim.statement fun hypotheses conclusion => do
      let effect ← hypotheses.foldlM (init := ← effectOf predicate value {} conclusion) fun effect hypothesis =>
        return (← effectOf predicate value .neutral hypothesis).not.or effect
      return effect.best

end Emot.Verdict
