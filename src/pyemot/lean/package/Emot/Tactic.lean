import Emot.Editor.Suggest
import Emot.Library.Lemmas
import Emot.Prove.Induction.Strategy
import Emot.Prove.Loops.Prover
import Emot.Prove.Loops.Recursion
import Emot.Prove.Moves
import Emot.Prove.Quick
/- `import Emot.Tactic` gives `emot?`, with every strategy. -/
