"""Who is asking, and which folders they have open."""

import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp.server.mcpserver import Context, ListRoots, Resolve
from mcp.types import ListRootsResult

from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.lean.runtime.projects import NO_PROJECT, find_project
from pyemot.lean.tasks.projects import LAKEFILES


def _roots(ctx: Context) -> ListRoots | ListRootsResult:
    has_roots = ctx.client_capabilities and ctx.client_capabilities.roots is not None
    return ListRoots() if has_roots else ListRootsResult(roots=[])


Roots = Annotated[ListRootsResult, Resolve(_roots)]
"""A tool's parameter that the client fills in, and that its model does not see."""


class Engines:
    """One for each client and project, so that each is shown only its own part of the memory."""

    def __init__(self, engine: Engine) -> None:
        self.project = engine.config.project
        self.last_project: Path | None = None
        self._engine, self._lock, self._stack = engine, threading.Lock(), ExitStack()
        self._made: dict[tuple[str, Path], Engine] = {}

    def of(self, client: str, project: Path) -> Engine:
        with self._lock:
            if (client, project) not in self._made:
                made = self._engine.for_reader(f"the MCP client {client}", project)
                self._made[client, project] = self._stack.enter_context(made)
            return self._made[client, project]

    def close(self) -> None:
        self._stack.close()


@dataclass(frozen=True)
class Workspace:
    """`folders` are those whose Lean files may be read and written. A relative path is tried in each."""

    engines: Engines
    client: str
    folders: tuple[Path, ...]

    @classmethod
    def of(cls, engines: Engines, ctx: Context, roots: ListRootsResult) -> "Workspace":
        """`--project` decides. Then come the client's roots, and then the folder that it started the server for."""
        uris = [urlsplit(str(root.uri)) for root in roots.roots]
        opened = [Path(url2pathname(uri.path)) for uri in uris if uri.scheme == "file"]
        opened = [folder.resolve() for folder in opened if folder.is_dir()]
        opened = opened or [Path(os.environ.get("CLAUDE_PROJECT_DIR") or ".").resolve()]
        if engines.project and engines.project != NO_PROJECT:
            opened = [engines.project]
        folders = [*opened, *filter(None, map(_project_around, opened) if engines.project is None else ())]
        given = ctx.session.client_params
        return cls(engines, given.client_info.name if given else "with no name", tuple(dict.fromkeys(folders)))

    def find(self, path: str) -> Path:
        """Links are followed first. Dependencies, under .lake, are not the project's own."""
        if "\0" in path:
            raise InputError(f"{path!r} is no path.")
        places = [(folder / path).resolve() for folder in (*self.folders, *filter(None, [self.engines.last_project]))]
        inside = [
            place
            for place in places
            if any(place.is_relative_to(top) and ".lake" not in place.relative_to(top).parts for top in self.folders)
        ]
        if not inside:
            raise InputError(f"{path} is not a file of the project at {' or '.join(map(str, self.folders))}.")
        return next(filter(Path.exists, inside), inside[0])

    def project(self, near: Path | None = None) -> Path:
        """That of a file. For a text, it is that of the last file that was worked on, or else of the first folder."""
        if self.engines.project:
            return find_project(self.engines.project) or NO_PROJECT
        if near:
            self.engines.last_project = _project_around(near)
            return self.engines.last_project or NO_PROJECT
        last = self.engines.last_project
        if last and any(map(last.is_relative_to, self.folders)):
            return last
        inner = (file.parent for top in self.folders for name in LAKEFILES for file in sorted(top.glob(f"*/{name}")))
        return next(filter(None, map(_project_around, self.folders)), None) or _only(set(inner)) or NO_PROJECT

    def engine(self, near: Path | None = None) -> Engine:
        return self.engines.of(self.client, self.project(near))


def _project_around(path: Path) -> Path | None:
    return next((top for top in (path, *path.parents) if any((top / name).is_file() for name in LAKEFILES)), None)


def _only(projects: set[Path]) -> Path | None:
    return projects.pop() if len(projects) == 1 else None
