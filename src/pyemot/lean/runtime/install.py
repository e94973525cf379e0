"""Installs Lean into the cache: conda-forge's on x86-64 Linux, the only one that it has, and elsewhere Lean's own."""

import os
import platform
import shutil
import sys
import tarfile
from pathlib import Path

import zstandard
from filelock import FileLock

from pyemot import paths
from pyemot.downloads import download
from pyemot.errors import UnavailableError
from pyemot.lean.runtime import conda

VERSION = "4.33.0"
_RELEASES_URL = "https://github.com/leanprover/lean4/releases/download"
_RELEASES = {
    ("Darwin", "arm64"): ("darwin_aarch64", "db5274b669be270af048b5e4f1e0ce571df6750e411956b3e1e6fcc2012410c2"),
    ("Darwin", "x86_64"): ("darwin", "18c4adfd2e4538c3668f7e070e88c7a21576dee9fbdf46de7df2ef16c97ffef3"),
    ("Linux", "aarch64"): ("linux_aarch64", "f961a417cba10b6ea0a9d136712d5952813817ffd6680041f09a233526f803a9"),
}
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
    print(f"No Lean found. Installing Lean {VERSION} into {prefix}, once. It takes about 4 GB.", file=sys.stderr)
    try:
        if (machine := (platform.system(), platform.machine())) == ("Linux", "x86_64"):
            conda.install(f"lean4 =={VERSION}", prefix, downloads)
        elif machine in _RELEASES:
            _unpack_release(*_RELEASES[machine], prefix, downloads)
        else:
            raise UnavailableError(f"Lean {VERSION} has no build for {' on '.join(machine)}.")
    except UnavailableError as error:
        raise UnavailableError(f"{error}\n{_OTHER_WAY}") from None
    (prefix / ".complete").touch()
    shutil.rmtree(downloads, ignore_errors=True)
    print(f"Lean {VERSION} is installed.", file=sys.stderr)


def _unpack_release(system: str, sha256: str, prefix: Path, downloads: Path) -> None:
    name = f"lean-{VERSION}-{system}"
    url = f"{(os.environ.get('EMOT_LEAN_MIRROR') or _RELEASES_URL).rstrip('/')}/v{VERSION}/{name}.tar.zst"
    archive = download(url, sha256, downloads / f"{name}.tar.zst", "EMOT_LEAN_MIRROR can name a mirror.")
    shutil.rmtree(downloads / name, ignore_errors=True)
    with zstandard.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as files:
        files.extractall(downloads, filter="data")
    (downloads / name).replace(prefix)
