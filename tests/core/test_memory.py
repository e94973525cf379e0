import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from scripted import Raw

from pyemot import Engine, InputError
from pyemot.memory import Corrosion, Entry, Lesson, Memory, Schema, database, open_embedder
from pyemot.memory.exchange import from_record

FAST = Corrosion(alpha=0.5, gamma=0.1, threshold=0.2)
TRAINS = Schema("math", "A train travels at a speed for some hours. How far does it go?", id="trains")
APPLES = Schema("math", "Apples are shared equally between children. How many does each get?", id="apples")


@pytest.fixture(scope="module")
def embedder():
    return open_embedder()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.sqlite"


@pytest.fixture
def memory(path, embedder):
    with closing(Memory(path, embedder, FAST)) as memory:
        memory.seed([TRAINS, APPLES])
        yield memory


def recalled(memory, query="A car drives at 50 miles an hour. What distance does it cover?"):
    return [entry.schema.id for entry in memory.recall("math", query)]


def steps(memory, count, domain="math"):
    for _ in range(count):
        memory.apply(Lesson(domain))


def test_recall_is_by_meaning_and_weighted_by_activation(memory):
    memory.put([Entry(replace(TRAINS, id="twin"), activation=0.5)])
    assert recalled(memory) == ["trains", "twin", "apples"]
    memory.apply(Lesson("math", ["twin"], success=True))
    memory.apply(Lesson("math", ["twin"], success=True))
    assert recalled(memory) == ["twin", "trains", "apples"]


def test_a_schema_that_keeps_failing_gives_way_to_an_equal_one(memory):
    memory.put([Entry(replace(TRAINS, id="twin"), activation=0.9)])
    memory.apply(Lesson("math", ["trains"], success=False))
    assert recalled(memory) == ["twin", "trains", "apples"]


@pytest.mark.parametrize("rule", ["success", "retrieval"])
def test_lazy_corrosion_equals_the_plain_rule(path, rule):
    rng = random.Random(5)
    plain = dict.fromkeys("abcdef", 1.0)
    with closing(Memory(path, corrosion=replace(FAST, reinforce=rule))) as memory:
        memory.seed([Schema("math", name, key=name, id=name) for name in plain])
        for _ in range(150):
            lesson = Lesson("math", rng.sample(sorted(plain), 2), success=rng.random() < 0.3)
            memory.apply(lesson)
            gain = 0.5 * (lesson.success or rule == "retrieval")
            plain = {name: 0.9 * value + gain * (name in lesson.recalled) for name, value in plain.items()}
            entries = list(memory.entries())
            assert {entry.schema.id: entry.activation for entry in entries} == pytest.approx(plain)
            assert [entry.archived for entry in entries] == [value < 0.2 for value in plain.values()]


def test_faded_schemas_are_archived_and_can_be_restored_but_pinned_ones_stay(memory):
    memory.put([Entry(replace(APPLES, pinned=True))])
    assert recalled(memory) == ["trains", "apples"]
    steps(memory, 16)
    assert (recalled(memory), memory.get("trains").archived) == (["apples"], True)
    memory.restore("trains")
    assert recalled(memory) == ["trains", "apples"]


def test_a_forgotten_schema_is_not_learnt_or_seeded_back(memory):
    memory.forget("trains")
    memory.apply(Lesson("math", ["trains"], True, [TRAINS]))
    memory.seed([TRAINS])
    assert recalled(memory) == ["apples"]


def test_one_domain_never_erodes_the_other(memory):
    steps(memory, 50, "lean")
    assert memory.get("trains").activation == 1
    assert memory.recall("lean", TRAINS.description) == []


def test_near_duplicates_merge(memory):
    steps(memory, 3)
    near = Schema("math", "A train travels at a speed for several hours. How far does it go?")
    far = Schema("math", "A shirt is on sale at a discount. What is the price?")
    memory.apply(Lesson("math", learned=[near, far]))
    assert [entry.schema.id for entry in memory.entries()] == ["trains", "apples", far.id]
    assert memory.get("trains").activation == pytest.approx(1)


def test_a_lesson_with_a_key_counts_once(memory):
    for _ in range(3):
        memory.apply(Lesson("math", ["trains"], True), once="row 1")
    assert (memory.get("trains").uses, memory.get("apples").activation) == (1, pytest.approx(0.9))


def test_a_steps_writes_do_not_grow_with_the_memory(memory):
    def rows_written():
        before = memory._database._connection.total_changes
        memory.apply(Lesson("math", ["trains"], True))
        return memory._database._connection.total_changes - before

    small = rows_written()
    memory.put(Entry(Schema("math", "filler", key=str(n)), activation=0.21) for n in range(3000))
    assert rows_written() == small > 0


def test_a_second_reader_sees_changes(memory, path, embedder):
    with closing(Memory(path, embedder)) as other:
        assert recalled(other) == ["trains", "apples"]
        memory.forget("trains")
        assert recalled(other) == ["apples"]


WRITER = """
import itertools, sys
from pathlib import Path
from pyemot.memory import Corrosion, Lesson, Memory, Schema
memory = Memory(Path(sys.argv[1]), corrosion=Corrosion(gamma=0))
memory.seed([Schema("math", "counter", key="counter", id="counter")])
for n in itertools.count():
    name = f"{sys.argv[2]}-{n}"
    memory.apply(Lesson("math", ["counter"], True, [Schema("math", name, key=name, id=name)]))
    print(name, flush=True)
"""


def test_processes_that_start_together_and_are_killed_lose_nothing_acknowledged(path):
    command = [sys.executable, "-c", WRITER, str(path)]
    writers = [subprocess.Popen([*command, name], stdout=subprocess.PIPE, text=True) for name in "abcd"]
    acknowledged = set()
    for writer in writers:
        acknowledged |= {writer.stdout.readline().strip() for _ in range(20)}
        writer.kill()
        writer.communicate()
    with closing(Memory(path)) as memory:
        stored = {entry.schema.id for entry in memory.entries()} - {"counter"}
        assert len(acknowledged) == 80 and acknowledged <= stored
        assert memory.get("counter").uses == len(stored)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("my notes " * 100), "damaged or is no memory"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-8192] + b"\xff" * 8192), "damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "format 99, newer"),
        (lambda path: path.unlink() or sql(path, "CREATE TABLE accounts (name)"), "not a pyemot memory"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_left_untouched(memory, path, spoil, cause):
    memory.close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Memory(path)
    assert path.read_bytes() == before


def test_a_memory_in_format_1_opens_whole(path):
    sql(path, Path(__file__).with_name("memory-format-1.sql").read_text(encoding="utf-8"))
    with closing(Memory(path)) as memory:
        memory.apply(Lesson("math"), once="row 1")
        states = {entry.schema.id: (round(entry.activation, 6), entry.archived) for entry in memory.entries()}
        assert states == {"train": (0.25, False), "faded": (0.25, True), "product": (1, False), "proof": (1, False)}
        assert memory.get("train").schema.steps == ("Multiply.",)
        assert memory.lookup("lean", "shape")[0].schema.data == {"proof": "omega"}
    with Engine("no-such-file.gguf", memory=path) as engine:
        assert engine.solve("What is 7 * 8?").value == 56


def test_migrations_run_in_order_and_whole_or_not_at_all(memory, path, monkeypatch):
    memory.close()
    released = database.MIGRATIONS
    added = ("ALTER TABLE schemas ADD COLUMN note TEXT",)
    monkeypatch.setattr(database, "MIGRATIONS", [*released, added, ("NOT SQL",)])
    with pytest.raises(InputError):
        Memory(path)
    monkeypatch.setattr(database, "MIGRATIONS", [*released, added, ("UPDATE schemas SET note = 'kept'",)])
    with closing(Memory(path)) as migrated:
        assert [entry.schema for entry in migrated.entries()] == [TRAINS, APPLES]


def test_embeddings_from_an_endpoint_and_the_record_of_their_model(memory, path, tmp_path, endpoint):
    def vectors(body):
        return Raw({"data": [{"index": n, "embedding": ["train" in t, 0.1]} for n, t in enumerate(body["input"])]})

    with closing(Memory(tmp_path / "remote.sqlite", open_embedder("remote", endpoint(vectors).url))) as remote:
        remote.seed([APPLES, TRAINS])
        assert (recalled(remote, "a train"), remote.embedding_model()) == (
            ["trains", "apples"],
            "remote (2 dimensions)",
        )
        with closing(Memory(path, remote.embedder)) as mixed, pytest.raises(InputError, match=r"MiniLM.*not remote"):
            recalled(mixed)


def test_harm_corrodes_even_a_pinned_schema_and_an_unknown_outcome_counts_for_nothing(path, embedder):
    mine = replace(TRAINS, origin="user", pinned=True)
    with closing(Memory(path, embedder, Corrosion(gamma=0))) as memory:

        def after(**outcome):
            memory.apply(Lesson("math", ["trains"], **outcome))
            entry = memory.get("trains")
            return round(entry.activation, 3), entry.schema.pinned, entry.archived, entry.uses, entry.harms

        memory.seed([mine])
        assert after(success=True, unjudged=["trains"]) == (1, True, False, 0, 0)
        assert after(harmful=["trains"]) == (0.4, False, False, 1, 1)
        assert after(success=True) == (0.5, True, False, 2, 1)
        assert [after(harmful=["trains"])[2] for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize(
    ("program", "body"),
    [
        ("print(n1 * n2)", "return n1 * n2"),
        (
            "answer = n1 * n2\nspare = 1\nunit = 'm'",
            "answer = n1 * n2\n    spare = 1\n    unit = 'm'\n    return answer",
        ),
        ("a = n1 * n2\nprint(a)\na = 0", "a = n1 * n2\n    printed = a\n    a = 0\n    return printed"),
    ],
)
def test_a_stored_program_of_an_export_or_a_journal_becomes_a_function(program, body):
    old = {"domain": "math", "description": "What is 3 * 4?", "kind": "replay", "key": "What is ⟨n⟩ * ⟨n⟩?", "id": "x"}
    old |= {"program": program, "evidence": ['{"numbers": ["3", "4"], "roles": "", "unit": "m"}'], "pinned": False}
    schema = from_record(old | {"format": 1, "origin": "learned"}).schema
    assert [schema] == Lesson.from_dict({"domain": "math", "learned": [old]}).learned
    assert (schema.id, schema.kind, schema.program) == ("x", "function", f"def formula(n1, n2):\n    {body}")
    assert schema.evidence == ('{"arguments": {"n1": "3", "n2": "4"}, "roles": "", "unit": "m"}',)
