"""Game of 24 and its variants: recognised in plain words, searched, and checked exactly."""

from pyemot.wordmath.puzzles.puzzle import IMPOSSIBLE, Puzzle
from pyemot.wordmath.puzzles.wording import recognise

__all__ = ["IMPOSSIBLE", "Puzzle", "recognise"]
