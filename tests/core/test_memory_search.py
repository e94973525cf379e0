"""Finding a stored solution by its words."""

import json
from contextlib import closing
from dataclasses import replace

from fronts.helpers import SMALLER, SMALLER_SOLVED

from pyemot.__main__ import main
from pyemot.lean.solve.recollection import Shape, recall, schema_of
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson, Memory

SOLVED = Submission((SMALLER_SOLVED["code"],), (SMALLER_SOLVED["proof"],))


def solution(name):
    solved = replace(SOLVED, proof=(SOLVED.proof[0].replace("smaller", name),))
    task = parse_task("def other := 1\n\n" + SMALLER.replace("smaller", name))
    return schema_of(Shape(task), solved, by="search", slow=False)


def store(home, *schemas):
    with closing(Memory(home / "memory.sqlite")) as memory:
        for schema in schemas:
            memory.apply(Lesson("lean", success=True, learned=[schema]))


def found(capsys, *words):
    main(["memory", "search", "--json", "--domain", "lean", *words])
    return [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()]


def test_a_solution_is_found_by_any_name_that_it_was_proved_under(home, capsys):
    first = solution("smaller")
    store(home, first, solution("least"))
    assert found(capsys, "SMALLER") == found(capsys, "least_spec") == found(capsys, "omega", "∨") == [first.id]
    assert found(capsys, "larger") == []
    main(["memory", "show", first.id])
    shown = capsys.readouterr().out
    assert "def smaller (a b : Nat) : Nat := if a ≤ b" in shown and "theorem least_spec" in shown
    assert "ARGUMENT" not in shown and "other" not in shown


def test_a_solution_stored_without_names_is_still_recalled_and_shown(home, capsys):
    new = solution("smaller")
    store(home, replace(new, description="A verified solution of type Nat → Nat → Nat", evidence=["task"]))
    assert found(capsys, "omega") == [new.id]
    main(["memory", "show", new.id])
    assert "ARGUMENT_0" in capsys.readouterr().out
    with closing(Memory(home / "memory.sqlite")) as memory:
        assert recall(memory, Shape(parse_task(SMALLER)))[0].submission == SOLVED
