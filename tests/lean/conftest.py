"""Fixtures for the tests on real Lean."""

import textwrap
from pathlib import Path

import pytest

from pyemot.budget import Budget
from pyemot.lean.runtime.projects import find_toolchain
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve import prover as prover_module
from pyemot.lean.solve.prover import Prover
from pyemot.lean.solve.symbolic import Found, Symbolic
from pyemot.lean.tasks import tidy
from pyemot.lean.tasks.formats import load_task
from pyemot.trace import Trace

DATA = Path(__file__).with_name("data")


@pytest.fixture(scope="session")
def lean():
    return find_toolchain()


@pytest.fixture(scope="session")
def lean_workers(lean):
    workers = Workers(lean)
    yield workers
    workers.close()


@pytest.fixture
def warm_workers(lean_workers, monkeypatch):
    """Every prover borrows the session's workers, and so starts none for its drafts."""
    monkeypatch.setattr(prover_module, "Workers", lambda _: lean_workers)
    monkeypatch.setattr(lean_workers, "close", lambda: None)


@pytest.fixture(scope="session")
def judge():
    """`judge(task, code=..., proof=...)` is what `emot check` gives."""
    with Prover() as prover:
        yield lambda task, seconds=120, **solution: prover.check(task, solution, Budget(seconds), Trace())


@pytest.fixture
def larger():
    return load_task(DATA / "larger")


@pytest.fixture
def task_file(tmp_path):
    """Write a Lean file and load it as a task."""

    def write(text, name="task_file.lean", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return load_task(path, **options)

    return write


@pytest.fixture
def compiles(lean):
    """Whether plain Lean accepts a file with no error and no `sorry`."""

    def run(text):
        status, output = lean.run(["--stdin"], Budget(120), stdin=text)
        return status == 0 and "sorry" not in output

    return run


class _NoSynthesis(Symbolic):
    def synthesize(self, task, budget):
        return iter(())

    def prove(self, task, submission, budget, request=None):
        return Found(submission, proved=False) if request else super().prove(task, submission, budget)


class _NoSearch(_NoSynthesis):
    def fill_gaps(self, task, submission, budget):
        return submission

    def refute(self, task, submission, budget):
        return None


@pytest.fixture
def no_stock(monkeypatch):
    """Lean's own tactics close no goal, so that a scripted search decides."""
    monkeypatch.setattr(Checker, "stock", lambda *_: {})


@pytest.fixture
def no_search(monkeypatch, no_stock):
    """Leave the task to the agents alone, however strong search becomes."""
    monkeypatch.setattr(prover_module, "Symbolic", _NoSearch)


@pytest.fixture
def no_synthesis(monkeypatch, no_stock):
    """Leave the task to the agents, with search still closing their goals and testing their code."""
    monkeypatch.setattr(prover_module, "Symbolic", _NoSynthesis)


@pytest.fixture
def draft(lean_workers):
    """The verdict's checks in a warm process, which keeps these tests quick."""

    def check(task, **solution):
        with Checker(lean_workers, task, Budget(120)) as checker:
            return checker.draft(tidy.readings(task, tidy.read_solution(task, solution))[0], tests=True)

    return check
