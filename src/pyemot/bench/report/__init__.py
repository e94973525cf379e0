"""A run as one HTML page that needs no script and no other file."""

from pathlib import Path

from pyemot.bench.report import lean, words
from pyemot.bench.runs import Run


def page(folder: Path) -> str:
    run = Run(folder)
    return lean.page(run) if "proof_only" in run.manifest() else words.page(run)
