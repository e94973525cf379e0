"""Benchmarks: suites, runs, statistics and reports."""
