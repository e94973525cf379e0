import Emot.Editor.Suggest
import Emot.Library.Lemmas
import Emot.Proof.Induction.Strategy
import Emot.Proof.Loops.Prover
import Emot.Proof.Loops.Recursion
import Emot.Proof.Moves
import Emot.Proof.Quick
/- `import Emot.Tactic` gives `emot?`, with every strategy. -/
