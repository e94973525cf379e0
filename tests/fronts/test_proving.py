"""`emot prove` on a folder resumes."""

import signal
from contextlib import closing
from types import SimpleNamespace

import pytest
from fronts.helpers import SMALLER, records_of, started, steps_taken

from pyemot.batch import proving
from pyemot.batch.journal import Journal, private_path
from pyemot.memory import Memory

TRUE = "theorem grows (n : Nat) : n < n + {} := by\n  sorry\n"


@pytest.fixture
def tasks(tmp_path):
    for number in (1, 2, 3):
        (tmp_path / f"tasks/t{number}").mkdir(parents=True)
        (tmp_path / f"tasks/t{number}/task.lean").write_text(TRUE.format(number))
    return tmp_path / "tasks"


def test_after_kill_9_finished_tasks_are_kept_and_an_edited_one_is_not(tasks, tmp_path, run, home):
    (tasks / "t3/task.lean").write_text(SMALLER, encoding="utf-8")  # slower, so that the kill comes first
    command = ["prove", tasks, "--no-model", "--budget", 300, "--json", "--out", tmp_path / "out"]
    with started(*command) as process:
        before = records_of(process.stdout.readline() + process.stdout.readline())
        process.send_signal(signal.SIGKILL)
    assert [record["status"] for record in before] == ["verified", "verified"]
    (tasks / "t2/task.lean").write_text(TRUE.format(0))
    (tmp_path / "out/t1.lean").unlink()

    after = records_of(run(*command).stdout)
    assert [record["id"] for record in after] == ["t1", "t2", "t3"]
    assert [record["status"] == "verified" for record in after] == [True, False, True]
    assert after[0] == before[0]
    assert "sorry" not in (tmp_path / "out/t1.lean").read_text()
    assert steps_taken(home / "memory.sqlite", "lean") == 4
    assert not list((home / "batches").iterdir())


def test_tasks_filled_in_place_before_ctrl_c_stay_verified(tasks, run, monkeypatch):
    attempt, attempted = proving._attempt, []

    def interrupt_the_third(task, *rest):
        attempted.append(task.id)
        if len(attempted) == 3:
            raise KeyboardInterrupt
        return attempt(task, *rest)

    monkeypatch.setattr(proving, "_attempt", interrupt_the_third)
    command = ["prove", tasks, "--no-model", "--budget", 300, "--in-place", "--json"]
    assert "2 of 3 tasks are done. The same command resumes." in run(*command).stderr
    done = run(*command)
    assert (done.returncode, [record["id"] for record in records_of(done.stdout)]) == (0, ["t1", "t2", "t3"])
    assert attempted == ["t1", "t2", "t3", "t3"]


def test_a_resume_file_from_before_goals_is_taken_up_and_written_in_place(tmp_path):
    file, memory = tmp_path / "old.lean", Memory(tmp_path / "memory.sqlite")
    file.write_text("theorem t : 1 = 1 := by\n  sorry\n")
    place = {"start": 0, "end": 0, "declaration": "", "tactic": False, "nested": False, "marked": False}
    gap = {"kind": "proof", **place, "start": 26, "end": 31, "declaration": "t", "tactic": True, "marked": True}
    holes = [{"kind": "helpers", **place}, {"kind": "lemmas", **place}, gap]
    task = {"id": "old", "format": "file", "source": file.read_text(), "holes": holes, "description": "", "tests": ""}
    task |= {"path": file, "given_code": "", "dropped_imports": []}
    record = {"id": "old", "status": "verified", "text": "theorem t : 1 = 1 := by\n  rfl\n"}
    record |= {"submission": {"code": [], "proof": ["rfl"], "helpers": "", "lemmas": ""}}
    with closing(memory):
        with closing(Journal(private_path("old"), {}, memory)) as journal:
            journal.put(journal.key(task), record, None)
        plan = proving.Plan({file: "old"}, {}, 1, identity="old", in_place=True)
        assert proving.prove_all(plan, SimpleNamespace(size=1), memory, print) == 1
    assert file.read_text() == record["text"]
