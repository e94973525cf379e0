module
public meta import Emot.Core.Source
public meta import Emot.Test.Tester
/- Finds a measure that every recursive call of a definition makes smaller, for its `termination_by`. -/
public meta section
namespace Emot.Termination
open Lean Meta Elab

structure Limits where
  /-- Simple measures that are combined into sums and pairs. -/
  combined := 8
  samples := 120
  heartbeats := 100000

/-- A recursive call: under `context`, the call on `before` makes one on `after`. -/
structure Call where
  context : Array Expr
  before : Array Expr
  after : Array Expr

/-- Whether `test` holds of each call that the cases of a functional induction with that motive speak of. -/
def everyCall (motive : Expr) (cases : Array Expr) (test : Call → MetaM Bool) : MetaM Bool :=
  cases.allM fun case => forallTelescopeReducing case fun xs conclusion => do
    let isCall (x : Expr) : MetaM Bool := return motive.occurs (← inferType x)
    let supplied ← xs.filterM (not <$> isCall ·)
    (← xs.filterM isCall).allM fun call => do
      forallTelescopeReducing (← inferType call) fun more smaller =>
        test ⟨supplied ++ more, conclusion.getAppArgs, smaller.getAppArgs⟩

/-- The natural numbers that say how large a value is. -/
def sizes (x : Expr) : MetaM (Array Expr) := do
  if (← typeOf x) == natType then return #[x]
  #[``List.length, ``Array.size, ``String.length, ``Int.toNat, ``Int.natAbs, ``Fin.val].filterMapM fun size =>
    attempt (withReducible (mkAppM size #[x]))

/-- How far apart the two sides of each comparison in `body` are, in both directions. -/
def distances (body : Expr) : MetaM (Array Expr) := do
  let comparisons := (subterms body).filter fun e => e.isAppOfArity ``Eq 3 ||
    [``LT.lt, ``LE.le, ``GT.gt, ``GE.ge, ``BEq.beq].any (e.isAppOfArity · 4)
  let between (low high : Expr) : MetaM (Array Expr) := do
    let type ← typeOf low
    unless [natType, mkConst ``Int].contains type do return #[]
    let gaps := #[← mkSub high low, ← mkSub (← mkAdd high (← mkNumeral type 1)) low]
    return if type == natType then gaps else gaps.map (mkApp (mkConst ``Int.toNat))
  comparisons.flatMapM fun e =>
    return (← between e.appFn!.appArg! e.appArg!) ++ (← between e.appArg! e.appFn!.appArg!)

/-- Measures, the simplest first. One of several parts is compared as words are in a dictionary. -/
def candidates (varying : Array Expr) (body : Expr) (limits : Limits) : MetaM (Array (List Expr)) := do
  let own ← varying.flatMapM sizes
  let simple := distinct (own ++ (← distances body)) |>.filter fun e => varying.any (has e ·)
  let few := firstFew limits.combined simple
  let mut sums := #[]
  for a in few, i in [0:few.size] do
    for b in few.extract (i + 1) few.size do sums := sums.push (← mkAdd a b)
  if let first :: rest := own.toList then sums := sums.push (← rest.foldlM (mkAdd · ·) first)
  let pairs := few.flatMap fun a => (few.filter (· != a)).map ([a, ·])
  return (simple ++ distinct sums).map ([·]) ++ pairs

def smaller : List (Expr × Expr) → MetaM Expr
  | [] => return mkConst ``False
  | (new, old) :: rest => return mkOr (← mkLT new old) (mkAnd (← mkEq new old) (← smaller rest))

/-- The first candidate that no test refutes, over the function's parameters `xs`. -/
def measureOf (function : Name) (xs : Array Expr) (limits : Limits) : MetaM (Option (List Expr)) := do
  let some principle ← getFunIndInfo? (cases := false) (unfolding := false) function | return none
  let some unfolded ← getUnfoldEqnFor? function (nonRec := true) | return none
  let body := (← instantiateForall (← getConstInfo unfolded).type xs).appArg!
  let ofKind (kind : FunIndParamKind) := ((xs.zip principle.params).filter (·.2 == kind)).map (·.1)
  let varying := ofKind .target
  let tester ← Testing.Tester.new
  let statement ← instantiateForall (← getConstInfo principle.funIndName).type (ofKind .param)
  forallTelescope statement fun parts conclusion => do
    let motive := conclusion.getAppFn
    let cases ← (← parts.filterM fun x => return motive.occurs (← inferType x)).mapM inferType
    (← candidates varying (← zetaReduce body) limits).findM? fun measure => everyCall motive cases fun call => do
      let claim ← smaller (measure.map fun m => (m.replaceFVars varying call.after, m.replaceFVars varying call.before))
      return (← tester.test (← mkForallFVars call.context claim) limits.samples) matches .holds _

/--
What follows `termination_by`, unless it is one parameter, which Lean finds by itself. Parameters that the definition
matches on have no names, and are given some.
-/
def clause (function : Name) (limits : Limits := {}) : TermElabM (Option String) := do
  forallTelescope (← getConstInfo function).type fun xs _ => do
    let some (some measure) ← attempt (measureOf function xs limits) limits.heartbeats | return none
    if measure matches [.fvar _] then return none
    let explicit ← xs.filterM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
    let unnamed ← explicit.filterM fun x => return (← x.fvarId!.getUserName).hasMacroScopes
    let stems ← unnamed.mapM fun x => return if (← typeOf x) == natType then "n" else "xs"
    let named := unnamed.zip (← freshNames stems)
    let context := named.foldl (fun c (x, name) => c.setUserName x.fvarId! name.toName) (← getLCtx)
    withLCtx context (← getLocalInstances) do
      let parts ← measure.toArray.mapM (source ·)
      let text := if parts.size == 1 then commas parts else s!"({commas parts})"
      let binders := named.map fun (x, name) => if measure.any (has · x) then name else "_"
      return if binders.all (· == "_") then text else s!"{spaces binders} => {text}"

structure Request where
  function : String
  /-- From the `decreasing_by` down to the request. -/
  lines : Nat
  /-- Whether it is indented, as that of a local definition is. -/
  indented : Bool
  deriving FromJson

/-- Of a definition and its local ones, the last recursive one that starts above a line. -/
def lastAbove (outer : Name) (line : Nat) : MetaM Name := do
  let inner := ((← getEnv).constants.map₂.toArray.map (·.1)).filter outer.isPrefixOf
  let starts ← (← inner.filterM (isRecursiveDefinition ·)).filterMapM fun name =>
    return (← findDeclarationRanges? name).map (name, ·.range.pos.line)
  return ((starts.filter (·.2 ≤ line)).qsort (·.2 > ·.2))[0]?.elim outer (·.1)

/-- Report a measure for the definition that a `decreasing_by` belongs to. -/
elab "#emot_measure " text:str : command => Command.liftTermElabM do
  let asked ← request Request text
  let line := (← getRefPosition).line - asked.lines
  let outer ← declared asked.function
  let function ← if asked.indented then lastAbove outer line else pure outer
  report [("measure", toJson (← clause function))]

end Emot.Termination
