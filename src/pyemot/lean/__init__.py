"""The Lean 4 coding agent: tasks, the toolchain, the verdict, symbolic search and the three agents."""
