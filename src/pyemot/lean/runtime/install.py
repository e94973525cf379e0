"""Installs conda-forge's Lean into the cache."""

import asyncio
import shutil
import sys
import threading
from pathlib import Path

from filelock import FileLock

from pyemot import paths
from pyemot.errors import UnavailableError

VERSION = "4.33.0"
_DISK_BYTES = 5 * 10**9
_OTHER_WAY = "Install Lean with elan (https://lean-lang.org/install) and put `lean` on the PATH, or pass --project."


def _prefix() -> Path:
    return paths.cache() / "lean" / VERSION


def installed() -> Path | None:
    """Our own `lean`, if its installation was completed."""
    return _prefix() / "bin" / "lean" if (_prefix() / ".complete").is_file() else None


def install() -> Path:
    """Install Lean unless it is there, and return its `lean`. An interrupted installation is started again."""
    if sys.platform == "win32":
        raise UnavailableError("The Lean agent needs Linux or macOS. On Windows, use WSL.")
    prefix = _prefix()
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not installed():
                _install(prefix)
    except OSError as error:
        raise UnavailableError(
            f"Cannot install Lean into {prefix}: {error}. Set EMOT_CACHE to another folder."
        ) from None
    return prefix / "bin" / "lean"


def _install(prefix: Path) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    if (free := shutil.disk_usage(prefix.parent).free) < _DISK_BYTES:
        raise OSError(f"it needs {_DISK_BYTES / 1e9:.0f} GB, and {free / 1e9:.1f} GB are free")
    downloads = prefix.with_name("downloads")
    failures: list[Exception] = []

    def download() -> None:
        try:
            asyncio.run(_download(prefix, downloads))
        except Exception as error:  # rattler's errors share no base class
            failures.append(error)

    # The caller's thread may already run an event loop, and Ctrl-C must not wait for the download.
    thread = threading.Thread(target=download, daemon=True)
    thread.start()
    thread.join()
    if failures:
        raise UnavailableError(f"Cannot install Lean {VERSION} from conda-forge: {failures[0]}\n{_OTHER_WAY}")
    (prefix / ".complete").touch()
    shutil.rmtree(downloads, ignore_errors=True)
    print(f"Lean {VERSION} is installed.", file=sys.stderr)


async def _download(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"lean4 =={VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(
        f"No Lean found. Installing Lean {VERSION} from conda-forge into {prefix}: "
        f"{megabytes:,.0f} MB to download, about 4 GB on disk. This happens once.",
        file=sys.stderr,
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=True)
