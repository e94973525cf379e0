"""Every test gets an empty home and no keys. The cache is the real one, so models and Lean are fetched once."""

import os
import signal
import subprocess
import sys
from functools import cache

import pytest
from scripted import Endpoint

from pyemot.lean.solve.symbolic.host import Host
from pyemot.memory import embeddings


def pytest_configure(config):
    """Without bytecode, each of the many processes that the tests start would compile all its libraries afresh."""
    if sys.dont_write_bytecode and hasattr(config, "cache"):
        sys.dont_write_bytecode, sys.pycache_prefix = False, str(config.cache.mkdir("bytecode"))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = sys.pycache_prefix


@pytest.fixture(scope="session", autouse=True)
def _ctrl_c_reaches_children():
    """A shell's background job ignores Ctrl-C, and would hand that on to the processes that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("EMOT_", "OPENAI_")) and name not in ("EMOT_CACHE", "EMOT_THREADS"):
                patch.delenv(name)
        patch.setenv("EMOT_HOME", str(tmp_path_factory.mktemp("session-home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EMOT_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _waits_for_search(request, monkeypatch):
    """A goal takes the same way whether or not the cache is empty, except in the tests of that."""
    if request.path.name != "test_without_search.py":
        monkeypatch.setattr(Host, "is_cold", lambda _: False)


@pytest.fixture(scope="session")
def _embed_once():
    embedders, embed = cache(embeddings.LocalEmbedder), embeddings.LocalEmbedder.embed
    return cache(lambda name, texts: embed(embedders(name), texts))


@pytest.fixture(autouse=True)
def _warm_embedder(request, monkeypatch, _embed_once):
    """The real model, loaded once. The tests of the core load their own, since loading is part of what they test."""
    if request.path.parent.name != "core":
        monkeypatch.setattr(
            embeddings.LocalEmbedder, "embed", lambda self, texts: _embed_once(self.name, tuple(texts)).copy()
        )


@pytest.fixture
def endpoint():
    """Start scripted endpoints: `endpoint(["first reply", "second"])` or `endpoint(function_of_the_body)`."""
    started = []

    def start(script):
        started.append(Endpoint(script))
        return started[-1]

    yield start
    for server in started:
        server.close()


@pytest.fixture
def emot():
    """Run the command line in a process of its own. No input may end in a traceback."""

    def run(*args, **options):
        command = [sys.executable, "-m", "pyemot", *map(str, args)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        return done

    return run
