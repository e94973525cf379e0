"""What the verifier tells the others: how the code stands, and how each lemma and theorem does."""

from dataclasses import dataclass, replace
from typing import Literal

from pyemot import templates
from pyemot.lean.runtime.verdict import Verdict
from pyemot.lean.solve.agents import sketch
from pyemot.lean.solve.retrieval import Lemma
from pyemot.lean.solve.steps.cutting import Cut
from pyemot.lean.solve.steps.edits import brief
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission

Status = Literal["proved", "blocked", "open", "false", "misstated"]
_LONGEST_SUMMARY = 1500


@dataclass(frozen=True)
class Finding:
    """A lemma, or with `holes` one of the task's theorems. Drafts say that it is `proved`, which is no verdict.

    `texts` are the lemma as mended, or the proofs for the holes.
    """

    name: str
    texts: tuple[str, ...]
    holes: tuple[int, ...] = ()
    status: Status = "open"
    problem: str = ""
    cuts: tuple[Cut, ...] = ()
    goals: tuple[tuple[str, tuple[Lemma, ...]], ...] = ()
    needs: tuple[str, ...] = ()

    @property
    def is_closed(self) -> bool:
        return self.status in ("proved", "blocked")

    @property
    def statement(self) -> str:
        return "" if self.holes else sketch.statement(self.texts[0])

    @property
    def was_attempted(self) -> bool:
        """Whether it has, or had, any step but `sorry`."""
        steps = " ".join(text.removeprefix(self.statement) for text in self.texts)
        return bool(self.cuts or lexer.words(steps) - {"by", "sorry"})

    @property
    def summary(self) -> str:
        errors = (f"`{cut.step}`: {cut.error}" for cut in self.cuts[:1])
        parts = [f"`{self.name}` is {self.status}.", self.problem, *errors, *(goal for goal, _ in self.goals[:1])]
        return "\n".join(filter(None, parts))


@dataclass(frozen=True)
class Report:
    """`submission` is the attempt as mended, with `sorry` at the open goals. With wrong code there are no findings."""

    submission: Submission | None
    problem: str = ""
    finished: bool = False
    findings: tuple[Finding, ...] = ()
    is_about_helpers: bool = False
    """Whether the findings are on declarations above the code, so that nothing else was checked."""

    @property
    def unsettled(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_closed]

    @property
    def goals(self) -> list[tuple[str, tuple[Lemma, ...]]]:
        return [goal for finding in self.findings for goal in finding.goals]

    @property
    def distance(self) -> float:
        """How many goals are open."""
        return sum(max(1, len(each.goals)) for each in self.unsettled) if self.findings else float("inf")

    @property
    def summary(self) -> str:
        worst = sorted(self.unsettled, key=lambda finding: finding.status == "open")
        return "\n".join([self.problem, *(finding.summary for finding in worst)])[:_LONGEST_SUMMARY]

    def rests_on_a_fault(self, finding: Finding) -> bool:
        """Such a proof may have to change with the lemma that it uses."""
        return any(each.status == "false" and each.name in finding.needs for each in self.findings)

    def describe(self) -> str:
        """The whole report, as the generator reads it."""
        return templates.render("lean/solve/agents/prompts/report.jinja", report=self, attempt="")


def explained(verdict: Verdict, most: int = 3) -> str:
    messages = tuple(replace(each, text=brief(each.text)) for each in verdict.messages)
    return replace(verdict, messages=messages).explain(most).replace(f" := by {sketch.ASSUMED}", "")
