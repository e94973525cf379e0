module
public meta import Emot.Write.Writers.Recursion
/- Functions that undo another, as a theorem `decode (encode x) = some x` asks. -/
public meta section
namespace Emot.Examples
open Lean Meta Elab Testing

/-- A theorem that gives the function's result on one argument that is computed. -/
structure RoundTrip where
  /-- The theorem's variables that the function is not given. -/
  hidden : Array Expr
  premises : Array Expr
  /-- The parameter, what stands for it, and the result. -/
  parameter : Expr
  encoded : Expr
  decoded : Expr

def withRoundTrip (job : Job) (k : RoundTrip → SearchM (Array Draft)) : SearchM (Array Draft) := do
  let result := job.problem.result
  for name in job.theorems do
    let some claim ← conditionalClaim job.function name job.parameters result | continue
    let drafts ← forallTelescope claim fun binders conclusion => do
      let some (_, a, b) := conclusion.eq? | return #[]
      let (proofs, hidden) := (← binders.filterM (isProof ·), ← binders.filterM (not <$> isProof ·))
      let facts ← proofs.mapM (inferType ·)
      let some (_, parameter, encoded) := facts.back?.bind (·.eq?) | return #[]
      unless (a == result || b == result) && !(← isConstructorApp encoded) do return #[]
      k ⟨hidden, facts.pop, parameter, encoded, if a == result then b else a⟩
    unless drafts.isEmpty do return drafts
  return #[]

/-- The parts of `e` that keep it from being a pattern. -/
partial def obstacles (e : Expr) : MetaM (Array Expr) := do
  if e.isFVar || !e.hasFVar && (← ownDefinitions e).isEmpty then return #[]
  if e.isAppOfArity ``HAdd.hAdd 6 && e.appArg!.nat?.isSome then return ← obstacles e.appFn!.appArg!
  let some (info, arguments) ← constructorApp? e | return #[e]
  (arguments.extract info.numParams).flatMapM obstacles

/-- The arm for an encoding that is a pattern, but perhaps for the encoding of a smaller value at its end. -/
def decodingArm (job : Job) (trip : RoundTrip) (encoded decoded : Expr) : SearchM (Option String) := do
  let stuck ← obstacles encoded
  if stuck.isEmpty then return after s!"| {← source encoded} =>" (← valueText decoded)
  let (#[inner], #[x]) := (stuck, trip.hidden) | return none
  let fits (y : Expr) := y.isFVar && y != x && inner == trip.encoded.replaceFVar x y
  let some smaller := (subterms inner).find? fits | return none
  withLocalDeclD (.mkSimple (← freshName "more")) (← inferType inner) fun more => do
    let (pattern, call) := (← source (subst encoded inner more), job.call.replaceFVar trip.parameter more)
    if trip.decoded == x then return after s!"| {pattern} =>" (← valueText (decoded.replaceFVar smaller call))
    let (some (_, value), true) := (decoded.app2? ``some, trip.decoded.appArg! == x) | return none
    return s!"| {pattern} => ({← source call}).map fun {← nameOf smaller} => {← valueText value}"

/-- Take the encoded value apart until each encoding is a pattern. -/
partial def decodingArms (job : Job) (trip : RoundTrip) (encoded decoded : Expr) (depth : Nat) :
    OptionT SearchM (Array String) := do
  let encoded ← computed encoded
  if let some arm ← OptionT.lift (decodingArm job trip encoded decoded) then return #[arm]
  guard (depth > 0)
  let subject ← OptionT.mk do
    ((← obstacles encoded).flatMap subterms).findM? fun x => do
      pure x.isFVar <&&> do return (← typeOf x) == boolType || (← dataType? (← typeOf x)).isSome
  let type ← typeOf subject
  let some info ← inductive? type | failure
  (Array.range info.numCtors).flatMapM fun tag => OptionT.mk <| withNamedFields type tag fun fields => do
    let value := mkAppN (← constructorOf type tag) fields
    (decodingArms job trip (encoded.replaceFVar subject value) (decoded.replaceFVar subject value) (depth - 1)).run

/-- Follow the encoder, with each of its cases apart. -/
def decodingPlans (job : Job) : MetaM (Array String) := do
  let definitions ← job.definitions
  let recursive ← definitions.filterM (isRecursiveDefinition ·)
  let plain ← (definitions.filter (!recursive.contains ·)).mapM written
  let opened := if plain.isEmpty then "" else s!" <;> (try unfold {spaces plain})"
  let all ← bracketed (#[job.function] ++ recursive)
  let starts ← recursive.reverse.mapM fun name => return s!"fun_induction {← written name}"
  return (starts.push "skip").flatMap fun start =>
    #[s!"{start}{opened} <;> (repeat' split) <;> simp_all{all}", s!"{start}{opened} <;> grind{all}"]

/-- How many values an encoder's cases may take apart, one inside the other. -/
def encoderDepth : Nat := 5

/-- A decoder whose patterns are the encoder's outputs. -/
@[emot_writer] def byPatterns : Writer where
  name := "decoder"
  priority := 40
  leads _ := pure true
  write job := withRoundTrip job fun trip => do
    let some arms ← (decodingArms job trip trip.encoded trip.decoded encoderDepth).run | return #[]
    let type ← inferType job.problem.result
    let code := lines (#[s!"match {← nameOf trip.parameter} with"] ++ arms)
    let others ← (← attempt (blank type)).toArray.mapM fun value => return s!"{code}\n| _ => {← valueText value}"
    let compiles (text : String) := Option.isSome <$> do
      guarded (← read).config.stepHeartbeats (Term.withSynthesize do Term.elabTermEnsuringType (← parse `term text) type)
    (← (others.push code).findM? compiles).toArray.mapM fun code => return { code, plans := ← decodingPlans job : Draft }

/-- A value, and the values of its type inside it. -/
def withSmaller (shapes : Array Shape) (shape : Nat) (v : Val) : Array Val :=
  (partsOf shapes shape v).filterMap fun (id, part, _) => if id == shape then some part else none

/-- A function that undoes another, from examples of what that one does. -/
@[emot_writer] def byInversion : Writer where
  name := "inverse"
  priority := 30
  leads _ := pure true
  write job := withRoundTrip job fun trip => do
    let (tester, p, limits) := (job.tester, ← job.whole, ← Guess.options)
    let some index := p.inputs.idxOf? trip.parameter | return #[]
    let #[x] := trip.hidden | return #[]
    let variables := p.inputs.set! index x
    let shape ← tester.shapeOf ((← inferType x).replace fun e => if e.isFVar then some natType else none)
    let shapes := (← tester.shapes.get).all
    let drawn ← tester.rows variables trip.premises limits.examples
    let run (e : Expr) := tester.program variables e
    let (admits, encode, decode) := (← run (conjoin trip.premises), ← run trip.encoded, ← run trip.decoded)
    let all := distinct (drawn.flatMap fun row => (withSmaller shapes shape row[index]!).map (row.set! index))
    let pairs := (all.filter (admits · |>.isTrue)).map fun row => (row.set! index (encode row), decode row)
    let wanted := Std.HashMap.ofList pairs.toList
    let same ← withLocalDeclD `wanted (← inferType p.result) fun w => do
      tester.program #[p.result, w] (← mkEq p.result w)
    let check (row : Row) := same #[row.back!, wanted.getD row.pop .unknown]
    let g := { ← Grammar.new tester p with check }
    let drafts ← fromExamples job g (distinct (pairs.map (·.1))) (fun _ rows => rows)
    drafts.mapM fun draft => return { draft with plans := ← decodingPlans job }

end Emot.Examples
