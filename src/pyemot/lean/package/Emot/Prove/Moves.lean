import Emot.Prove.Deepening
import Emot.Prove.Moves.Arithmetic
import Emot.Prove.Moves.Conjectures
import Emot.Prove.Moves.Descriptions
import Emot.Prove.Moves.Instances
import Emot.Prove.Moves.Lemmas
import Emot.Prove.Moves.Logic
import Emot.Prove.Moves.Measures
import Emot.Prove.Moves.Positions
import Emot.Prove.Moves.Recursion
import Emot.Prove.Moves.Stepping
import Emot.Prove.Moves.Unfolding
/- The move search with all its general moves. -/
