"""`emot mcp`: the engine's search, verdict and memory as tools for a coding agent."""
