"""Finds a suite's files: in the user's folder, or downloaded from their pinned source and checked by hash."""

import hashlib
import sys
import tomllib
import urllib.request
import uuid
from importlib import resources
from pathlib import Path
from typing import Any

from pyemot import paths
from pyemot.errors import InputError, UnavailableError


def source(suite: str) -> Any:
    return tomllib.loads(resources.files(__package__).joinpath("sources.toml").read_text(encoding="utf-8"))[suite]


def locate(suite: str, filename: str, data: Path | None) -> Path:
    """`data` holds the file itself, or a folder named after the suite."""
    if data is None:
        pinned = source(suite)
        return download(pinned["url"] + filename, pinned["files"][filename], paths.cache() / "data" / suite / filename)
    for path in (data / filename, data / suite / filename):
        if path.is_file():
            return path
    raise InputError(f"{data} holds no {filename}, which the suite {suite} needs.")


def download(url: str, sha256: str, target: Path) -> Path:
    if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == sha256:
        return target
    print(f"Downloading {url}", file=sys.stderr)
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        raise UnavailableError(f"Cannot download {url} ({error}). Give a local copy with --data.") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise UnavailableError(f"{url} is not the file that was published: its SHA-256 differs. It was not kept.")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{uuid.uuid4().hex}.partial")
    partial.write_bytes(content)
    return partial.replace(target)
