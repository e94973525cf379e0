"""Procedures: stored functions with named parameters, which answer questions of a kind that was met before.

For a known wording one is replayed, with no model. For any other, the model chooses one and gives its arguments.
"""
