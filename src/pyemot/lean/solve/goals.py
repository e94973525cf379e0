"""What the graph is made of: goals, the candidates for them, and the units in which they are worked on."""

from dataclasses import dataclass, field
from typing import Any

from pyemot.lean.solve.result import GoalStatus
from pyemot.lean.solve.symbolic.assessment import Assessment
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson


@dataclass(eq=False)
class Goal:
    """A declaration with holes. Until something has been tried on it, all that it lacked is time."""

    name: str
    line: int
    gaps: tuple[int, ...]
    status: GoalStatus = "timeout"
    seconds: float = 0.0
    reason: str = ""
    open_goals: tuple[str, ...] = ()
    counterexample: dict[str, Any] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    """The open goals that its proof rests on."""
    mentions: tuple[str, ...] = ()
    """The goals that its statement rests on, and so any proof of it."""
    uses: tuple[str, ...] = ()
    """The added lemmas that it rests on."""

    @property
    def label(self) -> str:
        """The name as the user knows it. Ours tells the examples apart."""
        return "example" if self.name.startswith("example@") else self.name


@dataclass(eq=False)
class Lemma(Goal):
    """A goal that we add. Its `text` stands above the declaration of its one gap, and every later goal may use it."""

    text: str = ""
    is_helper: bool = False
    """Whether it belongs before the code."""


@dataclass(frozen=True)
class Candidate:
    """A solution for the view of one unit."""

    submission: Submission
    method: str
    by_model: bool = False
    lesson: Lesson = field(default_factory=lambda: Lesson("lean"))
    is_stock: bool = False
    """Whether it is one of Lean's own tactics, which is found again sooner than it is recalled."""


@dataclass(frozen=True, eq=False)
class Work:
    """A candidate in the file's terms: a text for each gap, and the lemmas that came with it."""

    candidate: Candidate
    texts: dict[int, str]
    lemmas: tuple[Lemma, ...]


@dataclass(eq=False)
class Unit:
    """Goals that stand or fall together: one theorem, or code with the theorems that constrain it."""

    goals: list[Goal]
    has_code: bool
    kept: Work | None = None
    """What has passed a verdict."""
    fresh: Work | None = None
    """What waits for one."""
    partial: Submission = field(default_factory=Submission)
    """What search has found for some of its holes, while others are open."""
    mended: Submission | None = None
    """A proof that failed, with `sorry` where its steps no longer work."""
    draft: Submission | None = None
    """How far the agents got. It is only shown, and may not have passed the guard."""
    stated: tuple[Lemma, ...] = ()
    """The lemmas of that draft."""
    best_code: Submission | None = None
    failure: str = ""
    avoid: frozenset[str] = frozenset()
    searched_with: object = None
    """What the last thorough search could use."""
    searched_for: float = 0.0
    tried: int = 0
    is_final: bool = False
    """Whether what is kept has met more theorems than the file shows, so that nothing may replace it."""
    assessments: tuple[Assessment, ...] = ()
    """Of the code that is kept."""
    dead_end: str = ""
    """Why no filling of its holes can work, though its statement may be true."""

    @property
    def gaps(self) -> list[int]:
        return sorted(gap for goal in self.goals for gap in goal.gaps)

    @property
    def name(self) -> str:
        return self.goals[0].name

    @property
    def is_verified(self) -> bool:
        return all(goal.status == "verified" for goal in self.goals)

    @property
    def is_open(self) -> bool:
        """Whether it has no proof at all, and may still get one."""
        return not self.kept and not self.fresh and not self.has("refuted") and not self.dead_end

    def has(self, status: GoalStatus) -> bool:
        return any(goal.status == status for goal in self.goals)

    def leave(self, status: GoalStatus, open_goals: tuple[str, ...] | None = None) -> None:
        """Record a failed attempt. It takes nothing from a proof that was kept."""
        for goal in self.goals:
            if not self.kept and goal.status not in ("refuted", "unspecified"):
                goal.status = status
                goal.open_goals = goal.open_goals if open_goals is None else open_goals
