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
    path = Path(name).expanduser()
    hub_name = _HUB_NAME.fullmatch(name)
    if not path.is_file():
        if not hub_name or hub_name[1].lower().endswith(".gguf") or ".." in path.parts:
            raise UnavailableError(f"There is no model file {name}.")
        path = _from_hub(hub_name[1], re.sub(r"^(blob|resolve)/main/", "", hub_name[2] or ""))
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise InputError(f"{path} is not a GGUF file.")
    return path


def converted_path(repo: str, quantization: str = DEFAULT_QUANTIZATION) -> Path:
    return hub.local_folder(repo) / f"model-{quantization}.gguf"


def _from_hub(repo: str, choice: str) -> Path:
    if _CONVERTIBLE.fullmatch(repo):
        return _converted(repo, choice.upper() or DEFAULT_QUANTIZATION)
    if choice.lower().endswith(".gguf"):
        return hub.fetch(repo, choice)

    folder = hub.local_folder(repo)
    fetched = [path.relative_to(folder).as_posix() for path in folder.rglob("*.gguf")]
    if len(found := _matching(fetched, choice)) != 1:
        files = [file for file in hub.list_files(repo) if file.endswith(".gguf")]
        if not files:
            raise InputError(f"{repo} holds no GGUF file. If a server runs this model, give its --base-url.")
        if len(found := _matching(files, choice)) != 1:
            raise InputError(f"Choose one file of {repo} with --model {repo}/FILE: {', '.join(found or files)}")
    return hub.fetch(repo, found[0])


def _matching(files: list[str], choice: str) -> list[str]:
    return [file for file in files if file.lower().endswith(f"{choice.lower()}.gguf")]


def _converted(repo: str, quantization: str) -> Path:
    """The file gets its name only once it is whole, and a second first run waits for the first."""
    if quantization not in _QUANTIZATIONS:
        raise InputError(f"{repo} can be converted to {' or '.join(_QUANTIZATIONS)}, not {quantization}.")
    target = converted_path(repo, quantization)
    if target.is_file():
        return target

    from pyemot.models import convert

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
