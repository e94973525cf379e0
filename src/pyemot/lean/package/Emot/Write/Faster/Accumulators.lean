module
public meta import Emot.Write.Faster.Rewriting
/- A recursion that appends to its own results, as one that builds its list from the end. -/
public meta section
namespace Emot.Faster
open Lean Meta

/-- `e ++ rest` without copying, given `onto`, which takes the recursion's arguments and then a list to end with. -/
partial def prepended (r : Recursion) (onto e rest : Expr) : MetaM Expr := do
  if e.isAppOfArity r.name r.variables.size then return .app (mkAppN onto e.getAppArgs) rest
  if let some m ← matchMatcherApp? e then return ← mapBranches m (← inferType rest) (prepended r onto · rest)
  match_expr e with
  | List.nil _ => return rest
  | List.cons _ _ tail => return .app e.appFn! (← prepended r onto tail rest)
  | HAppend.hAppend _ _ _ _ a b => prepended r onto a (← prepended r onto b rest)
  | ite _ _ _ a b => return mkApp2 e.appFn!.appFn! (← prepended r onto a rest) (← prepended r onto b rest)
  | _ => mkAppM ``HAppend.hAppend #[e, rest]

@[emot_improver] def byAccumulator : Improver where
  name := "accumulator"
  priority := 45
  improve job program := withRecursions job program fun r => do
    let type ← typeOf r.general
    let copies (e : Expr) := e.isAppOfArity ``HAppend.hAppend 6 && e.appFn!.getUsedConstants.contains r.name
    guard ((listOf? type).isSome && (r.body.find? copies).isSome)
    let name ← freshLemmaName s!"{r.name.getString!}Onto"
    withLocalDeclD (.mkSimple (← freshName "acc")) type fun rest => do
      let variables := r.variables.push rest
      let body ← withLocalDeclD (.mkSimple name) (← mkForallFVars variables type) fun onto => do
        source (← prepended r onto r.body rest)
      let (binders, old) := (← binderText variables, s!"{← source r.general} ++ {← nameOf rest}")
      let helper := s!"/-- `{old}`, without copying. -/\ndef {name} {binders} : {← source type} :=\n  {indented body}"
      guard (← declare #[helper])
      let start := s!"fun_induction {← source r.general} generalizing {← nameOf rest}"
      let equation ← proved s!"theorem {name}_eq {binders} :\n    {name} {← argumentText variables} = {old}"
        #[s!"{start} <;> simp_all [{name}]", s!"{start} <;> grind [{name}]",
          s!"fun_induction {name} <;> simp_all [{← written r.name}]"]
      replacing job program #[helper, equation] (← around program r.call s!"{name} {← r.arguments} []")
        #[s!"simp only [{name}_eq, List.append_nil]"]

end Emot.Faster
