import Emot.Core.Source
/- How much of a spec the families combine. Their candidates are products of these numbers. -/
namespace Emot

structure SynthesisLimits where
  /-- How deeply problems may pose parts of themselves as problems. -/
  depth := 3
  /-- Programs of one family that are tested. -/
  candidates := 6000
  /-- Programs of one family that go on to proof search. -/
  survivors := 3
  /-- Solutions for one part of a result that the other parts are solved for. -/
  partSolutions := 2
  /-- The size of a term from which functions are read. -/
  functionSize := 1500
  /-- The size of a term that may serve as the end of a range. -/
  boundSize := 80
  /-- Values among which the result may be chosen. -/
  choices := 6
  /-- Conditions that a search tries, each with its negation. -/
  searchTests := 14
  /-- Conditions that a filter tries, without quantifiers and with them. -/
  filterTests := 8
  quantifiedTests := 4
  /-- Conditions that select what is then counted, sorted or compared. -/
  selections := 6
  /-- Conditions that are tried as the spec words them, besides the smallest. -/
  statedTests := 2
  /-- Lists that are searched, that are rearranged, and whose best element is taken. -/
  searchedLists := 4
  sourceLists := 7
  comparedLists := 8
  /-- Ends of the ranges that are searched, and of those whose best position is taken. -/
  bounds := 9
  comparedBounds := 3
  /-- Inputs at which a search may start, among naturals and among integers. -/
  starts := 2
  integerEnds := 3
  /-- Functions applied to what a search finds. -/
  conversions := 5
  /-- Values for a search that finds nothing. -/
  fallbacks := 8
  /-- Functions of an element that are mapped or compared. -/
  keys := 4
  /-- Values of the result's type that enumerated terms are made of. -/
  atoms := 12
  /-- Values of another type for an operation's argument: a number, an element, and each of two arguments. -/
  numbers := 6
  elements := 4
  pairs := 3
  deriving TypeName

def synthesisLimits : SearchM SynthesisLimits := limitsOf SynthesisLimits

end Emot
