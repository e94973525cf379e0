"""A run as one HTML page that needs no script and no other file."""

from pathlib import Path

from pyemot.bench.report import lean, words
from pyemot.bench.runs import Run

_HEAD_BYTES = 512


def is_report(file: Path) -> bool:
    """Any pyemot's report is known by its head. It holds nothing that its run cannot give again."""
    with file.open("rb") as opened:
        head = opened.read(_HEAD_BYTES)
    return head.startswith(b"<!doctype html>") and b"'unsafe-inline'\">\n<title>pyemot on " in head.replace(b"\r", b"")


def page(folder: Path) -> str:
    run = Run(folder)
    return lean.page(run) if "proof_only" in run.manifest() else words.page(run)
