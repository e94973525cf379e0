"""The commands that solve, prove and look after the memory from a terminal."""
