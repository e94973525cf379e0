import Emot.Synthesis.Compound
import Emot.Testing.Runner
/- The `#emot_synthesize` command: programs for a function from the theorems about it. -/
namespace Emot
open Lean Meta Elab

def propose (family : String) (solve : Solver) (p : Problem) (pieces : SearchM Pieces) : SearchM (Array Expr) := do
  match family with
  | "equation" => equation p
  | "decision" => decision p
  | "choice" => choice p
  | "pointwise" => pointwise solve p
  | "tuple" => return (← tuple solve p) ++ (← record solve p)
  | "first" => search false false p (← pieces)
  | "last" => search true false p (← pieces)
  | "scan" => return (← search false true p (← pieces)) ++ (← search true true p (← pieces))
  | "best" => best p (← pieces)
  | "sort" => sorting p (← pieces)
  | "filter" => filtering p (← pieces)
  | "prefix" => prefixOf solve p
  | "option" => optional solve p
  | "special" => special solve p
  | "enumerate" => enumeration p (← pieces)
  | _ => return #[]

/-- The first family outside `skip` with programs that pass the tests, and up to three of those. -/
partial def solve (order skip : Array String) (depth : Nat) (p : Problem) : SearchM (String × Array Expr) := do
  debug m!"solving {p.post}"
  let trial ← Trial.new p
  let known ← IO.mkRef none
  let pieces : SearchM Pieces := do
    if (← known.get).isNone then known.set (some (← p.pieces))
    return (← known.get).getD {}
  for family in order.filter (!skip.contains ·) do
    if ← outOfTime then break
    let parts : Solver := fun part => do
      if depth ≥ 3 then return #[]
      return (← solve order (if family == "special" then #[family] else #[]) (depth + 1) part).2
    let candidates ← tryCatchRuntimeEx (propose family parts p pieces) fun error => do
      debug m!"{family} failed: {error.toMessageData}"
      pure #[]
    unless candidates.isEmpty do debug m!"{family} at depth {depth}: {candidates.size}, from {firstFew 3 candidates}"
    let kept ← trial.survivors (firstFew 6000 (distinct (candidates.filter (within p.inputs)))) 3
    unless kept.isEmpty do return (family, kept)
  return ("", #[])

/-- Whether `name` is declared below `function`, and so out of its reach. -/
def comesLater (function name : Name) : MetaM Bool := do
  if ((← getEnv).getModuleIdxFor? name).isSome then return false
  let line (n : Name) := return (← findDeclarationRanges? n).elim 0 (·.range.pos.line)
  return (← line name) > (← line function)

/-- Source for `program`, and for copies of the recursive definitions it needs that come later. -/
def programSource (function : Name) (program : Expr) : TermElabM (String × Array String) := do
  let late ← (← ownDefinitions program).filterM fun name => isRecursiveDefinition name <&&> comesLater function name
  let copies := late.map fun name => (Name.mkSimple s!"{name.getString!}Impl", fun _ => return (← getConstInfo name).type)
  withLocalDeclsD copies fun stand => do
    let redirect (e : Expr) := return (← inline e (comesLater function)).replace fun t =>
      (late.findIdx? t.isConstOf).map (stand[·]!)
    let helpers ← (late.zip stand).mapM fun (name, copy) => do
      forallTelescope (← unfolding name) fun xs equation => do
        let binders ← (Array.range xs.size).mapM fun i => return (xs[i]!.fvarId!, (← xs[i]!.fvarId!.getUserName))
        let named := binders.foldl (init := ← getLCtx) fun context (x, given) =>
          if given.hasMacroScopes then context.setUserName x (context.getUnusedName `arg) else context
        withLCtx named (← getLocalInstances) do
          let header ← xs.mapM fun x => return s!"({← ppExpr x} : {← ppExpr (← inferType x)})"
          let body := (← source (← redirect equation.appArg!)).replace "\n" "\n  "
          return s!"def {← ppExpr copy} {" ".intercalate header.toList} : {← ppExpr (← inferType equation.appArg!)} :=\n  {body}"
    return (← source (← redirect program), helpers)

/-- How deeply passes over collections or ranges nest. A collection that a fold grows counts as two. -/
partial def nesting (e : Expr) : Nat :=
  match e with
  | .lam _ _ body _ => nesting body
  | .forallE _ type body _ => max (nesting type) (nesting body + if body.hasLooseBVar 0 then 1 else 0)
  | .app .. =>
    let name := e.getAppFn.constName?.getD .anonymous
    let args := if name == ``decide then e.getAppArgs.pop
      else if name == ``ite then e.getAppArgs.eraseIdxIfInBounds 2
      else if name.getRoot == ``GetElem? then e.getAppArgs.extract (e.getAppNumArgs - 2) e.getAppNumArgs
      else e.getAppArgs
    let linear := [``List, ``Array, ``Exists, ``Membership].contains name.getRoot &&
      ![``List, ``Array, ``List.cons, ``List.nil, ``List.length, ``Array.size].contains name
    let own := if [``List.Pairwise, ``List.Nodup, ``List.eraseDups].contains name then 2 else if linear then 1 else 0
    args.foldl (fun depth a => max depth (nesting a + if a.isLambda then own else 0)) own
  | _ => 0

structure SynthesisRequest where
  function : String
  milliseconds : Nat
  /-- Families in the order to try them, and those already tried for the whole problem. -/
  order : Array String
  skip : Array String
  deriving FromJson

elab "#emot_synthesize " text:str : command => Command.liftTermElabM do
  let asked ← request SynthesisRequest text
  let function ← declared asked.function
  SearchM.start asked.milliseconds do withProblem function (← theoremsAbout function) fun p _ => do
    let (family, programs) ← solve asked.order asked.skip 0 p
    let candidates ← programs.mapM fun program => do
      let (code, helpers) ← programSource function program
      return Json.mkObj [("code", toJson code), ("helpers", toJson helpers),
        ("slow", toJson (nesting program ≥ 2 || !helpers.isEmpty || (← (← ownDefinitions program).anyM (isRecursiveDefinition ·))))]
    let skip := firstFew (asked.order.idxOf family + 1) asked.order
    report [("family", toJson family), ("skip", toJson skip), ("candidates", toJson candidates), ("tried", toJson (← (← read).tried.get))]

end Emot
