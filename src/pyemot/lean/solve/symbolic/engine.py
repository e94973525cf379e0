"""The symbolic side of the Lean agent: what it can do for a task before, and beside, any model."""

from collections.abc import Iterator
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.symbolic import assessment, obligations, proofs, refutation, schemas, stock
from pyemot.lean.solve.symbolic.calls import SYNTHESIZE, SynthesisRequest
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.solve.symbolic.results import Counterexample, Found
from pyemot.lean.tasks import imports, lexer
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Lesson, Memory, Schema

_SYNTHESIS_SECONDS = 20.0
_CANDIDATE_SECONDS = (24.0, 5.0, 4.0)
"""For the proofs of a family's first, second and third program."""
_MOST_FAMILIES = 4
_LONGEST_SECONDS = 3600.0


def _share(budget: Budget, most: float = _LONGEST_SECONDS) -> float:
    """Seconds for a search, which leave some for Lean to start and for the verdict."""
    return min(most, _LONGEST_SECONDS, budget.remaining() * 0.85 - 1.5)


class Symbolic:
    """Submissions given to it must have passed the parse guard, since their tactics and code are run."""

    def __init__(self, workers: Workers, memory: Memory | None = None) -> None:
        self.host = Host(workers)
        self.memory = memory

    def synthesize(self, task: Task, budget: Budget) -> Iterator[Found]:
        """Code read off the spec, with a proof where one is found. Each function is settled before the next."""
        if not self.host.ready(budget):
            yield from (Found(submission, proved=True) for submission in stock.solutions(self.host, task, budget))
        elif task.code_holes:
            yield from self._complete(task, Found(Submission(), proved=True), self._recalled(), budget)

    def prove(self, task: Task, submission: Submission, budget: Budget, request: proofs.Request | None = None) -> Found:
        """The submission with each `sorry` that search can close replaced by a proof."""
        if not self.host.ready(budget):
            proved = stock.prove(self.host, task, replace(submission, proof=()), budget)
            return Found(proved or submission, proved=bool(proved))
        request = request or proofs.Request(_LONGEST_SECONDS)
        request = replace(request, seconds=_share(budget, request.seconds))
        holes, recalled = range(len(task.proof_holes)), self._recalled()
        return proofs.close(self.host, task, submission, holes, recalled, budget, request)

    def fill_gaps(self, task: Task, draft: Submission, budget: Budget) -> Submission:
        """Someone else's draft, with as many of its gaps closed as search can."""
        return self.prove(task, draft, budget).submission if self.host.ready(budget) else draft

    def refute(self, task: Task, submission: Submission, budget: Budget) -> Counterexample | None:
        """Small inputs on which the submission's code breaks the spec."""
        return refutation.refute(self.host, task, submission, budget) if self.host.ready(budget) else None

    def refute_theorem(self, text: str, name: str, budget: Budget, *, thorough: bool) -> Counterexample | None:
        """Small values for which a theorem of a file is false."""
        return refutation.refute_theorem(self.host, text, name, budget, thorough) if self.host.ready(budget) else None

    def false_step(self, task: Task, budget: Budget) -> str:
        """Why a sketched proof cannot be finished, if it has a false step."""
        return refutation.false_step(self.host, task, budget) if self.host.ready(budget) else ""

    def assess(self, task: Task, submission: Submission, budget: Budget) -> tuple[assessment.Assessment, ...]:
        """How the submission's functions grow, and where their specs accept another result too."""
        return assessment.assess(self.host, task, submission, budget) if self.host.ready(budget) else ()

    def has_time(self, budget: Budget) -> bool:
        """Whether a search could still start."""
        return _share(budget) > 0

    def lesson(self, found: Found) -> Lesson:
        """What to remember once the verdict has verified what was found."""
        return schemas.lesson_of(found.learned, found.idle, self.memory)

    def habits_in(self, submission: Submission) -> list[Schema]:
        """Someone else's proofs, whose steps search may take later."""
        return [schemas.habit(proof, self.host.workers.toolchain.project) for proof in submission.proof if proof]

    def _recalled(self) -> schemas.Recalled:
        return schemas.Recalled(self.memory, self.host.workers.toolchain.project)

    def _complete(self, task: Task, so_far: Found, recalled: schemas.Recalled, budget: Budget) -> Iterator[Found]:
        """Fill the next code hole, prove the theorems that wait for nothing else, and go on."""
        index = len(so_far.submission.code)
        last = index + 1 == len(task.code_holes)
        holes, tried = _provable(task, index), so_far.tried
        for candidate, request in self._programs(task, so_far, recalled, budget):
            if (seconds := _share(budget, request.seconds)) <= 0:
                return
            closed = obligations.close(self.host, task, candidate.submission, recalled, budget, seconds)
            found = _extended(replace(candidate, tried=tried + candidate.tried), closed)
            if found.proved:
                request = replace(request, seconds=_share(budget, seconds))
                closed = proofs.close(self.host, task, found.submission, holes, recalled, budget, request)
                found = _extended(found, closed)
            tried = found.tried
            if last:
                yield found
            elif found.proved:
                yield from self._complete(task, found, recalled, budget)
                return

    def _programs(
        self, task: Task, so_far: Found, recalled: schemas.Recalled, budget: Budget
    ) -> Iterator[tuple[Found, proofs.Request]]:
        """Programs for the next code hole, family by family, each with the search that its proof deserves."""
        base, modules = so_far.submission, imports.imported(task.source)
        index = len(base.code)
        text = assessment.specifying(task, base.with_part("code", index, "emot_unwritten"))
        skip: list[str] = []
        seen: set[str] = set()
        for _ in range(_MOST_FAMILIES):
            if (seconds := _share(budget, _SYNTHESIS_SECONDS)) <= 0:
                return
            function, milliseconds = full_name(task.source, task.code_holes[index].start), int(seconds * 1000)
            asked = SynthesisRequest(
                function=function, milliseconds=milliseconds, skip=skip, imports=modules, **recalled.for_synthesis()
            )
            reports = self.host.reports(SYNTHESIZE, f"{text}\n{SYNTHESIZE.text()}\n", [asked], budget, seconds + 5)
            if not reports or not reports[-1]["batch"]["source"]:
                return
            batch = reports[-1]["batch"]
            family, skip, tried = batch["source"], batch["spent"], reports[-1]["tried"]
            fresh = [program for program in batch["drafts"] if program["code"] not in seen]
            for program in fresh:
                seen.add(program["code"])
                helpers = "\n\n".join([base.helpers, *program["helpers"]]).strip()
                lemmas = "\n\n".join([base.lemmas, *program["lemmas"]]).strip()
                submission = replace(base.with_part("code", index, program["code"]), helpers=helpers, lemmas=lemmas)
                allowed = _CANDIDATE_SECONDS[min(program["rank"], len(_CANDIDATE_SECONDS) - 1)]
                request = proofs.Request(allowed, plans=program["plans"], opening=program["opening"])
                used = (*so_far.schemas, family)
                learned = (*so_far.learned, schemas.family(family, reports[-1]["description"]))
                yield Found(submission, True, used, learned, tried), request
                tried = 0


def _extended(found: Found, closed: Found) -> Found:
    return replace(
        closed,
        schemas=tuple(dict.fromkeys([*found.schemas, *closed.schemas])),
        learned=(*found.learned, *closed.learned),
        idle=(*found.idle, *closed.idle),
        tried=found.tried + closed.tried,
    )


def _provable(task: Task, filled: int) -> list[int]:
    """The proof holes whose theorems name no function after the code hole numbered `filled`."""
    waiting = {hole.declaration for hole in task.code_holes[filled + 1 :]}
    commands = lexer.commands(task.source)
    holes = []
    for index, hole in enumerate(task.proof_holes):
        start = max((command.start for command in commands if command.start <= hole.start), default=0)
        if not waiting & lexer.words(task.source[start : hole.start]):
            holes.append(index)
    return holes
