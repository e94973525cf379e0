"""The symbolic side of the Lean agent: what it can do for a task before, and beside, any model."""

from collections.abc import Iterator
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.symbolic import proofs, refutation, schemas, stock
from pyemot.lean.solve.symbolic.host import Host, call
from pyemot.lean.solve.symbolic.results import Counterexample, Found
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Lesson, Memory

_FUEL = 4
"""The dearest path that proof search follows."""
_SYNTHESIS_SECONDS = 15.0
_CANDIDATE_SECONDS = (14.0, 5.0, 4.0)
"""For the proofs of a family's first, second and third program."""
_MOST_FAMILIES = 3
_PROOF_SECONDS = 30.0


def _share(budget: Budget, most: float) -> float:
    """Seconds for a search, which leave some for Lean to start and for the verdict."""
    return min(most, budget.remaining() * 0.85 - 1.5)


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
            yield from self._complete(task, Found(Submission(), proved=True), schemas.Recalled(self.memory), budget)

    def prove(self, task: Task, submission: Submission, budget: Budget) -> Found | None:
        """Proofs of all the theorems about the submission's code."""
        bare = replace(submission, proof=())
        if not self.host.ready(budget):
            proved = stock.prove(self.host, task, bare, budget)
            return Found(proved, proved=True) if proved else None
        closed = self._close(task, bare, budget)
        return None if closed.open else _extended(Found(bare, proved=True), closed)

    def close(self, task: Task, submission: Submission, budget: Budget) -> Submission:
        """The submission with each `sorry` that search can close replaced by a proof."""
        return self._close(task, submission, budget).submission if self.host.ready(budget) else submission

    def refute(self, task: Task, submission: Submission, budget: Budget) -> Counterexample | None:
        """Small inputs on which the submission's code breaks the spec."""
        return refutation.refute(self.host, task, submission, budget) if self.host.ready(budget) else None

    def lesson(self, task: Task, found: Found | Submission) -> Lesson:
        """What to remember once the verdict has verified a submission. One that search did not find adds nothing."""
        return schemas.lesson(found if isinstance(found, Found) else Found(found, proved=True))

    def _close(self, task: Task, submission: Submission, budget: Budget) -> proofs.Closed:
        holes, recalled = range(len(task.proof_holes)), schemas.Recalled(self.memory)
        seconds = _share(budget, _PROOF_SECONDS)
        return proofs.close(self.host, task, submission, holes, recalled, budget, seconds=seconds, fuel=_FUEL)

    def _complete(self, task: Task, so_far: Found, recalled: schemas.Recalled, budget: Budget) -> Iterator[Found]:
        """Fill the next code hole, prove the theorems that wait for nothing else, and go on."""
        index = len(so_far.submission.code)
        last = index + 1 == len(task.code_holes)
        holes, tried = _provable(task, index), so_far.tried
        for candidate, seconds in self._programs(task, so_far, recalled, budget):
            if (seconds := _share(budget, seconds)) <= 0:
                return
            closed = proofs.close(
                self.host, task, candidate.submission, holes, recalled, budget, seconds=seconds, fuel=_FUEL
            )
            found = _extended(replace(candidate, tried=tried + candidate.tried), closed)
            tried = found.tried
            if last:
                yield found if found.proved else replace(candidate, proved=False, tried=tried)
            elif found.proved:
                yield from self._complete(task, found, recalled, budget)
                return

    def _programs(
        self, task: Task, so_far: Found, recalled: schemas.Recalled, budget: Budget
    ) -> Iterator[tuple[Found, float]]:
        """Programs for the next code hole, family by family, each with the time that its proof deserves."""
        base, order = so_far.submission, recalled.families()
        index = len(base.code)
        text = task.render(replace(base, proof=(), lemmas=""))
        skip: list[str] = []
        seen: set[str] = set()
        for _ in range(_MOST_FAMILIES):
            if (seconds := _share(budget, _SYNTHESIS_SECONDS)) <= 0:
                return
            function, milliseconds = task.code_holes[index].declaration, int(seconds * 1000)
            command = call("#emot_synthesize", function=function, milliseconds=milliseconds, order=order, skip=skip)
            reports = self.host.reports(f"{text}\n{command}\n", budget, seconds + 5)
            if not reports or not reports[-1]["family"]:
                return
            family, tried = reports[-1]["family"], reports[-1]["tried"]
            skip = order[: order.index(family) + 1]
            fresh = [program for program in reports[-1]["candidates"] if program["code"] not in seen]
            for program, allowed in zip(fresh, _CANDIDATE_SECONDS, strict=False):
                seen.add(program["code"])
                helpers = "\n\n".join([base.helpers, *program["helpers"]]).strip()
                submission = replace(base.with_part("code", index, program["code"]), helpers=helpers)
                slow, used = so_far.slow or program["slow"], (*so_far.schemas, family)
                yield replace(so_far, submission=submission, slow=slow, schemas=used, tried=tried), allowed
                tried = 0


def _extended(found: Found, closed: proofs.Closed) -> Found:
    return replace(
        found,
        submission=closed.submission,
        proved=not closed.open,
        schemas=tuple(dict.fromkeys([*found.schemas, *closed.rules])),
        tried=found.tried + closed.tried,
        scripts=(*found.scripts, *closed.scripts),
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
