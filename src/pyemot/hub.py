"""Files from Hugging Face, fetched once into the cache and then used offline.

A repository is `OWNER/NAME`, or `OWNER/NAME@REVISION`.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pyemot import paths
from pyemot.errors import UnavailableError

# The folder of a pinned model does not name its commit, so a copy that is already in the cache stays in use.
PINNED = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
    "HuggingFaceTB/SmolLM3-3B": "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
}


def fetch(repo: str, filenames: Sequence[str], folder: Path | None = None) -> list[Path]:
    """The local copies of files. Each appears whole or not at all, whoever else is fetching it."""
    folder = folder or local_folder(repo)
    if missing := [filename for filename in filenames if not (folder / filename).is_file()]:
        try:
            _download(repo, missing, folder)
        except Exception as error:  # the hub client's errors, and its transports', share no base class
            raise UnavailableError(f"Cannot download {repo} from Hugging Face: {_cause(error)}") from error
    return [folder / filename for filename in filenames]


def list_files(repo: str) -> list[str]:
    from huggingface_hub import HfApi

    name, revision = _located(repo)
    try:
        return HfApi(_endpoint()).list_repo_files(name, revision=revision)
    except Exception as error:
        raise UnavailableError(f"Cannot list {repo} on Hugging Face: {_cause(error)}") from error


def local_folder(repo: str) -> Path:
    name, revision = _located(repo)
    return paths.cache() / "models" / (name if revision == PINNED.get(name) else repo).replace("/", "--")


def _download(repo: str, filenames: Sequence[str], folder: Path) -> None:
    """All come from one commit, also if the branch moves meanwhile."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    name, revision = _located(repo)
    size = 0
    for filename in filenames:
        found = get_hf_file_metadata(hf_hub_url(name, filename, revision=revision, endpoint=_endpoint()))
        revision, size = found.commit_hash or revision, size + (found.size or 0)
    amount = f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(1, size / 1e6):.0f} MB"
    print(f"Downloading {amount} from {name} at {revision} (once)", file=sys.stderr)
    for filename in filenames:
        hf_hub_download(name, filename, revision=revision, local_dir=folder, endpoint=_endpoint())


def _located(repo: str) -> tuple[str, str | None]:
    name, _, revision = repo.partition("@")
    return name, revision or PINNED.get(name)


def _endpoint() -> str | None:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or None


def _cause(error: Exception) -> str:
    return " ".join(str(error).split("\n")[:3]).strip() or type(error).__name__
