"""The planner, the generator and the verifier, and the loop in which they work together."""

from pyemot.lean.agents.team import Models, Team

__all__ = ["Models", "Team"]
