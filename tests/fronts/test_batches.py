"""`emot solve --file`: its results, and that it resumes with every row exactly once."""

import csv
import json
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from fronts.helpers import (
    Gate,
    answers_of,
    number_of,
    question,
    records_of,
    right_answers,
    started,
    steps_taken,
    until,
    write_questions,
)
from scripted import Raw
from wordscript import multiplier, question_of

from pyemot import Engine
from pyemot.batch.output import inert
from pyemot.jobs import runner
from pyemot.jobs.journal import Journal
from pyemot.jobs.pool import open_pool
from pyemot.memory import Memory

DOWN = Raw({"error": {"message": "down"}}, 500, {"retry-after-ms": 1})


@pytest.fixture
def batch(tmp_path, endpoint):
    """The command for a batch of these numbers, its results file and its endpoint."""

    def make(numbers, script=multiplier, *, method="direct", out="out.jsonl"):
        server, source = endpoint(script), write_questions(tmp_path / "in.jsonl", numbers)
        flags = ["--base-url", server.url, "--model", "m", "--method", method, "--out", tmp_path / out]
        return ["solve", "--file", source, *flags], tmp_path / out, server

    return make


def asked(server):
    return Counter(number_of(question_of(body)) for body in server.requests)


def test_bad_rows_are_reported_and_the_rest_go_on(tmp_path, run, endpoint, home):
    lines = [{"question": question(7), "answer": "gold", "tags": [1]}, {"id": 9, "question": "Hello there."}]
    (tmp_path / "in.jsonl").write_text("\n".join([*map(json.dumps, lines), "{oops", json.dumps(question(8))]))
    done = run("solve", "--file", tmp_path / "in.jsonl", "--base-url", endpoint(multiplier).url, "--json")

    records = records_of(done.stdout)
    assert [(r["id"], r["status"], r["value"]) for r in records] == [
        ("1", "agreed", 21),
        (9, "failed", None),
        ("3", "failed", None),
        ("4", "agreed", 24),
    ]
    assert (records[0]["answer"], records[0]["input_answer"], records[0]["tags"]) == ("21", "gold", [1])
    assert "line 2: This does not look like" in done.stderr
    assert "line 3: It is not JSON" in done.stderr
    assert done.returncode == 1
    assert steps_taken(home / "memory.sqlite") == 2
    assert not list((home / "batches").iterdir())


def test_csv_keeps_columns_and_no_cell_would_run(tmp_path, run, endpoint):
    (tmp_path / "in.csv").write_text(f"=head;Question;Status\n=1+1;-{question(4)};@home\n", encoding="utf-8")
    server = endpoint(["The answer is -12."])
    flags = ["--base-url", server.url, "--method", "direct", "--out", tmp_path / "new" / "out.csv"]
    assert run("solve", "--file", tmp_path / "in.csv", *flags).returncode == 0
    with (tmp_path / "new" / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert list(row.items())[:7] == [
        ("id", "1"),
        ("question", f"'-{question(4)}"),
        ("'=head", "'=1+1"),
        ("input_Status", "'@home"),
        ("answer", "-12"),
        ("value", "-12"),
        ("status", "unchecked"),
    ]


@pytest.mark.parametrize("text", ["=A1", "+A1", "-2+3", "@SUM(1)", " =1", "\t1", "\r1", "\n=1", "＝1", "-1/2"])
def test_formulas_are_made_text(text):
    assert inert(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-5", "-0.25", "-1e-07", "+3", "a=b", ""])
def test_numbers_and_words_are_left_alone(text):
    assert inert(text) == text


def test_the_example_file_is_printed_for_a_person(run, endpoint):
    example = Path(__file__).parents[2] / "examples" / "questions.csv"
    done = run("solve", "--file", example, "--base-url", endpoint(multiplier).url)
    lines = [line.split() for line in done.stdout.splitlines()]
    assert (len(lines), lines[0][:3], lines[-1][:2]) == (4, ["crates", "agreed", "60000"], ["puzzle", "verified"])


def test_progress_counts_rows_that_end_behind_a_slow_one(endpoint):
    counted = []

    def slow(engine, budget):
        until(lambda: len(counted) == 3)
        return {"status": "last"}, None

    tickets = [runner.Ticket(0, "slow", slow), runner.Ticket(1, record={"status": "failed"})]
    tickets += [runner.Ticket(n, str(n), lambda engine, budget: ({"status": "quick"}, None)) for n in (2, 3)]
    with Engine("m", base_url=endpoint(multiplier).url) as engine, open_pool(engine, 2, None) as pool:
        journal = Journal(None, {}, engine.learn)
        results = list(runner.run(tickets, pool, journal, on_done=lambda: counted.append(1)))
        journal.close()
    assert ([ticket.subject for ticket, _ in results], len(counted)) == ([0, 1, 2, 3], 4)


def test_rows_run_side_by_side_and_a_slow_one_bounds_the_look_ahead(batch, run, monkeypatch):
    monkeypatch.setattr(runner, "_LOOK_AHEAD", 5)
    seen_while_held = []

    def script(body):
        if number_of(question_of(body)) == 10:
            until(lambda: len(server.requests) >= 8)
            seen_while_held.extend(asked(server))
        return multiplier(body)

    command, out, server = batch(range(10, 40), script)
    assert run(*command, "--jobs", 3).returncode == 0
    assert sorted(seen_while_held) == list(range(10, 18))
    assert answers_of(out.read_text()) == right_answers(range(10, 40))


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_resumes_after_a_signal(batch, run, home, blow):
    gate = Gate(lambda text: number_of(text) in (14, 20))
    command, out, server = batch(range(10, 24), gate, method="emot")
    command += ["--jobs", 2, "--no-replay"]
    with started(*command) as process:
        until(lambda: len(set(gate.held)) == 2)
        assert "Another run is working" in run(*command).stderr
        process.send_signal(blow)
        errors = process.communicate(timeout=60)[1]
    if blow == signal.SIGINT:
        assert process.returncode == 130
        assert "4 of 14 rows are done. The same command resumes." in errors
    gate.opened.set()
    server.requests.clear()

    assert run(*command).returncode == 0
    assert answers_of(out.read_text()) == right_answers(range(10, 24))
    assert set(asked(server)) == {14, 20, 21, 22, 23}
    assert steps_taken(home / "memory.sqlite") == 14


@pytest.mark.parametrize("applied_first", [False, True])
def test_a_crash_beside_the_memory_write_teaches_once(batch, run, home, monkeypatch, applied_first):
    command, _, server = batch([10], method="emot")
    apply = Memory.apply

    def crash(self, lesson, once):
        if applied_first:
            apply(self, lesson, once)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Memory, "apply", crash)
        assert run(*command).returncode == 130
    assert run(*command).returncode == 0
    assert (steps_taken(home / "memory.sqlite"), len(server.requests)) == (1, 2)


@pytest.mark.parametrize("to_file", [True, False])
def test_a_dead_endpoint_stops_the_batch_and_fails_no_row(batch, run, to_file):
    dying, out, server = batch(range(10, 20), lambda body: multiplier(body) if len(server.requests) <= 4 else DOWN)
    flags = slice(None if to_file else -2)
    stopped = run(*dying[flags], "--jobs", 1, "--json")
    assert (stopped.returncode, answers_of(stopped.stdout)) == (3, right_answers(range(10, 14)))

    command, _, revived = batch(range(10, 20))
    assert answers_of(run(*command[flags], "--json").stdout) == right_answers(range(10, 20))
    assert asked(revived) == Counter(range(14, 20))
    assert not to_file or answers_of(out.read_text()) == right_answers(range(10, 20))


def test_a_row_that_the_endpoint_always_fails_on_does_not_block_and_can_be_retried(batch, run):
    command, out, _ = batch([10, 11, 12], lambda body: DOWN if "11" in question_of(body) else multiplier(body))
    done = run(*command)
    assert (done.returncode, answers_of(out.read_text())) == (1, [("q10", 30), ("q11", None), ("q12", 36)])
    assert "line 2: The model at" in done.stderr

    command, out, server = batch([10, 11, 12])
    assert (run(*command).returncode, server.requests) == (1, [])
    assert run(*command, "--retry-failed").returncode == 0
    assert (answers_of(out.read_text()), asked(server)) == (right_answers([10, 11, 12]), {11: 1})


def test_a_fault_that_every_row_would_meet_stops_the_batch(batch, run, monkeypatch):
    monkeypatch.setenv("EMOT_REQUEST_TIMEOUT", "soon")
    command, out, _ = batch([10, 11])
    done = run(*command)
    assert (done.returncode, "EMOT_REQUEST_TIMEOUT" in done.stderr, out.read_text()) == (2, True, "")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_results_cut_anywhere_are_completed_without_asking_again(batch, run, tmp_path, name):
    command, out, server = batch([10, 10, 11], out=name)
    run(*command)
    whole = out.read_bytes()
    for length in [*range(0, len(whole), len(whole) // 7), len(whole)]:
        out.write_bytes(whole[:length])
        assert run(*command).returncode == 0
        assert out.read_bytes() == whole
    assert asked(server) == {10: 2, 11: 1}
    assert not list(tmp_path.glob("*.bak"))


def test_edited_questions_and_edited_results_lose_nothing(batch, run, tmp_path):
    command, out, server = batch([10, 11, 12])
    run(*command)
    edited = out.read_text() + "my notes\n"
    out.write_text(edited)
    write_questions(tmp_path / "in.jsonl", [13, 12, 10])

    assert "out.jsonl.1.bak" in run(*command).stderr
    assert answers_of(out.read_text()) == right_answers([13, 12, 10])
    assert (tmp_path / "out.jsonl.1.bak").read_text() == edited
    assert asked(server) == Counter([10, 11, 12, 13])


def test_other_settings_are_refused_until_the_results_are_deleted(batch, run):
    command, out, server = batch([10])
    run(*command)
    refused = run(*command, "--method", "cot")
    assert (refused.returncode, "begun with method 'direct', not 'cot'" in refused.stderr) == (2, True)
    out.unlink()
    assert (run(*command, "--method", "cot").returncode, len(server.requests)) == (0, 2)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("in.jsonl", "the file of questions itself"), ("mine.jsonl", "already exists"), ("a.xlsx", ".csv")],
)
def test_a_users_own_file_is_never_written_over(batch, run, tmp_path, name, cause):
    (tmp_path / "mine.jsonl").write_text("mine")
    command, _, _ = batch([10], out=name)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = run(*command)
    assert (done.returncode, cause in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_resume_file_of_a_later_format_is_left_alone(batch, run, tmp_path):
    command, out, _ = batch([10])
    out.touch()
    journal = Journal(tmp_path / "out.jsonl.resume", {}, print)
    journal._sql.execute("PRAGMA user_version = 2")
    journal.close()
    before = journal.path.read_bytes()
    assert "not a resume file in format 1" in run(*command).stderr
    assert journal.path.read_bytes() == before


def test_solving_loads_nothing_of_the_server_mcp_or_the_cluster(batch):
    command, _, _ = batch([10], method="emot")
    script = "import sys; from pyemot.__main__ import main; assert main(sys.argv[1:]) == 0; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, command)], capture_output=True, text=True, check=True
    )
    assert not set(done.stdout.split()) & {"fastapi", "starlette", "uvicorn", "mcp", "distributed", "dask", "openpyxl"}
