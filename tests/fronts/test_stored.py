"""What pyemot 0.1 offered is still there, and what its interrupted runs left on disk still opens."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from fronts.helpers import number_of, records_of, steps_taken
from surface import offered
from wordscript import multiplier, question_of

from pyemot.jobs import journal

MADE_IN = "/tmp/released"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch, home):
    shutil.copytree(Path(__file__).parent / "data/release-0.1", tmp_path, dirs_exist_ok=True)
    shutil.move(tmp_path / "batches", home)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def as_if_unmoved(tmp_path, monkeypatch):
    """A resume file's name and keys depend on the folder that the run was in."""
    digest = journal.digest

    def moved_back(*parts):
        return digest(*json.loads(json.dumps(parts, default=str).replace(str(tmp_path), MADE_IN)))

    monkeypatch.setattr(journal, "digest", moved_back)


def test_every_command_flag_route_tool_and_name_is_still_offered():
    assert set(Path("surface.txt").read_text().splitlines()) - set(offered()) == set()


def test_a_batch_of_questions_resumes(run, endpoint):
    server = endpoint(multiplier)
    flags = ["--model", "m", "--base-url", server.url, "--no-replay"]
    done = run("solve", "--file", "questions.csv", "--out", "results.csv", *flags)
    assert (done.returncode, "4 rows (2 from an earlier run)" in done.stderr) == (0, True)
    assert {number_of(question_of(body)) for body in server.requests} == {12, 13}
    with Path("results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["answer"] for row in csv.DictReader(file)] == ["30", "33", "36", "39"]


def test_a_folder_of_lean_tasks_resumes(run, as_if_unmoved, home):
    done = run("prove", "tasks", "--no-model", "--json")
    assert [(record["status"], record["seconds"]) for record in records_of(done.stdout)] == [
        ("verified", 3.829),
        ("verified", 0.53),
    ]
    assert not list((home / "batches").iterdir())


def test_a_stored_solution_is_written_in_place(run, as_if_unmoved, monkeypatch, home):
    (resume,) = (home / "batches").iterdir()
    monkeypatch.setattr("pyemot.batch.proving.private_path", lambda _: resume)
    assert run("prove", "tasks", "--no-model", "--in-place").stderr.count("from the interrupted run") == 2
    assert Path("tasks/t1.lean").read_text() == "theorem grows (n : Nat) : n < n + 1 := by\n  simp\n"


def test_a_word_benchmark_is_reported_and_resumes(run, endpoint):
    assert run("report", "word-run").returncode == 0
    assert "A box holds 1" in Path("word-run/report.html").read_text("utf-8")
    before, manifest = Path("word-run/results.jsonl").read_text(), Path("word-run/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"source": "as the second release noted it"}))
    flags = ["--methods", "emot,cot", "--model", "m", "--base-url", endpoint(multiplier).url, "--json"]
    done = run("bench", "gsm8k", "--data", "gsm8k", "--out", "word-run", *flags)
    assert [(row["answers"], row["accuracy"]) for row in records_of(done.stdout)] == [(2, 1), (2, 1)]
    assert "begun by an earlier pyemot" in done.stderr
    assert Path("word-run/results.jsonl").read_text().startswith(before)
    assert steps_taken("word-run/memory/emot-0.sqlite") == 2


def test_a_lean_benchmark_is_reported_and_resumes(run):
    assert run("report", "lean-run").returncode == 0
    assert run("report", "lean-run", "--out", "questions.csv").returncode == 2
    shutil.copy("lean-run/report.html", "earlier.html")
    assert run("report", "word-run", "--out", "earlier.html").returncode == 0
    assert "1 of 1 solved" in Path("lean-run/report.html").read_text("utf-8")
    command = ["bench", "vericoding", "--data", "tasks", "--out", "lean-run", "--no-model", "--json"]
    assert "another data" in run(*command).stderr
    manifest = Path("lean-run/run.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"data": str(Path("tasks").resolve())}))
    (before,) = records_of(Path("lean-run/results.jsonl").read_text())
    first, second, summary = records_of(run(*command).stdout)
    assert (first, second["method"], summary["solved"]) == (before, "memory", 2)
