module
public meta import Emot.Test.Tester
public meta import Emot.Core
public meta import Emot.Write.Family
public meta import Emot.Write.Printing
/- What a writer is. Where a family proposes one expression, it writes source: recursion, helpers and lemmas. -/
public meta section
namespace Emot
open Lean Meta

/-- A program as source. Each `sorry` in it is a claim for proof search. -/
structure Draft where
  code : String
  /-- Commands to stand above the function. -/
  helpers : Array String := #[]
  /-- Theorems to stand below it. -/
  lemmas : Array String := #[]
  /-- Tactics that may prove a theorem about the function. -/
  plans : Array String := #[]
  /-- A tactic after which such a theorem is easier for proof search. -/
  opening := ""
  /-- How many likelier programs its family has. The time for its proof depends on that. -/
  rank := 0
  deriving Inhabited, ToJson

/-- The function to write. -/
structure Job where
  function : Name
  theorems : Array Name
  /-- The function on its own parameters. -/
  call : Expr
  problem : Problem
  /-- The families, for a part of the problem. -/
  solve : Solver
  tester : Testing.Tester
  /-- The modules that the file imports. -/
  imports : Array Name

/-- Its doc comment describes it to the memory. -/
structure Writer where
  name : String
  /-- The highest goes first. -/
  priority : Nat
  /-- Whether it goes before the families. If not, it goes after them. -/
  leads : Job → MetaM Bool
  write : Job → SearchM (Array Draft)

initialize writers : Registry ← Registry.new `emot_writer "a way to write a whole function" ``Writer

/-- Turns a family's program into a faster one, with a proof that they are equal. -/
structure Improver where
  name : String
  priority : Nat
  improve : Job → Expr → SearchM (Option Draft)

initialize improvers : Registry ← Registry.new `emot_improver "a way to make a program faster" ``Improver

/-- The claims that a value's type makes of it, as a subtype or a structure with an invariant does. -/
partial def promises (value : Expr) (inside : List Name := []) : MetaM (Array Expr) := do
  let (env, type) := (← getEnv, ← whnfR (← inferType value))
  if let some element := type.app1? ``Option then
    return ← withLocalDeclD `x element fun x => do
      (← promises x inside).mapM fun claim => do mkAppM ``Option.elim #[value, mkConst ``True, ← mkLambdaFVars #[x] claim]
  if let some (_, success) := type.app2? ``Except then
    return ← withLocalDeclD `x success fun x => do
      (← promises x inside).mapM fun claim => do
        let held ← mkAppM ``Except.toOption #[value]
        mkAppM ``Option.elim #[held, mkConst ``True, ← mkLambdaFVars #[x] claim]
  let some name := type.getAppFn.constName? | return #[]
  let known := [``Subtype, ``Fin, `Vector, ``Prod].contains name || inProject env name
  unless known && isStructure env name && !inside.contains name do return #[]
  (getStructureFields env name).flatMapM fun field => do
    let part ← mkProjection value field
    if ← isProof part then return #[← Core.betaReduce (← inferType part)] else promises part (name :: inside)

/-- What a theorem says of a call on terms, such as `f (.leaf x)`, as a claim for when the parameters are those. -/
def conditionalClaim (function theorem_ : Name) (parameters : Array Expr) (result : Expr) : MetaM (Option Expr) := do
  let statement ← inline (← getConstInfo theorem_).type (pure <| · != function)
  forallTelescope statement fun binders conclusion => do
    if (← callOf function (conjoin ((← binders.mapM inferType).push conclusion))).isSome then return none
    let some call := (subterms conclusion).reverse.find? (·.isAppOfArity function parameters.size) | return none
    let (bound, others) := (call.getAppArgs.zip parameters).partition (·.1.isFVar)
    let rename (e : Expr) := e.replaceFVars (bound.map (·.1)) (bound.map (·.2))
    let equations ← (← others.filterM (not <$> isProof ·.2)).mapM fun (term, x) => do
      let type ← inferType x
      return mkApp3 (mkConst ``Eq [← getLevel type]) type x term
    let rest := binders.filter fun x => !bound.any (·.1 == x)
    return rename (← mkForallFVars rest (← mkArrowN equations (subst conclusion call result)))

/-- The problem with all that the theorems and the result's type ask. -/
def wholeProblem (p : Problem) (theorems : Array Name) (call : Expr) : SearchM Problem := do
  let further ← theorems.filterMapM (conditionalClaim call.getAppFn.constName! · call.getAppArgs p.result)
  let claims ← (further ++ (← promises p.result)).mapM fun claim => do logicView (← inline claim)
  if claims.isEmpty then return p
  -- These claims hold also where a theorem's own hypotheses do not.
  let required ← (← call.getAppArgs.filterM (isProof ·)).flatMapM fun h => do
    conjuncts <$> logicView (← inline (← inferType h))
  let (pre, supplied) := p.pre.partition required.contains
  let stated ← (conjuncts p.post).mapM (mkArrowN supplied ·)
  return { p with pre, post := conjoin ((stated ++ claims).filter (!·.isConstOf ``True)) }

namespace Job

def parameters (job : Job) : Array Expr := job.call.getAppArgs

def whole (job : Job) : SearchM Problem := wholeProblem job.problem job.theorems job.call

/-- The task's definitions that the theorems and the function's type rest on. -/
def definitions (job : Job) : MetaM (Array Name) := do
  let types ← (job.theorems.push job.function).mapM fun name => return (← getConstInfo name).type
  return (← ownDefinitions (conjoin types)).filter (· != job.function)

/-- The function's name without its namespace. -/
def stem (job : Job) : String := job.function.getString!

end Job

/-- `e` with the task's functions applied to the constructors in it, and rewritten with `more` lemmas. -/
def computed (e : Expr) (more : Array Name := #[]) : MetaM Expr := do
  let equations ← (← ownDefinitions e).flatMapM fun name => return (← getEqnsFor? name).getD #[]
  let usual := #[`List.cons_append, `List.nil_append, `List.append_assoc, `List.append_nil, `eq_self, `Bool.false_eq_true,
    `ite_true, `ite_false, `List.flatMap_cons, `List.flatMap_nil, `List.map_cons, `List.map_nil]
  let rules ← ((equations ++ usual ++ more).filter (← getEnv).contains).foldlM (·.addConst ·) ({} : SimpTheorems)
  inline (← rewriteWith (← Simp.mkContext { failIfUnchanged := false } #[rules] (← getSimpCongrTheorems)) e)

/-- `p` with a witness for each `∃ rest, whole = rest ++ part`, which tests would hardly guess. -/
def withWitnesses (p : Expr) : MetaM Expr := Meta.transform p (pre := fun e => do
  let_expr Exists type claim := e | return .continue
  if (listOf? type).isNone then return .continue
  let witness ← withLocalDeclD `x type fun x =>
    ((conjuncts (claim.beta #[x])).filter (·.isEq)).findSomeM? fun clause => return (← casesOf x clause)[0]?.map (·.value)
  return witness.elim .continue fun value => .visit (claim.beta #[value]))

/-- A `sorry` of that type. -/
def gap (claim : Expr) : MetaM Expr := mkSorry claim false

/-- Source for `e` in which each proof that is left open is a tactic block. -/
def sourceWithGaps (e : Expr) : Elab.TermElabM String := do
  let text ← source (← tidied e)
  return if e.hasSorry then text.replace "sorry" "(by sorry)" else text

/-- Binders for variables, as a declaration writes them. -/
def binderText (xs : Array Expr) : Elab.TermElabM String := do
  spaces <$> xs.mapM fun x => do
    let type ← source (← inferType x)
    match ← x.fvarId!.getBinderInfo with
    | .instImplicit => return s!"[{type}]"
    | .default => return s!"({← nameOf x} : {type})"
    | _ => return s!"\{{← nameOf x} : {type}}"

/-- The names of those variables that a call has to give. -/
def argumentText (xs : Array Expr) : MetaM String := do
  spaces <$> (← xs.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit).mapM nameOf

end Emot
