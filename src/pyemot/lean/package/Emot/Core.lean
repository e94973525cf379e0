import Emot.Core.Strategy
/- All that a strategy, a move or a family needs of the core. -/
