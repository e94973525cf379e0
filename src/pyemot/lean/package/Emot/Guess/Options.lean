module
/- The limits of guessing lemmas, invariants and programs. Heartbeats are counted in thousands. -/
public meta section
namespace Emot.Guess

structure GuessOptions where
  /-- How many parts of a goal or a spec are combined, where guesses are products of such choices. -/
  few := 4
  several := 8
  many := 14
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
  /-- Guesses of one kind that go on: right sides for a law's left side, or a family's programs. -/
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
  /-- Programs of one family that are tested, and the inputs that test them. -/
  programs := 6000
  trials := 160
  /-- How deeply problems may pose parts of themselves as problems, and the solutions of a part that are built on. -/
  depth := 3
  solutions := 2
  /-- The size of a part of a spec from which functions are read. -/
  pieceSize := 1500
  /-- Examples that a program by cases must pass, and those that its search starts with. -/
  examples := 400
  training := 60
  /-- The sizes of its terms: at first, and for harder tries. -/
  sizes := #[3, 5, 7]
  /-- For making the terms of one body. -/
  programHeartbeats := 100000
  /-- Arguments of one operation, for each way to divide a size among them. -/
  arguments := 700
  /-- Constructors around its terms, and how deeply its matches nest. -/
  constructors := 3
  matchDepth := 2
  /-- Branches in a chain of tests, and the conditions that they choose from. -/
  branches := 5
  conditions := 200
  /-- Runs of the spec in the search for one branch. -/
  work := 30000
  /-- For one helper of a faster program, or for one try at its lemma. -/
  helperHeartbeats := 15000
  deriving TypeName

end Emot.Guess
