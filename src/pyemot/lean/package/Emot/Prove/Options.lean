module
/- The limits of proof search. Heartbeats are counted in thousands, and an ordinary choice costs 10. -/
public meta section
namespace Emot.Prove

structure Options where
  /-- The dearest path that is followed. -/
  dearest := 45
  /-- For a tactic that only rewrites, one that searches, and one that may first have to derive a principle. -/
  light := 4000
  heavy := 9000
  /-- For each of the tactics that are tried on a goal as it was stated. -/
  glance := 800
  /-- For a tactic on one case of an induction, of which there are many. -/
  perCase := 2100
  /-- For a whole proof that someone else wrote. -/
  whole := 25000
  /-- A tactic that must close its goal first gets one part in so many of its heartbeats, and the rest at a cost. -/
  haste := 3
  retry := 12
  /-- What it costs to pass over a preferred rule, and to meet a goal again on another path. -/
  detour := 20
  repetition := 10
  /-- Heartbeats after which one way to begin, or one induction, starts to yield to its rivals. -/
  patience := 6000
  /-- Case splits on one path. -/
  splits := 7
  /-- How many are tried of calls, loops or terms to take apart; of schemes or pairs; of witnesses; of facts at once. -/
  couple := 2
  few := 3
  several := 7
  facts := 30
  /-- The longest term that a proof quotes, where a pattern would do. -/
  quotedLength := 60
  /-- For shortening a proof, however little the search has left. -/
  shortening := 8000
  shorteningMilliseconds := 3000
  /-- A shorter proof may take so many times the heartbeats of the one that it replaces, and so many more. -/
  slowdown := 2
  slack := 200
  /-- Whether the project's own proofs are read for their steps and their premises. -/
  learns := true
  /-- The rules that may begin a proof. With none named, all may. -/
  only : Array String := #[]
  deriving TypeName

end Emot.Prove
