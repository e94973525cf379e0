import Emot.Synthesis.Faster.Rewriting
/- A hash set in place of a search through a list, where the file imports one. -/
namespace Emot.Faster
open Lean Meta

/-- Whether `Std.HashSet` is among the file's own imports, or what they import. -/
partial def hasHashSets (job : Job) : MetaM Bool := do
  let env ← getEnv
  let rec reaches (name : Name) : StateM NameSet Bool := do
    if name == `Std.Data.HashSet.Lemmas then return true
    if name.getRoot == `Init || (← get).contains name then return false
    modify (·.insert name)
    let some index := env.getModuleIdx? name | return false
    env.header.moduleData[index.toNat]!.imports.anyM (reaches ·.module)
  return Id.run ((job.imports.anyM reaches).run' {})

/-- `e` with `set.contains` for each search of `list` for one value. -/
def withSet (list set e : Expr) : SearchM Expr := do
  let contains (x : Expr) := mkAppM `Std.HashSet.contains #[set, x]
  let only (test : Expr) : SearchM (Option Expr) := do
    withLocalDeclD `y (← elementOf list) fun y => do
      let claim ← logicView (← mkEq (test.beta #[y]) (mkConst ``true))
      let some found := (← casesOf y claim).find? (·.guards.isEmpty) | return none
      if claim.eq?.any fun (_, a, b) => a == y || b == y then return some (← contains found.value)
      return some (← mkAppM ``and #[test.beta #[found.value], ← contains found.value])
  Meta.transform e (pre := fun t => do
    match_expr t with
    | List.any _ xs test => if xs == list then (·.elim .continue .done) <$> only test else return .continue
    | List.contains _ _ xs x => if xs == list then .done <$> contains x else return .continue
    | List.elem _ _ x xs => if xs == list then .done <$> contains x else return .continue
    | Membership.mem _ _ _ xs x =>
      if xs == list then return .done (← mkEq (← contains x) (mkConst ``true)) else return .continue
    | _ => return .continue) (post := fun t => do
    match_expr t with
    | Decidable.decide p _ => return .done ((← test? p).getD t)
    | ite _ c _ a b => return .done ((← branch? c a b).getD t)
    | _ => return .done t)

/-- A recursion that searches the rest of its list, as one pass that keeps the rest in a set. -/
@[emot_improver] def bySetOfRest : Improver where
  name := "set"
  priority := 35
  improve job program := withRecursions job program fun r => do
    let #[list] := r.varying | failure
    let some element := listOf? (← typeOf list) | failure
    guard (← hasHashSets job)
    let (type, setType) := (← inferType r.general, ← mkAppOptM `Std.HashSet #[element, none, none])
    let names ← freshNames #["x", "rest", "result", "seen"]
    let types := #[element, ← inferType list, type, setType]
    let step ← withLocalDeclsD ((names.zip types).map fun (n, t) => (.mkSimple n, fun _ => pure t)) fun xs => do
      let #[x, rest, result, seen] := xs | failure
      let body ← OptionT.mk (unfoldedOnce? (r.on #[← mkAppM ``List.cons #[x, rest]]) : SearchM _)
      let step ← withSet rest seen (subst body (r.on #[rest]) result)
      guard (has step seen && !has step rest)
      source step
    let base ← OptionT.mk (unfoldedOnce? (r.on #[← mkListLit element []]) : SearchM _)
    let (name, binders) := (← freshLemmaName s!"{r.name.getString!}WithSet", ← binderText r.variables)
    let helper := s!"/-- `{← written r.name}` in one pass, with the set of the elements. -/
def {name} {binders} : {← productText #[type, setType]} :=
  {← nameOf list}.foldr (fun {names[0]!} ({names[2]!}, {names[3]!}) => ({step}, {names[3]!}.insert {names[0]!}))
    ({← source base}, ∅)"
    guard (← declare #[helper])
    let (call, both) := (s!"({name} {← argumentText r.variables})", s!"[{name}, {← written r.name}]")
    let claim := s!"{call}.1 = {← source r.general} ∧ ∀ y, y ∈ {call}.2 ↔ y ∈ {← nameOf list}"
    let equation ← proved s!"theorem {name}_eq {binders} :\n    {claim}"
      (#[s!"grind {both}", s!"simp_all {both} <;> grind"].map (s!"induction {← nameOf list} <;> {·}"))
    replacing job program #[helper, equation] (← around program r.call s!"({name} {← r.arguments}).1")
      #[s!"simp only [({name}_eq ..).1]"]

/-- A list that is searched for each element of another, made a set once. -/
@[emot_improver] def bySetOfInput : Improver where
  name := "set"
  priority := 30
  improve job program := do
    unless nesting program > 1 && (← hasHashSets job) do return none
    job.problem.inputs.findSomeM? fun list => OptionT.run do
      let some element := listOf? (← typeOf list) | failure
      let name ← freshName s!"{← nameOf list}Set"
      let code ← withLocalDeclD (.mkSimple name) (← mkAppOptM `Std.HashSet #[element, none, none]) fun set => do
        let faster ← withSet list set program
        guard (has faster set)
        return s!"let {name} := Std.HashSet.ofList {← nameOf list}\n{← source faster}"
      replacing job program #[] code #["simp", "simp <;> grind", "simp only []; congr <;> grind"]

end Emot.Faster
