module
public meta import Emot.Write.Examples.Cases
public meta import Emot.Write.Faster.Rewriting
/- Many passes over a list as one, whose state grows until examples show a step for each of its parts. -/
public meta section
namespace Emot.Faster
open Lean Meta Testing Examples

/--
A term that gives `wanted` from the values of other terms, which it knows by the variables paired with them.
The first `likely` of those are tried on their own.
-/
def stepFor (job : Job) (variables : Array Expr) (supplied : Array (Expr × Expr)) (likely : Nat) (wanted related : Expr) :
    OptionT SearchM Body := do
  let (tester, type) := (job.tester, ← typeOf wanted)
  let drawn ← tester.rows variables #[] (← Guess.options).examples
  let runs ← ((supplied.map (·.2)).push wanted).mapM (tester.program variables ·)
  let rows := (drawn.map fun row => runs.map (· row)).filter (·.all (·.isKnown))
  withLocalDeclD `wanted type fun answer => withLocalDeclD `result type fun result => do
    let visible := supplied.map (·.1)
    let p : Problem := ⟨visible.push answer, #[], result, ← mkEq result answer⟩
    let g ← Grammar.new tester p related
    let g := { g with atoms := g.atoms.filter (!has · answer) }
    let place (xs : Array Expr) := return { variables := p.inputs, values := ← xs.flatMapM (withParts ·) : Place }
    let bare := { ← g.frugal with atoms := g.atoms.filter (!·.hasFVar) }
    let oneTerm (xs : Array Expr) : OptionT SearchM Body := do
      let place ← OptionT.lift (place xs)
      OptionT.mk (bare.learn rows (bare.flat place · (← Guess.options).sizes.pop #[1]))
    oneTerm (firstFew likely visible) <|> oneTerm visible <|> OptionT.mk do bare.solve (← place visible) rows 1 true

/-- The source of a closed term's value. -/
def valueOf (job : Job) (e : Expr) : OptionT SearchM String := do
  let e ← simplified (← computed e)
  if e.hasFVar then return ← argument e
  return (← job.tester.quote (← inferType e) ((← job.tester.program #[] e) #[])).argument

/-- The list of what a function gives on each prefix, as a scan. -/
@[emot_improver] def byScan : Improver where
  name := "scan"
  priority := 25
  improve job program := OptionT.run do
    let some table := (subterms program).find? fun e => e.isAppOfArity ``List.map 4 && e.appArg!.isAppOf ``List.range
      | failure
    let entry := table.appFn!.appArg!
    let some taken := entry.find? fun e => e.isAppOfArity ``List.take 3 && !e.appArg!.hasLooseBVars | failure
    let (list, names) := (taken.appArg!, ← freshNames #["front", "x", "last"])
    let type ← elementOf table
    withLocalDeclD (.mkSimple names[0]!) (← inferType list) fun front => do
    withLocalDeclD (.mkSimple names[1]!) (← elementOf list) fun x => withLocalDeclD (.mkSimple names[2]!) type fun last => do
      let value := entry.bindingBody!.replace fun e => if e.isAppOf ``List.take && e.appArg! == list then front else none
      guard !value.hasLooseBVars
      let longer := value.replaceFVar front (← mkAppM ``HAppend.hAppend #[front, ← mkListLit (← inferType x) [x]])
      let others := job.problem.inputs.filter (has value)
      let supplied := #[(last, value), (x, x)] ++ others.zip others
      let body ← stepFor job (others ++ #[front, x]) supplied supplied.size longer value
      let step := s!"(fun {names[2]!} {names[1]!} => {indented (← body.write #[])})"
      let start ← valueOf job (value.replaceFVar front (← mkListLit (← inferType x) []))
      let (name, known) := (← freshLemmaName s!"{job.stem}_step", ← bracketed (← ownDefinitions value))
      let stepLemma ← proved s!"theorem {name} {← binderText (others ++ #[front, x])} :\n    {← source longer} = {step} {← argument value} {names[1]!}"
        #["grind" ++ known, s!"simp{known} <;> grind", s!"induction {names[0]!} <;> grind{known}"]
      let scan := s!"({← argument list}.scanl {step} {start})"
      let proof := lines #[
        s!"have fold ({names[0]!} : {← source (← inferType list)}) : {names[0]!}.foldl {step} {start} = {← source value} := by",
        s!"  rw [← {names[0]!}.reverse_reverse]", s!"  induction {names[0]!}.reverse with", s!"  | nil => simp{known}",
        s!"  | cons _ _ ih => rw [List.reverse_cons, List.foldl_append, ih, {name} {← argumentText others}] <;> rfl"]
      let bare := s!"{if program == table then "" else "congr 1\n"}apply List.ext_getElem <;> simp"
      let closing := s!"{bare} [fold]"
      OptionT.mk <| #[".tail", "", ".dropLast"].findSomeM? fun cut => OptionT.run do
        guard (← agrees job table (← termOf (scan ++ cut)))
        replacing job program #[stepLemma] (← around program table (scan ++ cut)) #[lines #[proof, closing], bare]

/-- A part of a fold's state: its value on the list, and what the proof needs to know of it. -/
structure Component where
  name : String
  value : Expr
  /-- A function from the value to a proposition. -/
  claim : Expr
  deriving Inhabited

def Component.exactly (name : String) (value : Expr) : MetaM Component := do
  return ⟨name, value, ← lambda `v (← inferType value) (mkEq · value)⟩

/-- The greatest or least element, by what is true of it. -/
def extreme? (name : String) (function : Name) (list : Expr) : MetaM (Option Component) := attempt do
  let (value, type) := (← mkAppM function #[list], ← elementOf list)
  let claim ← lambda `v (← inferType value) fun v => withLocalDeclD `m type fun m => withLocalDeclD `y type fun y => do
    let member (x : Expr) := mkAppM ``Membership.mem #[list, x]
    let bound ← mkForallFVars #[y] (← mkArrow (← member y) (← (if function == ``List.max? then mkLe y m else mkLe m y)))
    let found ← mkForallFVars #[m] (← mkArrow (← mkEq v (← mkSome type m)) (mkAnd (← member m) bound))
    return mkAnd (← mkArrow (← mkEq v (← mkNone type)) (← mkEq list (← mkListLit type []))) found
  return ⟨name, value, claim⟩

/-- The passes that a recursion makes over the rest of its list, as passes over `list` with nothing mapped first. -/
def innerPasses (call list : Expr) : SearchM (Array Expr) := do
  withLocalDeclD `x (← elementOf list) fun x => do
    let some body ← unfoldedOnce? (call.replaceFVar list (← mkAppM ``List.cons #[x, list])) | return #[]
    let bare ← Core.transform body (post := fun e => do
      let isMap := e.isAppOfArity ``List.map 4 && e.appArg! == list && e.getArg! 0 == e.getArg! 1
      return .done (if isMap then list else e))
    (subterms bare).filterM fun e => do
      return e.isApp && e.getAppArgs.contains list && !has e x && e != call && isNumber (← typeOf e)

/-- What else a step may need: the answer with a sibling of one of its functions or on the tail, and usual measures. -/
def helpersFor (main : Component) (list : Expr) : SearchM (Array Component) := do
  let own ← recursiveDefinitions main.value
  let mut found := #[]
  for old in own.filter main.value.getUsedConstants.contains do
    for new in own.filter (· != old) do
      let swap (e : Expr) := e.replace fun t => if t.isConstOf old then some (.const new t.constLevels!) else none
      if (← getConstInfo old).type == (← getConstInfo new).type then
        found := found.push ⟨s!"of{new.getString!.capitalize}", swap main.value, swap main.claim⟩
  for name in own ++ #[``List.sum, ``List.length] do
    let some value ← app? name #[list] | continue
    let type ← typeOf value
    if value != main.value && (isNumber type || type == boolType || type.isAppOf ``Option) then
      found := found.push (← Component.exactly s!"{name.getString!}Rest" value)
  for pass in ← (← recursiveCalls main.value).flatMapM (innerPasses · list) do
    unless found.any (·.value == pass) do found := found.push (← Component.exactly s!"pass{found.size}" pass)
  let ofTail ← Component.exactly "ofTail" (main.value.replaceFVar list (← mkAppM ``List.tail #[list]))
  let ends := #[ofTail, ← Component.exactly "next" (← mkAppM ``List.head? #[list])]
  let extremes ← #[("greatest", ``List.max?), ("least", ``List.min?)].filterMapM fun (n, f) => extreme? n f list
  return found ++ extremes ++ ends

/-- The variables of a fold's step: an element, and each part's value before it and after it. -/
structure Fold where
  job : Job
  list : Expr
  x : Expr
  /-- The answer is the first. -/
  parts : Array Component
  olds : Array Expr
  news : Array Expr

namespace Fold

def others (f : Fold) : Array Expr := f.job.problem.inputs.filter (· != f.list)
def longer (f : Fold) (e : Expr) : MetaM Expr := return e.replaceFVar f.list (← mkAppM ``List.cons #[f.x, f.list])

/-- Steps for the parts in `todo` and for all that they need. Only the answer's step may use new values. -/
partial def steps (f : Fold) (todo : List Nat) (done : Array (Nat × Body) := #[]) : OptionT SearchM (Array (Nat × Body)) := do
  let i :: todo := todo | return done
  if done.any (·.1 == i) then return ← f.steps todo done
  let rest := (Array.range f.parts.size).filter (· != i)
  let olds := (#[i] ++ rest).map fun j => (f.olds[j]!, f.parts[j]!.value)
  let news ← if i == 0 then rest.mapM fun j => return (f.news[j]!, ← f.longer f.parts[j]!.value) else pure #[]
  let (likely, value) := (firstFew 1 olds ++ #[(f.x, f.x)] ++ f.others.zip f.others, f.parts[i]!.value)
  let supplied := likely ++ olds.extract 1 ++ news
  let body ← stepFor f.job (f.job.problem.inputs.push f.x) supplied likely.size (← f.longer value) value
  let needed := rest.filter fun j => body.uses.contains f.olds[j]!.fvarId! || body.uses.contains f.news[j]!.fvarId!
  f.steps (todo ++ needed.toList) (done.push (i, body))

/--
The lemma that one part's step keeps its claim, and the parts whose old and new claims it takes. If no usual proof
works, it is left to proof search.
-/
def stepLemma (f : Fold) (name : String) (i : Nat) (body : Body) : OptionT SearchM (String × Array Nat × Array Nat) := do
  let used (values : Array Expr) := (Array.range values.size).filter fun j => body.uses.contains values[j]!.fvarId!
  let (olds, news) := (used f.olds, used f.news)
  let before ← olds.mapM fun j => return (f.olds[j]!, f.parts[j]!.claim.beta #[f.olds[j]!])
  let after ← news.mapM fun j => return (f.news[j]!, ← f.longer (f.parts[j]!.claim.beta #[f.news[j]!]))
  let facts ← (before ++ after).mapM fun (v, claim) => do
    return s!"\{{← nameOf v} : {← source (← inferType v)}} (h{(← nameOf v).capitalize} : {← source claim})"
  let value := f.news[i]!
  let claim ← f.longer (f.parts[i]!.claim.beta #[value])
  let step := (← body.write #[]).replace "match " "match (generalizing := false) "
  let statement := indented (← around claim value step)
  let known ← bracketed (← ownDefinitions claim)
  let spread := commas ((← (← ownDefinitions claim).mapM (written ·)) ++ #["or_and_right", "exists_or", "or_imp", "forall_and"])
  let head := "\n    ".intercalate ([s!"theorem {name} {← binderText (f.others ++ #[f.x, f.list])}"] ++ facts.toList)
  let list ← nameOf f.list
  let answer ← source f.parts[0]!.value
  let apart := if olds.contains 0 then s!"generalize {answer} = rest\n" else ""
  let optional ← ((before ++ after).map (·.1)).filterM fun v => return (← typeOf v).isAppOf ``Option
  let cases := String.join (← optional.toList.mapM fun v => return s!"cases {← nameOf v} <;> ")
  let proofs := #[s!"{cases}grind{known}", s!"simp [{spread}] <;> grind", s!"{cases}simp_all [{spread}] <;> grind",
    s!"subst_vars\ncases {list} <;> grind{known}",
    s!"subst_vars\nsimp only{known}\n{apart}induction {list} <;> grind{known}"]
  let head := s!"{head} :\n    {indented statement}"
  let text ← proved head proofs <|> do
    guard (← declare #[s!"{head} := by\n  sorry"])
    return s!"{head} := by\n  sorry"
  return (text, olds, news)

/-- The fold, its lemmas, and the theorem that each part's claim holds. -/
def draft (f : Fold) (steps : Array (Nat × Body)) : OptionT SearchM Draft := do
  let (name, inputs, order) := (← freshLemmaName s!"{f.job.stem}Pass", f.job.problem.inputs, steps.map (·.1))
  let path (i : Nat) := partText (order.idxOf i) order.size
  let (x, list, empty) := (← nameOf f.x, ← nameOf f.list, ← mkListLit (← inferType f.x) [])
  let lets ← (steps.extract 1).mapM fun (i, body) => return after s!"let {← nameOf f.news[i]!} :=" (← body.write #[])
  let answer ← (firstFew 1 steps).mapM (·.2.write #[])
  let next := tupleText (answer ++ (← (order.extract 1).mapM (nameOf f.news[·]!)))
  let helper := s!"/-- The answer for a list, with what else one more element at its front needs. -/
def {name} {← binderText inputs} : {← productText (← order.mapM (inferType f.olds[·]!))} :=
  {list}.foldr (init := {tupleText (← order.mapM fun i => valueOf f.job (f.parts[i]!.value.replaceFVar f.list empty))}) \
    fun {x} {tupleText (← order.mapM (nameOf f.olds[·]!))} =>\n    {indented (indented (lines (lets.push next)))}"
  guard (← declare #[helper])
  let call := s!"{name} {← argumentText inputs}"
  let mut (lemmas, haves) := (#[], #[])
  for (i, body) in steps.reverse do
    let lemmaName := s!"{name}_{f.parts[i]!.name}"
    let (text, olds, news) ← f.stepLemma lemmaName i body
    let facts := olds.map (s!"ih{path ·}") ++ news.map (s!"h{·}")
    lemmas := lemmas.push text
    haves := haves.push s!"  have h{i} := {lemmaName} {← argumentText (f.others ++ #[f.x, f.list])} {spaces facts}"
  let claims ← order.mapM fun i =>
    around (f.parts[i]!.claim.beta #[f.olds[i]!]) f.olds[i]! (if order.size == 1 then call else s!"({call}){path i}")
  let known := commas (#[name] ++ (← (← ownDefinitions (conjoin (order.map (f.parts[·]!.claim)))).mapM (written ·)))
  let statement := " ∧\n".intercalate (claims.toList.map (s!"({·})"))
  let finish := if order.size == 1 then "h0" else s!"⟨{commas (order.map (s!"h{·}"))}⟩"
  let whole ← proved s!"theorem {name}_spec {← binderText inputs} :\n    {indented (indented statement)}"
    #[lines (#[s!"induction {list} with", s!"| nil => simp [{known}]", s!"| cons {x} {list} ih =>"] ++ haves ++ #[s!"  exact {finish}"])]
  let all := #[f.job.function] ++ (← f.job.definitions)
  let fact := s!"({name}_spec {spaces (inputs.map fun _ => "_")}){path 0}"
  return { code := if order.size == 1 then call else s!"({call}).1", helpers := #[helper]
           lemmas := lemmas.push whole
           plans := #[s!"exact {fact}", s!"exact {fact} (by assumption)",
             s!"have := ({name}_spec {← argumentText inputs}){path 0}\ngrind{← bracketed all}"] }

end Fold

/-- A program on a list that takes more than one pass, as a fold from the right. -/
@[emot_improver] def byFusion : Improver where
  name := "fusion"
  priority := 42
  improve job program := OptionT.run do
    let p := job.problem
    let #[list] ← p.inputs.filterM fun x => return (listOf? (← typeOf x)).isSome | failure
    let own ← recursiveDefinitions program
    guard (!own.isEmpty && !(← own.anyM (comesLater job.function ·)))
    guard ((← powerOf job program) > 1)
    let main : Component := ⟨"answer", program, ← mkLambdaFVars #[p.result] (← mkArrowN p.pre p.post)⟩
    let parts := #[main] ++ (← helpersFor main list)
    let variables (suffix : String) := do
      let names ← freshNames (parts.map (·.name ++ suffix))
      return (names.zip parts).map fun (name, part) => (Name.mkSimple name, fun (_ : Array Expr) => inferType part.value)
    withLocalDeclD (.mkSimple (← freshName "x")) (← elementOf list) fun x => do
      withLocalDeclsD (← variables "") fun olds => do withLocalDeclsD (← variables "'") fun news => do
        let fold : Fold := ⟨job, list, x, parts, olds, news⟩
        fold.draft (← fold.steps [0])

end Emot.Faster
