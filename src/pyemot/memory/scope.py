"""Who may be shown a schema.

What was learnt by itself holds somebody's question or code. It may be shown to the built-in model, and to an endpoint
that has already seen it. Lean code also stays in its project. What the user taught or imported is `shared` with all.
"""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Audience:
    """A schema's past. One from before this was recorded has no `endpoints` and no `projects`."""

    shared: bool = False
    endpoints: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()

    def written(self) -> str:
        return json.dumps(asdict(self))


def describe(audience: Audience) -> str:
    if audience.shared:
        return "any model"
    places = " or ".join(project or "files outside any project" for project in audience.projects)
    return " and ".join(["the built-in model", *audience.endpoints]) + (f", for {places}" if places else "")


@lru_cache(maxsize=1024)
def read_audience(text: str) -> Audience:
    fields = json.loads(text)
    return Audience(fields.get("shared", False), tuple(fields.get("endpoints", ())), tuple(fields.get("projects", ())))


@dataclass(frozen=True)
class Scope:
    """Who reads a task's prompts, and where the task is. The default is the user, who may see everything.

    `endpoints` leaves out the built-in model. `project` is empty for Lean outside any project, and None for word
    problems. With `sees_result`, an endpoint also reads the finished task.
    """

    endpoints: tuple[str, ...] = ()
    project: str | None = None
    sees_result: bool = False

    def admits(self, audience: Audience) -> bool:
        at_home = self.project is None or not audience.projects or self.project in audience.projects
        return audience.shared or (at_home and all(each in audience.endpoints for each in self.endpoints))

    def added_to(self, audience: Audience) -> Audience:
        projects = audience.projects if self.project is None else (*audience.projects, self.project)
        endpoints = (*audience.endpoints, *self.endpoints)
        return Audience(audience.shared, tuple(dict.fromkeys(endpoints)), tuple(dict.fromkeys(projects)))
