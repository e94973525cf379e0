import Emot.Verdict.Meaning

/-! Whether a finished term is the blank one with its holes instantiated, and nothing else changed. -/

open Lean Meta

namespace Emot.Verdict

/-- The arguments of `sorryAx` up to its label. -/
def sorryArity := 3

structure Matching where
  /-- What stands for each hole, and for each binder around one. Lean copies terms, and the copies must agree. -/
  bound : Std.HashMap Expr Expr := {}
  variables : Nat := 0

abbrev MatchM := StateM Matching

def freshVariable : MatchM Expr := modifyGet fun state =>
  (mkFVar ⟨.num `bound state.variables⟩, { state with variables := state.variables + 1 })

/-- The first time that `old` is met, `check` decides. After that, `new` must be what it was then. -/
def once (old new : Expr) (check : MatchM Bool) : MatchM Bool := do
  if let some earlier := (← get).bound[old]? then return earlier == new
  modify fun state => { state with bound := state.bound.insert old new }
  check

/-- `isHole` tells a hole from a `sorry` that the task keeps. -/
partial def instantiates (isHole : Expr → Bool) (old new : Expr) : MatchM Bool := do
  let go := instantiates isHole
  let under (oldBody newBody : Expr) : MatchM Bool := do
    let value ← freshVariable
    go (oldBody.instantiate1 value) (newBody.instantiate1 value)
  if !old.hasSorry then return old == new
  if old.isAppOfArity ``sorryAx sorryArity then
    unless isHole old do return new.isAppOfArity ``sorryAx sorryArity
    return ← once old new (pure true)
  if old.isAppOf ``sorryAx && old.getAppNumArgs > sorryArity then
    -- A hole for a function: Lean may have reduced the application.
    let hole := old.getBoundedAppFn (old.getAppNumArgs - sorryArity)
    if let some function := (← get).bound[hole]? then
      if function.beta (old.getAppArgs.extract sorryArity old.getAppNumArgs) == new then return true
  if let .letE _ t v b _ := new then
    let before ← get
    if let .letE _ s u a _ := old then
      if ← once old new (go s t <&&> go u v <&&> under a b) then return true
    -- A `do` block binds a variable again only where it is used. No part but a hole can match a use of this one.
    set before
    return ← under old b
  match old, new with
  | .app f a, .app g b => go f g <&&> go a b
  | .proj s i a, .proj t j b => pure (s == t && i == j) <&&> go a b
  | .lam _ s a _, .lam _ t b _ | .forallE _ s a _, .forallE _ t b _ => once old new (go s t <&&> under a b)
  | .lam _ _ a _, _ => once old new (under a (.app new (.bvar 0)))
  | _, _ => return false

def binderNames : Expr → List Name
  | .forallE name _ body _ => name.eraseMacroScopes :: binderNames body
  | _ => []

/-- A `where` or `let rec` helper takes the variables that it captures as its first arguments, and a filling may
capture more of them. This says which arguments are new. A wrong guess is safe: only holes may use those. -/
def capturedByFilling (old new : Expr) : List Bool :=
  let step (name : Name) : List Name × List Bool → List Name × List Bool
    | (next :: rest, mask) => if next == name then (rest, false :: mask) else (next :: rest, true :: mask)
    | ([], mask) => ([], true :: mask)
  let (unmatched, mask) := (binderNames new).foldr step ((binderNames old).reverse, [])
  if unmatched.isEmpty then (mask.reverse.dropWhile (!·)).reverse else []

/-- Classes that have an instance for every type, so that to be given one is to assume nothing. -/
def plainClasses : List Name :=
  [``DecidableEq, ``BEq, ``Hashable, ``Ord, ``LE, ``LT, `DecidableLE, `DecidableLT, ``Max, ``Min, ``Add, ``Mul, ``ToString]

/-- A definition takes only those instances of its section that its body uses, so a filling may add some. This says
which arguments are such instances, of a plain class on one of the definition's own types. -/
def addedInstances (old new : Expr) : List Bool := ((go old new).reverse.dropWhile (!·)).reverse where
  go (old : Expr) : Expr → List Bool
    | .forallE _ type body info =>
      let isOld := old.isForall && old.bindingDomain!.getAppFn == type.getAppFn
      let isPlain := plainClasses.any type.isAppOf && type.getAppArgs.all (·.isBVar)
      if info.isInstImplicit && isPlain && !isOld then true :: go old body
      else if old.isForall then false :: go old.bindingBody! body else []
    | _ => []

def dropBinders : List Bool → Expr → MatchM Expr
  | true :: mask, .lam _ _ body _ | true :: mask, .forallE _ _ body _ => do
    dropBinders mask (body.instantiate1 (← freshVariable))
  | false :: mask, .lam name type body info => do
    let value ← freshVariable
    return .lam name type ((← dropBinders mask (body.instantiate1 value)).abstract #[value]) info
  | false :: mask, .forallE name type body info => do
    let value ← freshVariable
    return .forallE name type ((← dropBinders mask (body.instantiate1 value)).abstract #[value]) info
  | _, term => pure term

partial def dropArguments (masks : NameMap (List Bool)) (term : Expr) : Expr :=
  term.replace fun call => do
    let mask ← masks.find? (← call.getAppFn.constName?)
    guard (!mask.isEmpty && call.getAppNumArgs == mask.length)
    let kept := (call.getAppArgs.toList.zip mask).filter (!·.2)
    return mkAppN call.getAppFn (kept.map (dropArguments masks ·.1)).toArray

def fulfils (isHole : Expr → Bool) (masks : NameMap (List Bool)) (old new : Meaning) : MatchM Bool := do
  let same (oldTerm newTerm : Expr) : MatchM Bool := do
    let newTerm ← dropBinders ((masks.find? old.name).getD []) (dropArguments masks newTerm)
    instantiates isHole oldTerm newTerm
  pure (new.kind == old.kind && new.levels == old.levels && new.content.length == old.content.length)
    <&&> same old.type new.type <&&> (old.content.zip new.content).allM fun (a, b) => same a b

/-- How the present environment and its tests depart from the task's.
`ownerOf` gives the declaration with holes that a constant is part of, and `sameSections` says that all section
variables are the task's. -/
def changedMeaning (isHole : Expr → Bool) (ownerOf : Name → Option Name) (expected : Array Meaning)
    (tests : Array (Expr × Expr)) (sameSections : Bool) : MetaM (Option String) := do
  let env ← getEnv
  if let some lost := expected.find? fun old => (env.find? old.name).all (·.isUnsafe) then
    return some s!"{shown lost.name} is no longer declared."
  let written := nameSet (expected.map (·.name))
  let infos ← expected.mapM (getConstInfo ·.name)
  let found ← (infos.mapM (meaningOf written)).run' {}
  let pairs := expected.zip found
  let instances := pairs.foldl (init := ({} : NameMap (List Bool))) fun masks (old, new) =>
    if sameSections && old.kind == "definition" && ownerOf old.name == some old.name then
      masks.insert old.name (addedInstances old.type new.type)
    else masks
  -- Seen from outside its own declaration, a helper must keep its type.
  let masksWithin (owner : Name) := pairs.foldl (init := instances) fun masks (old, new) =>
    if old.name == owner || ownerOf old.name != some owner then masks
    else masks.insert old.name (capturedByFilling old.type new.type)
  let search : MatchM (Option String) := do
    for (old, new) in pairs do
      unless ← fulfils isHole (((ownerOf old.name).map masksWithin).getD instances) old new do
        return some s!"{shown old.name} no longer means what it means in the task."
    if ← tests.allM fun (old, new) => instantiates isHole old (dropArguments instances new) then return none
    return some "A test no longer means what it means in the task."
  return (search.run {}).1

end Emot.Verdict
