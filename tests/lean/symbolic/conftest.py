"""One warm search for all these tests, and tasks written from a signature and a spec."""

import pytest

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks.formats import parse_task


@pytest.fixture(scope="session")
def symbolic(lean_workers):
    search = Symbolic(lean_workers)
    assert search.host.ready(Budget()), search.host.problem
    return search


@pytest.fixture
def specified():
    """A task for `name binders : type` whose result, called `result`, must satisfy `spec`."""

    def make(binders, type_, spec, given="True", code="sorry", name="run", result="r", before=""):
        arguments = " ".join(group.partition(":")[0].strip() for group in binders.split("(")[1:] if ":" in group)
        return parse_task(
            f"{before}\ndef {name} {binders} : {type_} :=\n  {code}\n\n"
            f"def {name}_ok {binders} ({result} : {type_}) : Prop :=\n  {spec}\n\n"
            f"theorem {name}_meets {binders} (given : {given}) :\n"
            f"    {name}_ok {arguments} ({name} {arguments}) := by\n  sorry\n"
        )

    return make


@pytest.fixture
def solved(symbolic, compiles):
    """The first proved submission for a task, after plain Lean has accepted the finished file."""

    def solve(task, search=symbolic):
        found = next((found for found in search.synthesize(task, Budget(240)) if found.proved), None)
        assert found, "no proved program"
        text = task.render(found.submission)
        assert "Emot" not in text
        assert compiles(text), text
        return found

    return solve
