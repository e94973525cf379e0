module
public meta import Emot.Test.Tester
/-
Choosing an invariant, for a loop and for a state machine alike.

A guess must hold in every state that runs reach. Of those, enough are chosen to rule out each nearby state from which
the goal would fail, or from which a step would break the ones chosen so far. Where none rules out such a
counterexample to induction, a clause is learnt from it.
-/
public meta section
namespace Emot.Guess
open Lean Meta Testing

/-- A bit for each row that passes a test. -/
partial def bitsOf {α} (rows : Array α) (test : α → Bool) : Nat :=
  if rows.size ≤ 60 then rows.foldr (fun row bits => 2 * bits + (test row).toNat) 0
  else let half := rows.size / 2; bitsOf (rows.extract 0 half) test ||| bitsOf (rows.extract half) test <<< half

def without (bits removed : Nat) : Nat := bits ^^^ (bits &&& removed)

partial def countBits (bits : Nat) : Nat :=
  if bits == 0 then 0
  else if bits.log2 < 60 then 1 + countBits (bits &&& (bits - 1))
  else let half := bits.log2 / 2; countBits (bits >>> half) + countBits (bits &&& (1 <<< half - 1))

structure States where
  /-- Its rows are the states that runs have reached. -/
  table : Table
  /-- States near those, each with the states that may follow it. -/
  nearby : Array (Row × Array Row)

/-- A guess, with the nearby states that it rules out, and those of the others from which a step breaks it. -/
structure Marked where
  statement : Expr
  excludes : Nat
  breaks : Nat
  deriving Inhabited

/-- Whether a guess fails on none of the rows, and is seen to hold on one. -/
def holdsOn (table : Table) (rows : Array Row) (statement : Expr) : MetaM Bool := do
  let run ← table.program statement
  return !rows.any (run · |>.isFalse) && rows.any (run · |>.isTrue)

/-- A guess that rules out nothing is followed through the steps only if it may be `needed` all the same. -/
def States.mark (states : States) (statement : Expr) (needed := true) : MetaM Marked := do
  let run ← states.table.program statement
  let near := states.nearby.map fun (row, next) => ((run row).isFalse, next)
  let excludes := bitsOf near (·.1)
  let breaks := if excludes == 0 && !needed then 0 else bitsOf near fun (out, next) => !out && next.any (run · |>.isFalse)
  return ⟨statement, excludes, breaks⟩

/-- Guesses go by their positions, of which the first are preferred. -/
structure Evidence where
  guesses : Array Marked
  /-- The nearby states from which the goal fails. -/
  doomed : Nat

/-- Drop each guess, the last first, that `spare` can do without. -/
def thinned (chosen : Array Nat) (spare : Array Nat → Nat → Bool) : Array Nat :=
  chosen.foldr (init := chosen) fun i left => if spare (left.erase i) i then left.erase i else left

namespace Evidence

def all (evidence : Evidence) : Array Nat := Array.range evidence.guesses.size

def excluded (evidence : Evidence) (chosen : Array Nat) : Nat := chosen.foldl (· ||| evidence.guesses[·]!.excludes) 0

/-- The states that show the chosen guesses not to be enough, or not to be kept. -/
def against (evidence : Evidence) (chosen : Array Nat) : Nat :=
  without (chosen.foldl (· ||| evidence.guesses[·]!.breaks) evidence.doomed) (evidence.excluded chosen)

/-- The largest set of guesses that each step keeps. -/
partial def kept (evidence : Evidence) (chosen : Array Nat) : Array Nat :=
  let excluded := evidence.excluded chosen
  let fewer := chosen.filter fun i => without evidence.guesses[i]!.breaks excluded == 0
  if fewer.size == chosen.size then chosen else evidence.kept fewer

def isEnough (evidence : Evidence) : Bool := evidence.against (evidence.kept evidence.all) == 0

/-- Add the guess that rules out most of what speaks against the chosen ones, until nothing does. -/
partial def cover (evidence : Evidence) (options fixed chosen : Array Nat) : Array Nat :=
  let wanted := evidence.against chosen
  let gains := options.map fun i => (i, countBits (evidence.guesses[i]!.excludes &&& wanted))
  match gains.foldl (fun best gain => if gain.2 > best.2 then gain else best) (0, 0) with
  | (_, 0) => thinned (chosen.qsort (· < ·)) fun rest i =>
    !fixed.contains i && without (evidence.against rest) wanted == 0
  | (best, _) => evidence.cover options fixed (chosen.push best)

/-- Choices among `options` that the tests accept: the goal's `own` clauses with what they need, the fewest clauses,
the smallest, and all that say something new. -/
def choices (evidence : Evidence) (options own : Array Nat) : Array (Array Nat) :=
  let kept := evidence.kept options
  let implied (rest : Array Nat) (i : Nat) := without evidence.guesses[i]!.excludes (evidence.excluded rest) == 0
  if evidence.against kept != 0 then #[] else
    #[evidence.cover kept own own, evidence.cover kept #[] #[], thinned kept fun rest _ => evidence.against rest == 0,
      thinned kept implied].map (·.qsort (· < ·))

end Evidence

/-- A fact or its negation, with the reached states in which it holds. -/
private structure Literal where
  statement : Expr
  holds : Row → Bool
  reached : Nat
  deriving Inhabited

private def literals (table : Table) (facts : Array Expr) : MetaM (Array Literal) := do
  let stated : Array Literal ← facts.mapM fun fact => do
    let run ← table.program fact
    return ⟨fact, (run · |>.isTrue), bitsOf table.rows (run · |>.isTrue)⟩
  return stated ++ stated.map fun l => ⟨negate l.statement, (!l.holds ·), without (2 ^ table.rows.size - 1) l.reached⟩

/--
The evidence with enough further clauses, if it can find them. A clause says that one of the `facts` or `modes` holds,
or fails, under up to two modes. Each is the one that rules out most counterexamples to induction, and is given up if
its own counterexamples look like reached states. The `own` guesses must be kept in any case.
-/
def States.learn (states : States) (modes facts : Array Expr) (own : Array Nat) (evidence : Evidence) :
    MetaM Evidence := do
  if modes.isEmpty || evidence.isEnough then return evidence
  let limits := states.table.tester.options
  let modes ← literals states.table (firstFew (2 * limits.clauses) modes)
  let all := modes ++ (← literals states.table (facts.insertionSort (termSize · < termSize ·)))
  let single := Array.range modes.size
  let conditions := #[#[]] ++ single.map (#[·]) ++ single.flatMap fun j => (Array.range j).map (#[·, j])
  let valid := conditions.filterMap fun under => do
    let reached := under.foldl (· &&& all[·]!.reached) (2 ^ states.table.rows.size - 1)
    guard (reached != 0)
    return (under, (Array.range all.size).filter fun i => reached &&& all[i]!.reached == reached)
  let mut (learnt, tried) := ((#[] : Array Marked), (#[] : Array (Array Nat × Nat)))
  for _ in [0:3 * limits.clauses] do
    Core.checkInterrupted
    let now := { evidence with guesses := evidence.guesses ++ learnt }
    if now.isEnough then return now
    let wanted := now.against (own ++ now.kept now.all ++ now.all.extract evidence.guesses.size)
    let suspects := firstFew limits.samples ((Array.range states.nearby.size).filter wanted.testBit)
    let holding := all.map fun l => bitsOf suspects (l.holds states.nearby[·]!.1)
    let mut best : Option (Array Nat × Nat) × Nat := (none, 0)
    for (under, conclusions) in valid do
      let met := under.foldl (· &&& holding[·]!) (2 ^ suspects.size - 1)
      if countBits met ≤ best.2 then continue
      for i in conclusions do
        let gain := countBits (without met holding[i]!)
        if gain > best.2 && !tried.contains (under, i) then best := (some (under, i), gain)
    if let some (under, i) := best.1 then
      learnt := learnt.push (← states.mark (← mkArrowN (under.map (all[·]!.statement)) all[i]!.statement))
      tried := tried.push (under, i)
    else
      let some i := learnt.findIdx? (·.breaks &&& wanted != 0) | break
      learnt := learnt.eraseIdx! i
  return evidence

end Emot.Guess
