module
public import Emot.Library.Extremes
public import Emot.Library.Idioms
public import Emot.Library.Lists
public import Emot.Library.Numbers
public import Emot.Library.Rewrites
public import Emot.Library.Searches
public import Emot.Library.Standard
/-
The lemmas behind the families and moves, each proved once. A finished proof carries a copy of those that it
names, so they must hold in core Lean with no import.
-/
