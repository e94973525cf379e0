module
public meta import Emot.Write.Examples.Body
/- Finding a body that is right on examples: one term, a chain of tests, or a match whose arms are smaller problems. -/
public meta section
namespace Emot.Examples
open Lean Meta Elab Testing

/-- Where a body stands. A row has a value for each variable, of which the inputs are the first. -/
structure Place where
  variables : Array Expr
  /-- The values that the body may use, the likeliest first, besides the grammar's. -/
  values : Array Expr
  /-- What has been taken apart already. -/
  matched : Array Expr := #[]
  /-- Values that are dear, of which a condition may use none and a branch one. -/
  dear : Array Expr := #[]

def Place.start (p : Problem) : MetaM Place := return { variables := p.inputs, values := ← p.inputs.flatMapM (withParts ·) }

def Place.inside (place : Place) (subject : Expr) (fields : Array Expr) : MetaM Place :=
  return { place with
    variables := place.variables ++ fields, values := (← fields.flatMapM (withParts ·)) ++ place.values
    matched := place.matched.push subject }

namespace Grammar

/-- The grammar without the task's recursive functions, with which a program would only repeat its spec. -/
def frugal (g : Grammar) : MetaM Grammar := do
  let isPlain (e : Expr) := return (← recursiveDefinitions e).isEmpty
  let symbols ← g.model.symbols.mapM fun symbol =>
    return if ← isPlain symbol.head then symbol else { symbol with output := dynamic }
  return { g with atoms := ← g.atoms.filterM isPlain, model.symbols := symbols }

def accepts (g : Grammar) (row : Row) (result : Val) : Bool :=
  (g.check ((row.extract 0 g.problem.inputs.size).push result)).isTrue

/-- Different inputs that meet the precondition, small ones first. Each clause gets some that meet its own premise. -/
def examples (g : Grammar) : SearchM (Array Row) := do
  let (p, limits) := (g.problem, ← Guess.options)
  let premises := (conjuncts p.post).filterMap fun clause =>
    if clause.isArrow && within p.inputs clause.bindingDomain! then some #[clause.bindingDomain!] else none
  let groups := (distinct premises).push #[]
  let rows ← groups.flatMapM fun more => g.tester.rows p.inputs (p.pre ++ more) (limits.examples / groups.size)
  let admits ← g.tester.program p.inputs (conjoin p.pre)
  let characters ← (Array.range p.inputs.size).filterM fun i => return (← typeOf p.inputs[i]!).isConstOf ``Char
  let spelled := if rows.isEmpty then #[] else characters.flatMap fun i =>
    (Array.range 128).map fun k => rows[k % rows.size]!.set! i (.ofChar (.ofNat k))
  -- Random numbers stay near the spec's literals, and a program that fits only those would pass.
  let numbers ← (Array.range p.inputs.size).filterM fun i => return (← typeOf p.inputs[i]!) == natType
  let isModest (n : Nat) := g.tester.options.size < n && n * limits.many ≤ g.tester.options.depth
  let literals := distinct (((subterms p.post).filterMap (·.nat?)).filter isModest)
  let beyond := if rows.isEmpty then #[] else numbers.flatMap fun i => literals.flatMap fun n =>
    (Array.range limits.many).map fun k => rows[k % rows.size]!.set! i (.num (2 * n + k * (n + 1) : Nat))
  return distinct (rows ++ (spelled ++ beyond).filter (admits · |>.isTrue))

def bank (g : Grammar) (place : Place) (rows : Array Row) : SearchM Guess.Bank := do
  let limits ← Guess.options
  let atoms ← g.atoms.filterM fun e => return (← recursiveCalls e).isEmpty || place.matched.all (!·.occurs e)
  let start ← Guess.Bank.new g.model (rows.map (·.extract 0 g.problem.inputs.size)) limits.operands limits.many
  let (constants, others) := atoms.partition (!·.hasFVar)
  g.model.renew limits.programHeartbeats
  (distinct (place.values ++ constants ++ others)).foldlM (init := start) fun bank e => do
    let some run ← attempt (g.tester.program place.variables e) | return bank
    let (type, size) := (← typeOf e, if (← recursiveCalls e).isEmpty then 1 else 2)
    bank.including e type (rows.map run) size

/-- A chain of tests with as many branches as one of `chains`, from terms of the first size that allows it. -/
def flat (g : Grammar) (place : Place) (rows : Array Row) (sizes chains : Array Nat) : SearchM (Option Body) := do
  let (limits, type) := (← Guess.options, ← typeOf g.problem.result)
  let most := limits.nesting
  let bank ← g.bank place rows
  let dear := place.dear.map fun x => bank.atoms.foldr (fun atom bits => 2 * bits + (has atom.term x).toNat) 0
  let sparing (allowed : Nat) (terms : Array Term) := terms.filter fun t => dear.countP (· &&& t.atoms != 0) ≤ allowed
  for size in sizes do
    if ← outOfTime then return none
    let terms ← (← reachableTypes g.problem.inputs [type]).mapM fun type =>
      return (type, sparing 1 (← termsOf bank type size))
    for (branches, nodes) in chains.flatMap fun n => if n == 1 then #[(n, most)] else #[(n, 1), (n, most)] do
      if ← outOfTime then return none
      let tests ← if branches == 1 then pure #[] else termsOf bank prop size
      let conditions := firstFew limits.conditions (sparing 0 tests)
      let puzzle : Puzzle := ⟨bank.contexts.map (·.1), .ofList terms.toList, conditions, g.constructors, g.check⟩
      (← read).tried.modify (· + 1)
      if let some found := puzzle.cover type branches nodes limits.work then
        return some (← Body.ofBranches g.tester place.variables found)
  return none

/-- A body that is right on all the rows, by `find` on some of them and then on those where that fails. -/
def learn (g : Grammar) (rows : Array Row) (find : Array Row → SearchM (Option Body)) : SearchM (Option Body) := do
  let limits ← Guess.options
  let count := min rows.size limits.training
  let mut training := (Array.range count).map fun i => rows[i * rows.size / count]!
  for _ in [0:limits.several] do
    let some body ← find training | break
    let failed := rows.filter fun row => !g.accepts row (body.run row)
    if failed.isEmpty then return some body
    training := training ++ firstFew limits.many failed
  return none

/-- A match on `subject`. Each arm is found from its constructor's tag and fields, and the rows that reach it. -/
def byCases (g : Grammar) (place : Place) (rows : Array Row) (subject : Expr)
    (arm : Nat → Array Expr → Array Row → SearchM (Option Body)) : SearchM (Option Body) := do
  let (type, value) := (← typeOf subject, ← g.tester.program place.variables subject)
  let arms ← OptionT.run <| (Array.range ((← inductive? type).elim 0 (·.numCtors))).mapM fun tag => OptionT.mk <|
    withNamedFields type tag fun fields => do
      let own := rows.filterMap fun row => ((view (value row)).filter (·.1 == tag)).map (row ++ ·.2)
      (← arm tag fields own).mapM (·.arm type tag fields)
  arms.mapM (Body.matching subject value ·)

/-- Small terms, then a match on a value that has several constructors, and with `hard` larger terms. -/
partial def solve (g : Grammar) (place : Place) (rows : Array Row) (depth : Nat) (hard : Bool) :
    SearchM (Option Body) := do
  let limits ← Guess.options
  let flat (sizes : Array Nat) := g.learn rows (g.flat place · sizes #[1, limits.branches])
  if let some body ← flat #[limits.sizes[0]!] then return some body
  let stated ← g.atoms.filterM fun e => return e.hasFVar && (← recursiveCalls e).isEmpty
  for subject in if depth == 0 then #[] else distinct (place.values ++ stated) do
    let some info := (← dataType? (← typeOf subject)).filter (·.numCtors > 1) | continue
    if place.matched.contains subject || (← outOfTime) then continue
    let body ← g.byCases place rows subject fun _ fields own => do
      g.solve (← place.inside subject fields) own (depth - 1) (hard && !info.isRec)
    if body.isSome then return body
  if hard then flat (limits.sizes.extract 1) else return none

end Grammar
end Emot.Examples
