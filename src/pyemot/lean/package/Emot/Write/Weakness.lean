import Emot.Write.Cost
import Emot.Write.Writer
/- Looking for another result that a function's theorems accept as well. -/
namespace Emot
open Lean Meta Testing

structure WeaknessLimits where
  rows := 30
  /-- Changes to the function's own result that are tried on each row. -/
  changes := 16
  deriving TypeName

/-- Inputs on which the spec accepts two results, as source. -/
structure Weakness where
  inputs : Array (String × String)
  result : String
  other : String
  /-- A constant or an input that the spec accepted on every row. -/
  always : Option String
  deriving ToJson

/-- Source for each value, whose type may rest on those before it. -/
def quoteAll (variables : Array Expr) (values : Array Val) : MetaM (Array Quoted) :=
  (variables.zip values).foldlM (init := #[]) fun done (x, value) => do
    let type := (← inferType x).replaceFVars (variables.extract 0 done.size) (done.map (·.term))
    done.push <$> quote (fun _ => pure shownProof) type value

/-- Values near `v`, and others of its shape. -/
def neighbours (all : Array Shape) (shape count : Nat) (v : Val) : Array Val :=
  let changed : Draw (Array Val) := (Array.range count).mapM fun _ => (·[0]!) <$> mutate #[shape] #[v]
  let reversed := if all[shape]!.form matches .data #[#[], #[_, _]] then v.members.toOption.toArray else #[]
  distinct (firstFew count (shrinks all shape v) ++ reversed.map (.ofList ·.reverse.toList) ++
    Id.run ((changed.run { all, spread := count / 4 }).run' (hash v)))

/--
A second result, if every quantifier of the spec could be gone through in full for it. With `guarded`, the spec's
clauses have preconditions of their own, so a row counts only if the spec rejects some result on it.
-/
def weaknessOf (p : Problem) (call : Expr) (guarded : Bool) (limits : WeaknessLimits := {}) :
    MetaM (Option Weakness) := orElse none do
  withSmallTypes (call.getAppArgs.push p.result) (#[call, p.post] ++ p.pre) fun xs terms => do
    let (tester, inputs, result) := (← Tester.new, xs.pop, xs.back!)
    let t := tester.translator
    let shapes ← xs.mapM fun x => do tester.shapeOf (← inferType x)
    let (code, check) := (← t.term inputs terms[0]!, (← t.valid xs result).and (← t.claim xs terms[1]!))
    let claim ← Claim.new tester.toStore (← mkForallFVars inputs (← mkArrowN (terms.extract 2) (mkConst ``True)))
    let rows := (distinct (← tester.sample claim limits.rows).passed).insertionSort fun a b =>
      (Val.con 0 a).size < (Val.con 0 b).size
    let (machine, all) := (← tester.machine, (← tester.shapes.get).all)
    let answer (row : Array Val) (v : Val) : MetaM Val := do
      let found ← machine.run tester.options check (row.push v)
      return if found.isTrue && (← machine.doubt.get) then .unknown else found
    let accepts (row : Array Val) (v : Val) := Val.isTrue <$> answer row v
    let least := all[shapes.back!]!.least.toArray
    let stand := (Array.range inputs.size).filter (shapes[·]! == shapes.back!)
    let constant ← least.findM? fun v => rows.allM (accepts · v)
    let identity ← stand.findM? fun i => rows.allM fun row => accepts row row[i]!
    for row in rows do
      let own ← machine.run tester.options code row
      if own.fit tester.options.nodes == 0 then continue
      let others := (least ++ stand.map (row[·]!) ++ neighbours all shapes.back! limits.changes own).filter (· != own)
      let some other ← others.findM? (accepts row) | continue
      if guarded && constant.isNone && !(← others.anyM fun v => Val.isFalse <$> answer row v) then continue
      let shown (v : Val) := return (← quoteAll xs (row.push v)).back!.text
      let supplied ← (inputs.zip (← quoteAll inputs row)).mapM fun (x, value) => return (← nameOf x, value.text)
      let always := (← constant.mapM shown) <|> (← identity.mapM (nameOf inputs[·]!))
      return some ⟨supplied, ← shown own, ← shown other, always⟩
    return none

end Emot
