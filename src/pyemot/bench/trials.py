"""One method's try at one word problem. The solver is given the question and nothing else."""

from dataclasses import asdict, dataclass, field

from pyemot.bench.runs import Run
from pyemot.bench.suites import PRACTICE
from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs.job import Done
from pyemot.jsonl import Record
from pyemot.trace import Step


@dataclass(frozen=True)
class Trial:
    """`steps` is the trace, with every prompt and reply. `activations` is the memory just before the problem.

    `shared_seconds` is what chain of thought's call took when eMoT made it first, to settle a dispute. `recalled` says
    whether the memory gave all that the problem needs, where that is known.
    """

    arm: str
    seed: int
    id: str
    group: str
    question: str
    label: str
    answer: str
    status: str
    right: bool
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    steps: list[Record] = field(default_factory=list)
    lesson: Record | None = None
    activations: dict[str, float] = field(default_factory=dict)
    kind: str = ""
    shared_seconds: float = 0.0
    unit: str = ""
    recalled: bool | None = None

    @property
    def is_applied(self) -> bool:
        """Whether the model only chose a procedure and filled it in."""
        return any(step["name"] == "apply" for step in self.steps)


def trials_of(run: Run) -> list[Trial]:
    try:
        return [Trial(**record) for record in run.records()]
    except TypeError as error:
        raise InputError(f"{run.folder} holds a line that is no result: {error}") from None


def scored_trials(run: Run) -> list[Trial]:
    return [trial for trial in trials_of(run) if trial.kind != PRACTICE]


def attempt(question: str, method: str, engine: Engine, budget: Budget) -> Done:
    """The lesson stays in the record, to be learnt after its wave. A question that is refused counts as failed."""
    steps: list[Step] = []
    try:
        solution = engine.solve(question, method=method, budget=budget, on_step=steps.append, remember=False)
        answer, unit, status, lesson = solution.answer, solution.unit, solution.status, solution.lesson
    except InputError as refusal:
        steps.append(Step("result", str(refusal), round(budget.elapsed(), 3)))
        answer, unit, status, lesson = "", "", "failed", None
    record: Record = {"answer": answer, "unit": unit, "status": status, "steps": list(map(asdict, steps))}
    record |= {"lesson": lesson and asdict(lesson)} | asdict(budget.usage) | {"seconds": round(budget.elapsed(), 4)}
    if method == "cot" and budget.usage.cached_calls:
        record["shared_seconds"] = round(budget.usage.seconds, 4)
    return record, None
