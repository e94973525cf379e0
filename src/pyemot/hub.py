"""Files from Hugging Face, fetched once into the cache and then used offline."""

import sys
from pathlib import Path

from pyemot import paths
from pyemot.errors import UnavailableError


def fetch(repo: str, filename: str, folder: Path | None = None) -> Path:
    """The local copy of a repository's file. It appears whole or not at all, whoever else is fetching it."""
    folder = folder or local_folder(repo)
    if (folder / filename).is_file():
        return folder / filename

    from huggingface_hub import hf_hub_download

    print(f"Downloading {filename} from {repo} (once)", file=sys.stderr)
    try:
        return Path(hf_hub_download(repo, filename, local_dir=folder))
    except Exception as error:  # the hub client's errors, and its transports', share no base class
        raise UnavailableError(f"Cannot download {filename} from {repo} on Hugging Face: {_cause(error)}") from error


def list_files(repo: str) -> list[str]:
    from huggingface_hub import list_repo_files

    try:
        return list_repo_files(repo)
    except Exception as error:
        raise UnavailableError(f"Cannot list {repo} on Hugging Face: {_cause(error)}") from error


def local_folder(repo: str) -> Path:
    return paths.cache() / "models" / repo.replace("/", "--")


def _cause(error: Exception) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
