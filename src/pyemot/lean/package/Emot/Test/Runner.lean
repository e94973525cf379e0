import Emot.Core.Spec
import Emot.Test.Decide
import Emot.Test.Programs
/-
Running terms on generated inputs.

Candidates share most of their parts, so only the leaves of a term are compiled, once each and in
batches, and applications are put together from the compiled closures. Variables of any other type than
the usual ones have trees for values, and their terms go to the tester's machine.
-/
namespace Emot
open Lean Meta Elab

abbrev Row := Array Value
abbrev Program := Row → Value

unsafe def evalValuesImpl (e : Expr) : MetaM (List Value) := do
  evalExpr (List Value) (← inferType e) e .unsafe
@[implemented_by evalValuesImpl] opaque evalValues (e : Expr) : MetaM (List Value)

unsafe def castImpl {α β : Type} [Inhabited β] (x : α) : β := unsafeCast x
/-- Sound only because each value is used at the type that it was compiled with. -/
@[implemented_by castImpl] opaque reinterpret {α β : Type} [Inhabited β] (x : α) : β

/-- Evaluate closed terms of any types. -/
def evaluate (terms : Array Expr) : MetaM (Array Value) := do
  let packed ← terms.mapM fun t => return mkApp2 (mkConst ``pack) (← inferType t) t
  let quick (options : Options) := options.setBool `compiler.extract_closed false
  withOptions quick do return (← evalValues (← mkListLit (mkConst ``Value) packed.toList)).toArray

/-- Compiles terms over fixed variables. -/
structure Runner where
  variables : Array Expr
  programs : IO.Ref (Std.HashMap Expr (Option Program))
  /-- Present if some variable has no `Sample` instance. Each `Value` is then a `Testing.Val`. -/
  tester : Option Testing.Tester

def sampleInstance (x : Expr) : MetaM Expr := do synthInstance (mkApp (mkConst ``Sample) (← typeOf x))

def Runner.new (variables : Array Expr) : MetaM Runner := do
  let usual := (← attempt (variables.mapM sampleInstance)).isSome
  let tester ← if usual then pure none else some <$> Testing.Tester.new
  return ⟨variables, ← IO.mkRef {}, tester⟩

/-- A term's program on the machine. A list of packed values is handed over as a list, as compiled code would. -/
def Runner.interpret (runner : Runner) (tester : Testing.Tester) (e : Expr) : MetaM (Option Program) := attempt do
  let run ← tester.program runner.variables e
  if (← inferType e).app1? ``List == some (mkConst ``Value) then
    return fun row => reinterpret ((run (reinterpret row)).members.toOption.getD #[]).toList
  return fun row => reinterpret (run (reinterpret row))

/-- `e` as a closed function of a row. Proofs are erased, and `a[i]!` out of range stays quiet. -/
def Runner.close (runner : Runner) (e : Expr) : MetaM Expr :=
  withLocalDeclD `row (mkConst ``Row) fun row => do
    let e ← Meta.transform e (post := fun t => do
      if t.isFVar && (← isProof t) then return .done (erasedProof (← inferType t))
      let_expr GetElem?.getElem! _ _ type _ _ inhabited xs i := t | return .done t
      let fallback ← mkAppOptM ``default #[type, inhabited]
      return .done (← mkAppM ``Option.getD #[← mkAppM ``GetElem?.getElem? #[xs, i], fallback]))
    let slots ← (Array.range runner.variables.size).mapM fun i => do
      return mkApp3 (mkConst ``slot) (← inferType runner.variables[i]!) row (mkRawNatLit i)
    let body := (mkApp2 (mkConst ``pack) (← inferType e) e).replaceFVars runner.variables slots
    let closed ← instantiateMVars (← mkLambdaFVars #[row] body)
    if closed.hasFVar || closed.hasMVar || closed.hasSorry then throwError "not a program"
    return closed

/-- `(f, a)` if `e` is `f a` and `a` is plain data. -/
def splitCall (e : Expr) : MetaM (Option (Expr × Expr)) := do
  let .app f a := e | return none
  let .const name _ := f.getAppFn | return none
  if (← isMatcher name) || (← isOwn name) || [``OfNat.ofNat, ``GetElem?.getElem!].contains name then return none
  let some last := (← getFunInfo f.getAppFn).paramInfo[f.getAppNumArgs]? | return none
  return if last.isExplicit && !last.hasFwdDeps && !last.isProp then some (f, a) else none

partial def Runner.compileLeaves (runner : Runner) (leaves : Array Expr) : MetaM Unit := do
  if leaves.isEmpty then return
  if let some values ← attempt do evaluate (← leaves.mapM runner.close) then
    for (leaf, value) in leaves.zip values do
      runner.programs.modify (·.insert leaf (some (reinterpret value)))
  else if leaves.size > 1 then
    runner.compileLeaves (leaves.extract 0 (leaves.size / 2))
    runner.compileLeaves (leaves.extract (leaves.size / 2) leaves.size)

/-- A program for each term, or `none` where it cannot run. -/
partial def Runner.compile (runner : Runner) (terms : Array Expr) : MetaM (Array (Option Program)) := do
  if let some tester := runner.tester then return ← terms.mapM (runner.interpret tester)
  let (_, leaves, calls) ← (terms.forM visit).run (#[], #[])
  runner.compileLeaves leaves
  for (e, f, a) in calls do
    runner.programs.modify fun known => known.insert e do
      let f ← known.getD f none
      let a ← known.getD a none
      return fun row => (reinterpret (f row) : Value → Value) (a row)
  let known ← runner.programs.get
  return terms.map (known.getD · none)
where visit (e : Expr) : StateRefT (Array Expr × Array (Expr × Expr × Expr)) MetaM Unit := do
  if (← runner.programs.get).contains e then return
  let index := runner.variables.findIdx? (· == e)
  runner.programs.modify (·.insert e (index.map fun i row => row[i]!))
  if index.isSome then return
  let some (f, a) ← splitCall e | modify fun (leaves, calls) => (leaves.push e, calls)
  visit f
  visit a
  modify fun (leaves, calls) => (leaves, calls.push (e, f, a))

abbrev Check := Row → Bool

/-- A check for each proposition that can be tested, perhaps only on a sample of what it quantifies over. -/
def Runner.checks (runner : Runner) (ps : Array Expr) : MetaM (Array (Option Check)) := do
  if let some tester := runner.tester then
    return ← ps.mapM fun p => attempt do
      let run ← tester.program runner.variables p
      return fun row => !(run (reinterpret row)).isFalse
  let tests ← ps.mapM fun p => do
    let shared := [(``Eq, ``isEq), (``LE.le, ``isLe), (``LT.lt, ``isLt)].find? (p.isAppOf ·.1)
    (← shared.bindM (app? ·.2 #[p.appFn!.appArg!, p.appArg!])).elim (test? p (roughly := true)) (pure ∘ some)
  let programs ← runner.compile (tests.map (·.getD (mkConst ``true)))
  return (tests.zip programs).map fun (test, program) => test *> program.map fun run row => reinterpret (run row)

instance : Inhabited (Sample Value) := ⟨⟨pure default, fun _ => "", fun _ => 0⟩⟩

def samplers (variables : Array Expr) : MetaM (Option (Array (Sample Value))) := attempt do
  return (← evaluate (← variables.mapM sampleInstance)).map reinterpret

def rowText (kinds : Array (Sample Value)) (row : Row) : Array String :=
  (kinds.zip row).map fun (kind, value) => kind.text value

/-- Up to `wanted` different rows that satisfy `pre`, small ones first. `hints` supplies numbers and letters. -/
def generate (runner : Runner) (variables pre : Array Expr) (hints : Expr) (wanted := 200) : MetaM (Array Row) := do
  if let some tester := runner.tester then return reinterpret (← tester.rows variables pre wanted)
  let some kinds ← samplers variables | return #[]
  let checks := (← runner.checks pre).filterMap id
  let parts := subterms hints
  let letters := parts.filterMap fun e => (e.app1? ``Char.ofNat).bind (·.rawNatLit?) |>.map Char.ofNat
  let numbers := parts.filterMap (·.nat?)
  let few := 25
  let mut rows := #[]
  let mut seen : Std.HashSet (Array String) := {}
  let mut seed : UInt64 := 1
  for stretch in [false, true] do
    if rows.size ≥ few then break
    for n in [0:12 * wanted] do
      if rows.size ≥ (if stretch then wanted / 3 else wanted) then break
      if n ≥ 2 * wanted && rows.size ≥ few && rows.size * 2 > n then break
      let draw := kinds.mapM fun (kind : Sample Value) => kind.draw
      let (row, next) := (draw.run (styleOf n stretch numbers letters)).run (seed, #[])
      seed := next.1
      if checks.all (· row) then
        let text := rowText kinds row
        unless seen.contains text do
          seen := seen.insert text
          rows := rows.push row
  return rows

/-- A problem ready to judge candidates. -/
structure Trial where
  runner : Runner
  rows : Array Row
  checks : Array Check

def Trial.new (p : Problem) (hints : Array Expr := #[]) : MetaM Trial := do
  let runner ← Runner.new (p.inputs.push p.result)
  let rows ← generate runner p.inputs p.pre (conjoin (p.pre.push p.post ++ hints))
  if rows.isEmpty then return ⟨runner, rows, #[]⟩
  return ⟨runner, rows, (← runner.checks (conjuncts p.post)).filterMap id⟩

def Trial.isBlind (trial : Trial) := trial.rows.isEmpty || trial.checks.isEmpty

def Trial.fails (trial : Trial) (program : Program) (row : Row) : Bool :=
  let row := row.push (program row)
  !trial.checks.all (· row)

/-- Whether the machine gets no result from a program on most rows. -/
def Trial.stalls (trial : Trial) (program : Program) : Bool :=
  let silent (row : Row) := !(reinterpret (program row) : Testing.Val).isKnown
  trial.runner.tester.isSome && 2 * trial.rows.countP silent > trial.rows.size

/-- The first `wanted` candidates that no test refutes. -/
def Trial.survivors (trial : Trial) (candidates : Array Expr) (wanted : Nat) : SearchM (Array Expr) := do
  if trial.isBlind then return firstFew wanted candidates
  let mut kept := #[]
  let mut telling : List Row := []
  let mut programs := #[]
  for candidate in candidates, index in [0:candidates.size] do
    if kept.size ≥ wanted || (← outOfTime) then break
    if index == programs.size then
      -- Batches grow, since an early survivor makes compiling the rest a waste.
      unless kept.isEmpty do break
      programs := programs ++ (← trial.runner.compile (candidates.extract index (4 * index + 12)))
    let some program := programs[index]! | continue
    let repeats (other : Expr) := other.isApp && other.appFn! == candidate.appFn!
    if candidate.isAppOf ``Option.getD && kept.any repeats then continue
    (← read).tried.modify (· + 1)
    if telling.any (trial.fails program) then continue
    match trial.rows.find? (trial.fails program) with
    | some row => telling := row :: telling
    | none => unless trial.stalls program do kept := kept.push candidate
  return kept

end Emot
