import Emot.Prove.Rules.Analogy
import Emot.Prove.Rules.Descriptions
import Emot.Prove.Rules.Equations
import Emot.Prove.Rules.Loops
import Emot.Prove.Rules.Numbers
import Emot.Prove.Rules.Positions
import Emot.Prove.Rules.Reachable
import Emot.Prove.Rules.TailRecursion
/- The rules that need nothing from outside the file and its imports. -/
