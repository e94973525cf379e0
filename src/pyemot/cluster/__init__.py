"""Runs tasks on a Dask cluster. Workers keep their models and Lean warm; only the coordinator writes the memory."""

from importlib.util import find_spec

from pyemot.errors import UnavailableError

if find_spec("distributed") is None:
    raise UnavailableError("--scheduler needs Dask. Install it with: pip install 'pyemot[cluster]'")

from pyemot.cluster.coordinator import Cluster
from pyemot.cluster.openers import engine_opener

__all__ = ["Cluster", "engine_opener"]
