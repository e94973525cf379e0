"""Which model is shown what the memory holds, and how things leave it for good."""

import json
import shutil
import stat
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from scripted import prompt_of
from wordscript import multiplier

from pyemot import Engine, trace
from pyemot.__main__ import main
from pyemot.memory import Lesson, Memory, Schema, Scope, open_embedder

PRIVATE = "The Zanzibar clinic has 14 wards with 6 beds each. How many beds are there?"
ALIKE = "A clinic has 11 wards with 8 beds in each of them. How many beds does it have?"
PROOF = Schema("lean", "secret: a verified solution", "solution", program="simp", key="shape")
HOSTED, OTHER = "https://hosted.example/v1", "https://other.example/v1"


@pytest.fixture(scope="module")
def embedder():
    return open_embedder()


@pytest.fixture
def memory(home, embedder):
    with closing(Memory(home / "memory.sqlite", embedder)) as opened:
        yield opened


@pytest.fixture
def released(home):
    shutil.copy(Path(__file__).with_name("memory-of-release-0.1.sqlite"), home / "memory.sqlite")


def shown_to(server, question=ALIKE):
    """All that the server is sent while it solves the question."""
    server.requests.clear()
    with Engine("m", base_url=server.url) as engine:
        engine.solve(question, remember=question == PRIVATE)
    return "\n".join(map(prompt_of, server.requests))


def run(capsys, *args):
    code = main([str(arg) for arg in args])
    return code, *capsys.readouterr()


def holding(folder, word):
    return [file.name for file in folder.rglob("*") if file.is_file() and word.encode() in file.read_bytes()]


def found(memory, *scope):
    return [entry.schema.description for entry in memory.within(Scope(*scope)).lookup("lean", "shape")]


def test_a_question_goes_only_to_the_endpoint_that_has_seen_it_until_it_is_shared(endpoint, capsys):
    first, second = endpoint(multiplier), endpoint(multiplier)
    shown_to(first, PRIVATE)
    assert "Zanzibar" in shown_to(first)
    assert "Zanzibar" not in shown_to(second)
    assert run(capsys, "memory", "share", "--all")[0] == 0
    assert "Zanzibar" in shown_to(second)


def test_a_look_alike_from_another_endpoint_does_not_open_the_stored_text_to_it(memory):
    stored = Schema("math", "A train travels at a speed for some hours. How far does it go?", example="private")
    near = Schema("math", "A train travels at a speed for several hours. How far does it go?", example="public")
    memory.apply(Lesson("math", learned=[stored]))
    memory.apply(Lesson("math", learned=[near], scope=Scope((HOSTED,))))
    view = memory.within(Scope((HOSTED,)))
    assert [entry.schema.example for entry in view.recall("math", stored.description)] == ["public"]
    assert [entry.schema.example for entry in view.entries()] == ["public"]
    assert len(memory.recall("math", stored.description)) == 2


def test_lean_code_stays_in_its_project(memory):
    memory.apply(Lesson("lean", learned=[PROOF], scope=Scope((HOSTED,), "/a")))
    assert found(memory, (HOSTED,), "/a") == found(memory, (), "/a") == [PROOF.description]
    assert found(memory, (HOSTED,), "/b") == found(memory, (), "/b") == found(memory, (HOSTED, OTHER), "/a") == []

    memory.apply(Lesson("lean", [PROOF.id], learned=[PROOF], scope=Scope((OTHER,), "/b")))  # it was only reused
    assert found(memory, (OTHER,), "/b") == []
    twin = replace(PROOF, description="open: a verified solution")
    for _ in range(2):
        memory.apply(Lesson("lean", learned=[twin], scope=Scope((OTHER,), "/b")))
    assert (found(memory, (OTHER,), "/b"), found(memory, (HOSTED,), "/a")) == ([twin.description], [PROOF.description])


@pytest.mark.parametrize(
    ("scope", "ends_task", "is_reused"),
    [
        (Scope((), "/b"), False, True),
        (Scope((HOSTED,), "/a"), False, True),
        (Scope((HOSTED,), "/b"), True, True),
        (Scope((HOSTED,), "/b"), False, False),
        (Scope((HOSTED,), ""), False, False),
        (Scope((HOSTED,), "/b", sees_result=True), True, False),
    ],
)
def test_another_projects_solution_is_reused_only_where_no_endpoint_will_read_it(memory, scope, ends_task, is_reused):
    memory.apply(Lesson("lean", learned=[PROOF], scope=Scope((), scope.project and "/a")))
    assert bool(memory.within(scope).for_reuse(ends_task=ends_task).lookup("lean", "shape")) == is_reused


def test_a_released_memory_is_migrated_once_and_says_so(released, endpoint, capsys, home):
    _, out, said = run(capsys, "memory", "export")
    records = [record for record in map(json.loads, out.splitlines()) if record["origin"] != "starter"]
    assert [(record["kind"], record["origin"], record["archived"]) for record in records] == [
        ("procedure", "learned", False),
        ("function", "learned", False),
        ("procedure", "user", False),
        ("procedure", "user", False),
        ("procedure", "learned", True),
    ]
    assert "lessons were archived (1)" in said
    assert run(capsys, "memory", "restore", records[-1]["id"])[::2] == (0, "")

    server, (correction,) = endpoint(multiplier), [each for each in records if "trays" in each["description"]]
    run(capsys, "memory", "forget", correction["id"])  # it would take the one place in the prompt
    assert "Zanzibar" not in shown_to(server)
    assert "48 cases" in shown_to(server, "We ship 3 pallets and 10 loose cases. How many cases is that?")
    with Engine("no-such-file.gguf") as offline:
        assert "Zanzibar" in offline.readable("math").recall("math", ALIKE)[0].schema.example

    (home / "all.jsonl").write_text(json.dumps(records[0]))
    run(capsys, "memory", "import", home / "all.jsonl")
    assert "Zanzibar" in shown_to(server)


def test_erasing_leaves_no_byte_even_while_the_memory_is_open(memory, endpoint, capsys, home):
    server = endpoint(multiplier)
    shown_to(server, PRIVATE)
    shown_to(server)
    shown_to(server, "What is 12 times 12?")
    (private,) = [entry.schema for entry in memory.recall("math", PRIVATE) if entry.schema.example == PRIVATE]
    memory.drafts.mkdir(parents=True)
    (memory.drafts / "goal.json").write_text(json.dumps([[f"-- {PRIVATE}\n"], None]))
    assert len(holding(home, "Zanzibar")) >= 4

    code, out, _ = run(capsys, "memory", "erase", private.id)
    assert (code, "exports" in out, holding(home, "Zanzibar")) == (0, True, [])
    assert private.id not in [entry.schema.id for entry in memory.recall("math", PRIVATE)]
    assert len(trace.stored()) == 1

    assert json.loads(run(capsys, "memory", "erase", "--all", "--json")[1])["traces"] == 1
    assert not list(memory.entries()) and not holding(home, "How many")
    assert "Question" in shown_to(server)


@pytest.mark.parametrize("args", [[], ["49ae9bc6f294", "--all"], ["49ae9bc6f294", "no-such-id"]])
def test_an_unclear_erasure_erases_nothing(released, memory, capsys, args):
    assert run(capsys, "memory", "erase", *args)[0] == 2
    assert memory.get("49ae9bc6f294")


def test_only_the_owner_can_read_the_data(home, tmp_path, embedder):
    home.chmod(0o755)
    Memory(tmp_path / "elsewhere.sqlite", embedder).close()
    with Engine("no-such-file.gguf") as engine:
        written = Path(engine.solve("Make 24 from 1 5 5 5").trace)
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (home, written, tmp_path / "elsewhere.sqlite")]
    assert modes == [0o700, 0o600, 0o600]


def test_an_export_replaces_only_an_unedited_export(released, capsys, tmp_path):
    file, exported = tmp_path / "rules.jsonl", run(capsys, "memory", "export")[1]
    for text, code in (("My notes.\n", 2), (exported.replace("48 cases", "50 cases"), 2), (exported, 0)):
        file.write_text(text)
        run(capsys, "memory", "add", f"A drum is {len(text)} litres.")
        assert run(capsys, "memory", "export", file)[0] == code
        assert (file.read_text() == text) == bool(code)
