/- The limits of the induction prover. Heartbeats are counted in thousands. -/
namespace Emot.Induction

structure Limits where
  /--
  The depth of each round. At 0 no lemma is sought, and at 1 only small laws are. A lemma's own proof has the same
  depth if it is a small law, two less if it is merely the stuck goal, and one less otherwise.
  -/
  depths := [0, 2, 3, 4, 6]
  /-- The same, in the quick phase. -/
  quickDepths := [0, 2]
  /-- For a claim's proof with no new lemma, when one with lemmas will be tried next. -/
  plainHeartbeats := 2500
  /-- Lemmas whose proofs are under way at once. -/
  nesting := 7
  /-- Induction schemes tried on a claim. -/
  schemes := 3
  /-- Case splits on one path, on an `if`, a `match` or a connective. -/
  splits := 7
  /-- Case splits on one path that nothing but a stuck call asks for. -/
  guesses := 2
  /-- Goals visited under one scheme, those of its lemmas apart. -/
  goals := 80
  simpHeartbeats := 1500
  grindHeartbeats := 2000
  /-- The same, in rounds up to `hastyDepth`. A `grind` that succeeds seldom needs more. -/
  hastyHeartbeats := 700
  hastyDepth := 2
  /-- For an induction or a case split, which may have to derive its principle first. -/
  splitHeartbeats := 12000
  /-- The strategy that is asked for a case that needs a witness or the library, and its heartbeats. -/
  assistant := "cheap-moves"
  assistantHeartbeats := 5000
  /-- Inputs on which a guess is tested. -/
  samples := 40
  /-- Of those, how many must meet the guess's hypotheses. -/
  witnesses := 3
  /-- Runs on the smallest inputs that a lemma must survive before other lemmas are sought for it. -/
  narrowings := 300
  /-- Inputs on which terms are compared. -/
  rows := 24
  /-- Symbols on the left of a law. -/
  patternSize := 4
  /-- Symbols on the left of a small law, for which the largest right sides are tried. -/
  smallPattern := 2
  /-- Variables in a law. -/
  variables := 4
  /-- Functions on the right of a law. -/
  lawSize := 3
  /-- Functions around a simpler form of the left side, on the right of a law. -/
  contextSize := 2
  /-- For finding the right side of one law. -/
  lawHeartbeats := 2500
  /-- Terms of one type and size that are enumerated. -/
  terms := 4000
  /-- Right sides tested for one left side. -/
  candidates := 3
  /-- Calls that enumeration allows one function. -/
  fuel := 400
  /-- Nodes in the largest value that enumeration keeps. -/
  valueSize := 120
  /-- For shortening a proof, however little the search has left. -/
  writingHeartbeats := 12000
  writingMilliseconds := 3000
  /-- Functions and constructors in the name of a lemma. -/
  nameParts := 3
  deriving TypeName

end Emot.Induction
