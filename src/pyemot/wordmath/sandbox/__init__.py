"""Runs a model's program on real Python, apart from the machine and in exact arithmetic."""
