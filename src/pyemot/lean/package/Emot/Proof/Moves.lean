import Emot.Proof.Deepening
import Emot.Proof.Moves.Arithmetic
import Emot.Proof.Moves.Conjectures
import Emot.Proof.Moves.Descriptions
import Emot.Proof.Moves.Instances
import Emot.Proof.Moves.Lemmas
import Emot.Proof.Moves.Logic
import Emot.Proof.Moves.Measures
import Emot.Proof.Moves.Positions
import Emot.Proof.Moves.Recursion
import Emot.Proof.Moves.Stepping
import Emot.Proof.Moves.Unfolding
/- The move search with all its general moves. -/
