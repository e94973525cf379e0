module
public meta import Emot.Core.Spec
public meta import Emot.Guess.Settings
public meta import Emot.Test.Tester
/- Choosing among programs by running them against a spec. -/
public meta section
namespace Emot
open Lean Meta Testing

/-- A problem ready to judge candidates. -/
structure Trial where
  problem : Problem
  /-- Inputs that meet the precondition, if any were found. -/
  table : Option Table
  /-- For each clause of the spec, whether a row that ends with a result fails it. -/
  clauses : Array (Row → Bool)

/-- The numbers up to which a quantifier with no bound is gone through, from zero and on either side of it. -/
private def reach : Nat := 18

private partial def isSmall : Val → Bool
  | .num n => n.natAbs ≤ reach
  | v => v.fields.all isSmall

/-- Whether a claim says that something other than a number exists, which a sample would hardly hold. -/
private def asksForData (p : Expr) : Bool :=
  (p.find? fun e => (e.app2? ``Exists).any fun (type, _) => !isNumber type).isSome

/-- Inputs that meet the precondition. Some have only the spec's own characters, which random text seldom does. -/
private def inputsFor (tester : Tester) (p : Problem) (wanted : Nat) : MetaM (Option Table) := do
  let hints ← literalsOf (conjoin (p.pre.push p.post))
  let some table ← tester.table p.inputs p.pre wanted hints | return none
  let letters := distinct (hints.flatMap fun | .text s => s.toList.toArray | _ => #[])
  if letters.isEmpty || table.variables != p.inputs then return table
  let (admits, shapes) := (← table.program (conjoin p.pre), ← p.inputs.mapM fun x => do tester.shapeOf (← inferType x))
  let (all, letter) := ((← tester.shapes.get).all, fun (code : Nat) => letters[code % letters.size]!)
  let respelt (shape : Nat) (whole : Val) := (partsOf all shape whole).foldl (init := whole) fun whole (id, part, path) =>
    match all[id]!.form, part with
    | .text, .text s => whole.replace path (.text (s.map (letter ·.toNat)))
    | .char, _ => whole.replace path (.ofChar (letter (part.number.toOption.getD 0)))
    | _, _ => whole
  let more := (← tester.rows p.inputs #[] wanted).map (shapes.zipWith respelt)
  return some { table with rows := distinct (table.rows ++ more.filter (admits · |>.isTrue)) }

/-- `earlier` may lend its inputs. A failure that rests on a sample counts only where the sample should be enough. -/
def Trial.new (tester : Tester) (p : Problem) (earlier : Option Trial := none) : SearchM Trial := do
  let tester := { tester with options.domain := 2 * reach + 1, options.fuel := 4 * tester.options.fuel }
  let wanted := (← Guess.options).trials
  let lent := earlier.filter fun t => t.problem.inputs == p.inputs && t.problem.pre == p.pre
  let some table ← lent.elim (inputsFor tester p wanted) (pure ·.table) | return ⟨p, none, #[]⟩
  let machine ← tester.machine
  let clauses ← (conjuncts p.post).filterMapM fun clause => attempt do
    let (code, isSampled) := (← tester.translate (table.variables.push p.result) clause, asksForData clause)
    return fun row =>
      let (answer, doubt) := machine.runPure tester.options code row
      answer.isFalse && (!doubt || !isSampled && row.all isSmall)
  return ⟨p, table, clauses⟩

/-- The first `wanted` candidates that no test refutes, and that give a result on most rows. -/
def Trial.survivors (trial : Trial) (candidates : Array Expr) (wanted : Nat) : SearchM (Array Expr) := do
  let some table := trial.table | return firstFew wanted candidates
  let mut kept := #[]
  let mut telling : List Row := []
  let mut last := candidates.size
  for candidate in candidates, index in [0:candidates.size] do
    if kept.size ≥ wanted || index ≥ last || (← outOfTime) then break
    let repeats (other : Expr) := other.isApp && other.appFn! == candidate.appFn!
    if candidate.isAppOf ``Option.getD && kept.any repeats then continue
    (← read).tried.modify (· + 1)
    let program ← table.program candidate
    let fails (row : Row) := let whole := row.push (program row); trial.clauses.any (· whole)
    if telling.any fails then continue
    if let some row := table.rows.find? fails then telling := row :: telling
    else if 2 * table.rows.countP (program · |>.isKnown) ≥ table.rows.size then
      -- A program that stands far behind a survivor is seldom better.
      (kept, last) := (kept.push candidate, min last (2 * index + (← Guess.options).many))
  return kept

end Emot
