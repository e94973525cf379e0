"""`emot mcp`: the engine's search, verdict and memory as tools for a coding agent."""

from pyemot.mcp.tools import serve

__all__ = ["serve"]
