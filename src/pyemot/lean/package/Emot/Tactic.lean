import Emot.Editor.Suggest
import Emot.Library.Lemmas
import Emot.Proof.Induction.Strategy
import Emot.Proof.Invariants
import Emot.Proof.Moves
import Emot.Proof.Quick
/- `import Emot.Tactic` gives `emot?`, with every strategy. -/
