"""Runs tasks on a Dask cluster. Workers keep their models and Lean warm; only the coordinator writes the memory."""

from importlib.util import find_spec

from pyemot.errors import UnavailableError

if find_spec("distributed") is None:
    raise UnavailableError("--scheduler needs Dask. Install it with: pip install 'pyemot[cluster]'")

from pyemot.jobs.cluster.coordinator import Cluster

__all__ = ["Cluster"]
