module
/- The limits of testing, and of guessing lemmas, invariants and programs. Heartbeats are counted in thousands. -/
public meta section
namespace Emot

structure Limits where
  /-- How many parts of a goal or a spec are combined, where guesses are products of such choices. -/
  few := 4
  several := 8
  many := 14
  /-- Calls that one run may make, and how deep it may nest, which keeps it inside the thread's stack. -/
  fuel := 6000
  depth := 700
  /-- Bits in the largest number that a run may compute, and nodes in the largest value that is kept. -/
  bits := 4096
  nodes := 1500
  /-- The values that an inner quantifier goes through: of an infinite type, and at most of a finite one. -/
  domain := 14
  finite := 300
  /-- Constructors in the largest random value of an ordinary test. -/
  size := 9
  /-- Runs without an answer after which a test gives up, and runs spent on making a counterexample smaller. -/
  silent := 12
  shrinks := 600
  /-- Runs in the first round of a refutation. Each later round doubles them, and draws larger values. -/
  round := 150
  /-- The most rows that are kept for mutation. A round gives three times as many runs to narrowing. -/
  pool := 4000
  /-- For each tactic in the proof of a counterexample, the steps of that proof, and how deep it may nest. -/
  heartbeats := 10000
  steps := 300
  proofDepth := 24
  /-- Inputs on which a lemma is tested, and how many of those must meet its hypotheses. -/
  samples := 40
  witnesses := 3
  /-- Guesses of one kind that go on: right sides for a law's left side, or a family's programs. -/
  candidates := 3
  /-- Guesses at a function's closed form. -/
  forms := 60
  /-- Symbols on the left of a law, on the left of a small one, and on the right. -/
  patternSize := 4
  smallPattern := 2
  lawSize := 3
  /-- For the right side of one law: its heartbeats, the inputs that tell terms apart, and terms of one type and size. -/
  lawHeartbeats := 2500
  rows := 24
  terms := 4000
  /-- As `fuel` and `nodes`, for one symbol of such a term. -/
  symbolFuel := 400
  symbolNodes := 120
  /-- For an invariant: inputs on which a loop is run, states near those reached, guesses, and clauses that are kept. -/
  inputs := 120
  states := 1500
  guesses := 700
  clauses := 10
  /-- Programs of one family that are tested, and the inputs that test them. -/
  programs := 6000
  trials := 160
  /-- How deeply a program's parts, posed as problems, and its constructors may nest. Matches nest one less. -/
  nesting := 3
  /-- The solutions of a part that are built on, and the invariants of a machine that are tried. -/
  solutions := 2
  /-- The size of a part of a spec from which functions are read. -/
  pieceSize := 1500
  /-- Examples that a program by cases must pass, and those that its search starts with. -/
  examples := 400
  training := 60
  /-- For its terms: their sizes at first and in harder tries, their heartbeats, and the operands of one operation. -/
  sizes := #[3, 5, 7]
  programHeartbeats := 100000
  operands := 700
  /-- Branches in a chain of tests, the conditions that they choose from, and runs of the spec in the search for one. -/
  branches := 5
  conditions := 200
  work := 30000
  /-- For one helper of a faster program, or for one try at its lemma. -/
  helperHeartbeats := 15000
  deriving TypeName

end Emot
