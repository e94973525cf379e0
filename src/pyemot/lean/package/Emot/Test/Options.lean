module
/- The limits of testing. -/
public meta section
namespace Emot.Testing

structure TestOptions where
  /-- Calls that one run may make. -/
  fuel : Nat := 6000
  /-- How deep a run may nest, which keeps it inside the thread's stack. -/
  depth : Nat := 700
  /-- Bits in the largest number that a run may compute. -/
  bits : Nat := 4096
  /-- Nodes in the largest value that a table keeps. -/
  nodes : Nat := 1500
  /-- Values that stand for an infinite type under an inner quantifier. -/
  domain : Nat := 14
  /-- The most values of a finite type, or of a range, that an inner quantifier goes through. -/
  finite : Nat := 300
  /-- Constructors in the largest random value of an ordinary test. -/
  size : Nat := 9
  /-- Rows drawn for each one wanted, since hypotheses reject some. -/
  draws : Nat := 6
  /-- Runs without an answer after which a test gives up. -/
  silent : Nat := 12
  /-- Runs spent on making a counterexample smaller. -/
  shrinks : Nat := 600
  /-- Runs in the first round of a refutation. Each later round doubles them, and draws larger values. -/
  round : Nat := 150
  /-- The most runs that a round gives to narrowing, whose partial rows take memory. -/
  narrowings : Nat := 12000
  /-- The most rows that are kept for mutation. -/
  pool : Nat := 4000
  /-- Thousands of heartbeats for each tactic in the proof of a counterexample. -/
  heartbeats : Nat := 10000
  /-- Steps in the proof of a counterexample. -/
  steps : Nat := 300
  /-- The numbers that this proof takes one by one under a quantifier. -/
  cases : Nat := 5
  /-- How deep that proof may nest. -/
  nesting : Nat := 24
  deriving TypeName

end Emot.Testing
