"""Copies of the memory, as they travel to the workers."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from pyemot.memory import Memory


def take(memory: Memory) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        memory.snapshot(Path(folder, "copy"))
        return Path(folder, "copy").read_bytes()


def install(snapshot: bytes, path: Path) -> None:
    """Replace a worker's copy in one transaction, so that an engine which has it open just sees later rows."""
    incoming = path.with_suffix(".incoming")
    incoming.write_bytes(snapshot)
    with closing(sqlite3.connect(incoming)) as source, closing(sqlite3.connect(path, timeout=60)) as target:
        source.backup(target)
    incoming.unlink()
