"""`emot prove` on a folder resumes."""

import signal
from contextlib import closing

import pytest
from fronts.helpers import SMALLER, Gate, records_of, started, steps_taken
from scripted import Endpoint

from pyemot.batch import proving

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


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_what_is_verified_in_the_file_in_hand(tmp_path, jobs):
    """The second theorem is false only beyond what testing reaches, so the work on it goes on."""
    hard = "theorem hard (n : Nat) : n * n ≠ 15241578750190521 + n % 1 := by\n  sorry\n"
    file = tmp_path / "Two.lean"
    file.write_text(f"{TRUE.format(1)}\n{hard}", encoding="utf-8")
    gate = Gate(lambda _: True)
    with closing(Endpoint(gate)) as model:
        flags = ["--in-place", "--budget", 300, "--jobs", jobs, "--model", "m", "--base-url", model.url]
        with started("prove", file, *flags) as process:
            assert any("grows: verified" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            errors = process.stderr.read()
            assert (process.wait(), f"written to {file}: grows." in errors) == (130, True)
        gate.opened.set()
    kept, _, left = file.read_text("utf-8").partition("theorem hard")
    assert ("sorry" in kept, f"theorem hard{left}") == (False, hard)
