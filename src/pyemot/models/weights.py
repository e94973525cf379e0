"""Finds the GGUF file that a model's name stands for, fetching and converting it on first use."""

import re
import shutil
from pathlib import Path

from filelock import FileLock

from pyemot import hub
from pyemot.errors import InputError, UnavailableError

DEFAULT_QUANTIZATION = "Q4_0"
_QUANTIZATIONS = ("Q4_0", "Q8_0")
_CONVERTIBLE = re.compile(r"HuggingFaceTB/SmolLM2-[\d.]+[MB]-Instruct")
_HUB_NAME = re.compile(r"(?:hf:|hf\.co/|https://huggingface\.co/)?(\w[\w.-]*/\w[\w.-]*)(?:[:/](\w.*))?")


def locate(name: str) -> Path:
    """A name is a file, `OWNER/REPO/FILE.gguf`, or `OWNER/REPO` with an optional `:QUANTIZATION`."""
    return at_hand(name) or _checked(_fetch(*_hub_name(name)))


def at_hand(name: str) -> Path | None:
    """The file, if it needs no download."""
    if (path := Path(name).expanduser()).is_file():
        return _checked(path)
    repo, choice = _hub_name(name)
    folder = hub.local_folder(repo)
    found = _matching([path.relative_to(folder).as_posix() for path in folder.rglob("*.gguf")], choice)
    return _checked(folder / found[0]) if len(found) == 1 else None


def _hub_name(name: str) -> tuple[str, str]:
    """The repository, and the file or quantization chosen in it."""
    match = _HUB_NAME.fullmatch(name)
    if not match or match[1].lower().endswith(".gguf") or ".." in Path(name).parts:
        raise UnavailableError(f"There is no model file {name}.")
    choice = re.sub(r"^(blob|resolve)/main/", "", match[2] or "")
    return match[1], (choice.upper() or DEFAULT_QUANTIZATION) if _CONVERTIBLE.fullmatch(match[1]) else choice


def _checked(path: Path) -> Path:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise InputError(f"{path} is not a GGUF file.")
    return path


def _fetch(repo: str, choice: str) -> Path:
    if _CONVERTIBLE.fullmatch(repo):
        return _converted(repo, choice)
    if choice.lower().endswith(".gguf"):
        return hub.fetch(repo, choice)
    files = [file for file in hub.list_files(repo) if file.endswith(".gguf")]
    if not files:
        raise InputError(f"{repo} holds no GGUF file. If a server runs this model, give its --base-url.")
    if len(found := _matching(files, choice)) != 1:
        raise InputError(f"Choose one file of {repo} with --model {repo}/FILE: {', '.join(found or files)}")
    return hub.fetch(repo, found[0])


def _matching(files: list[str], choice: str) -> list[str]:
    if choice.lower().endswith(".gguf"):
        return [file for file in files if file == choice]
    return [file for file in files if file.lower().endswith(f"{choice.lower()}.gguf")]


def _converted(repo: str, quantization: str) -> Path:
    """The file gets its name only once it is whole, and a second first run waits for the first."""
    if quantization not in _QUANTIZATIONS:
        raise InputError(f"{repo} can be converted to {' or '.join(_QUANTIZATIONS)}, not {quantization}.")

    from pyemot.models import convert

    target = hub.local_folder(repo) / f"model-{quantization}.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / "convert.lock"):
        if not target.is_file():
            checkpoint, partial = target.parent / "checkpoint", target.with_suffix(".partial")
            for filename in convert.FILES:
                hub.fetch(repo, filename, checkpoint)
            convert.convert(checkpoint, partial, quantization)
            partial.replace(target)
            shutil.rmtree(checkpoint)
    return target
