"""What the JSON API takes and gives. These classes are its OpenAPI description."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from pyemot.lean.solve.result import GoalStatus
from pyemot.lean.solve.result import Status as ProofStatus
from pyemot.lean.spec.result import Status as SpecStatus
from pyemot.wordmath.marking import Mark
from pyemot.wordmath.solution import Status as SolveStatus
from pyemot.wordmath.teaching import LONGEST_SOLUTION

LONGEST_BUDGET = 3600.0
SOLVE_SECONDS = 600.0

Seconds = Annotated[float, Field(gt=0, le=LONGEST_BUDGET, description="Seconds, counted from when the work starts.")]
Expect = Annotated[str | int | float | None, Field(description="Someone's answer, to be marked. No model sees it.")]
TaskText = Annotated[str, Field(description="The Lean file's text, with `sorry` or {{code}} and {{proof}} as holes.")]
Signature = Annotated[str, Field(description="Lean text: a function's signature, `#guard` examples, and any spec.")]
Faster = Annotated[bool, Field(description="Ask the model for efficient code. It needs `use_model`.")]
Tests = Annotated[str, Field(description="`#guard` lines that the finished file must pass.")]
Code = Annotated[str | list[str] | None, Field(description="A term for the code hole; a list if there are several.")]
Proof = Annotated[str | list[str] | None, Field(description="Tactics, without `by`; a list for several holes.")]
Helpers = Annotated[str, Field(description="Definitions to go before the code.")]
Lemmas = Annotated[str, Field(description="Proved lemmas to go before the theorem.")]
Repair = Annotated[bool, Field(description="Also work on the theorems whose proofs fail.")]
Allow = Annotated[Sequence[str], Field(description="Further axioms to trust. `native` is bv_decide and native_decide.")]
ProofOnly = Annotated[bool, Field(description="Keep the task's own code; only the proof is wanted.")]


class Work(BaseModel):
    model_config = ConfigDict(extra="forbid")

    stream: bool = Field(
        default=False, description="Send server-sent events: any number of `step`, then `result` or `error`."
    )
    live: bool = Field(default=False, description="As `stream`, with `text` as a model writes and `state` in silences.")
    budget: Seconds = SOLVE_SECONDS


class SolveRequest(Work):
    question: str = Field(examples=["A crate holds 1,250 bolts. How many are in 48 crates?"])
    expect: Expect = None
    key: str | int | float | None = Field(default=None, description="The trusted answer, to mark or score against.")
    id: str | int = "1"
    method: Literal["emot", "direct", "cot", "fewshot", "program", "vote"] = "emot"


class CorrectRequest(Work):
    question: str
    answer: str | int | float = Field(description="The right answer.")
    because: str = Field(default="", description="The reason, in words that hold for others like it.")


class SchemaRequest(BaseModel):
    """The fields of `emot memory add`. A description alone is a house rule."""

    model_config = ConfigDict(extra="forbid")

    description: str = Field(max_length=LONGEST_SOLUTION, examples=["A pallet is 48 cases."])
    steps: list[str] = Field(default=[], validation_alias=AliasChoices("steps", "step"))
    example: str = Field(default="", description="A question of that kind. It needs a `solution`.")
    solution: str = ""
    program: str = ""


class _LeanRequest(Work):
    task: TaskText
    id: str = Field(default="task", max_length=200)
    tests: Tests = ""
    proof_only: ProofOnly = False
    allow: Allow = ()
    budget: Seconds = 60.0


class ProveRequest(_LeanRequest):
    description: str = Field(default="", description="What the code should do, in words.")
    use_model: bool = Field(default=True, description="False leaves it to the memory and symbolic search.")
    faster: Faster = False
    repair: Repair = False


class CheckRequest(_LeanRequest):
    code: Code = None
    proof: Proof = None
    helpers: Helpers = ""
    lemmas: Lemmas = ""


class SpecRequest(Work):
    task: Signature
    id: str = Field(default="task", max_length=200)
    description: str = Field(default="", description="What the function should do, in words.")
    tests: Tests = ""
    use_model: bool = Field(default=True, description="False only tests the spec that `task` has.")
    budget: Seconds = 60.0


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str
    model_calls: int
    seconds: float


class SolveRecord(_Record):
    question: str
    answer: str = Field(description="The whole answer; one number is bare. Empty if `failed` or `unanswerable`.")
    value: int | float | None
    unit: str = Field(description="The unit of an answer that is one number, or empty.")
    status: SolveStatus
    check: str = Field(description="How far the answer was checked, or why there is none.")
    program: str
    reasoning: str
    assumptions: list[str] = Field(default=[], description="The facts that were used and that nobody gave.")
    mark: Mark | None = Field(default=None, description="Only with `expect` or `key`, as are `expected` and `remark`.")


class GoalRecord(BaseModel):
    name: str
    line: int
    status: GoalStatus
    seconds: float
    reason: str = Field(default="", description="Why it is not verified.")
    open_goals: list[str] = Field(default=[], description="What was left to prove, as Lean prints it.")
    counterexample: dict[str, Any] = {}
    needs: list[str] = Field(default=[], description="The open goals that a `blocked` one rests on.")
    uses: list[str] = Field(default=[], description="The added lemmas that it rests on.")
    solution: str = Field(default="", description="A verified goal's lemmas and fillings, in a file with others.")
    draft: str = Field(default="", description="What was found for a goal that is not verified.")


class ProofRecord(_Record):
    status: ProofStatus
    code: str | None = Field(description="Null unless the status is `verified`, as are `proof` and `text`.")
    proof: str | None
    text: str | None = Field(description="The finished Lean file.")
    goals: list[GoalRecord] = Field(default=[], description="One for each declaration that had a hole.")
    spec_faults: list[str] = Field(default=[], description="Why no code can meet the spec together with its tests.")
    partial_text: str | None = Field(default=None, description="The file with only its verified goals filled.")
    reason: str = Field(default="", description="Why it is not verified.")


class SpecRecord(_Record):
    status: SpecStatus
    spec: str = Field(description="What was added to the file.")
    text: str | None = Field(description="A task for /v1/prove, if the status is `needs_review` or `doubtful`.")
    problems: list[str]
    left_open: dict[str, Any] = Field(description="`inputs`, and two `outputs` that the spec accepts for them.")


class CorrectionRecord(BaseModel):
    learned: list[str] = Field(description="The ids of what was stored.")
    retracted: list[str] = Field(description="The ids of what contradicted it.")
    remark: str
    trace: str


class SchemaRecord(BaseModel):
    """As `emot memory export` writes it."""

    model_config = ConfigDict(extra="allow")

    id: str
    description: str
    shown_to: str = Field(description="Which models may be shown it.")


class ErasureRecord(BaseModel):
    erased: list[str] = Field(description="The ids, with those of what was derived from the same question.")
    drafts: int
    traces: int
    unreached: list[str] = Field(description="Where copies may remain.")
    retracted: list[str] = Field(description="The ids of what is archived, since it was learnt under an erased rule.")


class MemoryPage(BaseModel):
    total: int
    schemas: list[SchemaRecord] = Field(description="The most active come first.")


class Fault(BaseModel):
    message: str
    type: str
    code: str


class Failure(BaseModel):
    error: Fault
