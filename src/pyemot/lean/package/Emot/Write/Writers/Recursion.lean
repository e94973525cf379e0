module
public meta import Emot.Write.Examples.Cases
/-
Functions by cases and by structural recursion, from examples.

An arm is solved on the examples whose recursive calls have results that the spec accepts. That gives results for
larger examples, on which the arm is tested and, if need be, solved again.
-/
public meta section
namespace Emot.Examples
open Lean Meta Elab Testing

/-- A recursion on the input at `index`. -/
structure Scheme where
  grammar : Grammar
  index : Nat
  /-- For each constructor, the positions of its fields of the same type. -/
  recursive : Array (Array Nat)
  /-- Whether an example meets the precondition. -/
  admits : Row → Val
  /-- Another list, which loses its head at each call too. -/
  beside : Option Nat := none

namespace Scheme

/-- The inputs of the recursive calls. -/
def calls (s : Scheme) (row : Row) : Array Row :=
  let rest := s.beside.elim row (row.modify · fun list => list.fields.getD 1 list)
  (view row[s.index]!).elim #[] fun (tag, fields) => s.recursive[tag]!.map fun i => rest.set! s.index fields[i]!

/-- The examples with all that their calls lead to, those that fail the precondition aside. -/
partial def closure (s : Scheme) (rows : Array Row) : Array Row :=
  if rows.isEmpty then rows
  else distinct (s.closure (distinct ((rows.flatMap s.calls).filter (s.admits · |>.isTrue))) ++ rows)

/-- The examples for a constructor whose calls have results, each followed by its fields and those results. -/
def ready (s : Scheme) (known : Std.HashMap Row Val) (rows : Array Row) (tag : Nat) : Array Row :=
  rows.filterMap fun row => do
    let (_, fields) ← (view row[s.index]!).filter (·.1 == tag)
    let results ← (s.calls row).mapM fun call => if (s.admits call).isTrue then known[call]? else some .unknown
    return row ++ fields ++ results

/-- A result that is used once is a call where it stands. Others, and those that bring a proof, get a name. -/
def withResults (body : Body) (results calls : Array Expr) : MetaM Body := do
  let used := (results.zip calls).filter fun (r, _) => body.uses.contains r.fvarId!
  let (named, inlined) := used.partition fun (r, _) => body.hasGaps || body.uses.count r.fvarId! > 1
  let write ← inThisContext fun (outer : Array (Expr × Expr)) => do
    let lets ← named.mapM fun (r, call) => do
      return s!"{if body.hasGaps then "have" else "let"} {← nameOf r} := {← sourceWithGaps call}"
    return lines (lets.push (← body.write (outer ++ inlined)))
  return { body with write, recurs := body.recurs || !used.isEmpty, uses := body.uses ++ used.flatMap fun (_, call) => (collectFVars {} call).fvarIds }

/-- The job's call on `parts` in place of some inputs, with a gap for each proof that rests on those. -/
def callOn (job : Job) (subjects parts : Array Expr) : MetaM Expr :=
  mkAppN job.call.getAppFn <$> job.parameters.mapM fun x => do
    let type ← inferType x
    if subjects.any (has type) && (← isProp type) then gap (type.replaceFVars subjects parts)
    else pure (x.replaceFVars subjects parts)

/-- A match on the `other` list, of which only the arm for a longer one has the recursion's `results`. -/
def inStep (g : Grammar) (place : Place) (rows : Array Row) (other : Expr) (results : Array Expr)
    (calls : Expr → MetaM (Array Expr)) (hard : Bool) : SearchM (Option Body) :=
  g.byCases place rows other fun tag fields own => do
    let values := place.values.filter fun e => !has e other && (tag == 1 || !results.any (has e))
    (← g.solve (← { place with values }.inside other fields) own 0 hard).mapM fun body =>
      fields.back?.elim (pure body) fun rest => do withResults body results (← calls rest)

/-- The arm for one constructor. -/
def arm (s : Scheme) (job : Job) (tag : Nat) (rows : Array Row) (hard : Bool) : SearchM (Option Body) := do
  let (p, limits) := (s.grammar.problem, ← Guess.options)
  let subject := p.inputs[s.index]!
  let (type, resultType) := (← typeOf subject, ← inferType p.result)
  withNamedFields type tag fun fields => do
    let parts := s.recursive[tag]!.map (fields[·]!)
    let declarations ← parts.mapM fun part =>
      return (Name.mkSimple s!"{← nameOf part}'", fun _ => pure (resultType.replaceFVar subject part))
    withLocalDeclsD declarations fun results => do
      let place ← (← Place.start p).inside subject (fields ++ results)
      let isKept (e : Expr) := type == natType || !has e subject
      let values := distinct ((← results.flatMapM (withParts ·)) ++ place.values.filter isKept)
      let whole := { s.grammar with atoms := s.grammar.atoms.filter isKept }
      let grammar ← if hard then pure whole else whole.frugal
      if let (some other, false) := (s.beside.map (p.inputs[·]!), parts.isEmpty) then
        let calls (rest : Expr) := parts.mapM fun part => callOn job #[subject, other] #[part, rest]
        return ← (← inStep grammar { place with values } rows other results calls hard).mapM (·.arm type tag fields)
      -- What is given of the input may tell which of its parts matters, so that one call is enough.
      let sparing ← if hard || results.size < 2 || !p.pre.any (has · subject) then pure none else
        grammar.learn rows (grammar.flat { place with values, dear := results } · #[limits.sizes[0]!] #[1, limits.branches])
      let some body ← sparing.elim (grammar.solve { place with values } rows 1 hard) (pure ∘ some) | return none
      let calls ← parts.mapM (callOn job #[subject] #[·])
      some <$> (← withResults body results calls).arm type tag fields

def solve (s : Scheme) (job : Job) (rows : Array Row) (hard : Bool) : SearchM (Option Body) := do
  let g := s.grammar
  let mut known : Std.HashMap Row Val := {}
  let mut arms : Array (Option Body) := s.recursive.map fun _ => none
  repeat
    let before := known.size
    for tag in [0:arms.size] do
      let ready := s.ready known rows tag
      let fresh := ready.filter fun row => !known.contains (row.extract 0 g.problem.inputs.size)
      if fresh.isEmpty then continue
      unless arms[tag]!.any fun body => fresh.all fun row => g.accepts row (body.run row) do
        let some body ← s.arm job tag ready hard | return none
        arms := arms.set! tag (some body)
      let some body := arms[tag]! | return none
      for row in ready do known := known.insert (row.extract 0 g.problem.inputs.size) (body.run row)
    if known.size == before then break
  (arms.mapM id).mapM fun all => Body.matching g.problem.inputs[s.index]! (·[s.index]!) all

end Scheme

/-- A scheme for each input of a recursive type, the task's own types first, and then one for two lists in step. -/
def schemes (g : Grammar) : MetaM (Array Scheme) := do
  let (env, p) := (← getEnv, g.problem)
  let admits ← g.tester.program p.inputs (conjoin p.pre)
  let found ← (Array.range p.inputs.size).filterMapM fun index => do
    let type ← typeOf p.inputs[index]!
    let some info := (← inductive? type).filter fun info => info.isRec && info.numIndices == 0 | return none
    if ← p.inputs.anyM fun x => return has (← inferType x) p.inputs[index]! then return none
    let recursive ← info.ctors.toArray.mapM fun name => withFields type name fun fields _ =>
      (Array.range fields.size).filterM fun i => return (← typeOf fields[i]!) == type
    let rank := if inProject env info.name then 0 else if type == natType then 2 else 1
    return some (rank, ({ grammar := g, index, recursive, admits } : Scheme))
  let single := (found.insertionSort (·.1 < ·.1)).map (·.2)
  let #[first, second] ← single.filterM fun s => return (listOf? (← typeOf p.inputs[s.index]!)).isSome | return single
  return single.push { first with beside := second.index }

/-- Lemmas that take a property of a list apart, which automation does not use unasked. -/
def listLaws : List (Name × Array Name) :=
  [(``List.Pairwise, #[`List.pairwise_append, `List.pairwise_cons]), (``List.Nodup, #[`List.nodup_append]),
    (``List.Perm, #[`List.perm_iff_count]), (``List.sum, #[`List.sum_append])]

/-- The ways in which a proof may follow the code. -/
def plansFor (job : Job) (isRecursive : Bool) : SearchM (Array String) := do
  let (env, post) := (← getEnv, (← job.whole).post)
  let definitions ← (← job.definitions).filterM (not <$> isReducible ·)
  let used := (conjoin ((← definitions.mapM (definingTerm ·)) ++ job.problem.pre.push post)).getUsedConstants
  let laws := (listLaws.toArray.flatMap fun (topic, names) => if used.contains topic then names else #[]).filter env.contains
  let predicates ← (used.filter (inProject env)).filterM (isInductivePredicate ·)
  let (name, known) := (← written job.function, ← (definitions ++ laws).mapM (written ·))
  let byCases ← definitions.filterMapM fun d => do
    if (← isRecursiveDefinition d) || (← getEqnsFor? d).all (·.size ≤ 1) then return none
    return some s!"{← written d}.eq_def"
  let inverted ← predicates.flatMapM fun p => return #[← written p, s!"cases {← written p}"]
  let supplied (names : Array String) := if names.isEmpty then "" else s!" [{commas names}]"
  let start := if isRecursive then s!"fun_induction {name}" else s!"fun_cases {name}"
  let closers := #[s!"grind{supplied (known ++ inverted)}", s!"simp_all{supplied known} <;> grind{supplied (byCases ++ inverted)}",
    s!"grind{supplied (known ++ byCases ++ inverted)}", s!"grind{supplied (#[name] ++ known ++ inverted)}"]
  let words ← job.problem.inputs.filterM fun x => return isWord (← typeOf x)
  let bounds ← words.mapM fun x => do
    return s!"have := {← nameOf x}.{if (← typeOf x).isAppOf ``BitVec then "isLt" else "toNat_lt"}"
  let bounded := if words.isEmpty then #[] else #[lines (bounds.push s!"{start} <;> simp_all{supplied known} <;> grind")]
  -- A list that the spec speaks of for all its values goes down with the recursion.
  let following := (conjuncts post).filterMap fun clause => do
    let .forallE list type _ _ := clause | none
    guard (isRecursive && (listOf? type).isSome)
    return s!"{start} generalizing {list} <;> cases {list} <;> grind{supplied known}"
  return following ++ (distinct closers).map (s!"{start} <;> {·}") ++ bounded

/-- The plainest program for the examples. `complete` adds those that a recursion leads to. -/
def fromExamples (job : Job) (g : Grammar) (rows : Array Row) (complete : Scheme → Array Row → Array Row) :
    SearchM (Array Draft) := do
  if rows.isEmpty then return #[]
  let (place, depth, schemes) := (← Place.start g.problem, (← Guess.options).nesting - 1, ← schemes g)
  let recursing (hard : Bool) := schemes.toList.map fun s => s.solve job (complete s rows) hard
  let onData ← schemes.anyM fun s => return (← typeOf g.problem.inputs[s.index]!) != natType
  let frugal ← g.frugal
  let tries := if onData then [frugal.solve place rows 0 false] ++ recursing false ++
      [g.solve place rows depth false] ++ recursing true ++ [g.solve place rows depth true]
    else [g.solve place rows depth true] ++ recursing false
  let some body ← tries.findSomeM? (withShare 2 3) | return #[]
  return #[{ code := ← body.write #[], plans := ← plansFor job (body.recurs) }]

/-- Whether the families know little of a type in the function's signature. -/
def hasUnusualTypes (job : Job) : MetaM Bool := do
  let (env, p) := (← getEnv, job.problem)
  let types ← reachableTypes p.inputs (← ((← p.inputs.filterM (isData ·)).push p.result).mapM (typeOf ·)).toList
  return types.any fun type => isWord type || type.getAppFn.constName?.any fun name =>
    inProject env name || [``Subtype, ``Fin, `Vector, ``Except, ``Sum].contains name

/-- Tests, matches and structural recursion, with each case found from examples. -/
@[emot_writer] def byCases : Writer where
  name := "cases"
  priority := 10
  leads job :=
    let isGiven (clause : Expr) := clause.eq?.any fun (_, a, b) => a == job.problem.result || b == job.problem.result
    pure (!(conjuncts job.problem.post).any isGiven) <&&> hasUnusualTypes job
  write job := do
    let g ← Grammar.new job.tester (← job.whole)
    fromExamples job g (← g.examples) Scheme.closure

end Emot.Examples
