module
public meta import Emot.Write.Faster.Bag
public meta import Emot.Write.Faster.Rewriting
/- A look-up by hash in place of a search through a list, or a count of it. -/
public meta section
namespace Emot.Faster
open Lean Meta

/-- Whether hash tables are among the file's own imports, or what they import. -/
partial def hasHashSets (job : Job) : MetaM Bool := do
  let env ← getEnv
  let rec reaches (name : Name) : StateM NameSet Bool := do
    if name == `Std.Data.HashSet.Lemmas then return true
    if name.getRoot == `Init || (← get).contains name then return false
    modify (·.insert name)
    let some index := env.getModuleIdx? name | return false
    env.header.moduleData[index.toNat]!.imports.anyM (reaches ·.module)
  return Id.run ((job.imports.anyM reaches).run' {})

/-- `index.field x`. -/
def member (index : Expr) (field : Name) (x : Expr) : MetaM Expr := do
  mkAppM ((← inferType index).getAppFn.constName! ++ field) #[index, x]

/-- The one element of `list` that a test can accept, and what it must meet besides being there. -/
def onlyAccepted? (list test : Expr) : SearchM (Option (Expr × Option Expr)) := do
  withLocalDeclD `y (← elementOf list) fun y => do
    let claim ← logicView (← mkEq (test.beta #[y]) (mkConst ``true))
    let some found := (← casesOf y claim).find? (·.guards.isEmpty) | return none
    let isAll := claim.eq?.any fun (_, a, b) => a == y || b == y
    return some (found.value, if isAll then none else some (claim.replaceFVar y found.value))

/-- `e` with `set.contains` for each search of `list` for one value. -/
def withSet (list set e : Expr) : SearchM Expr := do
  let contains (x : Expr) := member set `contains x
  let only (test : Expr) : SearchM (Option Expr) := do
    (← onlyAccepted? list test).mapM fun (x, more) => do
      if more.isNone then contains x else mkAppM ``and #[test.beta #[x], ← contains x]
  Meta.transform e (pre := fun t => do
    match_expr t with
    | Exists type claim =>
      let test ← withLocalDeclD `y type fun y => do
        let some (among, rest) := (claim.beta #[y]).and? | return none
        unless among.isAppOfArity ``Membership.mem 5 && among.getArg! 3 == list && among.appArg! == y do return none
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
  let count (x : Expr) := member counts `count x
  let only (test : Expr) : SearchM TransformStep := do
    let some (x, more) ← onlyAccepted? list test | return .continue
    .done <$> more.elim (count x) fun claim => do mkAppM ``ite #[claim, ← count x, mkNatLit 0]
  Meta.transform e (pre := fun t => do
    match_expr t with
    | List.count _ _ x xs => if xs == list then .done <$> count x else return .continue
    | List.countP _ test xs => if xs == list then only test else return .continue
    | List.length _ kept =>
      let_expr List.filter _ test xs := kept | return .continue
      if xs == list then only test else return .continue
    | _ => return .continue)

/-- A table that stands for a list. -/
structure Index where
  type : Expr
  rewrite : (list index e : Expr) → SearchM Expr
  ofList : String
  insert : String
  /-- What a proof knows of the index of a list, and the lemmas that it needs. -/
  claim : (index list : String) → String
  lemmas : Array String := #[]
  helpers : Array String := #[]
  deriving Inhabited

def hashSet (job : Job) (element : Expr) : OptionT SearchM Index := do
  guard (← hasHashSets job)
  return { type := ← OptionT.mk (attempt (mkAppOptM `Std.HashSet #[element, none, none]) : SearchM _)
           rewrite := withSet, ofList := "Std.HashSet.ofList", insert := "insert"
           claim := fun index list => s!"∀ y, y ∈ {index} ↔ y ∈ {list}" }

def bag (element : Expr) : OptionT SearchM Index := do
  let (helpers, fresh) ← instantiated bagTemplate #["Bag"]
  let name := fresh[0]!
  guard (← declare helpers)
  return { type := .app (← termOf name) element, helpers, ofList := s!"{name}.ofList", insert := "add"
           rewrite := fun list index e => do withSet list index (← withCounts list index e)
           claim := fun index list => s!"{index} = {name}.ofList {list}"
           lemmas := #[s!"{name}.count_ofList", s!"{name}.contains_ofList", "List.count_eq_countP",
             "List.countP_eq_length_filter"] }

/-- Whether `e` looks through `list` in a way that an index may replace. -/
def searches (list e : Expr) : Bool :=
  let passes := [``List.all, ``List.any, ``List.contains, ``List.elem, ``Membership.mem, ``List.count, ``List.countP,
    ``List.filter]
  (e.find? fun t => passes.any t.isAppOf && t.getAppArgs.contains list).isSome

def searchesOften (list e : Expr) : Bool := (e.find? fun f => f.isLambda && searches list f).isSome

/-- The recursion as one pass that keeps an index of the rest of its list. -/
def indexed (job : Job) (program : Expr) (r : Recursion) (make : Expr → OptionT SearchM Index) :
    OptionT SearchM Draft := do
  let #[list] := r.varying | failure
  let some element := listOf? (← typeOf list) | failure
  let (type, names) := (← inferType r.general, ← freshNames #["x", "rest", "result", "seen"])
  let variables := (names.zip #[element, ← inferType list, type]).map fun (n, t) => (Name.mkSimple n, fun _ => pure t)
  let (index, step) ← withLocalDeclsD variables fun xs => do
    let #[x, rest, result] := xs | failure
    let body ← OptionT.mk (unfoldedOnce? (r.on #[← mkAppM ``List.cons #[x, rest]]) : SearchM _)
    guard (searches rest body)
    let index ← make element
    withLocalDeclD (.mkSimple names[3]!) index.type fun seen => do
      let step ← index.rewrite rest seen (subst body (r.on #[rest]) result)
      guard (has step seen && !has step rest)
      return (index, ← source (← tidied step))
  let base ← OptionT.mk (unfoldedOnce? (r.on #[← mkListLit element []]) : SearchM _)
  let (name, binders) := (← freshLemmaName s!"{r.name.getString!}Indexed", ← binderText r.variables)
  let helper := s!"/-- `{← written r.name}` in one pass, with an index of the elements. -/
def {name} {binders} : {← productText #[type, index.type]} :=
  {← nameOf list}.foldr (init := ({← source base}, {index.ofList} [])) fun {names[0]!} ({names[2]!}, {names[3]!}) =>
    ({indented (indented step)}, {names[3]!}.{index.insert} {names[0]!})"
  guard (← declare #[helper])
  let (call, known) := (s!"({name} {← argumentText r.variables})", commas (#[name, ← written r.name] ++ index.lemmas))
  let claim := s!"{call}.1 = {← source r.general} ∧ {index.claim s!"{call}.2" (← nameOf list)}"
  let closers := #[s!"simp_all [{known}] <;> and_intros <;> first | rfl | grind", s!"grind [{known}]"]
  let equation ← proved s!"theorem {name}_eq {binders} :\n    {claim}" (closers.map (s!"induction {← nameOf list} <;> {·}"))
  replacing job program (index.helpers ++ #[helper, equation]) (← around program r.call s!"({name} {← r.arguments}).1")
    #[s!"simp only [({name}_eq ..).1]"]

/-- A recursion that searches or counts in the rest of its list. -/
@[emot_improver] def byIndexOfRest : Improver where
  name := "set"
  priority := 44
  improve job program := withRecursions job program fun r =>
    indexed job program r (hashSet job) <|> indexed job program r bag

/-- The program with one index of `list`, if its work then grows more slowly than by `power`. -/
def indexedOnce (job : Job) (program list : Expr) (power : Nat) (index : Index) : OptionT SearchM Draft := do
  let name ← freshName s!"{← nameOf list}Index"
  let code ← withLocalDeclD (.mkSimple name) index.type fun table => do
    let faster ← index.rewrite list table program
    guard (has faster table && !searchesOften list faster)
    return s!"let {name} := {index.ofList} {← nameOf list}\n{← source (← tidied faster)}"
  guard ((← powerOf job (← termOf code)) < power)
  let known := commas index.lemmas
  replacing job program index.helpers code #[s!"simp [{known}]", s!"simp [{known}] <;> grind",
    s!"simp only [{known}]; congr <;> grind"]

/-- A list that is searched for each element of another, indexed once. -/
@[emot_improver] def byIndexOfInput : Improver where
  name := "set"
  priority := 43
  improve job program := job.problem.inputs.findSomeM? fun list => OptionT.run do
    let some element := listOf? (← typeOf list) | failure
    guard (searchesOften list program)
    let power ← powerOf job program
    guard (power > 1)
    let through := indexedOnce job program list power
    (hashSet job element >>= through) <|> (bag element >>= through)

end Emot.Faster
