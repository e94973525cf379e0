import Emot.Synthesis.Faster.Rewriting
/- A hash set in place of a search through a list, where the file imports one. -/
namespace Emot.Faster
open Lean Meta

/-- Whether hash tables are among the file's own imports, or what they import. -/
partial def hasHashSets (job : Job) : MetaM Bool := do
  let env ← getEnv
  let rec reaches (name : Name) : StateM NameSet Bool := do
    if name == `Std.Data.HashMap.Lemmas then return true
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
    | Exists type claim =>
      let test ← withLocalDeclD `y type fun y => do
        let some (member, rest) := (claim.beta #[y]).and? | return none
        unless member.isAppOfArity ``Membership.mem 5 && member.getArg! 3 == list && member.appArg! == y do return none
        (← test? rest).mapM (mkLambdaFVars #[y] ·)
      let some found ← test.bindM only | return .continue
      return .done (← mkEq found (mkConst ``true))
    | List.all _ xs test =>
      unless xs == list do return .continue
      let opposite ← lambda `y (← elementOf list) fun y => pure (.app (mkConst ``not) (test.beta #[y]))
      return (← only opposite).elim .continue (.done <| .app (mkConst ``not) ·)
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

/-- `e` with a look-up in `counts` for each count of one value in `list`. -/
def withCounts (list counts e : Expr) : SearchM Expr := do
  let count (x : Expr) := mkAppM `Std.HashMap.getD #[counts, x, mkNatLit 0]
  let only (test : Expr) : SearchM TransformStep := do
    withLocalDeclD `y (← elementOf list) fun y => do
      let claim ← logicView (← mkEq (test.beta #[y]) (mkConst ``true))
      let some found := (← casesOf y claim).find? (·.guards.isEmpty) | return .continue
      if claim.eq?.any fun (_, a, b) => a == y || b == y then return .done (← count found.value)
      return .done (← mkAppM ``ite #[claim.replaceFVar y found.value, ← count found.value, mkNatLit 0])
  Meta.transform e (pre := fun t => do
    match_expr t with
    | List.count _ _ x xs => if xs == list then .done <$> count x else return .continue
    | List.countP _ test xs => if xs == list then only test else return .continue
    | List.length _ kept =>
      let_expr List.filter _ test xs := kept | return .continue
      if xs == list then only test else return .continue
    | _ => return .continue)

/-- A hash table that stands for a list. -/
structure Index where
  noun : String
  type : Expr → MetaM Expr
  rewrite : (list index e : Expr) → SearchM Expr
  insert : (index x : String) → String
  claim : (index list : String) → String

def elementSet : Index where
  noun := "Set"
  type element := mkAppOptM `Std.HashSet #[element, none, none]
  rewrite := withSet
  insert index x := s!"{index}.insert {x}"
  claim index list := s!"∀ y, y ∈ {index} ↔ y ∈ {list}"

def elementCounts : Index where
  noun := "Counts"
  type element := mkAppOptM `Std.HashMap #[element, natType, none, none]
  rewrite := withCounts
  insert index x := s!"{index}.insert {x} ({index}.getD {x} 0 + 1)"
  claim index list := s!"∀ y, {index}.getD y 0 = {list}.count y"

/-- The recursion as one pass that keeps an index of the rest of its list. -/
def indexed (job : Job) (program : Expr) (r : Recursion) (index : Index) : OptionT SearchM Draft := do
  let #[list] := r.varying | failure
  let some element := listOf? (← typeOf list) | failure
  let (type, indexType) := (← inferType r.general, ← index.type element)
  let names ← freshNames #["x", "rest", "result", "seen"]
  let types := #[element, ← inferType list, type, indexType]
  let step ← withLocalDeclsD ((names.zip types).map fun (n, t) => (.mkSimple n, fun _ => pure t)) fun xs => do
    let #[x, rest, result, seen] := xs | failure
    let body ← OptionT.mk (unfoldedOnce? (r.on #[← mkAppM ``List.cons #[x, rest]]) : SearchM _)
    let step ← index.rewrite rest seen (subst body (r.on #[rest]) result)
    guard (has step seen && !has step rest)
    source step
  let base ← OptionT.mk (unfoldedOnce? (r.on #[← mkListLit element []]) : SearchM _)
  let (name, binders) := (← freshLemmaName s!"{r.name.getString!}With{index.noun}", ← binderText r.variables)
  let helper := s!"/-- `{← written r.name}` in one pass, with the {index.noun.toLower} of the elements. -/
def {name} {binders} : {← productText #[type, indexType]} :=
  {← nameOf list}.foldr (init := ({← source base}, ∅)) fun {names[0]!} ({names[2]!}, {names[3]!}) =>
    ({indented (indented step)}, {index.insert names[3]! names[0]!})"
  guard (← declare #[helper])
  let (call, both) := (s!"({name} {← argumentText r.variables})", s!"{name}, {← written r.name}")
  let claim := s!"{call}.1 = {← source r.general} ∧ {index.claim s!"{call}.2" (← nameOf list)}"
  let counting := "List.count, List.countP_eq_length_filter, Std.HashMap.getD_insert"
  let closers := #[s!"grind [{both}]", s!"simp_all [{both}] <;> grind", s!"simp_all [{both}, {counting}] <;> grind"]
  let equation ← proved s!"theorem {name}_eq {binders} :\n    {claim}"
    (closers.map (s!"induction {← nameOf list} <;> {·}"))
  replacing job program #[helper, equation] (← around program r.call s!"({name} {← r.arguments}).1")
    #[s!"simp only [({name}_eq ..).1]"]

/-- A recursion that searches or counts in the rest of its list. -/
@[emot_improver] def byIndexOfRest : Improver where
  name := "set"
  priority := 44
  improve job program := withRecursions job program fun r => do
    guard (← hasHashSets job)
    indexed job program r elementSet <|> indexed job program r elementCounts

/-- A list that is searched for each element of another, made a set once. -/
@[emot_improver] def bySetOfInput : Improver where
  name := "set"
  priority := 43
  improve job program := do
    unless ← hasHashSets job do return none
    unless (← (powerOf job program).run).any (· > 1) do return none
    job.problem.inputs.findSomeM? fun list => OptionT.run do
      let some element := listOf? (← typeOf list) | failure
      let name ← freshName s!"{← nameOf list}Set"
      let code ← withLocalDeclD (.mkSimple name) (← mkAppOptM `Std.HashSet #[element, none, none]) fun set => do
        let faster ← withSet list set program
        guard (has faster set)
        return s!"let {name} := Std.HashSet.ofList {← nameOf list}\n{← source faster}"
      replacing job program #[] code #["simp", "simp <;> grind", "simp only []; congr <;> grind"]

end Emot.Faster
