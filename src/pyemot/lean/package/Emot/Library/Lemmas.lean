import Emot.Library.Extremes
import Emot.Library.Idioms
import Emot.Library.Lists
import Emot.Library.Numbers
import Emot.Library.Rewrites
import Emot.Library.Searches
import Emot.Library.Standard
/-
The lemmas behind the families and moves, each proved once. A finished proof carries a copy of those that it
names, so they must hold in core Lean with no import.
-/
