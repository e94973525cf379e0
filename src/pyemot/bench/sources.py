"""Finds a suite's files: in the user's folder, or downloaded from their pinned source and checked by hash."""

import tomllib
from importlib import resources
from pathlib import Path
from typing import Any

from pyemot import paths
from pyemot.downloads import download
from pyemot.errors import InputError


def source(suite: str) -> Any:
    return tomllib.loads(resources.files(__package__).joinpath("sources.toml").read_text(encoding="utf-8"))[suite]


def locate(suite: str, filename: str, data: Path | None) -> Path:
    """`data` holds the file itself, or a folder named after the suite."""
    if data is None:
        pinned = source(suite)
        target = paths.cache() / "data" / suite / filename
        return download(pinned["url"] + filename, pinned["files"][filename], target, "Give a local copy with --data.")
    for path in (data / filename, data / suite / filename):
        if path.is_file():
            return path
    raise InputError(f"{data} holds no {filename}, which the suite {suite} needs.")
