"""Writes a spec from a description and examples, or takes the user's own, and tests it. Nothing here proves it."""
