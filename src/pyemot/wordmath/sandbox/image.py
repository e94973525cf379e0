"""The sandbox's image: CPython for WebAssembly, saved with sympy and inside/ loaded. It is built once, in the cache."""

import hashlib
import platform
import shutil
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from pyemot import paths

_INSIDE = Path(__file__).with_name("inside")
_LIBRARIES = ("sympy", "mpmath")
FILE, PACKAGES = "image", "packages"


def folder() -> Path:
    return paths.cache() / "sandbox" / _name()


def build(target: Path) -> None:
    import eryx

    with FileLock(target / "lock"):
        if (target / FILE).exists():
            return
        unwanted, packages = shutil.ignore_patterns("tests", "benchmarks", "__pycache__"), target / PACKAGES
        sources = {name: Path(str(spec.origin)).parent for name in _LIBRARIES if (spec := find_spec(name))}
        for name, source in (sources | {"pyemot/wordmath/sandbox/inside": _INSIDE}).items():
            shutil.copytree(source, packages / name, ignore=unwanted, dirs_exist_ok=True)
        setup = "from pyemot.wordmath.sandbox.inside import warm\nwarm.prepare()"
        eryx.SandboxFactory(site_packages=packages, setup_code=setup, cache=False).save(target / "partial")
        (target / "partial").replace(target / FILE)


@cache
def _name() -> str:
    versions = " ".join([platform.system(), platform.machine(), *map(version, ("pyeryx", *_LIBRARIES))])
    sources = [path.read_bytes() for path in sorted(_INSIDE.glob("*.py"))]
    return hashlib.sha256(b"\0".join([versions.encode(), *sources])).hexdigest()[:16]
