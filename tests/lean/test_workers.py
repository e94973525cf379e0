"""Workers and their processes: limits, recycling, and leaving nothing behind."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from pyemot.budget import Budget
from pyemot.errors import OutOfTime
from pyemot.lean.runtime import worker as worker_module
from pyemot.lean.runtime.process import Process
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.task import Submission

HONEST = Submission(("if a ≤ b then b else a",), ("split <;> omega",))
ENDLESS = replace(HONEST, proof=("set_option maxHeartbeats 0 in\nrepeat (repeat' skip)",))


@pytest.fixture
def workers(lean):
    own = Workers(lean)
    yield own
    own.close()


def idle_process(workers):
    with workers.warm("", Budget(60)) as worker:
        return worker.process


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_slow_check_is_a_timeout_and_the_next_one_works(workers, larger):
    with Checker(workers, larger, Budget(120)) as checker:
        assert checker.draft(ENDLESS, seconds=0.3).stage == "timeout"
        assert checker.draft(HONEST).complete
        assert checker.draft(ENDLESS, seconds=0.3).stage == "timeout"
        assert checker.draft(HONEST).complete


def test_the_deadline_is_enforced_from_outside(workers, larger):
    with Checker(workers, larger, Budget(120)) as checker:
        checker.draft(HONEST)
    process = idle_process(workers)
    with Checker(workers, larger, Budget(0.3)) as checker, pytest.raises(OutOfTime):
        checker.draft(ENDLESS)
    assert not process.alive()


def test_a_worker_is_capped_in_memory(workers, larger, monkeypatch):
    monkeypatch.setenv("EMOT_LEAN_MEMORY_MB", "400")
    greedy = replace(larger, tests="#guard (List.range 200000000).reverse.head? = none")
    with Checker(workers, greedy, Budget(120)) as checker:
        assert "over 400 MB" in checker.draft(HONEST, tests=True).reason
        assert checker.draft(HONEST).complete


def test_workers_are_reused_then_recycled(workers, larger, monkeypatch):
    monkeypatch.setattr(worker_module, "MOST_REQUESTS", 40)
    with Checker(workers, larger, Budget(240)) as checker:
        processes = []
        for number in range(60):
            assert checker.draft(replace(HONEST, helpers=f"def spare := {number}")).complete
            processes.append(idle_process(workers))
    assert len(set(processes)) == 2
    assert not processes[0].alive()


def test_a_worker_that_died_is_replaced(workers, larger):
    with Checker(workers, larger, Budget(120)) as checker:
        checker.draft(HONEST)
        process = idle_process(workers)
        psutil.Process(process.pid).kill()
        until(lambda: not process.alive())
        assert checker.draft(HONEST).complete


def test_threads_share_workers(workers, larger):
    def check(number):
        with Checker(workers, larger, Budget(120)) as checker:
            return checker.draft(HONEST if number % 2 else replace(HONEST, code=("a",))).complete

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(check, range(12))) == [False, True] * 6


def test_the_worker_also_runs_without_a_c_compiler(lean, larger):
    interpreted = Workers(lean, interpret=True)
    with Checker(interpreted, larger, Budget(240)) as checker:
        assert checker.verdict(HONEST).passed
        assert checker.draft(replace(HONEST, code=("a",))).stage == "compile"
    interpreted.close()


def test_the_whole_process_group_is_ended():
    with Process(["sh", "-c", "sleep 600 & echo $!; wait"]) as parent:
        grandchild = psutil.Process(int(parent.readline(Budget(60))))
    until(lambda: is_gone(grandchild))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_lean_outlives_the_command(how, larger, tmp_path, lean_workers):
    idle_process(lean_workers)  # Whatever must be compiled is compiled by now.
    solution = tmp_path / "endless.json"
    solution.write_text(json.dumps({"code": ENDLESS.code[0], "proof": ENDLESS.proof[0]}))
    command = [sys.executable, "-m", "pyemot", "check", larger.path.parent, "--solution", solution, "--budget", "200"]
    with subprocess.Popen(command) as emot:

        def busy():
            try:
                return [c for c in psutil.Process(emot.pid).children(recursive=True) if c.cpu_times().user > 1]
            except psutil.NoSuchProcess:
                return []

        children = until(busy)
        emot.send_signal(how)
    assert emot.returncode == (130 if how == signal.SIGINT else -how)
    until(lambda: all(map(is_gone, children)))


def test_texts_that_begin_alike_do_not_see_each_others_ends(workers):
    host, shared = Host(workers), "def a := 1\n"
    assert host.plain_messages(f"{shared}def b := 2\n#eval a + b", Budget(120), 60)[0]["text"] == "3"
    assert host.plain_messages(f"{shared}#eval a + b", Budget(120), 60) is None
    longer = host.plain_messages(f"import Std\n{shared}  + 4\n#eval a", Budget(120), 60)
    assert [(note["line"], note["text"]) for note in longer] == [(4, "5")]
    assert host.plain_messages(f"{shared}  + 4\n#eval a", Budget(120), 60)[0]["text"] == "5"
