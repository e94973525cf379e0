module
public meta import Emot.Core.Source
/- All that a rule or a family needs of the core. -/
