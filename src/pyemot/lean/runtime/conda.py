"""Installs a package of conda-forge, from the mirror that the user's conda, mamba or pixi is set to."""

import asyncio
import os
import sys
import threading
from pathlib import Path
from typing import Any

import yaml

from pyemot.errors import UnavailableError
from pyemot.redaction import redact

_NAME = "conda-forge"


def install(spec: str, prefix: Path, downloads: Path) -> None:
    source, failures = channel(), []

    def work() -> None:
        try:
            asyncio.run(_install(source, spec, prefix, downloads))
        except Exception as error:  # rattler's errors share no base class
            failures.append(error)

    # The caller's thread may already run an event loop, and Ctrl-C must not wait for the download.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join()
    if failures:
        raise UnavailableError(redact(f"Cannot install {spec} from {source}: {failures[0]}"))


def channel() -> str:
    """As in conda, a setting for this one channel goes before the alias for all of them."""
    settings: dict[str, Any] = {}
    for file in filter(Path.is_file, _settings_files()):
        try:
            settings |= yaml.safe_load(os.path.expandvars(file.read_text("utf-8-sig"))) or {}
        except (yaml.YAMLError, TypeError, ValueError):
            raise UnavailableError(f"{file} may name a conda mirror, but it is not valid YAML.") from None

    def entries(name: str) -> list[str]:
        value = settings[name].get(_NAME) if isinstance(settings.get(name), dict) else None
        return list(map(str, value if isinstance(value, list) else [value] if value else []))

    listed = [*os.environ.get("CONDA_CHANNELS", "").split(","), *map(str, settings.get("channels") or ())]
    aliases = [os.environ.get("CONDA_CHANNEL_ALIAS"), os.environ.get("MAMBA_CHANNEL_ALIAS")]
    bases = filter(None, [*entries("custom_channels"), *aliases, settings.get("channel_alias")])
    candidates = [
        *(url for url in listed if url.rstrip("/").endswith(f"/{_NAME}")),
        *entries("mirrored_channels"),
        *entries("custom_multichannels"),
        *(f"{str(base).rstrip('/').removesuffix(f'/{_NAME}')}/{_NAME}" for base in bases),
    ]
    return next((url.strip().rstrip("/") for url in candidates if "://" in url), _NAME)


def _settings_files() -> list[Path]:
    """In conda's order: a later file overrules an earlier one."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    prefixes = [Path(os.environ[name]) for name in ("CONDA_ROOT", "MAMBA_ROOT_PREFIX") if os.environ.get(name)]
    folders = [Path("/etc/conda"), *prefixes, config / "conda", Path.home() / ".conda", Path.home()]
    folders += [Path(active)] if (active := os.environ.get("CONDA_PREFIX")) else []
    files = [folder / name for folder in folders for name in (".condarc", "condarc", ".mambarc")]
    return [*files, *(Path(os.environ[name]) for name in ("CONDARC", "MAMBARC") if os.environ.get(name))]


async def _install(source: str, spec: str, prefix: Path, downloads: Path) -> None:
    import rattler

    client = rattler.Client.from_config(rattler.Config.load_from_default_locations("pixi"))
    gateway = rattler.Gateway(cache_dir=downloads / "index", client=client)
    records = await rattler.solve([source], [spec], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect())
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Downloading {megabytes:,.0f} MB from {redact(source)}", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", client=client, show_progress=True)
