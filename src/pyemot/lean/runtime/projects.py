"""Lake projects: which one a task is in, its Lean, and what Lake must fetch first."""

import json
import os
import re
import shutil
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime, UnavailableError
from pyemot.lean.runtime.lake import running
from pyemot.lean.runtime.process import output_of
from pyemot.lean.runtime.toolchain import Toolchain, default_toolchain, elan_home, is_elan, toolchain_at
from pyemot.lean.tasks.projects import LAKEFILES

NO_PROJECT = Path("none")
"""In place of a project: core Lean, whatever stands around the task."""
_WAY_OUT = "To work with core Lean instead, pass --project none or set EMOT_PROJECT=none."
_FETCH_SECONDS = 30 * 60


def named_project(project: Path | None) -> Path | None:
    """What `--project` or `EMOT_PROJECT` says, checked, in a form that holds from any working directory."""
    if project is None and (named := os.environ.get("EMOT_PROJECT")):
        project = Path(named)
    if project is None or project == NO_PROJECT:
        return project
    if not _is_project(project):
        raise InputError(f"{project} is not a Lake project: it has no lakefile.lean or lakefile.toml.")
    return project.resolve()


def find_project(project: Path | None = None, near: Path | None = None) -> Path | None:
    """The project named, else the one around `near`, else the one around the working directory."""
    if named := named_project(project):
        return None if named == NO_PROJECT else named
    starts = [near.resolve(), Path.cwd()] if near else [Path.cwd()]
    return next(filter(_is_project, (folder for start in starts for folder in (start, *start.parents))), None)


def find_toolchain(project: Path | None = None, near: Path | None = None) -> Toolchain:
    """The toolchain for a task at `near`."""
    root = find_project(project, near)
    if root is None:
        return default_toolchain()
    settings = (root / name for name in (*LAKEFILES, "lean-toolchain", "lake-manifest.json"))
    with running:
        return _of_project(root, tuple(file.read_bytes() for file in settings if file.is_file()))


def downloads(root: Path) -> list[str]:
    """What Lake, or elan before it, would fetch the first time that it ran in a project."""
    wanted = _pinned_version(root)
    needs_lean = wanted and is_elan(_lake_on_path()) and not _elan_lake(wanted)
    return [*([f"Lean {wanted}"] if needs_lean else []), *_missing_packages(root)]


def _is_project(folder: Path) -> bool:
    return any((folder / name).is_file() for name in LAKEFILES)


@cache
def _of_project(root: Path, _settings: tuple[bytes, ...]) -> Toolchain:
    lake = _lake(root)
    variables = dict(re.findall(r"^(\w+)=(.*)$", _environment(lake, root), re.MULTILINE))
    own = toolchain_at(Path(variables["LEAN_SYSROOT"], "bin/lean"))
    libraries = [(root / entry).resolve() for entry in variables["LEAN_PATH"].split(os.pathsep) if entry]
    unique = tuple(dict.fromkeys([*libraries, *own.libraries]))
    return replace(own, libraries=unique, project=root, variables=variables | {"LAKE": str(lake)})


def _environment(lake: Path, root: Path) -> str:
    """`lake env`, which first fetches whatever the project lacks."""
    if not (missing := downloads(root)):
        return output_of([lake, "env"], root)
    listed = ", ".join(missing)
    size = " Mathlib takes several GB." if "mathlib" in missing else ""
    print(f"The Lake project {root} needs {listed}. Fetching now.{size} {_WAY_OUT}", file=sys.stderr)
    try:
        return output_of([lake, "env"], root, Budget(_FETCH_SECONDS), progress=True)
    except (UnavailableError, OutOfTime) as error:
        cause = f"It took over {_FETCH_SECONDS // 60} minutes" if isinstance(error, OutOfTime) else "Is this offline?"
        raise UnavailableError(f"Lake could not fetch {listed} for {root}. {cause} {_WAY_OUT}") from None


def _lake(root: Path) -> Path:
    """A Lake of the version in `lean-toolchain`. Another would judge by other rules, and spoil the project's build."""
    wanted, found = _pinned_version(root), _lake_on_path()
    if found and (is_elan(found) or not wanted or f"Lean version {wanted})" in output_of([found, "--version"])):
        return found
    if wanted and (installed := _elan_lake(wanted)):
        return installed
    if own := default_toolchain(wanted):
        return own.lean.with_name("lake")
    raise UnavailableError(
        f"{root / 'lean-toolchain'} asks for Lean {wanted}, which is not installed. "
        f"Install elan (https://lean-lang.org/install), which fetches it. {_WAY_OUT}"
    )


def _pinned_version(root: Path) -> str:
    """Empty for a channel such as `stable`."""
    file = root / "lean-toolchain"
    found = re.search(r"(?:^|:)v?(\d+\.\d+\.\d+\S*)", file.read_text(encoding="utf-8-sig")) if file.is_file() else None
    return found[1] if found else ""


def _elan_lake(version: str) -> Path | None:
    return next(elan_home().glob(f"toolchains/*[-v]{version}/bin/lake"), None)


def _lake_on_path() -> Path | None:
    found = shutil.which("lake", path=os.pathsep.join([os.environ.get("PATH", ""), str(elan_home() / "bin")]))
    return Path(found) if found else None


def _missing_packages(root: Path) -> list[str]:
    """From the manifest. A project without one gets whatever its lakefile requires from elsewhere than a path."""
    path = root / "lake-manifest.json"
    if not path.is_file():
        text = "".join((root / name).read_text(encoding="utf-8") for name in LAKEFILES if (root / name).is_file())
        remote = re.search(r'^\s*(?:git|scope|rev)\s*=|^require\b(?!.*\bfrom\s+")', text, re.MULTILINE)
        return ["mathlib" if "mathlib" in text else "its dependencies"] if remote else []
    try:
        manifest = json.loads(path.read_bytes())
        folder = root / manifest.get("packagesDir", ".lake/packages")
        names = [package["name"].strip("«»") for package in manifest["packages"] if package.get("type") == "git"]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a Lake manifest. `lake update` writes a new one.") from None
    return [name for name in names if not (folder / name).is_dir()]
