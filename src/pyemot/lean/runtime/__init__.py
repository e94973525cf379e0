"""Toolchains, processes and the pool of warm workers."""
