"""What pyemot 0.1 left on disk still opens. The data are its own files, from interrupted runs in /tmp/released."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from fronts.helpers import number_of, records_of, steps_taken
from wordscript import multiplier, question_of


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch, home):
    shutil.copytree(Path(__file__).parent / "data/release-0.1", tmp_path, dirs_exist_ok=True)
    shutil.move(tmp_path / "batches", home)
    monkeypatch.chdir(tmp_path)


def test_a_batch_of_questions_resumes(run, endpoint):
    server = endpoint(multiplier)
    flags = ["--model", "m", "--base-url", server.url, "--no-replay"]
    done = run("solve", "--file", "questions.csv", "--out", "results.csv", *flags)
    assert (done.returncode, "4 rows (2 from an earlier run)" in done.stderr) == (0, True)
    assert {number_of(question_of(body)) for body in server.requests} == {12, 13}
    with Path("results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["answer"] for row in csv.DictReader(file)] == ["30", "33", "36", "39"]


def test_a_folder_of_lean_tasks_resumes(run, monkeypatch, home):
    monkeypatch.setattr(Path, "cwd", lambda: Path("/tmp/released"))
    done = run("prove", "tasks", "--no-model", "--json")
    assert [(record["status"], record["seconds"]) for record in records_of(done.stdout)] == [
        ("verified", 3.829),
        ("verified", 0.53),
    ]
    assert not list((home / "batches").iterdir())


def test_a_stored_solution_is_written_in_place(run, monkeypatch, home):
    (resume,) = (home / "batches").iterdir()
    monkeypatch.setattr("pyemot.batch.proving.private_path", lambda _: resume)
    assert run("prove", "tasks", "--no-model", "--in-place").stderr.count("from the interrupted run") == 2
    assert Path("tasks/t1.lean").read_text() == "theorem grows (n : Nat) : n < n + 1 := by\n  simp\n"


def test_a_word_benchmark_is_reported_and_resumes(run, endpoint):
    assert run("report", "word-run").returncode == 0
    assert "A box holds 1" in Path("word-run/report.html").read_text("utf-8")
    before = Path("word-run/results.jsonl").read_text()
    flags = ["--methods", "emot,cot", "--model", "m", "--base-url", endpoint(multiplier).url, "--json"]
    done = run("bench", "gsm8k", "--data", "gsm8k", "--out", "word-run", *flags)
    assert [(row["answers"], row["accuracy"]) for row in records_of(done.stdout)] == [(2, 1), (2, 1)]
    assert "begun by an earlier pyemot" in done.stderr
    assert Path("word-run/results.jsonl").read_text().startswith(before)
    assert steps_taken("word-run/memory/emot-0.sqlite") == 2


def test_a_lean_benchmark_is_reported_and_resumes(run):
    assert run("report", "lean-run").returncode == 0
    assert "1 of 1 solved" in Path("lean-run/report.html").read_text("utf-8")
    command = ["bench", "vericoding", "--data", "tasks", "--out", "lean-run", "--no-model", "--json"]
    assert "another data" in run(*command).stderr
    manifest = Path("lean-run/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"data": str(Path("tasks").resolve())}))
    (before,) = records_of(Path("lean-run/results.jsonl").read_text())
    first, second, summary = records_of(run(*command).stdout)
    assert (first, second["method"], summary["solved"]) == (before, "memory", 2)
