module
public meta import Emot.Test.Eval.Translate
/- Values as Lean source. -/
public meta section
namespace Emot.Testing
open Lean Meta

/-- Source text, and the term that it means, in which proofs are left out. -/
structure Quoted where
  text : String
  term : Expr
  /-- Whether it needs no parentheses as an argument. -/
  closed : Bool := true
  deriving Inhabited

def Quoted.argument (q : Quoted) : String := if q.closed then q.text else s!"({q.text})"

/-- The shortest name for a constant where we stand. -/
def nameHere (name : Name) : MetaM String := toString <$> unresolveNameGlobal name

private def listed (parts : Array Quoted) : String := ", ".intercalate (parts.toList.map (·.text))

/-- `v` as a value of the closed type `type`. `proof` is the text for each proof in it. -/
partial def Store.quote (store : Store) (type : Expr) (v : Val) (proof := "by decide") : MetaM Quoted := do
  let written := type
  let type ← whnfD type
  if ← isProp type then return ⟨proof, mkApp (mkConst ``lcProof) written, false⟩
  if type.isProp then return if v.isTrue then ⟨"True", mkConst ``True, true⟩ else ⟨"False", mkConst ``False, true⟩
  match v with
  | .num n => return ⟨toString n, if type.isConstOf ``Nat then mkNatLit n.toNat else toExpr n, n ≥ 0⟩
  | .text s => return ⟨s.quote, toExpr s, true⟩
  | .table keys results other => function type keys results other
  | .con tag fields =>
    if type.isConstOf ``Char then
      let c := Char.ofNat (v.number.toOption.getD 0)
      return ⟨reprStr c, toExpr c, true⟩
    if let some (carrier, related) := type.app2? ``Quot then
      let inner ← part carrier fields[0]!
      return ⟨s!"Quot.mk _ {inner.argument}", ← mkAppM ``Quot.mk #[related, inner.term], false⟩
    if let some (ofList, _) ← collection? type then
      let .built _ _ toList := (← store.shapesIn type).back!.form | throwError "a value that cannot be written"
      let list ← part (← inferType ofList).bindingDomain! (toList v)
      let inner := String.ofList (list.text.toList.drop 1).dropLast
      return ⟨if inner.isEmpty then "∅" else s!"\{{inner}}", mkApp ofList list.term, true⟩
    if let some numeral ← numeral? type then return numeral
    if let (some element, .ok members) := (type.app1? ``List, v.members) then
      let parts ← members.mapM (part element)
      return ⟨s!"[{listed parts}]", ← mkListLit element (parts.toList.map (·.term)), true⟩
    constructed type tag fields
  | _ => throwError "a value that cannot be written"
where
  part (type : Expr) (v : Val) : MetaM Quoted := store.quote type v proof
  /-- A `Fin` or a machine word is written as a number. -/
  numeral? (type : Expr) : MetaM (Option Quoted) := do
    let signed := [(``Int8, 8), (``Int16, 16), (``Int32, 32), (``Int64, 64)].find? (type.isAppOf ·.1)
    let unsigned := [``Fin, ``BitVec, ``UInt8, ``UInt16, ``UInt32, ``UInt64].any type.isAppOf
    let (true, .ok n) := (signed.isSome || unsigned, v.number) | return none
    let shown : Int := signed.elim n fun (_, bits) => Int.bmod n (2 ^ bits)
    try return some ⟨toString shown, ← mkNumeral type n, shown ≥ 0⟩ catch _ => return none
  constructed (type : Expr) (tag : Nat) (fields : Array Val) : MetaM Quoted := do
    let some info ← inductive? type | throwError "a value that cannot be written"
    let name := info.ctors[tag]!
    let mut term := mkAppN (mkConst name type.getAppFn.constLevels!) (type.getAppArgs.extract 0 info.numParams)
    let mut parts := #[]
    for field in fields do
      let .forallE _ fieldType _ binder ← whnfD (← inferType term) | throwError "too many fields"
      let value ← part fieldType.cleanupAnnotations field
      term := mkApp term value.term
      if binder.isExplicit then parts := parts.push value
    if info.name == ``Array then return ⟨"#" ++ listed parts, term, true⟩
    if info.name == ``Prod then return ⟨s!"({listed parts})", term, true⟩
    if info.name == ``PUnit then return ⟨"()", term, true⟩
    if isStructure (← getEnv) info.name then return ⟨s!"⟨{listed parts}⟩", term, true⟩
    return ⟨" ".intercalate ((← nameHere name) :: parts.toList.map (·.argument)), term, parts.isEmpty⟩
  /-- A table is written as tests of its argument, with `matches` where there is no decidable equality. -/
  function (type : Expr) (keys results : Array Val) (other : Val) : MetaM Quoted :=
    withLocalDeclD `x type.bindingDomain! fun x => do
      let range := type.bindingBody!.instantiate1 x
      let mut body ← part range other
      let entries := (keys.zip results).filter (·.2 != other)
      for (key, result) in entries.reverse do
        let key ← part type.bindingDomain! key
        let result ← part range result
        let test ← mkEq x key.term
        let decision := (← trySynthInstance (mkApp (mkConst ``Decidable) test)).toOption
        let inst := decision.getD (mkApp (mkConst ``Classical.propDecidable) test)
        let text := s!"if x {if decision.isSome then "=" else "matches"} {key.text} then {result.text} else {body.text}"
        body := ⟨text, ← mkAppOptM ``ite #[range, test, inst, result.term, body.term], false⟩
      return ⟨s!"fun {if entries.isEmpty then "_" else "x"} => {body.text}", ← mkLambdaFVars #[x] body.term, false⟩

/-- The name and the source of a value for each of a statement's first variables, and what it then says. -/
def Store.instantiate (store : Store) (statement : Expr) (row : Row) : MetaM (Array (Name × Quoted) × Expr) := do
  let mut rest := statement
  let mut values := #[]
  repeat
    let .forallE name type body _ := rest | break
    if ← isProp type then rest := body.instantiate1 (mkApp (mkConst ``lcProof) type)
    else
      let some v := row[values.size]? | break
      let value ← store.quote type v
      (values, rest) := (values.push (name.eraseMacroScopes, value), body.instantiate1 value.term)
  return (values, rest)

end Emot.Testing
