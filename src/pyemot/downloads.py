"""Files that are fetched from a fixed address and known by their hash."""

import hashlib
import http.client
import shutil
import sys
import urllib.request
import uuid
from pathlib import Path

from tqdm import tqdm

from pyemot.errors import UnavailableError
from pyemot.redaction import redact

_SILENCE_SECONDS = 60


def download(url: str, sha256: str, target: Path, advice: str) -> Path:
    """The file appears whole or not at all. `advice` says what to do if it cannot be had."""
    if target.is_file() and _digest(target) == sha256:
        return target
    print(f"Downloading {redact(url)}", file=sys.stderr)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS) as response, partial.open("wb") as file:
            size = int(response.headers.get("Content-Length") or 0) or None
            with tqdm.wrapattr(response, "read", total=size, disable=None, delay=1) as watched:
                shutil.copyfileobj(watched, file)
        if _digest(partial) != sha256:
            raise UnavailableError(f"{url} is not the file that was published: its SHA-256 differs. It was not kept.")
        return partial.replace(target)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UnavailableError(f"Cannot download {url} ({error}). {advice}") from error
    finally:
        partial.unlink(missing_ok=True)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
