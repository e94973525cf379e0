"""Runs a model's program apart from the machine, in exact arithmetic."""

from pyemot.wordmath.sandbox.runner import SECONDS, Run, Sandbox

__all__ = ["SECONDS", "Run", "Sandbox"]
