"""Files that the user names as a place for output. One that is there is replaced only if it is as we wrote it."""

import hashlib
from pathlib import Path

from pyemot import paths
from pyemot.errors import InputError


def check(path: Path, content: bytes | None = None) -> None:
    """Refuse a path whose file would be lost. One that already holds the new `content` loses nothing."""
    try:
        present = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if present not in (b"", content) and not _receipt(path, present).is_file():
        raise InputError(
            f"{path} was not written by pyemot, or has been edited since, so it was left as it is. "
            "Move it away, or choose another place."
        )


def write(path: Path, text: str) -> None:
    content = text.encode()
    check(path, content)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_new = not path.is_file() or path.read_bytes() != content
        path.write_bytes(content)
        if is_new:
            paths.home().mkdir(0o700, parents=True, exist_ok=True)
            _receipt(path, content).parent.mkdir(exist_ok=True)
            _receipt(path, content).touch()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _receipt(path: Path, content: bytes) -> Path:
    """An empty file, named by the hash of what was written and where."""
    return paths.home() / "written" / hashlib.sha256(bytes(path.resolve()) + b"\0" + content).hexdigest()[:32]
