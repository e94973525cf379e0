"""Dask, on a loopback cluster whose workers are separate processes."""

import json
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from fronts.helpers import (
    Gate,
    answers_of,
    cluster,
    number_of,
    question,
    records_of,
    right_answers,
    steps_taken,
    until,
    write_questions,
)
from scripted import Raw
from wordscript import multiplier, question_of

from pyemot.jobs.cluster import coordinator, snapshots
from pyemot.memory import Lesson, Memory, Schema


@pytest.fixture(scope="module")
def worker_home(tmp_path_factory):
    return tmp_path_factory.mktemp("worker-home")


@pytest.fixture(scope="module")
def running(tmp_path_factory, worker_home):
    """Shared by the tests, which work with however many workers are left."""
    with cluster(tmp_path_factory.mktemp("dask"), 2, env=os.environ | {"EMOT_HOME": str(worker_home)}) as found:
        yield found


@pytest.fixture
def scheduler(running):
    return running[0].scheduler_address


@pytest.fixture
def solve(tmp_path, endpoint, scheduler, run):
    def call(numbers, script, *flags):
        source, model = write_questions(tmp_path / "in.jsonl", numbers), endpoint(script)
        where = ["--base-url", model.url, "--model", "m", "--scheduler", scheduler]
        return run("solve", "--file", source, "--out", tmp_path / "out.jsonl", "--json", *where, *flags), model

    return call


def test_a_worker_killed_mid_batch_loses_nothing_and_nothing_counts_twice(running, solve, home, worker_home):
    gate = Gate(lambda text: number_of(text) >= 20)

    def kill_one():
        until(lambda: len(set(gate.held)) == 4)
        running[1][0].kill()
        running[1][0].wait()
        gate.opened.set()

    with ThreadPoolExecutor() as background:
        killing = background.submit(kill_one)
        done, model = solve(range(10, 40), gate, "--no-replay")
        killing.result()
    assert (done.returncode, answers_of(done.stdout)) == (0, right_answers(range(10, 40)))
    assert len(model.requests) > 2 * 30, "The dead worker's tasks ran again."
    assert steps_taken(home / "memory.sqlite") == 30
    assert not (worker_home / "memory.sqlite").exists()


def test_workers_use_what_the_coordinator_learns_meanwhile(solve, monkeypatch):
    monkeypatch.setattr(coordinator, "_SHARE_SECONDS", -1000)
    done, _ = solve(range(10, 18), multiplier, "--jobs", 1)
    statuses = [record["status"] for record in records_of(done.stdout)]
    assert (statuses[0], statuses[-1]) == ("agreed", "replayed")


def test_a_dead_endpoint_stops_the_batch_and_it_resumes(solve):
    down = Raw({"error": {"message": "down"}}, 500, {"retry-after-ms": 1})
    stopped, _ = solve([10, 11], [down], "--method", "direct")
    assert (stopped.returncode, stopped.stdout, "answered 500" in stopped.stderr) == (3, "", True)
    assert answers_of(solve([10, 11], multiplier, "--method", "direct")[0].stdout) == right_answers([10, 11])


def test_the_word_benchmark_gives_what_it_gives_in_threads(tmp_path, endpoint, scheduler, run):
    rows = [{"question": question(number), "answer": f"#### {3 * number}"} for number in range(10, 14)]
    (tmp_path / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = endpoint(lambda body: "The answer is 1." if "11" in question_of(body) else multiplier(body))
    command = ["bench", "gsm8k", "--data", tmp_path, "--methods", "emot,cot", "--jobs", 2, "--base-url", model.url]

    def outcomes(folder, *flags):
        assert run(*command, "--model", "m", "--out", tmp_path / folder, *flags).returncode == 0
        records = records_of((tmp_path / folder / "results.jsonl").read_text())
        return [[record[name] for name in ("arm", "id", "right", "status", "lesson")] for record in records]

    on_cluster = outcomes("cluster", "--scheduler", scheduler)
    assert on_cluster == outcomes("threads")
    assert sum(right for _, _, right, *_ in on_cluster) == 6


def is_the_sandbox(process):
    """One that word problems started stays warm for as long as its Python process lives."""
    try:
        return any("sandbox" in part for part in process.cmdline())
    except psutil.Error:
        return False


def test_prove_and_the_lean_benchmark_leave_no_lean_running(tmp_path, running, scheduler, run, home):
    (tmp_path / "tasks").mkdir()
    for number in (1, 2):
        (tmp_path / f"tasks/t{number}.lean").write_text(f"theorem grows (n : Nat) : n < n + {number} := by\n  sorry\n")
    flags = ["--no-model", "--budget", 300, "--scheduler", scheduler, "--json"]

    proved = run("prove", tmp_path / "tasks", "--out", tmp_path / "out", *flags)
    assert [record["status"] for record in records_of(proved.stdout)] == ["verified", "verified"]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["t1.lean", "t2.lean"]
    assert steps_taken(home / "memory.sqlite", "lean") == 2

    measured = run("bench", "vericoding", "--data", tmp_path / "tasks", "--out", tmp_path / "run", *flags)
    first, _, summary = records_of(measured.stdout)
    assert (summary["solved"], steps_taken(tmp_path / "run/memory.sqlite", "lean")) == (2, 2)
    assert "theorem grows" in Path(first["file"]).read_text()
    assert Path(first["trace"]).is_relative_to(tmp_path / "run")
    alive = [psutil.Process(process.pid) for process in running[1] if process.poll() is None]
    until(lambda: all(is_the_sandbox(child) for worker in alive for child in worker.children()), seconds=60)


def test_a_worker_uses_no_endpoint_but_the_coordinators(tmp_path, endpoint, scheduler, run, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint(multiplier).url)  # the workers lack it
    source = write_questions(tmp_path / "in.jsonl", [10])
    done = run("solve", "--file", source, "--model", "m", "--scheduler", scheduler)
    assert (done.returncode, "which this command does not use" in done.stderr) == (3, True)


def test_an_adaptive_cluster_with_no_worker_starts_one(tmp_path, endpoint, run):
    from distributed import LocalCluster

    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, threads_per_worker=1, host="127.0.0.1", silence_logs=50, **quiet) as adaptive:
        adaptive.adapt(minimum=0, maximum=1, interval="100ms", wait_count=100)
        flags = ["--base-url", endpoint(multiplier).url, "--method", "direct", "--json"]
        source = write_questions(tmp_path / "in.jsonl", [10])
        done = run("solve", "--file", source, "--scheduler", adaptive.scheduler_address, *flags)
    assert answers_of(done.stdout) == right_answers([10])


def test_an_open_memory_sees_an_installed_snapshot(tmp_path):
    with closing(Memory(tmp_path / "own")) as own, closing(Memory(tmp_path / "copy")) as copy:
        for count, topic in enumerate(["speed and distance", "interest on a loan"], 1):
            own.apply(Lesson("math", learned=[Schema("math", topic)]))
            snapshots.install(snapshots.take(own), copy.path)
            found = copy.recall("math", topic, k=5)
            assert (len(found), found[0].schema.description) == (count, topic)


def test_no_scheduler_a_bad_address_and_no_dask_are_explained(tmp_path, run, monkeypatch):
    monkeypatch.setattr(coordinator, "CONNECT_SECONDS", 1)
    command = ["solve", "--file", write_questions(tmp_path / "in.jsonl", [10]), "--scheduler"]
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{not_listening.getsockname()[1]}"
        done = run(*command, address)
        assert (done.returncode, "Cannot reach a Dask scheduler" in done.stderr) == (3, True)
        done = run(*command, address.replace("tcp", "nonsense"))
        assert (done.returncode, "no scheduler's address" in done.stderr) == (2, True)

        monkeypatch.delitem(sys.modules, "pyemot.jobs.cluster")
        monkeypatch.setitem(sys.modules, "distributed", None)
        done = run(*command, address)
        assert (done.returncode, "pyemot[cluster]" in done.stderr) == (3, True)
