"""A run as one HTML page that needs no script and no other file."""

import json
from pathlib import Path

from pyemot.bench.report import lean, words
from pyemot.errors import InputError


def page(folder: Path) -> str:
    try:
        manifest = dict(json.loads((folder / "run.json").read_bytes()))
    except (OSError, TypeError, ValueError):
        raise InputError(f"{folder} is not a benchmark's run: it has no readable run.json.") from None
    return lean.page(folder, manifest) if "proof_only" in manifest else words.page(folder)
