import Emot.Prove.Steps
import Emot.Prove.View
/- Makes any strategy's proof fit to commit: no lemma, step or argument that it can do without. -/
namespace Emot.Minimise
open Lean Meta Steps

structure MinimiseLimits where
  /-- For all the trials on one proof. What is not reached by then stays as it is. -/
  heartbeats := 5000
  /-- A shorter proof may take so many times the heartbeats of the one it replaces, and so many more. -/
  slowdown := 2
  slack := 150
  deriving TypeName

/-- The goals that `text` leaves, and the heartbeats to allow a text that replaces it. -/
def measured (goal : MVarId) (text : String) : SearchM (Option (List MVarId × Nat)) := do
  let (limits, most) := (← limitsOf MinimiseLimits, (← read).config.proofHeartbeats)
  let before ← IO.getNumHeartbeats
  let goals ← runText goal text (some most)
  let spent := ((← IO.getNumHeartbeats) - before) / heartbeatUnit
  return goals.map (·, min most (limits.slowdown * spent + limits.slack))

/-- The simplest form of a tactic that leaves the same goals. Forms before `start` are known not to. -/
partial def plainest (goal : MVarId) (text : String) (left : List UInt64) (heartbeats : Nat) (start := 0) :
    SearchM String := do
  let some other := (simpler text)[start]? | return text
  let goals ← runNew goal other heartbeats
  let same := (← goals.mapM (·.mapM (fingerprint ·))) == some left
  if same then plainest goal other left heartbeats start else plainest goal text left heartbeats (start + 1)

def plainestCloser (goal : MVarId) (text : String) : SearchM String := do
  if (simpler text).isEmpty then return text
  let some ([], heartbeats) ← measured goal text | return text
  plainest goal text [] heartbeats

/-- `step`, then a block for each goal that it leaves. -/
def joined (step : String) (blocks : List String) : String :=
  match blocks.eraseDups with
  | [block] => if blocks.length > 1 && !(step ++ block).contains '\n' then s!"{step} <;> {block}"
    else sequence step (blocks.toArray.map ({ text := · }))
  | _ => sequence step (blocks.toArray.map ({ text := · }))

mutual
/-- A shorter block that closes the goal, as `text` does. -/
partial def block (goal : MVarId) (text : String) : SearchM String := do
  let steps := split text
  if steps.length == 1 then return ← single goal text
  let some ([], heartbeats) ← measured goal text | return text
  sequel goal steps heartbeats

/-- The same for one tactic, which may have alternatives. -/
partial def single (goal : MVarId) (text : String) : SearchM String := do
  let some (head, cases) := alternatives text | plainestCloser goal text
  let some goals ← runText goal (lines (#[head] ++ cases.toArray.map (s!"{·.1} ?_"))) | return text
  unless goals.length == cases.length do return text
  let shorter ← (cases.zip goals).mapM fun ((pattern, body), goal) => withBlock pattern <$> block goal body
  return lines (#[head] ++ shorter.toArray)

/-- The same for steps, each of which is dropped if those after it can do without. -/
partial def sequel (goal : MVarId) (steps : List String) (heartbeats : Nat) : SearchM String := do
  let step :: rest := steps | return ""
  if rest.isEmpty then return ← single goal step
  let shared := if let [last] := rest then blockAfter "all_goals" last else none
  let alone := shared.elim rest split
  let bullets := rest.mapM (blockAfter "·")
  if bullets.isNone then
    if (← runNew goal (lines alone.toArray) heartbeats (closing := true)).isSome then
      return ← sequel goal alone heartbeats
  if let some (claim, body) := splitAt ":= by\n" step then
    if let some [main, side] ← runText goal s!"{claim}:= ?_" then
      let body ← block side (dropChars 1 (dedented s!"\n{body}"))
      return lines #[s!"{claim}:= by\n  {indented body}", ← sequel main rest heartbeats]
  let some goals ← runText goal step (some heartbeats) | return lines steps.toArray
  let step ← plainest goal step (← goals.mapM (fingerprint ·)) heartbeats
  if let [next] := goals then return lines #[step, ← sequel next alone heartbeats]
  match shared, bullets with
  | some body, _ => plainestCloser goal (joined step (goals.map fun _ => body))
  | _, some bodies =>
    unless bodies.length == goals.length do return lines steps.toArray
    return joined step (← (goals.zip bodies).mapM fun (goal, body) => block goal body)
  | _, _ => plainestCloser goal (lines (#[step] ++ rest.toArray))
end

/-- A lemma with a shorter proof. The lemmas before it must be declared. -/
def lemma_ (l : Lemma) : SearchM Lemma := do
  let empty ← withLCtx {} {} (mkFreshExprSyntheticOpaqueMVar (mkConst ``True))
  let some [_, goal] ← runText empty.mvarId! (indented s!"have {l.name} {l.binders} : {l.statement} := ?_") | return l
  return { l with proof := ← block goal l.proof }

/-- The lemmas that the text names, and those that they name, each changed by `f` before it is read. -/
def usedLemmas {m} [Monad m] (proof : Proof) (f : Lemma → m Lemma) : m (Array Lemma) := do
  let mut named := words proof.text
  let mut kept := #[]
  for l in proof.lemmas.reverse do
    unless (words l.name).all named.contains do continue
    let l ← f l
    named := named ++ words l.body
    kept := kept.push l
  return kept.reverse

/-- Whether the proof, lemmas and all, closes the goal. -/
def checks (goal : MVarId) (proof : Proof) : SearchM Bool := withoutTrace do
  proof.lemmas.allM (·.declare) <&&> closes goal proof.text (some (← read).config.proofHeartbeats)

end Minimise

open Minimise in
/-- The proof without what it does not need, as far as the budget allows finding that out. -/
def minimise (goal : Lean.MVarId) (proof : Proof) : SearchM Proof := do
  let shorter ← withoutTrace do
    unless ← proof.lemmas.allM (fun l => not <$> outOfTime <&&> l.declare) do return proof
    withHeartbeats (← limitsOf MinimiseLimits).heartbeats do
      let proof := { proof with text := ← block goal proof.text }
      return { proof with lemmas := ← usedLemmas proof lemma_ }
  let unchanged := shorter.text == proof.text && shorter.lemmas == proof.lemmas
  -- A tactic that stands alone has been run in its last form.
  let run := proof.lemmas.isEmpty && !proof.text.contains '\n'
  return if ← pure (unchanged || run) <||> checks goal shorter then shorter else proof

end Emot
