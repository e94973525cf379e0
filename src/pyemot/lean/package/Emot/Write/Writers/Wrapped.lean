module
public meta import Emot.Write.Examples.Cases
/- Results whose type holds a part of the spec: subtypes and vectors. -/
public meta section
namespace Emot.Examples
open Lean Meta

/-- A subtype or the like, whose value the families find. That it has the property is left to proof search. -/
@[emot_writer] def wrapped : Writer where
  name := "subtype"
  priority := 15
  leads job := do
    let sequences := [``List, ``Array, ``String]
    return (← openConstructors (← typeOf job.problem.result)).any (·.holes.any fun (_, t, _) => sequences.any t.isAppOf)
  write job := do
    let type ← typeOf job.problem.result
    let #[.node _ _ #[.hole _ inner, .proof]] ← openConstructors type | return #[]
    let wrap (value : Expr) := (Sketch.node type 0 #[.term { expr := .pure value }, .proof]).toExpr
    (← job.whole).through inner wrap fun part => do
      (← job.solve part).mapM fun value => return { code := ← valueText (← wrap value) }

/-- What a clause on all positions says of position `i`, with `element` for what stands there in `vector`. -/
def atPosition (vector i element clause : Expr) : MetaM Expr := do
  let (number, bound) := (← mkProjection i `val, ← mkProjection i `isLt)
  let .forallE _ domain body _ := clause | return mkConst ``True
  let mut claim := mkConst ``True
  if ← isDefEq domain (← inferType i) then claim := body.instantiate1 i
  else if domain == natType then
    claim := body.instantiate1 number
    if claim.isForall then
      if ← isDefEq claim.bindingDomain! (← inferType bound) then claim := claim.bindingBody!.instantiate1 bound
  let reads (e : Expr) := [``GetElem.getElem, ``GetElem?.getElem!, `Vector.get].any e.isAppOf &&
    e.getAppArgs.contains vector && e.getAppArgs.any fun a => a == i || a == number
  claim ← forget vector ((← tidied claim).replace fun e => if reads e then some element else none)
  computed claim #[`Fin.val_succ, `Fin.val_castSucc, `Fin.val_last, `Fin.getElem_fin]

/-- A vector given by what stands at each position. -/
@[emot_writer] def vector : Writer where
  name := "vector"
  priority := 20
  leads _ := pure true
  write job := do
    let some (type, size) := (← typeOf job.problem.result).app2? `Vector | return #[]
    let (p, name) := (← job.whole, ← freshName "i")
    withLocalDeclD (.mkSimple name) (.app (mkConst ``Fin) size) fun i => withLocalDeclD `element type fun element => do
      let post := conjoin (← (conjuncts p.post).mapM (atPosition p.result i element ·))
      unless has post element do return #[]
      let part : Problem := ⟨p.inputs.push i, p.pre, element, post⟩
      let mut texts ← (← job.solve part).mapM (valueText ·)
      if texts.isEmpty then
        let g ← Grammar.new job.tester part
        texts ← (← g.solve (← Place.start part) (← g.examples) 1 true).toArray.mapM (·.write #[])
      return texts.map fun text => { code := after s!"Vector.ofFn fun {name} =>" text }

end Emot.Examples
