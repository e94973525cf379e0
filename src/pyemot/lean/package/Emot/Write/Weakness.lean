module
public meta import Emot.Core.Spec
public meta import Emot.Write.Cost
/-
Looking for another function that meets the same theorems.

A rival is the function with some of its results changed. The evaluator runs it in the function's place, so theorems
that relate several calls are judged like any other.
-/
public meta section
namespace Emot
open Lean Meta Testing

/-- Inputs on which the spec accepts two results, as source. -/
structure Weakness where
  inputs : Array (String × String)
  result : String
  other : String
  /-- A constant or an input that the spec accepted on every row. -/
  always : Option String
  /-- Whether the function computes nothing: it gives a constant or an input, perhaps inside constructors. -/
  idle : Bool
  deriving ToJson

/-- From whether a call is of the function in question, its arguments and its result, to the result to give. -/
private abbrev Rival := Bool → Row → Val → Val

/-- A machine on which each result of the `functions` goes through a rival, and the way to choose that. -/
private def rivalled (tester : Tester) (function : Name) (functions : Array Name) :
    MetaM (Machine × (Rival → BaseIO Unit)) := do
  let (machine, change) := (← tester.machine, ← tester.routine dynamic (pure default))
  let load (index : Nat) : BaseIO Unit := do
    let key := (← tester.positions.get).fold (fun found key i => if i == index then key else found) dynamic
    if let .const name levels := key.getAppFn then
      let changed := withDynamic key.getAppFn key.getAppArgs fun scope all => do
        forallTelescope (← inferType (mkAppN key.getAppFn all)) fun more _ => do
          let (scope, term) := (scope ++ more, tester.translator.term (scope ++ more))
          let own ← term ((← (← definition? name levels).getM).beta (all ++ more))
          let arguments ← (← scope.filterM (not <$> isProof ·)).mapM term
          let body := Code.call change #[.value (.ofBool (name == function)), .con 0 arguments, own]
          return Routine.code (if more.isEmpty then body else .lambda more.size body)
      if functions.contains name then tester.recipes.modify (·.set! index changed)
    machine.load index
  let choose (rival : Rival) := machine.routines.modify
    (·.set! change (.primitive fun xs => return rival xs[0]!.isTrue xs[1]!.fields xs[2]!))
  return ({ machine with load }, choose)

/-- A theorem once for each of its calls of the function, where that is `call`. With no such call, the theorem. -/
private def focused (written : Array Name) (call : Expr) (theorem_ : Name) : MetaM (Array Expr) := do
  let function := call.getAppFn.constName!
  let (statement, _) ← specialise (← atSmallLevels (← inline (← getConstInfo theorem_).type (pure !written.contains ·)))
  forallTelescope statement fun binders conclusion => do
    let calls := (subterms (conjoin ((← binders.mapM inferType).push conclusion))).filter
      (·.isAppOfArity function call.getAppNumArgs)
    if calls.isEmpty then return #[statement]
    calls.mapM fun own => do
      let mut (bound, equations) := ((#[] : Array (Expr × Expr)), #[])
      for a in own.getAppArgs, x in call.getAppArgs do
        if a == x || (← isProof x) then continue
        if a.isFVar && !bound.any (·.1 == a) then bound := bound.push (a, x)
        else equations := equations.push (← mkEqHEq x a)
      let rest ← mkForallFVars (binders.filter fun y => !bound.any (·.1 == y)) (← mkArrowN equations conclusion)
      return rest.replaceFVars (bound.map (·.1)) (bound.map (·.2))

/-- Whether results are one constant, one of the inputs, or a constructor that is no recursion around such. -/
private partial def isIdle (all : Array Shape) (shape : Nat) (rows : Array Row) (results : Array Val) : Bool :=
  results.all (· == results[0]!) || (Array.range rows[0]!.size).any (fun i => rows.map (·[i]!) == results) ||
    match all[shape]!.form, results[0]! with
    | .data constructors, .con tag fields =>
      !all[shape]!.inside.contains shape && results.all (fun | .con other _ => other == tag | _ => false) &&
        (Array.range fields.size).all fun i => isIdle all constructors[tag]![i]! rows (results.map (·.fields[i]!))
    | _, _ => false

/-- `v` with `a` and `b` changed for each other. -/
private partial def exchanged (a b v : Val) : Val :=
  if v == a then b else if v == b then a else
  match v with
  | .con tag #[inner] => .con tag #[exchanged a b inner]
  | _ => v

/--
A second result that the theorems about the `written` functions accept of `call`. For code that computes something,
it counts only if no quantifier was merely sampled, and the spec rejects some result on those inputs.
-/
def weaknessOf (p : Problem) (call : Expr) (written : Array Name) : MetaM (Option Weakness) := orElse none do
  let function := call.getAppFn.constName!
  let required ← (← call.getAppArgs.filterM (isProof ·)).mapM inferType
  withSmallTypes (call.getAppArgs.push p.result) #[call, conjoin required, conjoin p.pre] fun xs terms => do
    let (tester, inputs, call) := (← Tester.new { fuel := 50000 }, xs.pop, terms[0]!)
    let (t, (machine, choose)) := (tester.translator, ← rivalled tester function written)
    let (own, shape) := (← theoremsAbout function, ← tester.shapeOf (← inferType xs.back!))
    let meets (theorems : Array Name) := do t.claim inputs (conjoin (← theorems.flatMapM (focused written call)))
    let (code, others) := (← t.term inputs call, (← written.flatMapM theoremsAbout).filter (!own.contains ·))
    let (check, rest) := ((Code.bind code (← t.valid xs xs.back!)).and (← meets own), ← meets others)
    let hints ← literalsOf (conjoin (#[call] ++ (← own.mapM fun name => return (← getConstInfo name).type)))
    let drawn ← (distinct #[terms[2]!, terms[1]!]).flatMapM fun pre => do
      (← Tester.new).rows inputs ((conjuncts pre).filter (!·.isTrue)) 60 hints
    let run (rival : Rival) (code : Code) (row : Row) := do choose rival; machine.run tester.options code row
    let known ← (distinct drawn).filterMapM fun row => do
      let v ← run (fun _ _ v => v) code row
      return if v.fit tester.options.nodes > 0 then some (row, v) else none
    guard (!known.isEmpty)
    let all := (← tester.shapes.get).all
    let idle := isIdle all shape (known.map (·.1)) (known.map (·.2))
    let smallest := firstFew 30 (known.insertionSort fun a b => (Val.con 0 a.1).size < (Val.con 0 b.1).size)
    let passes (rival : Rival) (row : Row) (check := check) : MetaM Bool := do
      unless (← run rival check row).isTrue && (idle || !(← machine.doubt.get)) do return false
      known.allM fun (other, _) => return !(← run rival check other).isFalse
    let show_ (row : Row) (v : Val) := do tester.instantiate (← mkForallFVars xs call) (row.push v)
    let report (rival : Rival) (row : Row) (result : Val) (always : Option String) : MetaM (Option Weakness) := do
      let other ← run rival code row
      if other == result || other.fit tester.options.nodes == 0 then return none
      let (values, _) ← show_ row result
      let named := values.pop.map fun (name, value) => (name.toString, value.text)
      return some ⟨named, values.back!.2.text, (← show_ row other).1.back!.2.text, always, idle⟩
    let plain := Testing.smallest all 3 shape
    let echoes ← (Array.range inputs.size).filterM fun i => return (← tester.shapeOf (← inferType inputs[i]!)) == shape
    for whole in plain.map Sum.inl ++ echoes.map Sum.inr do
      let rival : Rival := fun isIt arguments v => if isIt then whole.elim id (arguments[·]!) else v
      let some (row, result) := smallest.find? fun (row, v) => rival true row v != v | continue
      unless ← passes rival row <&&> known.allM (Val.isTrue <$> run rival check ·.1) do continue
      let always ← whole.elim (fun v => return (← show_ row v).1.back!.2.text) (nameOf inputs[·]!)
      return ← report rival row result always
    for (row, result) in smallest do
      let only (other : Val) : Rival := fun isIt arguments v => if isIt && arguments == row then other else v
      let near := (distinct (plain ++ echoes.map (row[·]!) ++ neighbours all shape 16 result)).filter (· != result)
      for other in near do
        let swap : Rival := fun isIt _ v => if isIt then exchanged result other v else v
        let together : Rival := fun _ _ => exchanged result other
        let tries := [(only other, check)] ++ if idle then [(swap, check), (together, check.and rest)] else []
        let some (rival, _) ← tries.findM? fun (rival, check) => passes rival row check | continue
        unless ← pure idle <||> near.anyM fun v => Val.isFalse <$> run (only v) check row do break
        if let some found ← report rival row result none then return found
    return none

end Emot
