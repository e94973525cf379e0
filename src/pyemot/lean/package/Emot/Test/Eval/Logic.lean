module
public meta import Emot.Test.Eval.Solve
/- From propositions to code that gives a Boolean. No `Decidable` instance is needed, though one is used. -/
public meta section
namespace Emot.Testing
open Lean Meta

/-- An instance that decides an atom such as `a ∣ b`, whose definition would need a search. -/
def decision? (p : Expr) : MetaM (Option Expr) := orElse none do
  unless p.getAppFn.isConst && !p.isAppOf ``Membership.mem do return none
  if ← p.getAppArgs.anyM fun a => pure a.hasFVar <&&> isTypeFormer a then return none
  let some found := (← trySynthInstance (mkApp (mkConst ``Decidable) p)).toOption | return none
  return if (found.find? (·.isConstOf ``Classical.propDecidable)).isSome then none else found

partial def Store.claim (store : Store) (scope : Scope) (p : Expr) : MetaM Code := withIncRecDepth do
  let t : Translator := { store with claim := store.claim }
  let p := p.cleanupAnnotations
  let again := store.claim scope
  if let .forallE _ type body _ := p then
    if ← isProp type then
      return (← again type).not.or (← withLocalDeclD `h type fun h => again (body.instantiate1 h))
    return ← forallTelescope p fun xs body => do
      let premises ← (← xs.filterM isProof).mapM fun h => Fact.holds <$> inferType h
      let unknowns ← xs.filterM (not <$> isProof ·)
      let last := body.not?.getD (mkNot body)
      Code.not <$> t.solve ⟨scope, unknowns, (premises.push (.holds last)).toList, .existence⟩
  if let some (a, b) := Translator.sides? p then
    if (← whnfD (← inferType a)).isForall then
      return ← forallTelescopeReducing (← inferType a) fun xs _ => do
        again (← mkForallFVars xs (← mkEq (a.beta xs) (b.beta xs)))
    if b.isConstOf ``true then return ← t.term scope a
    let (left, right, type) := (← t.term scope a, ← t.term scope b, ← whnfD (← inferType a))
    unless (← store.shapesIn type).any (·.isQuotient) do return .equal left right
    if let some decision ← decision? p then return ← t.term scope decision
    let some (carrier, related) := type.app2? ``Quot | return (Code.equal left right).orPerhaps
    return ← withLocalDeclD `x carrier fun x => withLocalDeclD `y carrier fun y => do
      let test ← store.claim (scope ++ #[x, y]) (mkOr (← mkEq x y) (related.beta #[x, y]))
      return .cases (.con 0 #[.field 0 left, .field 0 right]) #[if related.isAppOf ``Setoid.r then test else test.orPerhaps]
  if let some (a, b, strict) ← ordering? p then
    return .compare (if strict then (· < ·) else (· ≤ ·)) (← t.term scope a) (← t.term scope b)
  match_expr p with
  | True => return .yes
  | False => return .no
  | Not a => Code.not <$> again a
  | Ne _ a b => Code.not <$> again (← mkEq a b)
  | And a b => return (← again a).and (← again b)
  | Or a b => return (← again a).or (← again b)
  | Iff a b => return .equal (← again a) (← again b)
  | Exists type body =>
    withLocalDeclD `x type fun x => t.solveFor ⟨scope, #[], [.holds (body.beta #[x])], .existence⟩ #[x]
  | List.Mem type x xs =>
    withLocalDeclD `y type fun y => do
      return .any true (← t.primitive `bag.ofList #[← t.term scope xs]) (← store.claim (scope.push y) (← mkEq x y))
  | _ =>
    if p.isLet then
      return ← withLetDecl p.letName! p.letType! p.letValue! fun x =>
        return .bind (← t.term scope p.letValue!) (← store.claim (scope.push x) (p.letBody!.instantiate1 x))
    if let some decision ← decision? p then return ← t.term scope decision
    let some info ← relation? p | t.application scope p
    t.call scope p fun scope all => t.rules ⟨scope, #[], [], .existence⟩ (mkAppN p.getAppFn all) info

def Store.translator (store : Store) : Translator := { store with claim := store.claim }

def Store.new (options : Limits) : BaseIO Store := do
  let store : Store := ⟨options, ← IO.mkRef #[], ← IO.mkRef #[], ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef default⟩
  -- The function goes through a copy of the store, since one that held itself would never be freed.
  let inner := { store with compile := ← IO.mkRef fun _ => pure fun _ => .unknown }
  store.compile.set fun f => do
    let index ← inner.routine (mkApp dynamic f) (.code <$> inner.translator.term #[] f)
    let machine ← inner.machine
    return fun v => (machine.runPure options (.apply (.call index #[]) #[.slot 0]) #[v]).1
  return store

end Emot.Testing
