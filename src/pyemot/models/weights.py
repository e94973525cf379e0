"""Finds the GGUF file that a model's name stands for, fetching and converting it on first use."""

import re
import shutil
from pathlib import Path

from filelock import FileLock

from pyemot import hub
from pyemot.errors import InputError, UnavailableError
from pyemot.models.families import Family, family_of

DEFAULT_QUANTIZATION = "Q4_0"
_QUANTIZATIONS = ("Q4_0", "Q8_0")
_HUB_NAME = re.compile(
    r"(?:hf:|hf\.co/|https://huggingface\.co/)?(?P<repo>\w[\w.-]*/\w[\w.-]*)"
    r"(?:(?:@|/blob/|/resolve/)(?P<revision>\w[\w.-]*))?(?:[:/](?P<choice>\w.*))?"
)
_SHARD = re.compile(r"-\d{5}-of-(\d{5})(?=\.gguf$)")


def locate(name: str) -> Path:
    """A name is a file, `OWNER/REPO/FILE.gguf`, or `OWNER/REPO` with an optional `:QUANTIZATION`.

    `@REVISION` may follow the repository. Of a model in shards the first is given, and llama.cpp finds the others.
    """
    return at_hand(name) or _checked(_fetch(*_hub_name(name)))


def at_hand(name: str) -> Path | None:
    """The file, if it needs no download."""
    if (path := Path(name).expanduser()).is_file():
        if missing := _missing(path):
            raise InputError(f"{path} is one shard of a model, and {missing[0]} is not beside it.")
        return _checked(path.with_name(_shards(path.name)[0]))
    repo, choice = _hub_name(name)
    folder = hub.local_folder(repo)
    found = _matching([path.relative_to(folder).as_posix() for path in folder.rglob("*.gguf")], choice)
    return _checked(folder / found[0]) if len(found) == 1 and not _missing(folder / found[0]) else None


def _hub_name(name: str) -> tuple[str, str]:
    """The repository, and the file or quantization chosen in it."""
    match = _HUB_NAME.fullmatch(name)
    if not match or match["repo"].lower().endswith(".gguf") or ".." in Path(name).parts:
        raise UnavailableError(f"There is no model file {name}.")
    repo, revision, choice = match["repo"], match["revision"], match["choice"] or ""
    if revision and (revision != "main" or repo in hub.PINNED):
        repo += f"@{revision}"
    return repo, (choice.upper() or DEFAULT_QUANTIZATION) if family_of(repo) else choice


def _shards(file: str) -> list[str]:
    """All the files of the model that this one belongs to."""
    match = _SHARD.search(file)
    count = int(match[1]) if match else 0
    return [_SHARD.sub(f"-{number:05}-of-{count:05}", file) for number in range(1, count + 1)] or [file]


def _missing(path: Path) -> list[str]:
    return [shard for shard in _shards(path.name) if not path.with_name(shard).is_file()]


def _checked(path: Path) -> Path:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise InputError(f"{path} is not a GGUF file.")
    return path


def _fetch(repo: str, choice: str) -> Path:
    if family := family_of(repo):
        return _converted(family, repo, choice)
    if choice.lower().endswith(".gguf"):
        return hub.fetch(repo, _shards(choice))[0]
    files = hub.list_files(repo)
    if not (models := _matching(files, "")):
        raise InputError(f"{repo} holds no GGUF file. If a server runs this model, give its --base-url.")
    if len(found := _matching(files, choice)) != 1:
        raise InputError(f"Choose one file of {repo} with --model {repo}/FILE: {', '.join(found or models)}")
    return hub.fetch(repo, _shards(found[0]))[0]


def _matching(files: list[str], choice: str) -> list[str]:
    """The first file of each model that is meant. A quantization is a whole word: F16 is not BF16."""
    firsts = sorted({_shards(file)[0] for file in files if file.lower().endswith(".gguf")})
    if choice.lower().endswith(".gguf"):
        return [file for file in firsts if file == _shards(choice)[0]]
    ending = re.compile(rf"(?<![a-z\d]){re.escape(choice)}\.gguf$" if choice else "", re.IGNORECASE)
    return [file for file in firsts if ending.search(_SHARD.sub("", file)) and "mmproj" not in file]  # for images


def _converted(family: Family, repo: str, quantization: str) -> Path:
    """The file gets its name only once it is whole, and a second first run waits for the first."""
    if quantization not in _QUANTIZATIONS:
        raise InputError(f"{repo} can be converted to {' or '.join(_QUANTIZATIONS)}, not {quantization}.")

    from pyemot.models import convert

    target = hub.local_folder(repo) / f"model-{quantization}.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / "convert.lock"):
        if not target.is_file():
            checkpoint, partial = target.parent / "checkpoint", target.with_suffix(".partial")
            hub.fetch(repo, family.files, checkpoint)
            convert.convert(family, checkpoint, partial, quantization)
            partial.replace(target)
            shutil.rmtree(checkpoint)
    return target
