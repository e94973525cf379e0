"""Installing Lean, from servers on loopback that hold a small stand-in for it."""

import hashlib
import io
import json
import platform
import subprocess
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import zstandard

from pyemot.errors import UnavailableError
from pyemot.lean.runtime import conda, install

LEAN = b"#!/bin/sh\necho stand-in\n"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A served folder and its address, on a computer with no Lean and no settings for conda."""
    (folder := tmp_path / "site").mkdir()
    for name in ("EMOT_CACHE", "HOME", "XDG_CONFIG_HOME", "PIXI_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("CONDARC", "CONDA_PREFIX", "CONDA_CHANNELS", "CONDA_CHANNEL_ALIAS", "MAMBA_CHANNEL_ALIAS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(install, "_DISK_BYTES", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def archive(files, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def run_on(monkeypatch, system, machine):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)


@pytest.mark.parametrize(
    ("system", "machine", "build"),
    [("Darwin", "arm64", "darwin_aarch64"), ("Darwin", "x86_64", "darwin"), ("Linux", "aarch64", "linux_aarch64")],
)
def test_leans_own_release_is_installed_only_if_it_is_the_published_one(site, monkeypatch, system, machine, build):
    folder, url = site
    run_on(monkeypatch, system, machine)
    monkeypatch.setenv("EMOT_LEAN_MIRROR", url)
    with pytest.raises(UnavailableError, match=r"404.*\n.*elan"):
        install.install()

    name = f"lean-{install.VERSION}-{build}"
    content = zstandard.compress(archive({f"{name}/bin/lean": LEAN}))
    put(folder / f"v{install.VERSION}/{name}.tar.zst", content)
    with pytest.raises(UnavailableError, match="SHA-256 differs"):
        install.install()
    assert install.installed() is None

    monkeypatch.setitem(install._RELEASES, (system, machine), (build, hashlib.sha256(content).hexdigest()))
    assert subprocess.check_output([install.install()]) == b"stand-in\n"
    assert [path.name for path in install.installed().parents[2].iterdir() if path.is_dir()] == [install.VERSION]


def test_conda_forges_lean_comes_from_the_users_mirror(site, monkeypatch, tmp_path):
    folder, url = site
    run_on(monkeypatch, "Linux", "x86_64")
    (tmp_path / ".condarc").write_text(f"channel_alias: {url}\n")
    with pytest.raises(UnavailableError, match=rf"(?s)from {url}/conda-forge.*elan"):
        install.install()
    assert install.installed() is None

    index = {"name": "lean4", "version": install.VERSION, "build": "0", "build_number": 0, "subdir": "noarch"}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/lean", "path_type": "hardlink"}]}
    info = {"info/index.json": json.dumps(index).encode(), "info/paths.json": json.dumps(paths).encode()}
    name, content = f"lean4-{install.VERSION}-0.tar.bz2", archive(info | {"bin/lean": LEAN}, "w:bz2")
    record = index | {"sha256": hashlib.sha256(content).hexdigest(), "size": len(content)}
    put(folder / "conda-forge/noarch" / name, content)
    put(folder / "conda-forge/noarch/repodata.json", json.dumps({"packages": {name: record}}).encode())
    assert subprocess.check_output([install.install()]) == b"stand-in\n"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", "conda-forge"),
        ("channels: [defaults, conda-forge]", "conda-forge"),
        ("channels: [defaults, 'http://m/x/conda-forge/']", "http://m/x/conda-forge"),
        ("channel_alias: http://a\ncustom_channels: {conda-forge: 'http://m/cloud'}", "http://m/cloud/conda-forge"),
        ("custom_channels: {bioconda: 'http://m'}", "conda-forge"),
        ("mirrored_channels: {conda-forge: ['http://m/forge']}", "http://m/forge"),
    ],
)
def test_the_ways_to_name_a_mirror(site, tmp_path, settings, expected):
    (tmp_path / ".condarc").write_text(settings)
    assert conda.channel() == expected
