"""Where things are kept."""

import os
import stat
from contextlib import suppress
from pathlib import Path

import platformdirs


def home() -> Path:
    """The user's data: memory and traces. It is made if need be, and only its owner may enter it."""
    folder = Path(os.environ.get("EMOT_HOME") or platformdirs.user_data_dir("pyemot")).expanduser().absolute()
    with suppress(OSError):  # whoever writes there reports it
        make_private(folder)
    return folder


def make_private(folder: Path) -> None:
    """A folder that is everyone's, as /tmp is, keeps its mode."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    if mode & 0o077 and not mode & stat.S_ISVTX:
        folder.chmod(stat.S_IMODE(mode) & ~0o077)


def memory(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("EMOT_MEMORY") or home() / "memory.sqlite").expanduser().absolute()


def cache() -> Path:
    """What can be fetched or rebuilt: Lean, models and indexes."""
    return Path(os.environ.get("EMOT_CACHE") or platformdirs.user_cache_dir("pyemot")).expanduser().absolute()
