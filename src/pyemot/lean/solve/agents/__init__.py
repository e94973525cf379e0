"""The planner, the generator and the verifier, and the loop in which they work together."""

from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.shelf import Shelves
from pyemot.lean.solve.agents.team import Models, Team
from pyemot.lean.solve.agents.verifier import Verifier

__all__ = ["Briefing", "Models", "Shelves", "Team", "Verifier"]
