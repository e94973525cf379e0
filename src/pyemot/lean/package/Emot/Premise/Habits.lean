module
public meta import Emot.Premise.Proofs
/- The steps that a project's proofs take, without the names of any one goal, and which of them suit a goal. -/
public meta section
namespace Emot.Premise
open Lean Meta Parser.Tactic

inductive Verb where
  | simp | simpOnly | rewrite | grind
  deriving BEq, Hashable, Inhabited

/-- A tactic and its lemmas. One with `true` is used from right to left. -/
structure Habit where
  verb : Verb
  lemmas : Array (Name × Bool)
  deriving BEq, Hashable, Inhabited

/-- As the memory keeps it. `habitsIn` reads that. -/
def Habit.text (habit : Habit) : String :=
  let verb := match habit.verb with | .simp => "simp" | .simpOnly => "simp only" | .rewrite => "rw" | .grind => "grind"
  let items := habit.lemmas.map fun (name, back) => s!"{if back then "← " else ""}{privateToUserName name}"
  s!"{verb} [{commas items}]"

/-- Whether `used` is what is left of the habit once a proof has dropped the lemmas that it can do without. -/
def Habit.covers (habit used : Habit) : Bool := used.lemmas.all habit.lemmas.contains

partial def nodesOf (kinds : List SyntaxNodeKind) (stx : Syntax) : Array Syntax :=
  if kinds.contains stx.getKind then #[stx] else stx.getArgs.flatMap (nodesOf kinds)

/-- The habits in a proof that was written in the namespace `space`. What it says of its own variables is left out. -/
partial def habitsIn (space : Name) (stx : Syntax) : CoreM (Array Habit) := do
  let lemmas (items : Array Syntax) := items.filterMapM fun item => do
    let some head := item.find? (·.isIdent) | return none
    let back := !item.isOfKind ``grindParam && (item.find? fun part => part.isToken "←" || part.isToken "<-").isSome
    return (← meaningOf space head.getId).map (·.1, back)
  let items := nodesOf [``simpLemma, ``grindParam, ``rwRule] stx
  let own : Array Habit ← match stx.getKind with
    | ``Parser.Tactic.simp | ``Parser.Tactic.simpAll | ``simpa | ``Parser.Tactic.dsimp =>
      pure #[⟨if (stx.find? (·.isToken "only")).isSome then .simpOnly else .simp, ← lemmas items⟩]
    | ``Parser.Tactic.unfold => pure #[⟨.simpOnly, ← lemmas stx[1].getArgs⟩]
    | ``grind => pure #[⟨.grind, ← lemmas items⟩]
    | ``rwSeq | ``rewriteSeq => pure ((← lemmas items).map fun one => (⟨.rewrite, #[one]⟩ : Habit))
    | _ => stx.getArgs.flatMapM (habitsIn space)
  return own.filter (!·.lemmas.isEmpty)

/-- Tactics from the memory. Their activation is 1 when they are new. -/
structure KeptHabit where
  text : String
  activation : Float
  deriving FromJson

/-- What the memory has to say, and what it is to be told. -/
structure Remembered where
  /-- Each with its activation. They are read only if search comes to need them. -/
  habits : CoreM (Array (Habit × Float)) := pure #[]
  /-- Those that this search has gone on from. -/
  followed : Option (IO.Ref (Array Habit)) := none
  deriving TypeName

/-- A step that is kept by itself has the last word, since a whole proof's activation says less about it. -/
def Remembered.new (kept : Array KeptHabit) : BaseIO Remembered := do
  let known ← IO.mkRef none
  let read : CoreM (Array (Array (Habit × Float))) := kept.mapM fun { text, activation } => do
    let block := (Parser.runParserCategory (← getEnv) `tactic s!"(\n  {indented text})").toOption
    return (← block.toArray.flatMapM (habitsIn .anonymous)).map (·, activation)
  let habits : CoreM (Array (Habit × Float)) := do
    let habits ← (← known.get).getDM do return ((← read).insertionSort (·.size > ·.size)).flatten
    known.set (some habits)
    return habits
  return { habits, followed := some (← IO.mkRef #[]) }

/-- The habits that a finished proof has, and those that were followed in vain. -/
def Remembered.judged (remembered : Remembered) (proof : Array Syntax) : CoreM (Array Habit × Array Habit) := do
  let used := distinct (← proof.flatMapM (habitsIn .anonymous))
  let followed := distinct ((← remembered.followed.mapM (·.get)).getD #[])
  let (helped, idle) := followed.partition fun habit => used.any habit.covers
  return (helped ++ used.filter fun habit => !helped.any (·.covers habit), idle)

initialize importedHabits : IO.Ref (Std.HashMap Name (Array Habit)) ← IO.mkRef {}

def habitsOf (theorem_ : Name) : CoreM (Array Habit) := do
  if let some known := (← importedHabits.get)[theorem_]? then return known
  let habits ← (← proofOf theorem_).toArray.flatMapM (habitsIn (namespaceOf theorem_) ·)
  if isImported (← getEnv) theorem_ then importedHabits.modify (·.insert theorem_ habits)
  return habits

/-- How much of a goal with these topics a habit's lemmas speak of. A lemma counts as far as all that it needs is there.
A step about other code of the project's does not suit, whatever library lemmas it also has. -/
def Library.suitability (library : Library) (topics : Array Name) (habit : Habit) : MetaM Float := do
  let fits ← habit.lemmas.mapM fun (name, back) => do
    let type := (← getConstVal name).type.getForallBody
    let side := (type.iff? <|> type.eq?.map (·.2)).elim type fun (left, right) => if back then right else left
    let needed ← if ← isProp (← getConstVal name).type then topicsOf side else pure #[name]
    let shared ← library.weigh (needed.filter topics.contains)
    let all ← library.weigh needed
    return if shared == 0 then 0 else shared * (shared / all) ^ 4
  let env ← getEnv
  let own := (habit.lemmas.zip fits).filter (inProject env ·.1.1)
  if !own.isEmpty && own.all (·.2 == 0) then return 0
  return fits.sum / fits.size.toFloat.sqrt

/-- The `most` habits that suit a goal best, from the proofs of `neighbours` similar theorems and from the memory. -/
def Library.habits (library : Library) (topics : Array Name) (neighbours most : Nat) : SearchM (Array Habit) := do
  let remembered ← (← limitsOf Remembered).habits
  let mut support : Std.HashMap Habit Float := .ofArray (remembered.map fun (habit, activation) => (habit, activation / 3))
  for ((fact, likeness), rank) in (← library.neighbours topics neighbours).zipIdx do
    let habits ← habitsOf fact.name
    let analogy ← if rank < 3 then Analogy.of fact topics else pure ⟨fact.name, [], []⟩
    let carried ← habits.mapM fun habit => return { habit with
      lemmas := ← habit.lemmas.mapM fun (name, back) => return ((← analogy.counterpart library name).getD name, back) }
    for habit in distinct (habits ++ carried) do support := support.insert habit (support.getD habit 0 + likeness)
  let activations : Std.HashMap Habit Float := .ofArray remembered
  let scored ← support.toArray.mapM fun (habit, support) =>
    return (habit, (← library.suitability topics habit) * (support * activations.getD habit 1).sqrt)
  return (best most scored).map (·.1)

end Emot.Premise
