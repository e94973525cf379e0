"""What the load, crash and batch benchmarks share. Importing it puts the tests' scripted endpoint on the path."""

import os
import sys
import tempfile
from collections import deque
from contextlib import closing, contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from fronts import helpers
from scripted import Endpoint, Raw
from wordscript import multiplier

__all__ = ["Raw", "helpers", "multiplier", "scratch_home", "scripted"]


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["EMOT_HOME"] = folder
        os.environ.pop("EMOT_MEMORY", None)
        yield Path(folder)


@contextmanager
def scripted(script):
    """The flags for an endpoint that keeps no record of its requests."""
    with closing(Endpoint(script)) as endpoint:
        endpoint.requests = endpoint.headers = deque(maxlen=0)
        endpoint._server.handle_error = lambda *_: None  # a killed client leaves half a request
        yield ["--base-url", endpoint.url, "--model", "scripted"]
