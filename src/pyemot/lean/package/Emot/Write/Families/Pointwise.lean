module
public meta import Emot.Write.Families.Equations
/- The family of sequences that are described position by position. -/
public meta section
namespace Emot
open Lean Meta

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
    return .done (← (if e.isAppOf ``GetElem?.getElem? then mkAppM ``some #[element] else pure element)))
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
    unless has f k do return ← (if f.bindingBody! == .bvar 0 then pure xs else mkAppM map #[f, xs])
  mkAppM map #[← mkLambdaFVars #[k] body, ← mkAppM (if isArray then ``Array.range else ``List.range) #[size]]

/-- Tables whose length and entries are problems of their own. -/
partial def tables (solve : Solver) (p : Problem) : SearchM (Array Expr) := do
  let type ← typeOf p.result
  if type.isConstOf ``String then
    return ← p.through charsType stringOf fun chars => do (← tables solve chars).mapM (stringOf ·)
  let some element := arrayOf? type <|> listOf? type | return #[]
  let isArray := (arrayOf? type).isSome
  let length ← mkAppM (if isArray then ``Array.size else ``List.length) #[p.result]
  if (p.post.find? fun e => (indexInto? p.result e).isSome).isNone then return #[]
  let post ← indexView p.post
  let sizes ← withLocalDeclD `n natType fun n => do
    let sizes ← solutions { p with result := n, post := ← forget p.result (subst post length n) }
    return distinct (sizes.filter (within p.inputs))
  let name := (← getLCtx).getUnusedName `i
  withLocalDeclD name natType fun k => withLocalDeclD `element element fun v => do
    (firstFew (← Guess.options).solutions sizes).flatMapM fun size => do
      let spec ← elementSpec p.result k v (subst post length size)
      let inRange ← mkLt k size
      let spec ← logicView (subst (← logicView spec) inRange (mkConst ``True))
      let bodies ← solve ⟨p.inputs.push k, p.pre.push inRange, v, spec⟩
      bodies.mapM (tabulate isArray size k ·)

/-- An array, list or string given by its length and by what stands at each position. -/
@[emot_family] def pointwise : Family where
  name := "pointwise"
  stage := .reading
  priority := 10
  propose p means := tables means.solve p

end Emot
