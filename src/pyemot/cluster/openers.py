"""What a worker keeps warm. An opener is made on the coordinator, pickled, and called once on each worker."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pyemot.engine import Engine
from pyemot.lean.runtime.projects import named_project

S = TypeVar("S")
Opener = Callable[[Path, ExitStack], S]
"""It is given the worker's own copy of the memory, and a stack for whatever must be closed."""


def model_options(model: str | None, base_url: str | None) -> dict[str, Any]:
    """The model as the coordinator's flags and variables choose it. Keys are not sent: each worker has its own."""
    name = model or os.environ.get("EMOT_MODEL")
    if name and name.lower().endswith(".gguf") and Path(name).is_file():
        name = str(Path(name).resolve())
    return {"model": name, "base_url": base_url or os.environ.get("EMOT_BASE_URL")}


def engine_opener(options: Mapping[str, Any]) -> Opener[Engine]:
    """Paths are made absolute, since a worker has another working directory."""
    shipped = dict(options) | model_options(options.get("model"), options.get("base_url"))
    shipped["project"] = named_project(Path(options["project"]) if options.get("project") else None)
    shipped["documents"] = [Path(document).resolve() for document in options.get("documents", ())]
    shipped.pop("memory", None)
    return partial(_open_engine, shipped)


def _open_engine(options: dict[str, Any], memory: Path, stack: ExitStack) -> Engine:
    return stack.enter_context(Engine(memory=memory, **options))
