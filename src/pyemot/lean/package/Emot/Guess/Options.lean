/- The limits of guessing lemmas, invariants and programs. Heartbeats are counted in thousands. -/
namespace Emot.Guess

structure GuessOptions where
  /-- How many parts of a goal or a spec are combined, where guesses are products of such choices. -/
  few := 4
  several := 8
  /-- Guesses at a function's closed form. -/
  forms := 60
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
  /-- Inputs on which a loop is run, and steps of each run. -/
  inputs := 120
  steps := 12
  /-- States near the reached ones: for each of those, and in all. -/
  neighbours := 8
  states := 1500
  guesses := 700
  /-- The most clauses in an invariant. -/
  clauses := 10
  deriving TypeName

end Emot.Guess
