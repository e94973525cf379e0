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


def locate(suite: str, filename: str, data: Path | None, short: str = "") -> Path:
    """`data` is the file, or holds it or a folder named after the suite. An extract may stand in for a lone file.

    The file may also go by a `short` name.
    """
    if data is None:
        pinned = source(suite)
        target = paths.cache() / "data" / suite / filename
        return download(pinned["url"] + filename, pinned["files"][filename], target, "Give a local copy with --data.")
    parts = list((data / suite).glob("*.jsonl")) if len(source(suite)["files"]) == 1 else []
    named = [folder / name for name in (filename, short or filename) for folder in (data, data / suite)]
    for path in (data, *named, *(parts if len(parts) == 1 else ())):
        if path.is_file():
            return path
    raise InputError(f"{data} holds no {filename}, which the suite {suite} needs.")
