module
public meta import Emot.Core.Registry
/- Attributes that say which move uses a lemma. They go on the library's lemmas and on Lean's own. -/
public meta section
namespace Emot
open Lean

/-!
A *description* has the form `(h : term = r) : what is known of r`. Search replaces the term by a variable with that
description. It may ask next that an order is one, and may conclude with two cases: nothing found, and something.
-/

initialize opaqueTerms : Registry ← Registry.new `emot_opaque "describes a term that automation can do little with"

initialize tableTerms : Registry ← Registry.new `emot_table "describes a term that the goal reads at a position"

initialize familiarTerms : Registry ← Registry.new `emot_familiar "describes a term that automation often handles"

initialize hintLemmas : Registry ←
  Registry.new `emot_hint "is stated wherever one of its smallest terms that hold all its variables occurs"

initialize stepLemmas : Registry ←
  Registry.new `emot_step "is given to `grind` where its left side occurs, with variables for its numbers"

initialize backwardLemmas : Registry ← Registry.new `emot_apply "is applied to a goal that is its conclusion"

/-- Pairs of a constant and a lemma. -/
initialize topicalLemmas : Collection (Name × Name) ← Collection.new _ `Emot.topicalLemmas

initialize registerBuiltinAttribute {
  name := `emot_about
  descr := "`@[emot_about f]` is given to `grind`, as a second try, on a goal that mentions `f`"
  add := fun declaration stx _ => do
    let topic ← realizeGlobalConstNoOverload (← Attribute.Builtin.getIdent stx)
    modifyEnv (topicalLemmas.addEntry · (topic, declaration)) }

end Emot
