"""Answers a known question with new numbers from a stored program, without a model."""

from pyemot.wordmath.replay.store import REPLAY, replay, study

__all__ = ["REPLAY", "replay", "study"]
