"""What the memory holds, and what one task teaches it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pyemot.memory.scope import Audience, Scope
from pyemot.memory.upgrade import upgraded

Domain = Literal["math", "lean"]
Origin = Literal["starter", "learned", "user"]
FUNCTION = "function"  # the kind of schema whose program is a function with named parameters
_EVERYONE = Audience(shared=True)


@dataclass(frozen=True)
class Schema:
    """A general procedure, with a worked example and perhaps a program with parameters.

    A schema is found by the meaning of its `description`. One with a `key` is found by that key alone, unless it is
    a function. Neither is ever merged with a look-alike. `evidence` names the distinct instances on which it was
    confirmed. `data` is JSON that belongs to the schema's `kind`. Without an `id`, one is derived from the content.
    """

    domain: Domain
    description: str
    kind: str = "procedure"
    steps: Sequence[str] = ()
    example: str = ""
    solution: str = ""
    program: str = ""
    key: str = ""
    evidence: Sequence[str] = ()
    data: dict[str, Any] = field(default_factory=dict)
    origin: Origin = "learned"
    pinned: bool = False
    id: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", tuple(self.steps))
        object.__setattr__(self, "evidence", tuple(self.evidence))
        if not self.id:
            body = (self.key,) if self.key else (self.origin, self.description, self.example, *self.steps)
            content = (self.domain, self.kind, *body, self.program, self.solution)
            object.__setattr__(self, "id", hashlib.sha256("\0".join(content).encode()).hexdigest()[:12])

    @property
    def is_note(self) -> bool:
        """The user's own sentence and nothing else, such as a house rule."""
        return self.origin == "user" and self.kind == "procedure" and not (self.steps or self.solution or self.program)

    @property
    def is_method(self) -> bool:
        """The user has said in words how to work a kind of question."""
        return self.origin == "user" and bool(self.steps)


@dataclass(frozen=True)
class Entry:
    """A schema as it stands now. A `forgotten` one is archived until it is restored, whatever is learnt later.

    `uses` counts only those with a known outcome. Of these, `harms` are the wrong answers that it gave itself.
    """

    schema: Schema
    activation: float = 1.0
    archived: bool = False
    forgotten: bool = False
    uses: int = 0
    successes: int = 0
    similarity: float = 0.0
    audience: Audience = _EVERYONE
    harms: int = 0


@dataclass(frozen=True)
class Lesson:
    """The one write that a task makes. `success` means checked, and all but `learned` hold ids.

    Of what was `recalled`, the `unjudged` were not used, or the outcome is not known. The `harmful` gave a wrong
    answer. `confirmed` has new evidence for stored schemas. The engine fills in the `scope`: who saw the task, and
    where it was.
    """

    domain: Domain
    recalled: Sequence[str] = ()
    success: bool = False
    learned: Sequence[Schema] = ()
    retracted: Sequence[str] = ()
    scope: Scope = field(default_factory=Scope)
    unjudged: Sequence[str] = ()
    harmful: Sequence[str] = ()
    confirmed: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Lesson":
        """The inverse of `dataclasses.asdict`."""
        scope = Scope(**fields.get("scope", {}))
        learned = [Schema(**upgraded(schema)) for schema in fields["learned"]]
        return replace(cls(**fields), learned=learned, scope=replace(scope, endpoints=tuple(scope.endpoints)))
