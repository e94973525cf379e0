module
public meta import Lean
/- Reading terms: what synthesis and proof search share. -/
public meta section
namespace Emot
open Lean Meta Elab

def natType := mkConst ``Nat
def intType := mkConst ``Int
def boolType := mkConst ``Bool
def isNumber (type : Expr) := type == natType || type == intType

def distinct {α} [BEq α] [Hashable α] (xs : Array α) : Array α := Id.run do
  let mut seen : Std.HashSet α := {}
  let mut kept := #[]
  for x in xs do
    unless seen.contains x do
      seen := seen.insert x
      kept := kept.push x
  return kept

def firstFew {α} (n : Nat) (xs : Array α) := xs.extract 0 n

/-- Lean's options count heartbeats in thousands, and so do our limits. -/
def heartbeatUnit := 1000

/-- `none` on any failure, an exhausted limit included. An interrupt is passed on. -/
def attempt {α} (x : MetaM α) (heartbeats := 30000) : MetaM (Option α) :=
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * heartbeatUnit }) do
    withCurrHeartbeats x
  tryCatchRuntimeEx (some <$> limited) fun _ => pure none

def app? (name : Name) (args : Array Expr) : MetaM (Option Expr) := attempt (mkAppM name args)

def typeOf (e : Expr) : MetaM Expr := do
  Meta.transform (← instantiateMVars (← inferType e)) (pre := fun t => return .continue (← whnfR t))

def has (e x : Expr) := e.containsFVar x.fvarId!

def subst (e old new : Expr) := e.replace fun t => if t == old then some new else none

/-- Whether `e` mentions no variable but those in `xs`. -/
def within (xs : Array Expr) (e : Expr) := !e.hasLooseBVars && !e.hasAnyFVar fun x => !xs.contains (.fvar x)

partial def conjuncts (p : Expr) : Array Expr :=
  if let some (a, b) := p.and? then conjuncts a ++ conjuncts b else #[p]

def conjoin (ps : Array Expr) : Expr := ps.pop.foldr mkAnd (ps.back?.getD (mkConst ``True))

def negate (p : Expr) : Expr := p.not?.getD (mkNot p)

/-- Every subterm that mentions no bound variable, outermost first. -/
partial def subterms (e : Expr) : Array Expr := distinct (go e #[]) where
  go (e : Expr) (found : Array Expr) : Array Expr :=
    let found := if e.hasLooseBVars then found else found.push e
    match e with
    | .app .. => e.getAppArgs.foldl (fun found a => go a found) found
    | .lam _ t b _ | .forallE _ t b _ => go b (go t found)
    | .letE _ _ v b _ => go b (go v found)
    | .mdata _ b | .proj _ _ b => go b found
    | _ => found

def termSize (e : Expr) : Nat := e.sizeWithoutSharing

/-- Whether a module belongs to a general library, as opposed to the user's project. -/
def isLibraryModule (env : Environment) (module_ : Name) : Bool :=
  module_.getRoot != env.mainModule.getRoot && [`Init, `Std, `Lean, `Lake, `Mathlib, `Batteries, `Aesop, `Qq, `Plausible, `ProofWidgets, `ImportGraph,
    `LeanSearchClient, `Emot, `EmotTest].contains module_.getRoot

/-- The module that a constant is imported from. Lean's `moduleNames` would list them all anew at each call. -/
def moduleOf? (env : Environment) (name : Name) : Option Name :=
  (env.getModuleIdxFor? name).map (env.header.modules[·.toNat]!.module)

/-- Whether a constant of any kind is declared in this file or in its project. -/
def inProject (env : Environment) (name : Name) : Bool := (moduleOf? env name).all (!isLibraryModule env ·)

/-- Whether `e` rests on one of `names`, directly or through the project's declarations. -/
partial def restsOn (env : Environment) (names : Array Name) (e : Expr) : Bool :=
  !names.isEmpty && (go e).run' {}
where
  /-- Nothing rests on what stands in a later module. -/
  place (name : Name) : Nat := (env.getModuleIdxFor? name).elim env.header.modules.size (·.toNat)
  go (e : Expr) : StateM NameSet Bool := e.getUsedConstants.anyM fun name => do
    if names.contains name then return true
    if (← get).contains name || !inProject env name || names.all (place name < place ·) then return false
    modify (·.insert name)
    match env.find? name with
    | some (.thmInfo info) => go info.value
    | some (.defnInfo info) => go info.value
    | _ => return false

/-- Whether a proof could not name a constant: Lean made it for its own use, or it is private to another module. -/
def isHidden (env : Environment) (name : Name) : Bool :=
  (if (env.getModuleIdxFor? name).isNone then (privateToUserName? name).getD name else name).isInternalDetail

/-- A definition of the task or its project, as opposed to a library's or a generated one. -/
def isOwn (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some (.defnInfo _) := env.find? name | return false
  unless inProject env name do return false
  return !(isHidden env name || isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name
    || (← isMatcher name) || (← isInstance name))

/-- `∀ xs, f xs = body`, with recursive calls written as calls. -/
def unfolding (name : Name) : MetaM Expr := do
  let some equation ← getUnfoldEqnFor? name (nonRec := true) | throwError "{name} does not unfold"
  return (← getConstInfo equation).type

/-- A definition's value, or its unfolding if it is recursive. -/
def definingTerm (name : Name) : MetaM Expr := do
  if ← isRecursiveDefinition name then unfolding name else return (← getConstInfo name).value!

/-- An instance of the project's that gives methods, as opposed to deciding a proposition. -/
def isOwnInstance (name : Name) : MetaM Bool := do
  let env ← getEnv
  let some (.defnInfo info) := env.find? name | return false
  pure (inProject env name) <&&> isInstance name <&&> return (← isClass? info.type) != some ``Decidable

/-- The task's definitions that `e` rests on, each after those it calls. What `deriving` wrote for an instance is none. -/
partial def ownDefinitions (e : Expr) : MetaM (Array Name) := return (← (go e).run (#[], #[])).2.2 where
  go (e : Expr) : StateT (Array Name × Array Name) MetaM Unit := do
    for name in e.getUsedConstants do
      if !(← get).1.contains name && (← isOwn name) then
        modify fun (seen, done) => (seen.push name, done)
        go (← definingTerm name)
        modify fun (seen, done) => (seen, done.push name)
      else if !(← get).1.contains name && (← isOwnInstance name) then
        let value := (← getConstInfo name).value!
        modify fun (seen, done) => (seen.push name ++ value.getUsedConstants.filter name.isPrefixOf, done)
        go value

/-- Inline `let`s, tuple patterns and the definitions that `expand` accepts, recursive ones excepted. -/
def inline (e : Expr) (expand : Name → MetaM Bool := fun _ => pure true) : MetaM Expr :=
  Meta.transform e (pre := fun e => do
    if let .mdata _ b := e then return .visit b
    if let .letE _ _ v b _ := e.getAppFn then return .visit (mkAppN (b.instantiate1 v) e.getAppArgs)
    if e.isHeadBetaTarget then return .visit e.headBeta
    if e.isAppOfArity `letFun 4 then return .visit (e.appArg!.beta #[e.appFn!.appArg!])
    let .const name levels := e.getAppFn | return .continue
    if ← isMatcher name then
      if let .reduced value ← withReducible (reduceMatcher? e) then return .visit value
    if (← isOwn name) && !(← isRecursiveDefinition name) && (← expand name) then
      let info ← getConstInfo name
      unless info.value!.hasSorry do
        return .visit ((info.value!.instantiateLevelParams info.levelParams levels).beta e.getAppArgs)
    return .continue) (post := fun e => do
    let .proj type i value := e | return .done e
    let some field := (getStructureFields (← getEnv) type)[i]? | return .done e
    return .done (← mkProjection value field))

def recursiveDefinitions (e : Expr) : MetaM (Array Name) := do
  (← ownDefinitions e).filterM (isRecursiveDefinition ·)

/-- Calls in `e` of the task's recursive functions, with all their arguments. -/
def recursiveCalls (e : Expr) : MetaM (Array Expr) :=
  (subterms e).filterM fun t => do
    let some name := t.getAppFn.constName? | return false
    isOwn name <&&> isRecursiveDefinition name <&&> return !(← whnfR (← inferType t)).isForall

/-- With `set_option trace.Meta.debug true`, the search says what it tries. -/
def debug (message : MessageData) : MetaM Unit := do
  if (← getOptions).getBool `trace.Meta.debug then IO.eprintln (← (← addMessageContext message).toString)

end Emot
