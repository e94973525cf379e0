"""Where things are kept. Neither folder is created here."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The user's data: memory and traces."""
    return Path(os.environ.get("EMOT_HOME") or platformdirs.user_data_dir("pyemot")).expanduser().absolute()


def memory(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("EMOT_MEMORY") or home() / "memory.sqlite").expanduser().absolute()


def cache() -> Path:
    """What can be fetched or rebuilt: Lean, models and indexes."""
    return Path(os.environ.get("EMOT_CACHE") or platformdirs.user_cache_dir("pyemot")).expanduser().absolute()
