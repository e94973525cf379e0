import Emot.Synthesis.Families
/- Families whose result has parts. Each poses the parts as problems of their own. -/
namespace Emot
open Lean Meta

/-- Programs that pass a problem's tests. -/
abbrev Solver := Problem → SearchM (Array Expr)

/-- `p` without what it says of `x`, so no stronger than `p`. -/
partial def forget (x p : Expr) : MetaM Expr := do
  unless has p x do return p
  if let some (a, b) := p.and? then return mkAnd (← forget x a) (← forget x b)
  if let some (a, b) := p.app2? ``Or then return mkOr (← forget x a) (← forget x b)
  let .forallE name type body _ := p | return mkConst ``True
  if has type x then return mkConst ``True
  withLocalDeclD name type fun y => do mkForallFVars #[y] (← forget x (body.instantiate1 y))

/-- A pair: one component from what is said of it alone, then the other given the first. -/
def tuple (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let some (left, right) := (← typeOf p.result).app2? ``Prod | return #[]
  withLocalDeclD `fst left fun a => withLocalDeclD `snd right fun b => do
    let pair ← mkAppM ``Prod.mk #[a, b]
    let post ← p.at pair
    let mut found := #[]
    for (x, y) in [(a, b), (b, a)] do
      let alone ← logicView (← forget y post)
      let jointly ← mkAppM ``Exists #[← mkLambdaFVars #[y] post]
      let mut firsts ← if has alone x then solve { p with result := x, post := mkAnd alone jointly } else pure #[]
      if firsts.isEmpty && y == b then firsts ← solve { p with result := x, post := jointly }
      for first in firstFew 2 firsts do
        for second in ← solve { p with result := y, post := post.replaceFVar x first } do
          found := found.push (pair.replaceFVars #[x, y] #[first, second])
      if found.any fun e => (e.find? (·.isConstOf ``HDiv.hDiv)).isNone then break
    return found.insertionSort (termSize · < termSize ·)

/-- A structure of the task's own, as the tuple of its fields. -/
def record (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  let env ← getEnv
  let some name := type.constName?.filter fun n => isStructure env n && (env.getModuleIdxFor? n).isNone | return #[]
  let types ← (getStructureFields env name).mapM fun field => do typeOf (← mkProjection p.result field)
  let some last := types.back? | return #[]
  let build (tuple : Expr) : MetaM Expr := do
    let mut (fields, rest) := (#[], tuple)
    for _ in types.pop do
      let known := rest.isAppOf ``Prod.mk
      fields := fields.push (← if known then pure (rest.getArg! 2) else mkAppM ``Prod.fst #[rest])
      rest ← if known then pure (rest.getArg! 3) else mkAppM ``Prod.snd #[rest]
    return mkAppN (mkConst (getStructureCtor env name).name) (fields.push rest)
  p.through (← types.pop.foldrM (fun a b => mkAppM ``Prod #[a, b]) last) build fun tuple => do (← solve tuple).mapM (build ·)

/-- `none` when the spec accepts that, and otherwise `some` of a solution. -/
def optional (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let some type := (← typeOf p.result).app1? ``Option | return #[]
  let nothing ← mkNone type
  let absent ← p.at nothing
  p.through type (mkSome type) fun inner => do
    let values ← (← solve { inner with pre := inner.pre.push (negate absent) }).mapM (mkSome type ·)
    if absent.isConstOf ``False then pure values else values.filterMapM (branch? absent nothing ·)

/-- Cases that the spec settles outright, and a solution for the rest. -/
def special (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let mut cases := (distinct (← casesOf p.result p.post)).filter (!·.guards.isEmpty)
  for c in distinct (← casesOf p.result p.post) do
    if cases.isEmpty && !c.value.hasFVar then cases := #[{ c with guards := #[← p.at c.value] }]
  for count in [cases.size, 1].eraseDups do
    let settled := firstFew count cases
    if settled.isEmpty then break
    let rest ← solve { p with pre := p.pre ++ settled.map fun c => negate (conjoin c.guards) }
    unless rest.isEmpty do return ← rest.filterMapM (chain? settled <| some ·)
  return #[]

/-- The index, if `e` reads an element of `xs`. -/
def indexInto? (xs e : Expr) : Option Expr :=
  match_expr e with
  | GetElem?.getElem! _ _ _ _ _ _ ys i => if ys == xs then i else none
  | GetElem?.getElem? _ _ _ _ _ ys i => if ys == xs then i else none
  | List.getD _ ys i _ => if ys == xs then i else none
  | Array.getD _ ys i _ => if ys == xs then i else none
  | _ => none

/-- What `p` says of `element`, the value of `xs` at position `k`. -/
partial def elementSpec (xs k element p : Expr) : MetaM Expr := do
  let again := elementSpec xs k element
  let readAt (index q : Expr) := Meta.transform q (pre := fun e => do
    unless indexInto? xs e == some index do return .continue
    return .done (← if e.isAppOf ``GetElem?.getElem? then mkAppM ``some #[element] else pure element))
  unless has p xs do return if has p element then p else mkConst ``True
  if let some (a, b) := p.and? then return mkAnd (← again a) (← again b)
  let pinned (q : Expr) := do
    let indices := distinct ((subterms q).filterMap (indexInto? xs))
    conjoin <$> (indices.filter (!has · xs)).mapM fun i => do mkArrow (← mkEq k i) (← forget xs (← readAt i q))
  let .forallE name type body _ := p | pinned p
  withLocalDeclD name type fun i => do
    let body := body.instantiate1 i
    if has type xs then return ← pinned p
    let index := ((subterms body).filterMap (indexInto? xs)).find? (has · i)
    let some index := index | mkForallFVars #[i] (← again body)
    let some value := (← invert i index k)[0]? | mkForallFVars #[i] (← again body)
    let stated ← forget xs ((← readAt index body).replaceFVar i value)
    if index == i || index.isAppOf ``Int.toNat && index.appArg! == i then return stated
    if value.isAppOfArity ``HSub.hSub 6 then
      if value.appFn!.appArg! == k then return ← mkArrow (← mkLe value.appArg! k) stated
    mkArrow (← mkEq (index.replaceFVar i value) k) stated

/-- `xs.map f` where `body` only looks at `xs[k]!`, and a table over the positions otherwise. -/
def tabulate (isArray : Bool) (size k body : Expr) : MetaM Expr := do
  let map := if isArray then ``Array.map else ``List.map
  if size.isAppOfArity (if isArray then ``Array.size else ``List.length) 2 then
    let xs := size.appArg!
    let f ← lambda `x (← elementOf xs) fun x => return subst body (← mkAppM ``GetElem?.getElem! #[xs, k]) x
    unless has f k do return ← if f.bindingBody! == .bvar 0 then pure xs else mkAppM map #[f, xs]
  mkAppM map #[← mkLambdaFVars #[k] body, ← mkAppM (if isArray then ``Array.range else ``List.range) #[size]]

/-- An array, list or string given by its length and by what stands at each position. -/
partial def pointwise (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  if type.isConstOf ``String then
    return ← p.through charsType stringOf fun chars => do (← pointwise solve chars).mapM (stringOf ·)
  let some element := arrayOf? type <|> listOf? type | return #[]
  let isArray := (arrayOf? type).isSome
  let length ← mkAppM (if isArray then ``Array.size else ``List.length) #[p.result]
  if (p.post.find? fun e => (indexInto? p.result e).isSome).isNone then return #[]
  let post ← indexView p.post
  let sizes ← withLocalDeclD `n natType fun n => do
    let sizes ← equation { p with result := n, post := ← forget p.result (subst post length n) }
    return distinct (sizes.filter (within p.inputs))
  if sizes.any (·.nat? == some 2) then
    let both (pair : Expr) := do
      let parts ← [``Prod.fst, ``Prod.snd].mapM fun part =>
        if pair.isAppOf ``Prod.mk then pure (pair.getArg! (if part == ``Prod.fst then 2 else 3)) else mkAppM part #[pair]
      (if isArray then mkArrayLit else mkListLit) element parts
    return ← p.through (← mkAppM ``Prod #[element, element]) both fun pair => do (← solve pair).mapM (both ·)
  let name := (← getLCtx).getUnusedName `i
  withLocalDeclD name natType fun k => withLocalDeclD `element element fun v => do
    (firstFew 2 sizes).flatMapM fun size => do
      let spec ← elementSpec p.result k v (subst post length size)
      let inRange ← mkLt k size
      let spec ← logicView (subst (← logicView spec) inRange (mkConst ``True))
      let bodies ← solve ⟨p.inputs.push k, p.pre.push inRange, v, spec⟩
      bodies.mapM (tabulate isArray size k ·)

/-- A prefix of an input, fixed by conditions on its length. -/
def prefixOf (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let some length ← app? ``List.length #[p.result] | return #[]
  withLocalDeclD `n natType fun n => do
    let post := subst p.post length n
    let some c := (← casesOf p.result post).find? (has ·.value n) | return #[]
    let lengths ← solve { p with result := n, post := ← logicView (post.replaceFVar p.result c.value) }
    return lengths.map (c.value.replaceFVar n)

end Emot
