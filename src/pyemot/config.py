"""What an engine is made from. Flags and variables are resolved here, once."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeAlias

from pyemot import paths
from pyemot.memory.corrosion import Corrosion
from pyemot.wordmath.settings import Settings

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Config:
    """It holds no key, so it can be sent to a cluster. With None for `memory`, nothing is recalled or learnt."""

    model: str | None
    base_url: str | None
    planner_model: str | None
    verifier_model: str | None
    memory: Path | None
    project: Path | None
    documents: tuple[Path, ...]
    settings: Settings
    corrosion: Corrosion
    replies: Path | None = None
    """A file that keeps the model's replies, so that no call is made twice."""
    keeps_traces: bool = True
    reasoning_effort: str | None = None
    reader: str = ""
    """Another model that is given every result, as an MCP client's is. The memory counts it as an endpoint."""

    def portable(self) -> Self:
        """The same from any working directory."""
        from pyemot.lean.runtime.projects import named_project

        model = self.model
        if model and model.lower().endswith(".gguf") and Path(model).is_file():
            model = str(Path(model).resolve())
        documents = tuple(path.resolve() for path in self.documents)
        return replace(self, model=model, project=named_project(self.project), documents=documents)


def resolve(
    model: str | None = None,
    *,
    base_url: str | None = None,
    memory: PathLike | None = None,
    settings: Settings | None = None,
    corrosion: Corrosion | None = None,
    planner_model: str | None = None,
    verifier_model: str | None = None,
    project: PathLike | None = None,
    documents: Sequence[PathLike] = (),
    reasoning_effort: str | None = None,
) -> Config:
    """The environment fills in what is not given."""
    return Config(
        model or os.environ.get("EMOT_MODEL") or None,
        base_url or os.environ.get("EMOT_BASE_URL") or None,
        planner_model or os.environ.get("EMOT_PLANNER_MODEL") or None,
        verifier_model or os.environ.get("EMOT_VERIFIER_MODEL") or None,
        paths.memory(memory),
        Path(project) if project else None,
        tuple(map(Path, documents)),
        settings or Settings(),
        corrosion or Corrosion(),
        reasoning_effort=reasoning_effort or os.environ.get("EMOT_REASONING_EFFORT") or None,
    )
