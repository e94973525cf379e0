module
public meta import Emot.Prove.Rules.Analogy
public meta import Emot.Prove.Rules.Descriptions
public meta import Emot.Prove.Rules.Equations
public meta import Emot.Prove.Rules.Loops
public meta import Emot.Prove.Rules.Notation
public meta import Emot.Prove.Rules.Numbers
public meta import Emot.Prove.Rules.Positions
public meta import Emot.Prove.Rules.Reachable
public meta import Emot.Prove.Rules.TailRecursion
/- The rules that need nothing from outside the file and its imports. -/
