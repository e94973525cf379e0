"""Runs many tasks: one runner and one journal, in threads here or on a Dask cluster."""
